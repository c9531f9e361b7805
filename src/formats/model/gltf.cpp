#include <algorithm>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>
#include <numeric>
#include <set>

#include "formats/checksum.hpp"
#include "formats/model/gltf_appearance.hpp"
#include "formats/model/gltf_file.hpp"
#include "formats/model/model_readers.hpp"

namespace brasa::formats {
namespace {

class GltfReader {
public:
    GltfReader(const std::filesystem::path& path, std::string bytes, ModelContent content)
        : file_(path, std::move(bytes), content), document_(file_.document()), model_{.path = path} {
        if (content == ModelContent::shape_and_appearance) appearance_.emplace(file_, model_);
    }

    Model read() {
        const std::vector<int> order = read_nodes();
        for (const tinygltf::Skin& skin : document_.skins) read_skin(skin);
        const std::vector<bool> shown = shown_nodes(order);
        for (uint32_t node = 0; node < order.size(); ++node) {
            const tinygltf::Node& source = file_.at(document_.nodes, order[node], "node");
            if (!shown[node] || source.mesh < 0) continue;
            for (const glm::mat4& instance : read_instances(source)) read_mesh(source, node, instance);
        }
        const std::vector<std::string> names = unique_names(document_.animations, "clip");
        for (size_t i = 0; i < names.size(); ++i) read_clip(document_.animations[i], names[i]);
        if (model_.indices.empty() && hides_nodes_) file_.fail("KHR_node_visibility hides all of its triangles");
        for (const tinygltf::Buffer& buffer : document_.buffers) {
            model_.buffer_checksum = checksum(std::as_bytes(std::span(buffer.data)), model_.buffer_checksum);
        }
        return std::move(model_);
    }

private:
    [[nodiscard]] uint32_t node_of(int index) const { return file_.at(node_places_, index, "node"); }

    /// Parents before their children. Returns each node's index in the file.
    std::vector<int> read_nodes() {
        const std::vector<std::string> names = unique_names(document_.nodes, "node");
        std::vector<int> parents(names.size(), -1);
        for (size_t i = 0; i < names.size(); ++i) {
            for (const int child : document_.nodes[i].children) {
                if (file_.at(parents, child, "node") >= 0) file_.fail("node {} has two parents", child);
                parents[static_cast<size_t>(child)] = static_cast<int>(i);
            }
        }
        std::vector<int> order;
        for (size_t i = 0; i < names.size(); ++i) {
            if (parents[i] < 0) order.push_back(static_cast<int>(i));
        }
        node_places_.resize(names.size());
        for (uint32_t place = 0; place < order.size(); ++place) {
            const auto index = static_cast<size_t>(order[place]);
            const tinygltf::Node& source = document_.nodes[index];
            node_places_[index] = place;
            model_.nodes.push_back(read_node(source, names[index]));
            if (parents[index] >= 0) model_.nodes.back().parent = static_cast<int>(node_of(parents[index]));
            order.insert(order.end(), source.children.begin(), source.children.end());
        }
        if (order.size() < names.size()) file_.fail("its nodes form a cycle");
        return order;
    }

    ModelNode read_node(const tinygltf::Node& source, const std::string& name) {
        const auto copy = [&](const std::vector<double>& numbers, float* to, size_t count, const char* key) {
            if (numbers.empty()) return;
            const auto fits = [](double number) { return std::abs(number) <= std::numeric_limits<float>::max(); };
            if (numbers.size() != count || !std::ranges::all_of(numbers, fits)) {
                file_.fail("node \"{}\" needs {} finite numbers for its {}", name, count, key);
            }
            std::ranges::transform(numbers, to, [](double number) { return static_cast<float>(number); });
        };
        ModelNode node{.name = name};
        copy(source.translation, glm::value_ptr(node.translation), 3, "translation");
        copy(source.rotation, glm::value_ptr(node.rotation), 4, "rotation");
        copy(source.scale, glm::value_ptr(node.scale), 3, "scale");
        if (!source.matrix.empty()) copy(source.matrix, glm::value_ptr(node.matrix.emplace(1)), 16, "matrix");
        if (source.mesh >= 0) {
            const tinygltf::Mesh& mesh = file_.at(document_.meshes, source.mesh, "mesh");
            const std::vector<double>& weights = source.weights.empty() ? mesh.weights : source.weights;
            file_.spend(weights.size());
            node.morph_weights.resize(weights.size());
            copy(weights, node.morph_weights.data(), weights.size(), "weights");
        }
        return node;
    }

