// NanoVDB's own header gives the layout of every node and decodes the values. It trusts every offset, so each is
// checked here first.
#include "formats/vdb/nano_vdb.hpp"

#include <blosc.h>
#include <nanovdb/NanoVDB.h>
#include <zlib.h>

#include <cstring>
#include <span>

namespace brasa::formats {
namespace {

using nanovdb::GridData, nanovdb::GridType;
using Number = VdbEncoding::Number;

constexpr uint32_t major_version = 32;

/// What nanovdb/util/IO.h writes before the grids, and for each of them.
struct FileHeader {
    uint64_t magic;
    uint32_t version;
    uint16_t grids, codec;
};
struct FileEntry {
    uint64_t bytes, stored_bytes;
    std::array<std::byte, 120> facts_of_the_grid;
    uint32_t name_bytes;
    std::array<std::byte, 36> counts;
};
static_assert(sizeof(FileHeader) == 16 && sizeof(FileEntry) == 176);

void check_version(const VdbInput& input, uint32_t version) {
    constexpr uint32_t major_shift = 21;
    if (version >> major_shift == major_version) return;
    input.refuse(fmt::format("it is NanoVDB version {}, and Brasa reads {}", version >> major_shift, major_version));
}

/// One grid in memory.
class GridBytes {
public:
    GridBytes(VdbInput& input, const VdbEncoding& stored) : input_(input), size_(stored.nano_bytes) {
        constexpr uint64_t most_bytes = uint64_t{1} << 34U, best_ratio = 1100;  // zlib's
        if (size_ < sizeof(GridData) || size_ > most_bytes || size_ / best_ratio > stored.end - stored.start)
            input.damaged("a grid has an impossible size");
        blocks_.resize(size_ / sizeof(Block) + 1);
        input.seek(stored.start);
        const std::span bytes(blocks_.front().bytes.data(), size_);
        if (stored.compression == 0) input.read(bytes.data(), size_);
        for (std::span rest = bytes; stored.compression != 0 && !rest.empty();)
            rest = rest.subspan(unpack_chunk(rest, stored.compression));
        if (input.position() != stored.end) input.damaged("a grid does not end where it says");
    }

    [[nodiscard]] const GridData& grid() const { return *reinterpret_cast<const GridData*>(blocks_.data()); }

    /// What lies `offset` bytes from `from`, with `more` bytes after it.
    template <typename Item>
    [[nodiscard]] const Item& at(const void* from, uint64_t offset, uint64_t more = 0) const {
        const uint8_t* first = blocks_.front().bytes.data();
        const uint64_t place = static_cast<uint64_t>(static_cast<const uint8_t*>(from) - first) + offset;
        if (place > size_ || sizeof(Item) + more > size_ - place || place % alignof(Item) != 0)
            input_.damaged("a node lies outside its grid");
        return *reinterpret_cast<const Item*>(first + place);
    }

    /// Nodes that were shared would make a small file cost any amount of work.
    void spend(uint64_t bytes) {
        spent_ += bytes;
        if (spent_ > size_) input_.damaged("a grid's nodes overlap");
    }

    [[noreturn]] void damaged(std::string_view sign) const { input_.damaged(sign); }

private:
    struct alignas(NANOVDB_DATA_ALIGNMENT) Block {
        std::array<uint8_t, NANOVDB_DATA_ALIGNMENT> bytes;
    };

    /// Returns how many bytes it held.
    size_t unpack_chunk(std::span<uint8_t> into, uint32_t compression) {
        const std::string packed = input_.read_text(input_.read<uint64_t>());
        size_t size = 0;
        bool is_whole = false;
        if (compression == vdb_zip_flag) {
            auto unpacked = static_cast<uLongf>(into.size());
            is_whole = uncompress(into.data(), &unpacked, reinterpret_cast<const Bytef*>(packed.data()),
                                  static_cast<uLong>(packed.size())) == Z_OK;
            size = unpacked;
        } else {
            is_whole = blosc_cbuffer_validate(packed.data(), packed.size(), &size) == 0 && size <= into.size() &&
                       blosc_decompress_ctx(packed.data(), into.data(), size, 1) == static_cast<int>(size);
        }
        if (!is_whole || size == 0) input_.damaged("a chunk does not decompress");
        return size;
    }

    VdbInput& input_;
    uint64_t size_, spent_ = 0;
    std::vector<Block> blocks_;
};

template <typename Value>
glm::vec3 vector_of(const Value& value) {
    if constexpr (std::is_arithmetic_v<Value>) {
        return {value, 0, 0};
    } else {
        return {value[0], value[1], value[2]};
    }
}

template <typename Build>
class TreeWalker {
public:
    using Root = typename nanovdb::NanoRoot<Build>::DataType;

