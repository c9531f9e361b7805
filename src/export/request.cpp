#include "export/request.hpp"

#include <fmt/ranges.h>

#include "export/flag_kinds.hpp"
#include "host/catalogue.hpp"
#include "scene/links.hpp"
#include "scene/names.hpp"
#include "scene/toml_reader.hpp"

namespace brasa::exports {
namespace {

/// Two counts with one of `marks` between them, or one that stands for both.
std::optional<std::pair<int, int>> parse_pair(std::string_view text, std::string_view marks) {
    const size_t mark = text.find_first_of(marks);
    std::pair<int, int> pair;
    const bool is_read = formats::parse_number(text.substr(0, mark), pair.first) &&
                         formats::parse_number(text.substr(mark == std::string_view::npos ? 0 : mark + 1), pair.second);
    return is_read && pair.first >= 0 && pair.second >= 0 ? std::optional(pair) : std::nullopt;
}

/// One of `words`, in any case. `set` gets its index.
void add_choice(CLI::App& command, const char* name, const std::vector<std::string>& words, const char* help,
                const std::function<void(size_t)>& set) {
    const auto pick = [words, set](const std::string& word) {
        set(static_cast<size_t>(std::ranges::find(words, word) - words.begin()));
    };
    command.add_option_function<std::string>(name, pick, help)
        ->transform(CLI::IsMember(words, CLI::ignore_case).description(""))
        ->type_name(CLI::detail::join(words, "|"));
}

/// The bits of a channel: `fewer`, or twice as many.
void add_bits(CLI::App& command, int fewer, const char* help, const std::function<void(const int&)>& set) {
    command.add_option_function<int>("--bits", set, help)
        ->check(CLI::IsMember({fewer, 2 * fewer}).description(""))
        ->type_name(fmt::format("{}|{}", fewer, 2 * fewer));
}

std::vector<Flag> flags_of(const CLI::App& command) {
    std::vector<Flag> flags;
    for (const CLI::Option* option : command.get_options()) {
        if (option->get_lnames().empty() || option == command.get_help_ptr()) continue;
        Flag& flag =
            flags.emplace_back(Flag{.key = option->get_lnames().front(),
                                    .help = option->get_description(),
                                    .form = option->get_type_name().substr(0, option->get_type_name().find(':')),
                                    .is_switch = option->get_expected_max() == 0,
                                    .repeats = option->get_items_expected_max() > 1});
        std::ranges::replace(flag.key, '-', '_');
    }
    return flags;
}

/// As it would follow its flag. A list is that flag repeated, but for a size or a range.
std::vector<std::string> flag_values(const scene::Value& value) {
    using Type = scene::Value::Type;
    if (value.type == Type::boolean) return {value.number != 0 ? "true" : "false"};
    if (value.type == Type::number) return {fmt::format("{}", value.number)};
    if (value.type != Type::list) return {scene::to_text(value, value.key)};
    std::vector<std::string> all;
    for (const scene::Value& item : value.items) std::ranges::copy(flag_values(item), std::back_inserter(all));
    const bool is_pair = value.key == "grid" || value.key == "tile" || value.key == "range";
    return is_pair ? std::vector{fmt::format("{}", fmt::join(all, value.key == "range" ? "-" : "x"))} : all;
}

void take_flag(CLI::App& command, const scene::Value& key, const std::filesystem::path& folder, bool keeps_folders) {
    std::vector<std::string> names;
    for (const Flag& flag : flags_of(command)) names.push_back(flag.key);
    if (std::ranges::count(names, key.key) == 0) {
        scene::refuse(key.place, "unknown key {} in [{}]; {}", scene::quote(key.key), command.get_name(),
                      scene::suggest(key.key, names, "keys"));
    }
    std::string name = "--" + key.key;
    std::ranges::replace(name, '_', '-');
    CLI::Option& option = *command.get_option(name);
    if (option.count() > 0) return;
    std::vector<std::string> values = flag_values(key);
    if (key.key == "output" || key.key == "preview") {
        const std::filesystem::path file = scene::path_named_by(key, folder);
        values = {(keeps_folders ? file : file.filename()).string()};
    }
    try {
        option.add_result(values)->run_callback();
    } catch (const CLI::Error& error) {
        scene::refuse(key.place, "{}", error.what());
    }
}

/// Each key of the scene's [flipbook] or [bake] stands for a flag that was not given.
void take_flags_from_scene(CLI::App& command, Request& request, bool needs_output) {
    if (!request.source) request.source = host::find_scene(request.scene);
    const scene::SceneSource& source = *request.source;
    if (const auto table = export_table(source, command.get_name())) {
        for (const scene::Value& key : table->items) take_flag(command, key, source.folder, needs_output);
    }
    if (needs_output && command.count("--output") == 0) throw CLI::RequiredError("--output");
}

class ExportCommands {
public:
    ExportCommands(CLI::App& app, Request& request, bool needs_output)
        : app_(app), request_(request), needs_output_(needs_output) {}

