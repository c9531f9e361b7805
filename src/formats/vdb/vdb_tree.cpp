// A grid's tree: its topology from the root down, and then the values of each leaf in the same order.
#include <blosc.h>
#include <zlib.h>

#include <algorithm>
#include <cstring>
#include <span>

#include "formats/vdb/vdb_input.hpp"
#include "voxels/frame.hpp"

namespace brasa::formats {
namespace {

using Number = VdbEncoding::Number;
using Inactive = VdbInactive;
using Mask = std::span<const uint64_t>;

bool has_bit(Mask mask, size_t i) {
    return (mask[i / 64] >> (i % 64) & 1U) != 0;
}

template <typename Visit>
void for_each_bit(Mask mask, const Visit& visit) {
    for (size_t word = 0; word < mask.size(); ++word) {
        for (uint64_t bits = mask[word]; bits != 0; bits &= bits - 1) visit(64 * word + std::countr_zero(bits));
    }
}

template <typename Stored>
Stored load(const uint8_t* bytes, size_t index) {
    Stored value{};
    std::memcpy(&value, bytes + index * sizeof value, sizeof value);
    return value;
}

template <typename Stored>
void convert(const uint8_t* bytes, std::span<float> values) {
    for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(load<Stored>(bytes, i));
}

void convert(Number number, const uint8_t* bytes, std::span<float> values) {
    switch (number) {
        case Number::f16:
            for (size_t i = 0; i < values.size(); ++i) values[i] = voxels::half_values[load<uint16_t>(bytes, i)];
            return;
        case Number::f32:
            return convert<float>(bytes, values);
        case Number::f64:
            return convert<double>(bytes, values);
        case Number::i64:
            return convert<int64_t>(bytes, values);
        case Number::i32:
        case Number::points:
            return convert<int32_t>(bytes, values);
        default:
            return convert<uint8_t>(bytes, values);
    }
}

/// A value that stands alone has its grid's own type, even where arrays are stored as halves.
glm::vec3 read_value(VdbInput& input, const VdbEncoding& encoding) {
    std::array<uint8_t, 3 * sizeof(double)> bytes{};
    input.read(bytes.data(), encoding.components * encoding.number_bytes());
    std::array<float, 3> value{};
    convert(encoding.number, bytes.data(), value);
    return {value[0], value[1], value[2]};
}

class TreeReader {
public:
    TreeReader(VdbInput& input, const VdbEncoding& encoding, const VdbVisitor* visitor)
        : input_(input), encoding_(encoding), visitor_(visitor), background_(read_background(input, encoding)) {}

    std::string run() {
        if ((encoding_.compression & ~(vdb_zip_flag | vdb_active_only_flag | vdb_blosc_flag)) != 0) {
            input_.refuse(fmt::format("a grid has an unknown compression, with flags {:#x}", encoding_.compression));
        }
        read_root();
        VdbLeaf leaf;
        for (const LeafPlace& place : leaves_) {
            leaf.origin = place.origin;
            leaf.active = place.active;
            if (encoding_.number != Number::points) read_leaf(leaf);
            if (visitor_ != nullptr) visitor_->leaf(leaf);
        }
        const bool read_all = encoding_.number != Number::points && encoding_.end != 0;
        if (read_all && input_.position() != encoding_.end) input_.damaged("a grid does not end where it says");
        return problem_;
    }

private:
    struct LeafPlace {
        glm::ivec3 origin;
        decltype(VdbLeaf::active) active;
    };

    [[nodiscard]] int side_at(size_t level) const {
        int bits = 0;
        for (size_t i = level; i < encoding_.levels.size(); ++i) bits += encoding_.levels[i];
        return 1 << bits;
    }

    // Rising order rules out overlaps, which would make a small file cost any amount of work.
    glm::ivec3 read_origin(std::optional<std::array<int32_t, 3>>& last) {
        const auto origin = input_.read<std::array<int32_t, 3>>();
        const bool aligned = ((origin[0] | origin[1] | origin[2]) & (side_at(0) - 1)) == 0;
        if (!aligned || (last && origin <= *last)) input_.damaged("a node is out of place");
        last = origin;
        return {origin[0], origin[1], origin[2]};
    }