    explicit TreeWalker(GridBytes& bytes) : bytes_(bytes) {}

    [[nodiscard]] const Root& root() const {
        const auto& tree = bytes_.at<typename nanovdb::NanoTree<Build>::DataType>(&bytes_.grid(), sizeof(GridData));
        return bytes_.at<Root>(&tree, static_cast<uint64_t>(tree.mNodeOffset[3]));
    }

    void walk(const VdbVisitor& visitor) {
        using Upper = nanovdb::NanoUpper<Build>;
        using Tile = typename Root::Tile;
        visitor_ = &visitor;
        const Root& top = root();
        for (uint64_t i = 0; i < top.mTableSize; ++i) {
            const auto& tile = bytes_.at<Tile>(&top, sizeof top + i * sizeof(Tile));
            const glm::ivec3 origin(tile.origin()[0], tile.origin()[1], tile.origin()[2]);
            if (tile.child != 0) visit_node<Upper>(&top, tile.child, origin);
            if (tile.child == 0) visit_tile({origin, Upper::DIM, vector_of(tile.value), tile.state != 0});
        }
    }

private:
    void visit_tile(const VdbTile& tile) const {
        if (tile.active || tile.value.x < 0) visitor_->tile(tile);
    }

    template <typename Node>
    void visit_node(const void* parent, int64_t offset, const glm::ivec3& origin) {
        const auto& node = bytes_.at<typename Node::DataType>(parent, static_cast<uint64_t>(offset));
        bytes_.spend(sizeof node);
        if constexpr (Node::LEVEL == 0) {
            visit_leaf(node, origin);
        } else {
            using Child = typename Node::ChildNodeType;
            constexpr uint32_t across = 1U << Node::LOG2DIM;
            for (uint32_t i = 0; i < Node::SIZE; ++i) {
                const glm::ivec3 place =
                    origin + int{Child::DIM} * glm::ivec3(i / across / across, i / across % across, i % across);
                if (node.mChildMask.isOn(i)) {
                    visit_node<Child>(&node, node.mTable[i].child, place);
                } else {
                    visit_tile({place, Child::DIM, vector_of(node.mTable[i].value), node.mValueMask.isOn(i)});
                }
            }
        }
    }

    void visit_leaf(const typename nanovdb::NanoLeaf<Build>::DataType& source, const glm::ivec3& origin) {
        if constexpr (std::is_same_v<Build, nanovdb::FpN>) {  // its codes follow it
            if (source.bitWidth() > 16) bytes_.damaged("a leaf's codes have an unknown width");
            std::ignore =
                bytes_.at<std::decay_t<decltype(source)>>(&source, 0, source.bitWidth() * VdbLeaf::voxels / 8);
        }
        leaf_.origin = origin;
        for (size_t i = 0; i < leaf_.active.size(); ++i)
            leaf_.active[i] = source.mValueMask.template getWord<uint64_t>(static_cast<int>(i));
        for (uint32_t i = 0; i < VdbLeaf::voxels; ++i) {
            const glm::vec3 value = vector_of(source.getValue(i));
            for (int c = 0; c < 3; ++c) leaf_.values.at(c)[i] = value[c];
        }
        visitor_->leaf(leaf_);
    }