    /// Those of the default scene, or all of them if there is no scene, but for any that are hidden.
    std::vector<bool> shown_nodes(const std::vector<int>& order) {
        std::vector<bool> shown(model_.nodes.size(), document_.scenes.empty());
        if (!document_.scenes.empty()) {
            for (const int root : file_.at(document_.scenes, std::max(document_.defaultScene, 0), "scene").nodes) {
                shown[node_of(root)] = true;
            }
        }
        std::vector<bool> hidden(shown.size());
        for (size_t i = 0; i < shown.size(); ++i) {
            const tinygltf::Node& source = file_.at(document_.nodes, order[i], "node");
            const tinygltf::Value& visible = member(member(source.extensions, "KHR_node_visibility"), "visible");
            const int parent = model_.nodes[i].parent;
            hidden[i] = (visible.IsBool() && !visible.Get<bool>()) || (parent >= 0 && hidden[parent]);
            shown[i] = !hidden[i] && (shown[i] || (parent >= 0 && shown[parent]));
            hides_nodes_ = hides_nodes_ || hidden[i];
        }
        return shown;
    }

    /// Where the node's mesh stands in the node's space: once, unless EXT_mesh_gpu_instancing lists places.
    std::vector<glm::mat4> read_instances(const tinygltf::Node& source) {
        const tinygltf::Value& attributes = member(member(source.extensions, "EXT_mesh_gpu_instancing"), "attributes");
        std::optional<size_t> count;
        const auto read = [&](const char* name, size_t width) {
            if (!attributes.Has(name)) return std::vector<float>();
            std::vector<float> numbers = file_.floats(index_in(attributes.Get(name)), width);
            if (count && numbers.size() != *count * width) {
                file_.fail("the instances of node \"{}\" have attributes of different lengths", source.name);
            }
            count = numbers.size() / width;
            return numbers;
        };
        const std::vector<float> places = read("TRANSLATION", 3), turns = read("ROTATION", 4), sizes = read("SCALE", 3);
        file_.spend(16 * count.value_or(0));
        std::vector<glm::mat4> instances(count.value_or(1));
        for (size_t i = 0; i < instances.size(); ++i) {
            ModelNode instance;
            if (!places.empty()) instance.translation = glm::make_vec3(&places[3 * i]);
            if (!turns.empty()) instance.rotation = glm::make_vec4(&turns[4 * i]);
            if (!sizes.empty()) instance.scale = glm::make_vec3(&sizes[3 * i]);
            instances[i] = instance.local_matrix();
        }
        return instances;
    }

    void read_skin(const tinygltf::Skin& source) {
        Skin& skin = model_.skins.emplace_back();
        for (const int joint : source.joints) {
            skin.joints.push_back(node_of(joint));
            if (bones_.insert(joint).second) model_.bones.push_back(node_of(joint));
        }
        skin.inverse_bind.assign(skin.joints.size(), glm::mat4(1));
        if (source.inverseBindMatrices < 0) return;
        const std::vector<float> numbers = file_.floats(source.inverseBindMatrices, 16);
        if (numbers.size() < 16 * skin.joints.size()) {
            file_.fail("a skin has {} joints but {} inverse bind matrices", skin.joints.size(), numbers.size() / 16);
        }
        for (size_t i = 0; i < skin.joints.size(); ++i) skin.inverse_bind[i] = glm::make_mat4(&numbers[16 * i]);
    }

    std::vector<glm::vec3> read_vectors(int accessor) {
        const std::vector<float> numbers = file_.floats(accessor, 3);
        std::vector<glm::vec3> vectors(numbers.size() / 3);
        for (size_t i = 0; i < vectors.size(); ++i) vectors[i] = glm::make_vec3(&numbers[3 * i]);
        return vectors;
    }

