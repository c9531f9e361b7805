#include "support/vdb_reader.hpp"

#include <openvdb/io/File.h>
#include <openvdb/openvdb.h>

namespace brasa::test {
namespace {

std::map<std::string, std::string> as_text(const openvdb::MetaMap& metadata) {
    std::map<std::string, std::string> text;
    for (auto entry = metadata.beginMeta(); entry != metadata.endMeta(); ++entry) {
        text[entry->first] = entry->second->str();
    }
    return text;
}

glm::vec3 as_vector(float value) {
    return {value, 0, 0};
}

glm::vec3 as_vector(const openvdb::Vec3s& value) {
    return {value.x(), value.y(), value.z()};
}

template <typename Grid>
void copy_voxels(const openvdb::GridBase::Ptr& base, VdbGrid& copy) {
    const typename Grid::Ptr grid = openvdb::gridPtrCast<Grid>(base);
    if (!grid) return;
    for (auto value = grid->cbeginValueOn(); value; ++value) {
        for (const openvdb::Coord& voxel : value.getBoundingBox()) {
            copy.voxels[{voxel.x(), voxel.y(), voxel.z()}] = as_vector(*value);
        }
    }
}

}  // namespace

glm::vec3 VdbGrid::at(const glm::ivec3& voxel) const {
    const auto found = voxels.find({voxel.x, voxel.y, voxel.z});
    return found != voxels.end() ? found->second : glm::vec3(0);
}

glm::dvec3 VdbGrid::centre_of(const std::array<int, 3>& voxel) const {
    return origin + glm::dvec3(voxel[0], voxel[1], voxel[2]) * voxel_size;
}

const VdbGrid& VdbFile::grid(const std::string& name) const {
    for (const VdbGrid& candidate : grids) {
        if (candidate.name == name) return candidate;
    }
    throw std::runtime_error("the file has no grid " + name);
}

VdbFile read_vdb(const std::filesystem::path& path) {
    openvdb::initialize();
    openvdb::io::File file(path.string());
    file.open(/*delayLoad=*/false);
    VdbFile result{.metadata = as_text(*file.getMetadata())};
    for (auto name = file.beginName(); name != file.endName(); ++name) {
        const openvdb::GridBase::Ptr grid = file.readGrid(*name);
        const openvdb::Vec3d origin = grid->indexToWorld(openvdb::Coord(0));
        const openvdb::Vec3d size = grid->indexToWorld(openvdb::Coord(1)) - origin;
        VdbGrid& copy = result.grids.emplace_back(VdbGrid{.name = *name,
                                                          .type = grid->valueType(),
                                                          .metadata = as_text(*grid),
                                                          .origin = {origin.x(), origin.y(), origin.z()},
                                                          .voxel_size = {size.x(), size.y(), size.z()}});
        copy_voxels<openvdb::FloatGrid>(grid, copy);
        copy_voxels<openvdb::Vec3SGrid>(grid, copy);
    }
    return result;
}

}  // namespace brasa::test
