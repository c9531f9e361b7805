// OBJ, glTF and FBX models: triangles, bones and clips, and on request their materials.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <glm/glm.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/image/image.hpp"

namespace brasa::formats {

struct ModelNode {
    std::string name;  ///< unique; "node_N" for the file's Nth node, from 0, if it has none
    int parent = -1;   ///< always an earlier node
    glm::vec3 translation{0};
    glm::vec4 rotation{0, 0, 0, 1};  ///< a quaternion: x, y, z, w
    glm::vec3 scale{1};
    std::optional<glm::mat4> matrix;  ///< in place of the three above
    std::vector<float> morph_weights;

    /// From its own space to its parent's.
    [[nodiscard]] glm::mat4 local_matrix() const;

    /// Replaces the matrix by the three, which tracks can move.
    void split_matrix();
};

struct Skin {
    std::vector<uint32_t> joints;  ///< nodes
    std::vector<glm::mat4> inverse_bind;
};

struct Influence {
    uint32_t joint = 0;  ///< into Skin::joints
    float weight = 0;
};

/// A run of vertices that moves with one node, or with a skin.
struct ModelPart {
    uint32_t node = 0;
    uint32_t first_vertex = 0;
    uint32_t vertex_count = 0;
    glm::mat4 instance{1};  ///< places one of a mesh's instances in the node's space
    int skin = -1;
    std::vector<Influence> influences;  ///< equally many for each vertex; they sum to 1, or to 0 if the node moves it
    std::vector<std::vector<glm::vec3>> morph_targets;  ///< offsets; empty for a target that moves nothing
    std::vector<std::vector<glm::vec3>> morph_normals;  ///< likewise, and only with an appearance
};

/// Keyframes for one property of one node.
struct Track {
    enum class Property : uint8_t { translation, rotation, scale, morph_weights };
    enum class Interpolation : uint8_t { linear, step, cubic };

    uint32_t node = 0;
    Property property = Property::translation;
    Interpolation interpolation = Interpolation::linear;
    std::vector<float> times;
    std::vector<float> values;  ///< cubic: in-tangent, value and out-tangent for each time
};

struct Clip {
    std::string name;   ///< unique; "clip_N", from 0, if it has none
    float start = 0;    ///< the time of its first key. Until then it holds that pose
    float seconds = 0;  ///< the time of its last key
    std::vector<Track> tracks;
};

struct TextureMap {
    enum class Wrap : uint8_t { repeat, clamp, mirror };

    int texture = -1;  ///< into Appearance::textures
    std::array<Wrap, 2> wrap{};
    glm::mat3 transform{1};  ///< of a corner's (u, v, 1)
};

struct Material {
    enum class Alpha : uint8_t { opaque, mask, blend };

    glm::vec4 colour{1};  ///< linear; it multiplies the textures and the corners' colours
    TextureMap colour_map;
    Alpha alpha = Alpha::opaque;
    float alpha_cutoff = 0.5F;  ///< a mask has no surface where alpha is lower
    TextureMap alpha_map;
    int alpha_channel = 3;  ///< of that map
    glm::vec3 emission{0};  ///< linear; it multiplies its map
    TextureMap emission_map;
    float roughness = 1;
};

/// A run of triangles with one material.
struct Surface {
    std::string name;  ///< of its glTF node, or of its OBJ object or group
    uint32_t node = 0;
    uint32_t first_triangle = 0;
    uint32_t triangle_count = 0;
    int material = -1;
    bool double_sided = true;  ///< else it is seen only from where its corners run anticlockwise
};

struct Appearance {
    std::vector<Surface> surfaces;  ///< in order, over every triangle
    std::vector<Material> materials;
    std::vector<Image8> textures;
    std::vector<glm::vec2> uvs;           ///< one for each of Model::indices; (0, 0) is a texture's top left
    std::vector<glm::vec2> emission_uvs;  ///< for the same corners; empty if no emission map is used
    std::vector<glm::vec3> normals;       ///< for the same corners; zeros on a triangle that is shaded flat
    std::vector<glm::vec4> colours;       ///< linear, for the same corners; empty if the file has none
    std::vector<std::string> warnings;    ///< of materials and textures that had to be left out
};

struct Model {
    std::filesystem::path path;
    std::vector<glm::vec3> positions;  ///< before any node or skin moves them; see posed_positions()
    std::vector<uint32_t> indices;     ///< three for each triangle; never empty
    std::vector<ModelNode> nodes;
    std::vector<ModelPart> parts;
    std::vector<Skin> skins;
    std::vector<uint32_t> bones;  ///< the nodes that skins use
    std::vector<Clip> clips;
    Appearance appearance;         ///< empty unless it was asked for
    uint32_t buffer_checksum = 0;  ///< of a glTF's buffers, which may be files of their own
};

enum class ModelContent : uint8_t { shape, shape_and_appearance };

/// By its extension: .obj, .gltf, .glb or .fbx.
bool is_model_file(const std::filesystem::path& path);

/// Reads any of those. A broken file gives an error that names it and the cause.
Model load_model(const std::filesystem::path& path, ModelContent content = ModelContent::shape);

struct Pose {
    std::vector<glm::mat4> matrices;  ///< from each node's space to the model's
    std::vector<std::vector<float>> morph_weights;
};

/// Without a clip, the rest pose. A clip that does not loop holds its first and last poses.
Pose pose_model(const Model& model, std::optional<size_t> clip = {}, double seconds = 0, bool loop = true);

/// Every vertex in the model's space, as `indices` counts them.
std::vector<glm::vec3> posed_positions(const Model& model, const Pose& pose);

/// The corners of the box around the rest pose.
std::array<glm::vec3, 2> rest_box(const Model& model);

/// The names that `hide` takes, each once.
std::vector<std::string> part_names(const Model& model);

/// Which way a posed model's surfaces face.
struct Facing {
    std::vector<glm::vec3> normals;  ///< as Appearance::normals, and of any length
    std::vector<bool> mirrored;      ///< for each vertex: whether the pose reverses its triangles' winding
};

Facing posed_facing(const Model& model, const Pose& pose);

/// Whether the clip's last pose leads into its first without a jump. glTF does not say which clips loop.
bool is_cycle(const Model& model, size_t clip);

}  // namespace brasa::formats
