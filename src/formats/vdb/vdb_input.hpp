// The bytes of a VDB file. Nothing is allocated for a length that the file cannot hold.
#pragma once

#include <fmt/format.h>

#include <bit>
#include <fstream>

#include "formats/vdb/vdb_reader.hpp"
#include "os/read_file.hpp"

namespace brasa::formats {

static_assert(std::endian::native == std::endian::little, "VDB files are little-endian");

constexpr std::string_view vdb_magic(" BDV\0\0\0\0", 8);
constexpr size_t vdb_uuid_bytes = 36;
constexpr uint32_t most_vdb_grids = 1024;
constexpr uint32_t vdb_zip_flag = 1, vdb_active_only_flag = 2, vdb_blosc_flag = 4;

/// How a node's inactive values are stored. In the three `choice` forms a mask picks one of two for each voxel.
enum class VdbInactive : uint8_t {
    background,
    minus_background,
    one_value,
    choice_of_backgrounds,
    choice_with_one_value,
    choice_with_two_values,
    all_values
};

class VdbInput {
public:
    explicit VdbInput(std::filesystem::path path) : path_(std::move(path)), size_(os::regular_file_size(path_)) {
        stream_.rdbuf()->pubsetbuf(buffer_.data(), static_cast<std::streamsize>(buffer_.size()));
        stream_.open(path_, std::ios::binary);
        if (!stream_) refuse(std::generic_category().message(errno));
    }

    [[nodiscard]] uint64_t size() const { return size_; }
    [[nodiscard]] uint64_t position() const { return position_; }

    [[noreturn]] void refuse(std::string_view cause) const { os::fail_to_read(path_, cause); }

    [[noreturn]] void damaged(std::string_view sign) const {
        refuse(fmt::format("it is damaged near byte {}: {}", position_, sign));
    }

    void need(uint64_t bytes) const {
        if (bytes <= size_ - position_) return;
        refuse(fmt::format("it is cut short: it ends at byte {}, in the middle of its data", size_));
    }

    void seek(uint64_t position) {
        if (position == position_) return;
        if (position > position_) need(position - position_);
        stream_.seekg(static_cast<std::streamoff>(position));
        position_ = position;
    }

    void skip(uint64_t bytes) {
        need(bytes);
        if (bytes > buffer_.size()) return seek(position_ + bytes);
        stream_.ignore(static_cast<std::streamsize>(bytes));  // a seek would drop the buffer
        position_ += bytes;
    }

    void read(void* into, size_t bytes) {
        need(bytes);
        const auto wanted = static_cast<std::streamsize>(bytes);
        if (stream_.rdbuf()->sgetn(static_cast<char*>(into), wanted) != wanted) {
            refuse("it was cut short while it was being read");
        }
        position_ += bytes;
    }

    template <typename Value>
    Value read() {
        Value value{};
        read(&value, sizeof value);
        return value;
    }

    std::string read_text(size_t bytes) {
        need(bytes);
        std::string text(bytes, '\0');
        read(text.data(), bytes);
        return text;
    }

private:
    std::filesystem::path path_;
    uint64_t size_;
    uint64_t position_ = 0;
    std::vector<char> buffer_ = std::vector<char>(size_t{1} << 15U);
    std::ifstream stream_;
};

/// Why a grid with that transform cannot be drawn, or nothing.
std::string transform_problem(const VdbGridInfo& grid);

// The parts of a grid after its transform, in vdb_tree.cpp. Both start at `encoding.start`.

glm::vec3 read_background(VdbInput& input, const VdbEncoding& encoding);

/// Without a visitor, it only finds the tree's end. Returns as VdbReader::read() does.
std::string read_tree(VdbInput& input, const VdbEncoding& encoding, const VdbVisitor* visitor);

}  // namespace brasa::formats