    std::vector<CLI::App*> add_all() {
        add_render();
        add_bake();
        add_flipbook();
        add_sprite();
        return commands_;
    }

private:
    CLI::App& add_command(const char* name, const char* summary) {
        CLI::App* command = commands_.emplace_back(app_.add_subcommand(name, summary)->group("Commands"));
        return *command->preparse_callback([&request = request_, name](size_t /*words*/) { request.command = name; });
    }

    void add_scene_and_output(CLI::App& command, const char* output_help) {
        add_operand(command, "SCENE", request_.scene,
                    "A scene file, a VDB file to draw, or the name of a preset or a bench case")
            ->required();
        command.add_option("-o,--output", request_.output, output_help)->required(needs_output_)->type_name("FILE");
        add_scene_flags(add_api_flag(command, request_), request_);
    }

    void add_render() {
        CLI::App& command = add_command("render", "Simulate a scene and draw it");
        add_scene_and_output(command, "a.gif, a.mp4, a_####.png or a_####.exr; a.png or a.exr for the last frame");
        command.add_flag("--passes", request_.animation.passes,
                         "Add layers to each EXR: emission, scatter, behind, bloom, depth, normals and motion");
        command.add_flag("--draft", request_.draft,
                         "Preview it without a GPU: coarse voxels, few pixels and few frames");
    }

    void add_bake() {
        CLI::App& command =
            add_command("bake", "Simulate a scene and write its gas or liquid as VDB files, or a liquid as meshes");
        add_scene_and_output(
            command,
            "a_####.vdb; for a liquid a_####.obj or .glb; for it or particles a_####.ply; a.vdb for the last frame");
        command.get_option("--output")->required(false);
        command.callback([&request = request_, &command, needs_output = needs_output_] {
            take_flags_from_scene(command, request, needs_output);
        });
        exports::VolumeJob& flags = request_.bake;
        add_choice(command, "--up", {"y", "z"}, "The axis that points up: y by default, z for Blender",
                   [&flags](size_t axis) { flags.vdb.up = static_cast<formats::UpAxis>(axis); });
        command.add_flag("--staggered", flags.vdb.staggered, "Keep velocity on each voxel's lower faces");
        command.add_option("--gas", flags.gas, "Which gas, liquid or particles to write, if there are several")
            ->type_name("NAME");
        command.add_option("--grids", flags.vdb.grids, "Write only these, such as density,temperature")
            ->delimiter(',')
            ->type_name("NAMES")
            ->allow_extra_args(false);
        add_bits(command, 16, "Of each float: 16 by default, but 32 for a liquid's surface",
                 [&flags](int bits) { flags.vdb.half = bits == 16; });
        // CLI11's own ranges let a NaN through.
        const auto between = [](double least, double most) {
            return [=](const std::string& text) {
                const double value = std::strtod(text.c_str(), nullptr);
                return value >= least && value <= most ? "" : fmt::format("it must be from {} to {}", least, most);
            };
        };
        command.add_option("--scale", flags.vdb.scale, "The files' units in a metre: 100 for centimetres")
            ->check(between(0.001, 1000))
            ->type_name("FACTOR");
        command.add_option("--triangles", flags.vdb.triangles, "The most in each of a liquid's meshes")->type_name("N");
        command.add_flag("--vat", flags.vat,
                         "Write a liquid as a.glb, with vertex animation textures and a Godot scene");
        command.add_flag("--white-water", flags.white_water,
                         "Write a liquid's spray, foam and bubbles as points, to .ply");
        add_count(command, "--loop", flags.loop, "Fade the last N frames into the first, for a loop with no seam");
        const auto set_range = [&flags](const std::string& text) {
            const auto range = parse_pair(text, "-");
            if (!range || range->second < range->first)
                throw CLI::ValidationError("--range", scene::quote(text) + " is not a range such as 11-20");
            flags.range = {range->first, range->second};
        };
        command.add_option_function<std::string>("--range", set_range, "Write only these frames, as on a render farm")
            ->type_name("A-B");
        command.add_flag("--resume", flags.checkpoints.resume, "Go on from the checkpoint of a bake that was stopped");
        command.add_option("--checkpoint-every", flags.checkpoints.seconds, "Of wall time; 30 by default")
            ->check(between(0, 1e9))
            ->type_name("SECONDS");
    }

