#include "model/scene_cache.hpp"

#include <map>

#include "host/file_loader.hpp"
#include "model/document.hpp"
#include "model/task.hpp"

namespace brasa::studio {
namespace {

namespace fs = std::filesystem;

/// Not a std::exception, which the scene's reader would take for a fault of the file.
struct StillLoading {
    std::string name;
};

struct Asset {
    std::shared_ptr<const scene::Model> model;
    std::shared_ptr<const scene::Volume> volume;
    std::vector<uint32_t> spirv;
    std::string fault;

    fs::path path;
    FileStamp stamp;
    bool is_used = false;
};

}  // namespace

class SceneCache::Assets final : public scene::Loader {
public:
    explicit Assets(std::function<void()> on_loaded) : on_loaded_(std::move(on_loaded)) {}

    std::shared_ptr<const scene::Model> load_model(const fs::path& path) override {
        return get("model", path, [path] { return Asset{.model = host::FileLoader().load_model(path)}; }).model;
    }

    std::shared_ptr<const scene::Volume> load_volume(const scene::VolumeRequest& request) override {
        std::string key = fmt::format("volume {} {} {} {} {} {} {} {}", request.proportions.x, request.proportions.y,
                                      request.proportions.z, request.voxels, static_cast<int>(request.up),
                                      request.files, request.every, request.fade);
        for (const std::optional<std::string>& grid : request.grids) key += grid ? "\n=" + *grid : "\n";
        const auto load = [request] { return Asset{.volume = host::FileLoader().load_volume(request)}; };
        return get(key, request.path, load).volume;
    }

    std::vector<uint32_t> load_shader(const fs::path& path, std::span<const scene::ShaderParameter> given) override {
        std::string key = "shader";
        for (const scene::ShaderParameter& parameter : given)
            key += fmt::format(" {} {}", parameter.name, parameter.components);
        const auto load = [path, parameters = std::vector(given.begin(), given.end())] {
            return Asset{.spirv = host::FileLoader().load_shader(path, parameters)};
        };
        return get(key, path, load).spirv;
    }

    /// Returns whether a load has ended.
    bool collect() {
        if (!task_ || !task_->has_ended()) return false;
        Asset& asset = kept_[task_key_] = std::move(*task_result_);
        asset.fault = task_->fault();
        task_.reset();
        return true;
    }

    bool forget_changed() {
        return std::erase_if(kept_,
                             [](const auto& kept) { return kept.second.stamp != FileStamp::of(kept.second.path); }) > 0;
    }

    /// Those that no read has asked for since the last call.
    void forget_unused() {
        std::erase_if(kept_, [](const auto& kept) { return !kept.second.is_used; });
        for (auto& [key, asset] : kept_) asset.is_used = false;
    }

private:
    const Asset& get(const std::string& variant, const fs::path& path, std::function<Asset()> load) {
        const std::string key = variant + '\n' + path.string();
        if (const auto found = kept_.find(key); found != kept_.end()) {
            found->second.is_used = true;
            if (!found->second.fault.empty()) fail(BRASA_ERROR_ARGUMENT, "{}", found->second.fault);
            return found->second;
        }
        if (!task_) {
            task_key_ = key;
            task_result_ = std::make_shared<Asset>(Asset{.path = path, .stamp = FileStamp::of(path)});
            const auto work = [result = task_result_, load = std::move(load)](const Task::Progress& /*progress*/) {
                Asset loaded = load();
                loaded.path = result->path;
                loaded.stamp = result->stamp;
                *result = std::move(loaded);
            };
            task_ = std::make_unique<Task>(work, on_loaded_);
        }
        throw StillLoading{path.filename().string()};
    }

    std::function<void()> on_loaded_;
    std::map<std::string, Asset> kept_;
    std::string task_key_;
    std::shared_ptr<Asset> task_result_;
    std::unique_ptr<Task> task_;
};

SceneCache::SceneCache(std::function<void()> on_loaded) : assets_(std::make_unique<Assets>(std::move(on_loaded))) {}

SceneCache::~SceneCache() = default;

bool SceneCache::update(const scene::SceneSource& source) {
    const bool has_loaded = assets_->collect();
    const bool is_same =
        source.text == source_.text && source.folder == source_.folder && source.label == source_.label;
    if (!has_loaded && is_same && !is_stale_) return false;
    source_ = source;
    is_stale_ = false;
    fault_.clear();
    loading_.clear();
    try {
        scene_ = std::make_shared<const scene::Scene>(scene::read_scene(source, {}, *assets_));
        assets_->forget_unused();
    } catch (const StillLoading& waiting) {
        loading_ = waiting.name;
    } catch (const std::exception& error) {
        fault_ = error.what();
    }
    return true;
}

void SceneCache::check_files() {
    if (assets_->forget_changed()) is_stale_ = true;
}

void SceneCache::clear() {
    scene_.reset();
    is_stale_ = true;
}

}  // namespace brasa::studio
