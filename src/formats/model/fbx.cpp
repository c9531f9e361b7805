// FBX through Assimp, in metres with Y up.
#include <assimp/scene.h>
#include <fmt/format.h>

#include <assimp/postprocess.h>
#include <algorithm>
#include <assimp/Importer.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <span>

#include "formats/model/fbx_appearance.hpp"
#include "formats/model/model_readers.hpp"
#include "os/read_file.hpp"

namespace brasa::formats {
namespace {

/// Assimp makes a node of each pivot and offset, named after its owner and this.
constexpr std::string_view helper_mark = "_$AssimpFbx$_";

glm::mat4 matrix_of(const aiMatrix4x4& matrix) {
    return glm::transpose(glm::make_mat4(&matrix.a1));
}

/// From the file's axes and units to ours.
glm::mat4 upright_metres(const aiScene& scene) {
    const auto setting = [&](const std::string& name, auto value) {
        if (scene.mMetaData != nullptr) scene.mMetaData->Get(name, value);
        return value;
    };
    glm::mat3 axes(0);
    int ours = 0;
    for (const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
        axes[std::clamp(setting(name, ours), 0, 2)][ours] = setting(name + "Sign", 1) < 0 ? -1 : 1;
        ++ours;
    }
    if (glm::determinant(axes) == 0) axes = glm::mat3(1);
    // Its type differs between Assimp's versions.
    const double centimetres = setting("UnitScaleFactor", static_cast<double>(setting("UnitScaleFactor", 1.F)));
    return axes * static_cast<float>(centimetres > 0 ? centimetres / 100 : 0.01);
}

template <typename Key>
Track track_of(uint32_t node, Track::Property property, std::span<const Key> keys, double ticks_per_second) {
    Track track{.node = node, .property = property};
    for (const Key& key : keys) {
        track.times.push_back(static_cast<float>(key.mTime / ticks_per_second));
        track.values.insert(track.values.end(), {key.mValue.x, key.mValue.y, key.mValue.z});
        if constexpr (std::is_same_v<Key, aiQuatKey>) track.values.push_back(key.mValue.w);
    }
    return track;
}

class FbxReader {
public:
    FbxReader(const std::filesystem::path& path, const aiScene& scene, ModelContent content)
        : scene_(scene), model_{.path = path} {
        if (content == ModelContent::shape_and_appearance) appearance_.emplace(scene, model_);
    }

    Model read() {
        read_nodes();
        for (uint32_t node = 0; node < sources_.size(); ++node) {
            for (const unsigned mesh : std::span(sources_[node]->mMeshes, sources_[node]->mNumMeshes))
                read_mesh(*scene_.mMeshes[mesh], node);
        }
        for (const aiAnimation* animation : std::span(scene_.mAnimations, scene_.mNumAnimations)) read_clip(*animation);
        name_clips();
        return std::move(model_);
    }

private:
    [[noreturn]] void refuse(std::string_view cause) const { os::fail_to_read(model_.path, cause); }