    void add_flipbook() {
        CLI::App& command = add_command("flipbook", "Bake a scene into textures that an engine plays");
        add_scene_and_output(command, "a.png or a.exr; a.json and the other maps are written beside it");
        flipbook::Options& flags = request_.flipbook.textures;
        const auto add_sides = [&](const char* name, auto& sides, const char* help) {
            const auto set = [name, &sides](const std::string& text) {
                const auto pair = parse_pair(text, "xX");
                if (!pair) throw CLI::ValidationError(name, scene::quote(text) + " is not a size such as 8x4, or 8");
                sides = glm::ivec2(pair->first, pair->second);
            };
            return command.add_option_function<std::string>(name, set, help);
        };
        add_sides("--grid", flags.grid, "Columns and rows; 8x8 by default")->type_name("CxR");
        add_sides("--tile", flags.tile, "A frame's size in pixels; 256 by default")->type_name("N|WxH");
        command.add_flag("--draft", request_.draft,
                         "Preview it without a GPU: coarse voxels, and by default tiles of 64");
        command.callback([&request = request_, &command, &flags, needs_output = needs_output_] {
            take_flags_from_scene(command, request, needs_output);
            if (request.draft && command.count("--tile") == 0) flags.tile = glm::ivec2(64);
            if (request.draft && command.count("--supersample") == 0) flags.supersample = 1;
            request.flipbook.has_loop = command.count("--loop") > 0;
            request.flipbook.has_fade_out = command.count("--fade-out") > 0;
        });
        command.get_option("--output")->required(false);
        command.add_option("--fps", flags.fps, "By default the frames span the scene; a loop has its rate")
            ->type_name("RATE");
        add_count(command, "--loop", flags.loop, "Fade the end into the start over N frames");
        add_count(command, "--fade-out", flags.fade_out, "Fade the last N frames to nothing");
        command.add_flag("--motion", flags.motion, "Also write a_motion.png, for smooth blends between frames");
        command.add_flag("--six-way", flags.six_way, "Also write a_sixway_a.png, a_sixway_b.png and the emission");
        command.add_flag("--emission", flags.emission, "Also write a_emission.png: the fire's own light");
        command.add_flag("--normals", flags.normals, "Also write a_normals.png");
        command.add_flag("--depth", flags.depth, "Also write a_depth.png");
        command.add_flag("--thickness", flags.thickness, "Also write a_thickness.png: how much liquid a ray passes");
        const auto all_maps = [&flags] {
            flags.motion = flags.six_way = flags.emission = flags.normals = flags.depth = true;
        };
        command.add_flag_callback("--all-maps", all_maps, "All of those but the thickness");
        add_repeated(command, "--pack", flags.packs, "NAME=R,G,B[,A]",
                     "Also write a_NAME.png, such as mask=alpha,emission,depth");
        add_choice(command, "--engine", {flipbook::engine_names.begin(), flipbook::engine_names.end()},
                   "Whose conventions to follow; unity by default",
                   [&flags](size_t engine) { flags.engine = static_cast<flipbook::Engine>(engine); });
        add_choice(command, "--alpha", {"premultiplied", "straight"}, "Of the colour; premultiplied by default",
                   [&flags](size_t alpha) { flags.straight_alpha = alpha == 1; });
        add_bits(command, 8, "Of a PNG; 8 by default, but always 16 for motion and depth",
                 [&flags](int bits) { flags.format = bits == 16 ? flipbook::Format::png16 : flipbook::Format::png; });
        add_choice(command, "--fit", {"tight", "camera"}, "Frame all that shows, or keep the scene's camera",
                   [&flags](size_t fit) { flags.fit = static_cast<flipbook::Fit>(fit); });
        command.add_option("--cutoff", flags.cutoff, "The faintest light or alpha to frame; 0.004 by default")
            ->type_name("LEVEL");
        add_count(command, "--border", flags.border, "Clear pixels around a frame; by default 1/64 of it, or 2");
        add_count(command, "--supersample", flags.supersample, "Rays along a pixel's side; 2 by default");
        const auto set_preview = [&request = request_](const std::string& path) { request.flipbook.preview = path; };
        command.add_option_function<std::string>("--preview", set_preview, "Play the textures into a.gif or a.mp4")
            ->type_name("FILE");
        command.add_option("--preview-speed", request_.flipbook.preview_speed, "0.5 by default, to show the blending")
            ->type_name("FACTOR");
        add_count(command, "--seeds", request_.seeds, "Bake the seeds from 1 to N, and a contact sheet")
            ->check(CLI::Range(1, 99).description(""));
        add_repeated(command, "--vary", request_.flipbook.varied, "NODE.KEY=A,B,C",
                     "Bake each value, and a contact sheet");
    }

