#include "formats/checkpoint_file.hpp"

#include <blosc.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <fstream>

#include "base/error.hpp"
#include "formats/checksum.hpp"
#include "formats/parallel.hpp"
#include "os/atomic_file.hpp"
#include "os/read_file.hpp"

namespace brasa::formats {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view signature = "Brasa checkpoint";
constexpr size_t chunk_bytes = size_t{4} << 20U;

// Most of a state is texels of four half floats, whose like bytes Blosc groups.
constexpr size_t texel_bytes = 8;

/// The same in every format.
struct Head {
    std::array<char, signature.size()> start;
    uint64_t body_bytes;
    uint32_t format;
    uint32_t checksum;  ///< of the fields before it, and then the body
};
static_assert(sizeof(Head) == 32);

std::span<const std::byte> bytes_of(std::string_view text) {
    return std::as_bytes(std::span(text));
}

uint32_t checksum_before_body(const Head& head) {
    return checksum(std::as_bytes(std::span(&head, 1)).first(offsetof(Head, checksum)));
}

template <typename Plain>
std::string as_text(const Plain& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// With its length in front.
std::string packed(std::span<const std::byte> chunk) {
    std::string room(chunk.size() + BLOSC_MAX_OVERHEAD, '\0');
    const int bytes = blosc_compress_ctx(5, BLOSC_SHUFFLE, texel_bytes, chunk.size(), chunk.data(), room.data(),
                                         room.size(), BLOSC_LZ4_COMPNAME, 0, 1);
    if (bytes <= 0) fail(BRASA_ERROR_INTERNAL, "Blosc failed with {}", bytes);
    return as_text(static_cast<uint32_t>(bytes)).append(room, 0, static_cast<size_t>(bytes));
}

}  // namespace

void write_checkpoint_file(const std::filesystem::path& path, const Sections& sections) {
    os::AtomicFile file(path);
    std::vector<std::string> pieces;
    std::vector<std::pair<size_t, std::span<const std::byte>>> chunks;
    for (const auto& [name, bytes] : sections) {
        pieces.push_back(as_text(static_cast<uint32_t>(name.size())) + name + as_text(uint64_t{bytes.size()}));
        for (size_t done = 0; done < bytes.size(); done += chunk_bytes) {
            chunks.emplace_back(pieces.size(), bytes.subspan(done, std::min(chunk_bytes, bytes.size() - done)));
            pieces.emplace_back();
        }
    }
    in_parallel(chunks.size(), [&](size_t i) { pieces[chunks[i].first] = packed(chunks[i].second); });

    Head head{.format = checkpoint_format};
    std::ranges::copy(signature, head.start.begin());
    for (const std::string& piece : pieces) head.body_bytes += piece.size();
    head.checksum = checksum_before_body(head);
    for (const std::string& piece : pieces) head.checksum = checksum(bytes_of(piece), head.checksum);
    file.write(as_text(head));
    for (const std::string& piece : pieces) file.write(piece);
    file.commit();
}

bool starts_as_checkpoint_file(const std::filesystem::path& path) {
    std::ifstream in(path, std::ios::binary);
    std::array<char, signature.size()> start{};
    in.read(start.data(), start.size());
    return in.is_open() && signature.starts_with({start.data(), static_cast<size_t>(in.gcount())});
}

CheckpointFile::CheckpointFile(std::filesystem::path path) : path_(std::move(path)) {
    read_whole();
    find_sections();
}

void CheckpointFile::read_whole() {
    const uint64_t size = os::regular_file_size(path_);
    std::ifstream in(path_, std::ios::binary);
    if (!in) os::fail_to_read(path_, std::generic_category().message(errno));
    Head head{};
    in.read(reinterpret_cast<char*>(&head), sizeof head);
    const std::string_view start(head.start.data(), std::min<uint64_t>(size, signature.size()));
    if (!signature.starts_with(start)) os::fail_to_read(path_, "it is not a checkpoint");
    if (size < sizeof head || size - sizeof head < head.body_bytes) {
        os::fail_to_read(path_, fmt::format("it is cut off after {} bytes", size));
    }
    body_.resize(size - sizeof head);
    if (!in.read(body_.data(), static_cast<std::streamsize>(body_.size()))) os::fail_to_read(path_, "it ended early");
    if (head.checksum != checksum(bytes_of(body_), checksum_before_body(head))) {
        os::fail_to_read(path_, "it is damaged: its checksum is wrong");
    }
    if (head.format == 0 || head.format > checkpoint_format) {
        os::fail_to_read(path_, fmt::format("it has format {}, and this version of Brasa reads up to {}", head.format,
                                            checkpoint_format));
    }
}

void CheckpointFile::find_sections() {
    size_t offset = 0;
    const auto take = [&](size_t bytes) {
        if (bytes > body_.size() - offset) os::fail_to_read(path_, "it is damaged: a section runs past its end");
        return Chunk{std::exchange(offset, offset + bytes), bytes};
    };
    const auto number = [&](auto value) {
        std::memcpy(&value, &body_[take(sizeof value).offset], sizeof value);
        return value;
    };
    while (offset < body_.size()) {
        const Chunk name = take(number(uint32_t{}));
        Section found{.bytes = number(uint64_t{})};
        for (uint64_t done = 0; done < found.bytes; done += chunk_bytes) {
            const Chunk chunk = found.chunks.emplace_back(take(number(uint32_t{})));
            size_t unpacked = 0;
            if (blosc_cbuffer_validate(&body_[chunk.offset], chunk.bytes, &unpacked) != 0 ||
                unpacked != std::min(chunk_bytes, found.bytes - done)) {
                os::fail_to_read(path_, "it is damaged: a section has the wrong size");
            }
        }
        sections_[body_.substr(name.offset, name.bytes)] = std::move(found);
    }
}

std::vector<std::string> CheckpointFile::names() const {
    std::vector<std::string> all;
    all.reserve(sections_.size());
    for (const auto& entry : sections_) all.push_back(entry.first);
    return all;
}

const CheckpointFile::Section& CheckpointFile::section(const std::string& name) const {
    const auto found = sections_.find(name);
    if (found == sections_.end()) os::fail_to_read(path_, fmt::format("it has no section \"{}\"", name));
    return found->second;
}

std::string CheckpointFile::text(const std::string& name) const {
    std::string bytes(size_of(name), '\0');
    unpack(name, std::as_writable_bytes(std::span(bytes)));
    return bytes;
}

void CheckpointFile::unpack(const std::string& name, std::span<std::byte> target) const {
    const Section& stored = section(name);
    if (stored.bytes != target.size()) {
        os::fail_to_read(path_,
                         fmt::format("its section \"{}\" has {} bytes, not {}", name, stored.bytes, target.size()));
    }
    in_parallel(stored.chunks.size(), [&](size_t i) {
        const size_t bytes = std::min(chunk_bytes, target.size() - i * chunk_bytes);
        const int made = blosc_decompress_ctx(&body_[stored.chunks[i].offset], &target[i * chunk_bytes], bytes, 1);
        if (made != static_cast<int>(bytes))
            os::fail_to_read(path_, fmt::format("its section \"{}\" is damaged", name));
    });
}

}  // namespace brasa::formats