    GridBytes& bytes_;
    const VdbVisitor* visitor_ = nullptr;
    VdbLeaf leaf_;
};

/// Calls `use(walker, name of the type)`, unless the grid is of a type that cannot be drawn.
void with_walker(GridBytes& bytes, const auto& use) {
    switch (bytes.grid().mGridType) {
        case GridType::Float:
            return use(TreeWalker<float>(bytes), "float");
        case GridType::Fp4:
            return use(TreeWalker<nanovdb::Fp4>(bytes), "fp4");
        case GridType::Fp8:
            return use(TreeWalker<nanovdb::Fp8>(bytes), "fp8");
        case GridType::Fp16:
            return use(TreeWalker<nanovdb::Fp16>(bytes), "fp16");
        case GridType::FpN:
            return use(TreeWalker<nanovdb::FpN>(bytes), "fpn");
        case GridType::Vec3f:
            return use(TreeWalker<nanovdb::Vec3f>(bytes), "vec3s");
        default:
            return;
    }
}

VdbGridInfo describe(VdbInput& input, const VdbEncoding& stored, const std::string& name) {
    constexpr std::array classes{"unknown", "level set", "fog volume", "staggered"};
    GridBytes bytes(input, stored);
    const GridData& grid = bytes.grid();
    check_version(input, grid.mVersion.id());
    const auto grid_class = static_cast<size_t>(grid.mGridClass);
    VdbGridInfo info{.name = name.empty() ? std::string(grid.mGridName, sizeof grid.mGridName) : name,
                     .type = "other",
                     .grid_class = classes.at(grid_class < classes.size() ? grid_class : 0),
                     .problem = "its values are not float, vec3s or quantized floats",
                     .encoding = stored};
    info.name.resize(std::min(info.name.find('\0'), info.name.size()));
    for (int axis = 0; axis < 3; ++axis) {
        for (int row = 0; row < 3; ++row) info.index_to_world[axis][row] = grid.mMap.mMatD[3 * row + axis];
        info.index_to_world[3][axis] = grid.mMap.mVecD[axis];
        info.voxel_size[axis] = glm::length(glm::dvec3(info.index_to_world[axis]));
    }
    with_walker(bytes, [&](const auto& walker, const char* type) {
        info.type = type;
        info.background = vector_of(walker.root().mBackground);
        info.problem = transform_problem(info);
        info.encoding.number = Number::f32;
        info.encoding.components = info.type == "vec3s" ? 3 : 1;
        info.encoding.levels = {5, 4, 3};
    });
    return info;
}

using Stored = std::vector<std::pair<VdbEncoding, std::string>>;

/// A file is a run of these. Each has a header, a list of its grids, and then the grids.
Stored list_segment(VdbInput& input) {
    constexpr std::array codecs{0U, vdb_zip_flag, vdb_blosc_flag};
    const auto header = input.read<FileHeader>();
    check_version(input, header.version);
    if (header.codec >= codecs.size()) input.refuse(fmt::format("it has the unknown compression {}", header.codec));
    Stored grids;
    for (uint16_t i = 0; i < header.grids; ++i) {
        const auto entry = input.read<FileEntry>();
        grids.push_back({{.compression = codecs.at(header.codec), .end = entry.stored_bytes, .nano_bytes = entry.bytes},
                         input.read_text(entry.name_bytes)});
    }
    for (auto& [grid, name] : grids) {
        grid.start = input.position();
        input.skip(grid.end);
        grid.end = input.position();
    }
    return grids;
}

/// A grid's own magic number may be a file's too. Then only a grid has a version where a file has its first size.
bool starts_bare_grid(VdbInput& input) {
    const uint64_t start = input.position();
    const std::string magic = input.read_text(8);
    const auto words = input.read<std::array<uint32_t, 3>>();
    input.seek(start);
    if (!magic.starts_with("NanoVDB")) input.damaged("a grid does not start as grids do");
    return magic == "NanoVDB1" ||
           (magic == "NanoVDB0" && words[0] >> 21U != major_version && words[2] >> 21U == major_version);
}

Stored list_bare_grid(VdbInput& input) {
    constexpr uint64_t size_offset = 32;
    const uint64_t start = input.position();
    input.skip(size_offset);
    const auto size = std::max<uint64_t>(input.read<uint64_t>(), sizeof(GridData));
    input.seek(start);
    input.skip(size);
    return {{{.start = start, .end = input.position(), .nano_bytes = size}, ""}};
}

}  // namespace

bool is_nano_vdb(VdbInput& input) {
    const bool is_nano = input.read_text(std::min<uint64_t>(input.size(), 7)) == "NanoVDB";
    input.seek(0);
    return is_nano;
}

std::vector<VdbGridInfo> list_nano_grids(VdbInput& input) {
    Stored stored;
    while (input.position() < input.size()) {
        const Stored more = starts_bare_grid(input) ? list_bare_grid(input) : list_segment(input);
        stored.insert(stored.end(), more.begin(), more.end());
        if (stored.size() > most_vdb_grids) input.refuse(fmt::format("it has more than {} grids", most_vdb_grids));
    }
    if (stored.empty()) input.refuse("it holds no grids");
    std::vector<VdbGridInfo> grids;
    for (const auto& [encoding, name] : stored) grids.push_back(describe(input, encoding, name));
    return grids;
}

void read_nano_grid(VdbInput& input, const VdbEncoding& encoding, const VdbVisitor& visitor) {
    GridBytes bytes(input, encoding);
    with_walker(bytes, [&](auto walker, const char* /*type*/) { walker.walk(visitor); });
}

}  // namespace brasa::formats
