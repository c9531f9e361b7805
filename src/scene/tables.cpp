#include "scene/tables.hpp"

#include <algorithm>

#include "base/param.hpp"
#include "scene/colour.hpp"
#include "scene/volume.hpp"

namespace brasa::scene {
namespace {

using param::choice, param::colour, param::fixed, param::integer, param::number, param::toggle, param::vector;

constexpr LinkKey attach{"attach", "name", "The node that it follows. Its position and rotation are then relative."};
constexpr LinkKey bone{"bone", "name", "The bone that it follows, when `attach` names a model."};
constexpr LinkKey target{"target", "name",
                         "The one gas or liquid that it acts on. Without it, every one that it touches."};
constexpr LinkKey model{"model", "name", "The model node whose posed triangles a mesh follows, instead of `source`."};
constexpr LinkKey mesh_clip{"clip", "name", "The animation of a mesh's `source` to play, in a loop."};

param::Triple from_hex(std::string_view text) {
    return parse_colour(text).value_or(param::Triple{});
}

#define F(member) BRASA_FIELD(Def, member)

template <typename Def>
std::vector<brasa_param> with_surface(std::vector<brasa_param> params) {
    params.insert(
        params.end(),
        {toggle(F(visible), true, "Whether it is drawn."), colour(F(colour), from_hex("#6e6a66"), "Of its surface."),
         number(F(roughness), 1, {0, 1}, "", "0 is polished, and 1 is matt."),
         number(F(metallic), 0, {0, 1}, "", "1 reflects all light, in its own colour."),
         number(F(grain), 0, {0, 1}, "", "Mottles and bumps it: stone, or bark along a capsule."),
         number(F(embers), 0, {0, 100}, "", "How brightly it glows from cracks, where flames are near.")});
    return params;
}

Table scene_table() {
    using Def = SceneSettings;
    static constexpr auto kinds = std::to_array<brasa_choice>({{"auto", static_cast<int>(EffectKind::automatic)},
                                                               {"burst", static_cast<int>(EffectKind::burst)},
                                                               {"steady", static_cast<int>(EffectKind::steady)},
                                                               {"whole", static_cast<int>(EffectKind::whole)}});
    return {.name = "scene",
            .summary = "Time, and what every effect shares.",
            .stands_alone = true,
            .def_kind = BRASA_KIND_WORLD,
            .initial = Def{},
            .params = {fixed(number(F(fps), 30, {0.1, 10000}, "1/s",
                                    "At scale and speed 1, frame N shows the time warm_up + N / fps.")),
                       fixed(integer(F(frames), 60, {1, 1e6}, "", "How many frames to render or bake.")),
                       fixed(number(F(warm_up), 0, {0, 3600}, "s", "Time that is simulated before the first frame.")),
                       fixed(number(
                           F(scale), 1, {1e-3, 1000}, "",
                           "The whole scene is this many times as large, and takes its square root times as long.")),
                       number(F(speed), 1, {0, 100}, "", "Simulated seconds in each second of the result. 0 freezes."),
                       fixed(choice(F(kind), 0, kinds,
                                    "In a flipbook or a sprite sheet, a burst spans its life and dissolves, a steady "
                                    "effect loops, and whole shows the scene's time as it is.")),
                       fixed(toggle(F(follow), true,
                                    "Whether such a loop holds a moving effect in place. Its travel becomes wind.")),
                       fixed(number(F(clip_below), -1e5, {-1e5, 1e5}, "m",
                                    "Such a sheet leaves out what is lower, as the pool under a splash."))},
            .links = {{"nodes", "names",
                       "The gases, volumes, models, rows and effects that are in the scene. Without it, all but the "
                       "rows' inputs."}}};
}

Table render_table() {
    using Def = RenderSettings;
    constexpr param::Range any_side{1, 16384};
    return {.name = "render",
            .summary = "The picture that `brasa render` makes.",
            .stands_alone = true,
            .def_kind = BRASA_KIND_RENDERER,
            .initial = Def{},
            .params = {
                fixed(integer(F(width), 512, any_side, "pixels", "Of the picture.")),
                fixed(integer(F(height), 512, any_side, "pixels", "Of the picture.")),
                colour(F(background), from_hex("#08090c"), "Behind everything. It may also be \"transparent\"."),
                toggle(F(floor), true, "Whether a floor is drawn at height 0."),
                colour(F(floor_colour), from_hex("#4a4744"), "Of that floor."),
                number(F(floor_roughness), 1, {0, 1}, "", "0 is polished, and 1 is matt."),
                number(F(floor_metallic), 0, {0, 1}, "", "1 reflects all light, in the floor's colour."),
                number(F(floor_grain), 0, {0, 1}, "", "Mottles and bumps it, like earth or stone."),
                number(F(floor_tiles), 0, {0, 1e4}, "m", "The side of the flagstones that it is laid in. 0 has none."),
                number(F(sky), 0, {0, 1}, "", "Shades the background like a sky: paler at the horizon, deeper above."),
                toggle(F(backdrop), true,
                       "Shows an environment light's picture behind everything. Giving a `background` turns it off."),
                toggle(F(surface_shadows), true, "Whether solids cast shadows on each other and on the floor."),
                integer(F(reflections), 2, {0, 2}, "", "How often a ray may bounce off glossy surfaces."),
                number(F(exposure), 0, {-30, 30}, "stops", "Each stop doubles the picture's light."),
                number(F(bloom), 0.05, {0, 1}, "", "The share of light that spreads into a glow."),
                toggle(F(half_resolution), false, "Marches a quarter of the rays, and enlarges with regard to depth."),
                number(F(motion_blur), 0, {0, 1}, "", "The share of a frame for which the shutter is open."),
                integer(F(samples), 1, {1, 256}, "", "Pictures averaged in each frame, with their rays jittered."),
            }};
}

Table collider_table() {
    using Def = ColliderSettings;
    return {.name = "collider",
            .summary = "A solid. Gas flows around it, and is pushed when it moves.",
            .def_kind = BRASA_KIND_COLLIDER,
            .most_nodes = BRASA_MAX_COLLIDERS,
            .initial = Def{},
            .params = with_surface<Def>({}),
            .links = {target, attach, bone, {"source", "file", "A mesh's OBJ or glTF file."}, mesh_clip, model}};
}

Table model_table() {
    using Def = ModelSettings;
    return {.name = "model",
            .summary = "An OBJ or glTF model, whose bones carry nodes and whose triangles can emit or collide.",
            .initial = Def{},
            .params = with_surface<Def>(
                {vector(F(position), {0, 0, 0}, {-1e5, 1e5}, "m", "Of the model's origin."),
                 vector(F(rotation), {0, 0, 0}, {-1e6, 1e6}, "degrees", "Turns about X, then Y, then Z."),
                 number(F(scale), 1, {1e-6, 1e6}, "", "Metres in one unit of the file."),
                 number(F(speed), 1, {-100, 100}, "", "How fast the clip plays."),
                 fixed(toggle(F(loop), true,
                              "Whether the clip repeats, or holds its last pose. In a sprite sheet, left out, it "
                              "repeats if it ends as it began."))}),
            .links = {{"source", "file", "An .obj, .gltf, .glb or .fbx file. Required."},
                      {"clip", "name", "The animation to play. Without it, the model is at rest."},
                      {"hide", "names", "Sprites: parts to leave out. * stands for any text."},
                      attach,
                      bone}};
}

Table volume_table() {
    using Def = VolumeSettings;
    static constexpr auto axes = std::to_array<brasa_choice>({{"auto", static_cast<int32_t>(Up::automatic)},
                                                              {"y", static_cast<int32_t>(Up::y)},
                                                              {"z", static_cast<int32_t>(Up::z)}});
    return {.name = "volume",
            .summary =
                "A VDB file, a sequence or a built-in shape. Its origin is its centre. Its place and its look, "
                "where they are left out, are chosen from the source.",
            .def_kind = BRASA_KIND_VOLUME,
            .most_nodes = BRASA_MAX_VOLUMES,
            .initial = Def{.volume = brasa_default_volume_def()},
            .params = with_sprite_look(
                offsetof(Def, look),
                {fixed(vector(F(size), {0, 0, 0}, {0, 1e5}, "m",
                              "Of its box; or one number, the longest side. A side of 0 keeps in proportion.")),
                 fixed(integer(F(voxels), 0, {0, 16384}, "",
                               "Along the longest side. A file is never made finer. 0 chooses.")),
                 fixed(choice(F(up), static_cast<int>(Up::automatic), axes, "The file's axis that points up.")),
                 fixed(integer(F(frames), 0, {0, 1e6}, "", "How many files of a sequence to take. 0 takes all.")),
                 fixed(integer(F(every), 1, {1, 1e6}, "", "2 takes every second file.")),
                 fixed(integer(F(fade), 0, {0, 1e6}, "",
                               "This many of the last files fade into the first, for a loop with no seam.")),
                 fixed(toggle(F(loop), true, "Whether a sequence repeats, or holds its last frame.")),
                 fixed(number(F(fps), 0, {0, 10000}, "1/s", "How fast a sequence plays. 0 is the scene's rate."))}),
            .links = with_sprite_ramps(
                {{"source", "file", "A .vdb or .nvdb file, or the name of a built-in volume. Required."},
                 {"density_grid", "name", R"(The grid of smoke, or a level set. "none" takes no grid.)"},
                 {"heat_grid", "name", "The grid that gives fire its temperature."},
                 {"flame_grid", "name", "The grid that says how much glows."},
                 {"velocity_grid", "name", "A vector grid, or the name that three scalar grids share."},
                 {"colour_grid", "name", "A vector grid of linear colours, in place of `smoke_colour`."},
                 {"attach", "name", "The node that it follows, without turning."},
                 bone})};
}

Table row_table() {
    using Def = RowSettings;
    return {.name = "row",
            .summary = "Copies of a volume, a model or another row, in a line that is centred where the input stands.",
            .initial = Def{},
            .params = {fixed(integer(F(count), 3, {1, 1024}, "", "How many copies.")),
                       fixed(vector(F(spacing), {0, 0, 0}, {-1e5, 1e5}, "m",
                                    "From one to the next; or one number, along X. 0 sets them side by side.")),
                       fixed(vector(F(position), {0, 0, 0}, {-1e5, 1e5}, "m", "Moves the whole line."))},
            .links = {{"input", "name", "The node to copy, with what is attached to it. Required."}}};
}

#undef F

// Adds the library's parameters, and fills in every default.
Table completed(Table table) {
    if (table.def_kind) {
        // The tools' own keys lead in [scene], where they matter most.
        auto place = table.stands_alone ? table.params.end() : table.params.begin();
        for (uint32_t i = 0; const brasa_param* param = brasa_get_param(*table.def_kind, i); ++i) {
            place = table.params.insert(place, *param) + 1;
        }
    }
    param::write_defaults(table.params, fields_of(table.initial));
    return table;
}

std::vector<Table> make_tables() {
    Table scene = scene_table();
    std::get<SceneSettings>(scene.initial).world = brasa_default_world_def();
    Table collider = collider_table();
    std::get<ColliderSettings>(collider.initial).collider = brasa_default_collider_def();
    return {
        completed(scene),
        completed(render_table()),
        completed({.name = "camera",
                   .summary = "A `position`, `target` or `height` that is left out is chosen to show the scene.",
                   .stands_alone = true,
                   .def_kind = BRASA_KIND_CAMERA,
                   .initial = brasa_default_camera_def(),
                   .links = {attach, bone}}),
        completed({.name = "gas",
                   .summary = "Fire and smoke: where they are simulated, how they behave, and how they look.",
                   .def_kind = BRASA_KIND_GAS,
                   .most_nodes = BRASA_MAX_GASES,
                   .initial = brasa_default_gas_def(),
                   .links = {{"attach", "name", "The node that its box follows, without turning."}, bone}}),
        completed({.name = "liquid",
                   .summary = "Water, or something thicker. Emitters fill their shapes with it.",
                   .def_kind = BRASA_KIND_LIQUID,
                   .most_nodes = BRASA_MAX_GASES,
                   .initial = brasa_default_liquid_def(),
                   .links = {{"attach", "name", "The node that its box follows."}, bone}}),
        completed({.name = "emitter",
                   .summary = "Pulls the gas inside a shape toward its own values.",
                   .def_kind = BRASA_KIND_EMITTER,
                   .most_nodes = BRASA_MAX_EMITTERS,
                   .initial = brasa_default_emitter_def(),
                   .links = {target,
                             attach,
                             bone,
                             {"source", "file", "A mesh's OBJ or glTF file, or a shader's GLSL file."},
                             mesh_clip,
                             model,
                             {"parameters", "table", "Numbers and vectors that a shader reads by name."}}}),
        completed(collider),
        completed({.name = "force",
                   .summary = "Pushes the gas inside a shape.",
                   .def_kind = BRASA_KIND_FORCE,
                   .most_nodes = BRASA_MAX_FORCES,
                   .initial = brasa_default_force_def(),
                   .links = {target, attach, bone}}),
        completed({.name = "particles",
                   .summary = "Sparks, embers, ash or debris.",
                   .def_kind = BRASA_KIND_PARTICLES,
                   .most_nodes = BRASA_MAX_PARTICLE_SYSTEMS,
                   .initial = brasa_default_particles_def(),
                   .links = {{"from", "name", "The gas in whose flames they are born, and which they ride."},
                             {"target", "name", "The gas that they ride. Without it, the scene's first."},
                             attach,
                             bone}}),
        completed({.name = "light",
                   .summary = "Lights the smoke. A scene with none gets a soft key light and a dim ambient one.",
                   .def_kind = BRASA_KIND_LIGHT,
                   .most_nodes = BRASA_MAX_LIGHTS,
                   .initial = brasa_default_light_def(),
                   .links = {{"source", "file", "An environment's equirectangular picture: .exr, .hdr, .png or .jpg."},
                             attach,
                             bone}}),
        completed(model_table()),
        completed(volume_table()),
        completed(row_table()),
        completed(effect_table()),
        completed(sprite_table()),
    };
}

}  // namespace

void* fields_of(Record& record) {
    return std::visit([](auto& fields) -> void* { return &fields; }, record);
}

const void* fields_of(const Record& record) {
    return std::visit([](const auto& fields) -> const void* { return &fields; }, record);
}

brasa_gas_def simulated_box(const Record& record) {
    const auto* liquid = std::get_if<brasa_liquid_def>(&record);
    if (liquid == nullptr) return std::get<brasa_gas_def>(record);
    brasa_gas_def box = brasa_default_gas_def();
    std::ranges::copy(liquid->size, box.size);
    std::ranges::copy(liquid->position, box.position);
    box.voxel_size = liquid->voxel_size;
    box.walls = liquid->walls & BRASA_WALL_NEG_Y;
    box.own_floor = liquid->own_floor;
    return box;
}

const brasa_param* Table::find_param(std::string_view key) const {
    const auto found = std::ranges::find_if(params, [&](const brasa_param& param) { return key == param.name; });
    return found == params.end() ? nullptr : &*found;
}

std::vector<std::string> Table::key_names() const {
    std::vector<std::string> names;
    names.reserve(params.size() + links.size());
    for (const brasa_param& param : params) names.emplace_back(param.name);
    for (const LinkKey& link : links) names.emplace_back(link.name);
    return names;
}

std::span<const Table> tables() {
    static const std::vector<Table> all = make_tables();
    return all;
}

const Table* find_table(std::string_view name) {
    for (const Table& table : tables()) {
        if (name == table.name) return &table;
    }
    return nullptr;
}

const Table& table_of(const Record& record) {
    return tables()[record.index()];
}

std::vector<std::string> table_names() {
    std::vector<std::string> names;
    for (const Table& table : tables()) names.emplace_back(table.name);
    return names;
}

bool is_reserved_name(std::string_view name) {
    return name == "scene" || name == "camera" || name == "render" || name == "sprite";
}

bool can_be_keyed(const brasa_param& param) {
    return param.fixed == 0 && param.choice_count == 0 && param.type != BRASA_PARAM_RAMP;
}

}  // namespace brasa::scene