    void read_mesh(const tinygltf::Node& source, uint32_t node, const glm::mat4& instance) {
        for (const tinygltf::Primitive& primitive : file_.at(document_.meshes, source.mesh, "mesh").primitives) {
            file_.spend(sizeof(ModelPart) + primitive.targets.size() * 8);  // even an empty one costs something
            const bool has_faces =
                primitive.mode >= TINYGLTF_MODE_TRIANGLES && primitive.mode <= TINYGLTF_MODE_TRIANGLE_FAN;
            if (!has_faces || !primitive.attributes.contains("POSITION")) continue;
            const int accessor = primitive.attributes.at("POSITION");
            if (file_.at(document_.accessors, accessor, "accessor").count >
                max_model_elements - model_.positions.size()) {
                file_.fail("it has more than {} vertices", max_model_elements);
            }
            const std::vector<glm::vec3> positions = read_vectors(accessor);
            ModelPart part{.node = node,
                           .first_vertex = static_cast<uint32_t>(model_.positions.size()),
                           .vertex_count = static_cast<uint32_t>(positions.size()),
                           .instance = instance};
            model_.positions.insert(model_.positions.end(), positions.begin(), positions.end());
            read_triangles(primitive, part);
            if (appearance_) appearance_->add_surface(primitive, part);
            if (source.skin >= 0) read_influences(primitive, source.skin, part);
            read_morph_targets(primitive, part);
            model_.parts.push_back(std::move(part));
        }
    }

    void read_triangles(const tinygltf::Primitive& primitive, const ModelPart& part) {
        std::vector<uint32_t> corners(part.vertex_count);
        std::iota(corners.begin(), corners.end(), 0U);
        if (primitive.indices >= 0) corners = file_.integers(primitive.indices, 1);
        for (uint32_t& corner : corners) {
            if (corner >= part.vertex_count) {
                file_.fail("accessor {} names vertex {}, but its mesh has {}", primitive.indices, corner,
                           part.vertex_count);
            }
            corner += part.first_vertex;
        }

        std::vector<uint32_t>& indices = model_.indices;
        if (primitive.mode == TINYGLTF_MODE_TRIANGLES) {
            if (corners.size() % 3 != 0) file_.fail("a mesh has {} corners, not three a triangle", corners.size());
            indices.insert(indices.end(), corners.begin(), corners.end());
        } else {
            for (size_t i = 0; i + 2 < corners.size(); ++i) {
                if (primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN) {
                    indices.insert(indices.end(), {corners[i + 1], corners[i + 2], corners[0]});
                } else {
                    indices.insert(indices.end(), {corners[i], corners[i + 1 + i % 2], corners[i + 2 - i % 2]});
                }
            }
        }
        if (indices.size() / 3 > max_model_elements) file_.fail("it has more than {} triangles", max_model_elements);
    }

    void read_influences(const tinygltf::Primitive& primitive, int skin, ModelPart& part) {
        const size_t joint_count = file_.at(model_.skins, skin, "skin").joints.size();
        std::vector<std::vector<Influence>> sets;  // each has four influences for every vertex
        while (primitive.attributes.contains(fmt::format("JOINTS_{}", sets.size()))) {
            sets.push_back(read_influence_set(primitive, sets.size(), part.vertex_count, joint_count));
        }
        part.skin = sets.empty() ? -1 : skin;
        for (size_t vertex = 0; vertex < part.vertex_count; ++vertex) {
            const size_t first = part.influences.size();
            for (const std::vector<Influence>& set : sets) {
                std::copy_n(&set[vertex * 4], 4, std::back_inserter(part.influences));
            }
            const std::span influences = std::span(part.influences).subspan(first);
            float total = 0;
            for (const Influence& influence : influences) total += influence.weight;
            if (total == 0) continue;
            for (Influence& influence : influences) influence.weight /= total;
        }
    }