    void visit_tile(const VdbTile& tile) const {
        if (visitor_ != nullptr && (tile.active || tile.value.x < 0)) visitor_->tile(tile);
    }

    void read_root() {
        const auto [tiles, children] = input_.read<std::array<uint32_t, 2>>();
        std::optional<std::array<int32_t, 3>> last;
        for (uint32_t i = 0; i < tiles; ++i) {
            const glm::ivec3 origin = read_origin(last);
            const glm::vec3 value = read_value(input_, encoding_);
            visit_tile({origin, side_at(0), value, input_.read<uint8_t>() != 0});
        }
        last.reset();
        for (uint32_t i = 0; i < children; ++i) read_node(0, read_origin(last));
    }

    std::vector<uint64_t> read_mask(size_t bits) {
        std::vector<uint64_t> mask(bits / 64);
        input_.read(mask.data(), bits / 8);
        return mask;
    }

    void read_node(size_t level, const glm::ivec3& origin) {
        if (level + 1 == encoding_.levels.size()) {
            leaves_.push_back({origin, input_.read<decltype(VdbLeaf::active)>()});
            return;
        }
        const size_t across = size_t{1} << encoding_.levels[level];
        const size_t count = across * across * across;
        const int side = side_at(level + 1);
        const auto place = [&](size_t i) {
            return origin + side * glm::ivec3(i / across / across, i / across % across, i % across);
        };
        const std::vector<uint64_t> children = read_mask(count);
        const std::vector<uint64_t> active = read_mask(count);
        for (size_t word = 0; word < active.size(); ++word) {
            if ((active[word] & children[word]) != 0) input_.damaged("a tile and a node share a place");
        }
        tile_values_.resize(3 * count);
        const std::array fields{tile_values_.data(), &tile_values_[count], &tile_values_[2 * count]};
        read_values(active, fields);
        for (size_t i = 0; visitor_ != nullptr && i < count; ++i) {
            const bool wanted = has_bit(active, i) || fields[0][i] < 0;
            if (!wanted || has_bit(children, i)) continue;
            glm::vec3 value(0);
            for (size_t c = 0; c < encoding_.components; ++c) value[static_cast<int>(c)] = fields[c][i];
            visit_tile({place(i), side, value, has_bit(active, i)});
        }
        for_each_bit(children, [&](size_t i) { read_node(level + 1, place(i)); });
    }

    void read_leaf(VdbLeaf& leaf) {
        if (input_.read<decltype(VdbLeaf::active)>() != leaf.active) input_.damaged("a leaf's two masks differ");
        if (encoding_.number != Number::boolean && encoding_.number != Number::mask) {
            return read_values(leaf.active, {leaf.values[0].data(), leaf.values[1].data(), leaf.values[2].data()});
        }
        input_.skip(sizeof leaf.origin);
        const auto bits = encoding_.number == Number::mask ? leaf.active : input_.read<decltype(VdbLeaf::active)>();
        for (size_t i = 0; i < VdbLeaf::voxels; ++i) leaf.values[0][i] = has_bit(bits, i) ? 1 : 0;
    }

    void read_values(Mask active, const std::array<float*, 3>& fields) {
        const size_t count = 64 * active.size();
        const auto form = static_cast<Inactive>(input_.read<uint8_t>());
        if (form > Inactive::all_values) input_.damaged("a node's values have an unknown form");
        std::array inactive{form == Inactive::background ? background_ : -background_, background_};
        if (form == Inactive::one_value || form == Inactive::choice_with_one_value ||
            form == Inactive::choice_with_two_values) {
            inactive[0] = read_value(input_, encoding_);
        }
        if (form == Inactive::choice_with_two_values) inactive[1] = read_value(input_, encoding_);
        const bool has_choice = form >= Inactive::choice_of_backgrounds && form != Inactive::all_values;
        const std::vector<uint64_t> choice = has_choice ? read_mask(count) : std::vector<uint64_t>();

        size_t stored = count;
        if ((encoding_.compression & vdb_active_only_flag) != 0 && form != Inactive::all_values) {
            stored = 0;
            for (const uint64_t word : active) stored += std::popcount(word);
        }
        const size_t stride = encoding_.components;
        read_numbers(stored * stride);
        for (size_t c = 0; visitor_ != nullptr && c < stride; ++c) {
            float* field = fields[c];
            if (stored == count) {
                for (size_t i = 0; i < count; ++i) field[i] = numbers_[i * stride + c];
                continue;
            }
            std::fill_n(field, count, inactive[0][static_cast<int>(c)]);
            for_each_bit(choice, [&](size_t i) { field[i] = inactive[1][static_cast<int>(c)]; });
            size_t next = 0;
            for_each_bit(active, [&](size_t i) { field[i] = numbers_[next++ * stride + c]; });
        }
    }

