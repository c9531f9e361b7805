#include "export/sheet/flags.hpp"

#include <algorithm>

#include "export/sheet/volume_spec.hpp"
#include "formats/model/model.hpp"
#include "host/catalogue.hpp"
#include "os/paths.hpp"
#include "scene/names.hpp"

namespace brasa::sheet {
namespace {

namespace fs = std::filesystem;
using formats::is_model_file, scene::Place, scene::Value;

Value text(const std::string& words, const Place& place) {
    return {.type = Value::Type::text, .place = place, .text = words};
}

Value number(double amount, const Place& place) {
    return {.type = Value::Type::number, .place = place, .number = amount};
}

template <typename Item, typename Make>
Value list(const std::vector<Item>& items, const Place& place, Make make) {
    Value value{.type = Value::Type::list, .place = place};
    for (const Item& item : items) value.items.push_back(make(item, place));
    return value;
}

Value& entry(Value& table, const std::string& key, const Place& place) {
    if (Value* found = table.find(key)) return *found;
    return table.items.emplace_back(Value{.place = place, .key = key});
}

void set(Value& table, const std::string& key, Value value) {
    value.key = key;
    Value& slot = entry(table, key, value.place);
    slot = std::move(value);
}

/// Writes flags into a scene's document, as nodes and keys.
class FlagWriter {
public:
    FlagWriter(Value& document, const fs::path& folder) : document_(document), folder_(folder) {}

    void apply(const SheetFlags& flags) {
        if (is_model_file(flags.subject)) add_node("model", flags.subject, Place::in(flags.subject));
        for (const auto& [key, value] :
             {std::pair("size", flags.size), {"directions", flags.directions}, {"frames", flags.frames}}) {
            if (value) set_sprite_key(key, number(*value, Place::in(fmt::format("--{} {}", key, *value))));
        }
        if (!flags.palette.empty()) set_sprite_key("palette", text(from_here(flags.palette), Place::in("--palette")));
        if (!flags.clips.empty()) set_sprite_key("clips", list(flags.clips, Place::in("--clip"), text));
        if (!flags.hidden.empty()) {
            const Place place = Place::in("--hide");
            set(first_model(place), "hide", list(flags.hidden, place, text));
        }
        for (const std::string& effect : flags.effects) add_effect(effect, Place::in("--effect " + effect));
        for (const std::string& volume : flags.volumes)
            add_volume(parse_volume_spec(volume), Place::in("--volume " + volume));
    }

private:
    /// A flag's path starts from the working folder, and a scene's from its own.
    [[nodiscard]] std::string from_here(const fs::path& path) const {
        return folder_.empty() ? path.string() : os::absolute(path).string();
    }

    void set_sprite_key(const std::string& key, const Value& value) {
        set(entry(document_, "sprite", value.place), key, value);
    }

    [[nodiscard]] bool is_taken(const std::string& name) const {
        return scene::is_reserved_name(name) || std::ranges::any_of(document_.items, [&](const Value& kind) {
                   return !scene::is_reserved_name(kind.key) && kind.find(name) != nullptr;
               });
    }

    Value& add_node(const std::string& kind, const fs::path& source, const Place& place) {
        std::string stem = source.stem().string();
        stem.erase(stem.find_last_not_of('#') + 1);
        if (stem.empty()) stem = kind;
        std::string name = stem;
        for (int count = 2; is_taken(name); ++count) name = stem + std::to_string(count);
        if (Value* settings = document_.find("scene")) {
            Value* connected = settings->find("nodes");
            if (connected != nullptr) connected->items.push_back(text(name, place));
        }
        Value& node = entry(entry(document_, kind, place), name, place);
        const bool is_file = source.has_extension() || source.has_parent_path();
        set(node, "source", text(is_file ? from_here(source) : source.string(), place));
        return node;
    }

    Value& first_model(const Place& place) {
        Value* models = document_.find("model");
        if (models == nullptr) scene::refuse(place, "that needs a model, and there is none");
        return models->items.front();
    }

    std::string effect_name(int ordinal, const Place& place) {
        const Value* effects = document_.find("effect");
        if (effects == nullptr) scene::refuse(place, "there is no effect; add one with --effect NAME");
        if (ordinal <= std::ssize(effects->items)) return effects->items[static_cast<size_t>(ordinal - 1)].key;
        std::string valid;
        for (int i = 0; const Value& effect : effects->items) {
            valid += fmt::format("{}{} ({})", valid.empty() ? "" : ", ", ++i, scene::quote(effect.key));
        }
        scene::refuse(place, "there is no effect {}; the effects are {}", ordinal, valid);
    }

    /// NAME[:SIZE][@BONE]. A file's name is taken whole.
    void add_effect(const std::string& spec, const Place& place) {
        const size_t file_end = spec.rfind(".toml");
        const size_t at = spec.find('@', file_end == std::string::npos ? 0 : file_end);
        const size_t colon = spec.substr(0, at).find(':', file_end == std::string::npos ? 0 : file_end);
        const std::string parent = at != std::string::npos ? first_model(place).key : "";
        Value& node = add_node("effect", spec.substr(0, std::min(at, colon)), place);
        if (colon != std::string::npos)
            set(node, "size",
                {.type = Value::Type::untyped, .place = place, .text = spec.substr(0, at).substr(colon + 1)});
        if (at == std::string::npos) return;
        set(node, "attach", text(parent, place));
        set(node, "bone", text(spec.substr(at + 1), place));
    }

    void add_volume(const VolumeSpec& spec, const Place& place) {
        std::string parent;
        if (spec.effect) parent = effect_name(*spec.effect, place);
        if (!spec.bone.empty()) parent = first_model(place).key;
        Value& node = add_node("volume", spec.source, place);
        if (!parent.empty()) set(node, "attach", text(parent, place));
        if (!spec.bone.empty()) set(node, "bone", text(spec.bone, place));
        if (spec.size.size() == 1) set(node, "size", number(spec.size[0], place));
        if (spec.size.size() == 3) set(node, "size", list(spec.size, place, number));
        if (!spec.position.empty()) set(node, "position", list(spec.position, place, number));
        for (const auto& [key, value] :
             {std::pair("frames", spec.frames), {"every", spec.every}, {"fade", spec.fade}}) {
            if (value) set(node, key, number(*value, place));
        }
    }

    Value& document_;
    const fs::path& folder_;
};

}  // namespace

scene::SceneSource source_for(const SheetFlags& flags, std::optional<scene::SceneSource> scene) {
    scene::SceneSource source{.label = flags.subject.empty() ? "the sheet" : flags.subject,
                              .text = fmt::format("format = {}", scene::newest_format)};
    if (!flags.subject.empty() && !is_model_file(flags.subject)) source = host::find_scene(flags.subject);
    if (scene) source = std::move(*scene);
    source.amend = [flags, folder = source.folder](Value& document) { FlagWriter(document, folder).apply(flags); };
    return source;
}

}  // namespace brasa::sheet