    std::vector<Influence> read_influence_set(const tinygltf::Primitive& primitive, size_t set, size_t vertex_count,
                                              size_t joint_count) {
        const auto found = primitive.attributes.find(fmt::format("WEIGHTS_{}", set));
        if (found == primitive.attributes.end()) file_.fail("a mesh has JOINTS_{0} but no WEIGHTS_{0}", set);
        const std::vector<float> weights = file_.floats(found->second, 4);
        const std::vector<uint32_t> joints = file_.integers(primitive.attributes.at(fmt::format("JOINTS_{}", set)), 4);
        if (weights.size() != vertex_count * 4 || joints.size() != weights.size()) {
            file_.fail("a mesh's joints and weights do not match its {} vertices", vertex_count);
        }
        std::vector<Influence> influences(weights.size());
        for (size_t i = 0; i < weights.size(); ++i) {
            if (weights[i] <= 0) continue;  // exporters leave anything in an unused joint
            if (joints[i] >= joint_count) {
                file_.fail("a vertex names joint {}, but its skin has {}", joints[i], joint_count);
            }
            influences[i] = {joints[i], weights[i]};
        }
        return influences;
    }

    void read_morph_targets(const tinygltf::Primitive& primitive, ModelPart& part) {
        for (const auto& target : primitive.targets) {
            const auto read = [&](const char* name) {
                if (!target.contains(name)) return std::vector<glm::vec3>();
                std::vector<glm::vec3> offsets = read_vectors(target.at(name));
                if (offsets.size() != part.vertex_count) {
                    file_.fail("a morph target has {} vertices, but its mesh has {}", offsets.size(),
                               part.vertex_count);
                }
                return offsets;
            };
            part.morph_targets.push_back(read("POSITION"));
            if (appearance_) part.morph_normals.push_back(read("NORMAL"));
        }
    }

    void read_clip(const tinygltf::Animation& animation, const std::string& name) {
        static const std::map<std::string, std::pair<Track::Property, size_t>> properties{
            {"translation", {Track::Property::translation, 3}},
            {"rotation", {Track::Property::rotation, 4}},
            {"scale", {Track::Property::scale, 3}},
            {"weights", {Track::Property::morph_weights, 1}}};
        std::vector<Track> tracks;
        for (const tinygltf::AnimationChannel& channel : animation.channels) {
            const auto property = properties.find(channel.target_path);
            if (property == properties.end() || channel.target_node < 0) continue;  // an extension's
            Track track{.node = node_of(channel.target_node), .property = property->second.first};
            read_keys(file_.at(animation.samplers, channel.sampler, "sampler"), property->second.second, name, track);
            // glTF forbids animating a node that has a matrix, but some exporters do.
            if (track.property != Track::Property::morph_weights) model_.nodes[track.node].split_matrix();
            tracks.push_back(std::move(track));
        }
        model_.clips.push_back(clip_of(name, std::move(tracks)));
    }

    void read_keys(const tinygltf::AnimationSampler& sampler, size_t width, const std::string& clip, Track& track) {
        if (sampler.interpolation == "STEP") {
            track.interpolation = Track::Interpolation::step;
        } else if (sampler.interpolation == "CUBICSPLINE") {
            track.interpolation = Track::Interpolation::cubic;
        } else if (sampler.interpolation != "LINEAR") {
            file_.fail(R"(clip "{}" has the unknown interpolation "{}")", clip, sampler.interpolation);
        }
        track.times = file_.floats(sampler.input, 1);
        track.values = file_.floats(sampler.output, width);
        if (track.times.empty() || !std::ranges::is_sorted(track.times)) {
            file_.fail("clip \"{}\" has key times that are missing or out of order", clip);
        }
        const size_t needed = track.times.size() * width * (track.interpolation == Track::Interpolation::cubic ? 3 : 1);
        const bool any_width = track.property == Track::Property::morph_weights;
        if (any_width ? track.values.size() % needed != 0 : track.values.size() != needed) {
            file_.fail("clip \"{}\" has {} numbers for {} keys", clip, track.values.size(), track.times.size());
        }
    }

    GltfFile file_;
    const tinygltf::Model& document_;
    Model model_;
    std::optional<GltfAppearance> appearance_;
    std::vector<uint32_t> node_places_;  ///< from the file's index to the model's
    std::set<int> bones_;
    bool hides_nodes_ = false;
};

}  // namespace

Model read_gltf(const std::filesystem::path& path, std::string bytes, ModelContent content) {
    return GltfReader(path, std::move(bytes), content).read();
}

}  // namespace brasa::formats
