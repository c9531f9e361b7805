// Answers the callbacks of a brasa_scene_def with the tools' own loader, and keeps what that loads.
#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <thread>

#include "brasa/brasa_scene.h"
#include "host/file_loader.hpp"

namespace brasa::assets {

class Store {
public:
    /// Fills in the def's callbacks and `user`. Throws if it has callbacks already.
    void serve(brasa_scene_def& def);

    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

private:
    /// A model, and the arrays that a brasa_scene_model points into.
    struct Model {
        std::shared_ptr<const scene::Model> file;
        std::vector<float> positions;
        std::vector<uint32_t> indices;
        std::vector<scene::Clip> clips;
        std::vector<std::string> bones;
        std::vector<const char*> clip_names, bone_names;
        std::vector<double> clip_seconds;
    };

    /// The arrays that a brasa_voxels points into.
    struct Frame {
        std::vector<int32_t> tiles;
        std::vector<float> smoke, heat, flame, colour;
    };

    void load_model(const char* path, brasa_scene_model& model);
    void load_volume(const brasa_scene_volume_request& request, brasa_scene_volume& volume);
    void load_shader(const char* path, brasa_scene_shader& shader);
    void load_environment(const char* path, brasa_environment_map& map);
    void lend_voxels(const scene::Volume& volume, uint32_t index, brasa_voxels& voxels);

    host::FileLoader loader_;
    std::deque<Model> models_;
    std::deque<std::shared_ptr<const scene::Volume>> volumes_;
    std::vector<uint32_t> spirv_;
    scene::Panorama panorama_;
    std::vector<std::string> warnings_;

    // Threads may play one scene at once, so each has its own frame.
    std::mutex mutex_;
    std::map<std::thread::id, Frame> frames_;
};

}  // namespace brasa::assets