    void add_sprite() {
        CLI::App& command = add_command("sprite", "Draw a model, volumes and effects as a pixel-art sheet");
        sheet::SheetFlags& flags = request_.sheet;
        add_operand(command, "SCENE", request_.scene, "A scene file, a preset, a model or a VDB file");
        command.add_option("-o,--output", request_.output, "a.png; a.json is written beside it")
            ->required(needs_output_)
            ->type_name("FILE");
        add_count(command, "--size", flags.size, "A frame's side in pixels; 32 by default");
        add_count(command, "--directions", flags.directions, "Views around the scene, the first from +Z");
        add_count(command, "--frames", flags.frames, "For each clip or effect; by default 12 a second");
        command.add_option("--palette", flags.palette, "A .gpl, .hex, .pal or .png palette")->type_name("FILE");
        add_repeated(command, "--clip", flags.clips, "NAME", "Draw this clip, and not all");
        add_repeated(command, "--hide", flags.hidden, "PART", "Leave out a part of the model; * stands for any text");
        add_repeated(command, "--volume", flags.volumes, "SPEC",
                     "SOURCE[:SIZE[:POSITION[:FRAMES[,EVERY[,FADE]]]]][@BONE|@effect:N]");
        add_repeated(command, "--effect", flags.effects, "NAME[:SIZE][@BONE]",
                     "Simulate a preset, in rows of its own or on a bone");
        command.add_flag("--split", request_.sprite.split,
                         "Write volumes and effects to a_effects.png, to lay over a.png");
        command.add_flag("--gif", request_.sprite.gif, "Also write a.gif, an enlarged preview");
        command.add_flag("--godot", request_.sprite.godot, "Also write SpriteFrames and import settings for Godot 4");
        add_scene_flags(command, request_);
    }

    CLI::App& app_;
    Request& request_;
    bool needs_output_;
    std::vector<CLI::App*> commands_;
};

}  // namespace

Job Request::job() const {
    Job made{.overrides = overrides, .output = output, .device = device, .api = api, .draft = draft};
    if (command == "sprite") {
        sheet::SheetFlags flags = sheet;
        if (!source) flags.subject = scene;
        made.source = sheet::source_for(flags, source);
        made.options = sprite;
        return made;
    }
    made.source = source ? *source : host::find_scene(scene);
    if (command == "render") made.options = animation;
    if (command == "bake") made.options = bake;
    if (command == "flipbook") {
        FlipbookOptions& own = made.options.emplace<FlipbookOptions>(flipbook);
        if (seeds) own.varied.push_back(fmt::format("scene.seed=1..{}", *seeds));
    }
    return made;
}

std::vector<CLI::App*> add_export_commands(CLI::App& app, Request& request, bool needs_output) {
    return ExportCommands(app, request, needs_output).add_all();
}

std::optional<scene::Value> export_table(const scene::SceneSource& source, const std::string& command) {
    const scene::Value document = scene::parse_toml(source.text, {scene::Place::in(source.label).source, 1});
    const scene::Value* table = document.find(command);
    return table != nullptr ? std::optional(*table) : std::nullopt;
}

std::vector<Flag> flags_of(const std::string& command) {
    Request unused;
    CLI::App app;
    add_export_commands(app, unused);
    return flags_of(*app.get_subcommand(command));
}

Request parse_request(std::vector<std::string> words, std::optional<scene::SceneSource> source, bool needs_output) {
    Request request{.source = std::move(source)};
    CLI::App app;
    app.allow_windows_style_options(false)->require_subcommand(1)->set_help_flag();
    std::vector<std::string> names;
    for (const CLI::App* command : add_export_commands(app, request, needs_output))
        names.push_back(command->get_name());
    const std::string first = words.empty() ? "" : words.front();
    if (std::ranges::count(names, first) == 0)
        throw UsageError("unknown export " + scene::quote(first) + "; " + scene::suggest(first, names, "exports"));
    try {
        std::ranges::reverse(words);
        app.parse(words);
    } catch (const CLI::ParseError& error) {
        throw UsageError(error.what());
    }
    return request;
}

}  // namespace brasa::exports