    void check_finite(std::span<const float> numbers) const {
        if (!std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); }))
            refuse("it holds a number that is not finite");
    }

    [[nodiscard]] uint32_t node_named(const aiString& name) const {
        const auto found = nodes_.find(name.C_Str());
        if (found == nodes_.end()) refuse(fmt::format("it names the node \"{:.100}\", which it lacks", name.C_Str()));
        return found->second;
    }

    /// Parents before their children.
    void read_nodes() {
        sources_ = {scene_.mRootNode};
        // Newer versions of Assimp turn the root too, so its own matrix is left aside.
        model_.nodes = {{.name = scene_.mRootNode->mName.C_Str(), .matrix = upright_metres(scene_)}};
        for (uint32_t node = 0; node < sources_.size(); ++node) {
            nodes_.try_emplace(model_.nodes[node].name, node);
            for (const aiNode* child : std::span(sources_[node]->mChildren, sources_[node]->mNumChildren)) {
                sources_.push_back(child);
                model_.nodes.push_back({.name = child->mName.C_Str(),
                                        .parent = static_cast<int>(node),
                                        .matrix = matrix_of(child->mTransformation)});
                check_finite({&child->mTransformation.a1, 16});
            }
        }
        const std::vector<std::string> names = unique_names(model_.nodes, "node");
        for (size_t i = 0; i < names.size(); ++i) model_.nodes[i].name = names[i];
    }

    void read_mesh(const aiMesh& mesh, uint32_t node) {
        if (std::max(model_.positions.size() + mesh.mNumVertices, model_.indices.size() / 3 + mesh.mNumFaces) >
            max_model_elements)
            refuse(fmt::format("it has more than {} vertices or triangles", max_model_elements));
        ModelPart part{.node = node,
                       .first_vertex = static_cast<uint32_t>(model_.positions.size()),
                       .vertex_count = mesh.mNumVertices};
        for (const aiVector3D& vertex : std::span(mesh.mVertices, mesh.mNumVertices)) {
            check_finite({&vertex.x, 3});
            model_.positions.push_back(vector_of(vertex));
        }
        for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
            for (unsigned i = 0; face.mNumIndices == 3 && i < 3; ++i)
                model_.indices.push_back(part.first_vertex + face.mIndices[i]);
        }
        const std::string& name = model_.nodes[node].name;
        if (appearance_) appearance_->add_surface(mesh, part, name.substr(0, name.find(helper_mark)));
        if (mesh.HasBones()) read_skin(mesh, part);
        read_morph_targets(mesh, part);
        model_.parts.push_back(std::move(part));
    }

    void read_skin(const aiMesh& mesh, ModelPart& part) {
        part.skin = static_cast<int>(model_.skins.size());
        Skin& skin = model_.skins.emplace_back();
        std::vector<std::vector<Influence>> by_vertex(mesh.mNumVertices);
        for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
            for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights)) {
                if (weight.mWeight > 0)
                    by_vertex[weight.mVertexId].push_back({static_cast<uint32_t>(skin.joints.size()), weight.mWeight});
            }
            skin.joints.push_back(node_named(bone->mName));
            skin.inverse_bind.push_back(matrix_of(bone->mOffsetMatrix));
            if (std::ranges::count(model_.bones, skin.joints.back()) == 0) model_.bones.push_back(skin.joints.back());
        }
        size_t most = 0;
        for (const std::vector<Influence>& influences : by_vertex) most = std::max(most, influences.size());
        for (std::vector<Influence>& influences : by_vertex) {
            float total = 0;
            for (const Influence& influence : influences) total += influence.weight;
            for (Influence& influence : influences) influence.weight /= total;
            influences.resize(most);
            part.influences.insert(part.influences.end(), influences.begin(), influences.end());
        }
    }

    void read_morph_targets(const aiMesh& mesh, ModelPart& part) {
        std::vector<float>& weights = model_.nodes[part.node].morph_weights;
        weights.resize(std::max<size_t>(weights.size(), mesh.mNumAnimMeshes));
        for (const aiAnimMesh* target : std::span(mesh.mAnimMeshes, mesh.mNumAnimMeshes)) {
            const auto offsets = [&](const aiVector3D* from, const aiVector3D* to) {
                const bool moves = from != nullptr && to != nullptr && target->mNumVertices == mesh.mNumVertices;
                std::vector<glm::vec3> all(moves ? mesh.mNumVertices : 0);
                for (size_t i = 0; i < all.size(); ++i) all[i] = vector_of(to[i] - from[i]);
                return all;
            };
            weights[part.morph_targets.size()] = target->mWeight;
            part.morph_targets.push_back(offsets(mesh.mVertices, target->mVertices));
            if (appearance_) part.morph_normals.push_back(offsets(mesh.mNormals, target->mNormals));
        }
    }

    /// A key names only the targets whose own curves have one at that time.
    [[nodiscard]] Track morph_track(const aiMeshMorphAnim& channel, double ticks_per_second) const {
        const std::string name = channel.mName.C_Str();
        Track track{.node = node_named(aiString(name.substr(0, name.rfind('*')))),
                    .property = Track::Property::morph_weights};
        const std::vector<float>& resting = model_.nodes[track.node].morph_weights;
        std::vector<std::map<float, float>> curves(resting.size());
        for (const aiMeshMorphKey& key : std::span(channel.mKeys, channel.mNumKeys)) {
            track.times.push_back(static_cast<float>(key.mTime / ticks_per_second));
            for (unsigned i = 0; i < key.mNumValuesAndWeights; ++i) {
                if (key.mValues[i] < curves.size())
                    curves[key.mValues[i]][track.times.back()] = static_cast<float>(key.mWeights[i]);
            }
        }
        for (const float time : track.times) {
            for (size_t i = 0; i < curves.size(); ++i)
                track.values.push_back(curves[i].empty() ? resting[i] : value_at(curves[i], time));
        }
        return track;
    }

    static float value_at(const std::map<float, float>& curve, float time) {
        const auto next = curve.upper_bound(time);
        if (next == curve.begin()) return next->second;
        const auto& [from, value] = *std::prev(next);
        return next == curve.end() ? value : std::lerp(value, next->second, (time - from) / (next->first - from));
    }

    void read_clip(const aiAnimation& animation) {
        using enum Track::Property;
        const double rate = animation.mTicksPerSecond > 0 ? animation.mTicksPerSecond : 1;
        std::vector<Track> tracks;
        for (const aiNodeAnim* keys : std::span(animation.mChannels, animation.mNumChannels)) {
            const uint32_t node = node_named(keys->mNodeName);
            model_.nodes[node].split_matrix();
            tracks.push_back(
                track_of<aiVectorKey>(node, translation, {keys->mPositionKeys, keys->mNumPositionKeys}, rate));
            tracks.push_back(track_of<aiQuatKey>(node, rotation, {keys->mRotationKeys, keys->mNumRotationKeys}, rate));
            tracks.push_back(track_of<aiVectorKey>(node, scale, {keys->mScalingKeys, keys->mNumScalingKeys}, rate));
        }
        for (const aiMeshMorphAnim* keys : std::span(animation.mMorphMeshChannels, animation.mNumMorphMeshChannels))
            tracks.push_back(morph_track(*keys, rate));
        std::erase_if(tracks, [](const Track& track) { return track.values.empty(); });
        for (const Track& track : tracks) {
            check_finite(track.times);
            check_finite(track.values);
            if (!std::ranges::is_sorted(track.times)) refuse("a clip has key times that are out of order");
        }
        model_.clips.push_back(clip_of(animation.mName.C_Str(), std::move(tracks)));
    }

    /// Blender writes "Armature|Walk". The object's name is dropped, unless it tells two clips apart.
    void name_clips() {
        const auto action = [](const Clip& clip) { return clip.name.substr(clip.name.rfind('|') + 1); };
        std::map<std::string, int> uses;
        for (const Clip& clip : model_.clips) ++uses[action(clip)];
        for (Clip& clip : model_.clips) {
            if (uses[action(clip)] == 1) clip.name = action(clip);
        }
        const std::vector<std::string> names = unique_names(model_.clips, "clip");
        for (size_t i = 0; i < names.size(); ++i) model_.clips[i].name = names[i];
    }

    const aiScene& scene_;
    Model model_;
    std::optional<FbxAppearance> appearance_;
    std::vector<const aiNode*> sources_;  ///< of the model's nodes
    std::map<std::string, uint32_t> nodes_;
};

}  // namespace

Model read_fbx(const std::filesystem::path& path, std::string_view bytes, ModelContent content) {
    Assimp::Importer importer;
    for (const char* unused : {AI_CONFIG_IMPORT_FBX_READ_CAMERAS, AI_CONFIG_IMPORT_FBX_READ_LIGHTS})
        importer.SetPropertyBool(unused, false);
    const aiScene* scene = importer.ReadFileFromMemory(bytes.data(), bytes.size(),
                                                       aiProcess_Triangulate | aiProcess_ValidateDataStructure, "fbx");
    if (scene == nullptr) os::fail_to_read(path, fmt::format("{:.300}", importer.GetErrorString()));
    return FbxReader(path, *scene, content).read();
}

}  // namespace brasa::formats