    void read_numbers(size_t count) {
        numbers_.resize(count);
        if (encoding_.half && count == 0) return;  // other types store an empty chunk
        read_chunk(count * (encoding_.half ? sizeof(uint16_t) : encoding_.number_bytes()));
        if (visitor_ != nullptr) convert(encoding_.half ? Number::f16 : encoding_.number, bytes_.data(), numbers_);
    }

    void read_chunk(size_t size) {
        bytes_.resize(size);
        if ((encoding_.compression & (vdb_zip_flag | vdb_blosc_flag)) == 0) return input_.read(bytes_.data(), size);
        const auto length = input_.read<int64_t>();
        if (length == -static_cast<int64_t>(size)) return input_.read(bytes_.data(), size);  // it would not shrink
        constexpr size_t most_overhead = 1024;
        const bool plausible = length > 0 && static_cast<size_t>(length) <= 2 * size + most_overhead;
        if (!plausible) input_.damaged("a chunk has the wrong length");
        packed_.resize(static_cast<size_t>(length));
        input_.read(packed_.data(), packed_.size());
        if (visitor_ == nullptr || size == 0) return;
        const bool whole = (encoding_.compression & vdb_blosc_flag) != 0 ? unpack_blosc() : unpack_zip();
        if (!whole) input_.damaged("a chunk does not decompress");
    }

    bool unpack_zip() {
        uLongf size = bytes_.size();
        return uncompress(bytes_.data(), &size, packed_.data(), packed_.size()) == Z_OK && size == bytes_.size();
    }

    bool unpack_blosc() {
        // Blosc takes its input's length from the input, and is safe only after this check.
        size_t size = 0;
        if (blosc_cbuffer_validate(packed_.data(), packed_.size(), &size) != 0 || size != bytes_.size()) return false;
        const uint8_t flags = packed_[2];
        const int codec = flags >> 5U;
        if ((flags & BLOSC_MEMCPYED) == 0 && codec != BLOSC_LZ4_FORMAT && problem_.empty()) {
            constexpr std::array names{"BloscLZ", "LZ4", "Snappy", "zlib", "zstd", "unknown", "unknown", "unknown"};
            problem_ = fmt::format("its Blosc compression uses the {} codec, and VDB files use LZ4", names[codec]);
        }
        return blosc_decompress_ctx(packed_.data(), bytes_.data(), size, 1) == static_cast<int>(size);
    }

    VdbInput& input_;
    const VdbEncoding& encoding_;
    const VdbVisitor* visitor_;
    glm::vec3 background_;
    std::string problem_;
    std::vector<LeafPlace> leaves_;
    std::vector<uint8_t> packed_, bytes_;
    std::vector<float> numbers_, tile_values_;
};

}  // namespace

size_t VdbEncoding::number_bytes() const {
    if (number == Number::boolean || number == Number::mask) return 1;
    if (number == Number::f16) return 2;
    return number == Number::f64 || number == Number::i64 ? 8 : 4;
}

bool VdbEncoding::can_be_walked() const {
    const auto usual = [](int level) { return level >= 2 && level <= 5; };
    return number != Number::unknown && !levels.empty() && levels.size() <= 4 && levels.back() == 3 &&
           std::ranges::all_of(levels, usual);
}

glm::vec3 read_background(VdbInput& input, const VdbEncoding& encoding) {
    input.seek(encoding.start);
    if (input.read<int32_t>() != 1) input.damaged("a tree does not start as trees do");
    return read_value(input, encoding);
}

std::string read_tree(VdbInput& input, const VdbEncoding& encoding, const VdbVisitor* visitor) {
    return TreeReader(input, encoding, visitor).run();
}

}  // namespace brasa::formats
