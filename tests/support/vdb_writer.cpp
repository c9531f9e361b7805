#include "support/vdb_writer.hpp"

#include <openvdb/io/Archive.h>
#include <openvdb/openvdb.h>

#include <sstream>

namespace brasa::test {
namespace {

class MemoryArchive : public openvdb::io::Archive {
public:
    using Archive::write;
};

template <typename Grid, typename Convert>
void fill(openvdb::GridBase& base, const GridToWrite& grid, const Convert& convert) {
    auto& root = static_cast<Grid&>(base).tree().root();
    root.setBackground(convert(glm::vec3(grid.background)), /*updateChildNodes=*/false);
    for (const VdbCube& cube : grid.cubes) {
        root.addTile(cube.level, {cube.origin.x, cube.origin.y, cube.origin.z}, convert(cube.value), cube.active);
    }
}

// Grids come from the registry: making one here would compile all of its virtual functions.
openvdb::GridBase::Ptr make_grid(const GridToWrite& grid) {
    openvdb::GridBase::Ptr made = openvdb::GridBase::createGrid("Tree_" + grid.type + "_5_4_3");
    if (grid.type == "float") fill<openvdb::FloatGrid>(*made, grid, [](const glm::vec3& v) { return v.x; });
    if (grid.type == "vec3s") {
        fill<openvdb::Vec3SGrid>(*made, grid, [](const glm::vec3& v) { return openvdb::Vec3s(v.x, v.y, v.z); });
    }
    made->setName(grid.name);
    made->setSaveFloatAsHalf(grid.half);
    if (!grid.grid_class.empty()) made->insertMeta("class", openvdb::StringMetadata(grid.grid_class));
    for (const auto& [name, text] : grid.metadata) made->insertMeta(name, openvdb::StringMetadata(text));
    using openvdb::math::Transform;
    made->setTransform(grid.frustum ? Transform::createFrustumTransform({{0, 0, 0}, {8, 8, 8}}, 0.5, 2)
                                    : Transform::createLinearTransform(openvdb::Mat4R(&grid.index_to_world[0].x)));
    return made;
}

}  // namespace

std::string encode_vdb(const FileToWrite& file) {
    openvdb::initialize();
    openvdb::GridPtrVec grids;
    for (const GridToWrite& grid : file.grids) {
        const openvdb::GridBase::Ptr made = make_grid(grid);
        if (grid.shares_previous_tree) made->setTree(grids.back()->baseTreePtr());
        grids.push_back(made);
    }
    openvdb::MetaMap metadata;
    for (const auto& [name, text] : file.metadata) metadata.insertMeta(name, openvdb::StringMetadata(text));
    MemoryArchive archive;
    archive.setCompression(file.compression);
    std::ostringstream stream(std::ios::binary);
    archive.write(stream, grids, file.has_offsets, metadata);
    return std::move(stream).str();
}

}  // namespace brasa::test
