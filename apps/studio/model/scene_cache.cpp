#include "model/scene_cache.hpp"

#include <map>

#include "host/file_loader.hpp"
#include "model/document.hpp"
#include "model/task.hpp"

namespace brasa::studio {
namespace {

namespace fs = std::filesystem;

/// It is not a std::exception, since the scene's reader would report that as a fault in the file.
struct StillLoading {
    std::string name;
};

struct Asset {
    std::shared_ptr<const scene::Model> model;
    std::shared_ptr<const scene::Volume> volume;
    std::shared_ptr<const scene::EnvironmentMap> environment;
    std::vector<uint32_t> spirv;
};

struct CachedAsset {
    fs::path path;
    FileStamp stamp;
    std::optional<Task<Asset>> task;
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

    std::shared_ptr<const scene::EnvironmentMap> load_environment(const fs::path& path) override {
        const auto load = [path] { return Asset{.environment = host::FileLoader().load_environment(path)}; };
        return get("environment", path, load).environment;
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

    /// Returns whether a load has ended since the last call.
    bool collect() {
        return loading_ != nullptr && loading_->task->has_ended() && std::exchange(loading_, nullptr) != nullptr;
    }

    bool forget_changed() {
        return forget([](const CachedAsset& asset) { return asset.stamp != FileStamp::of(asset.path); });
    }

    /// Drops the assets that no read has asked for since the last call.
    void forget_unused() {
        forget([](const CachedAsset& asset) { return !asset.is_used; });
        for (auto& [key, asset] : kept_) asset.is_used = false;
    }

private:
    bool forget(const auto& is_unwanted) {
        return std::erase_if(kept_, [&](auto& kept) { return &kept.second != loading_ && is_unwanted(kept.second); }) >
               0;
    }

    /// Loads one asset at a time.
    const Asset& get(const std::string& options, const fs::path& path, const std::function<Asset()>& load) {
        const std::string key = options + '\n' + path.string();
        if (!kept_.contains(key) && loading_ == nullptr) {
            loading_ = &kept_[key];
            loading_->path = path;
            loading_->stamp = FileStamp::of(path);
            loading_->task.emplace([load](const auto& /*progress*/) { return load(); }, on_loaded_);
        }
        if (!kept_.contains(key) || &kept_.at(key) == loading_) throw StillLoading{path.filename().string()};
        CachedAsset& asset = kept_.at(key);
        asset.is_used = true;
        if (!asset.task->fault().empty()) fail(BRASA_ERROR_ARGUMENT, "{}", asset.task->fault());
        return asset.task->result();
    }

    std::function<void()> on_loaded_;
    std::map<std::string, CachedAsset> kept_;
    CachedAsset* loading_ = nullptr;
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
