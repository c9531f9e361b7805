#include "scene/sprite_tables.hpp"

#include "base/param.hpp"
#include "scene/colour.hpp"
#include "scene/tables.hpp"

namespace brasa::scene {

using param::colour, param::fixed, param::integer, param::number, param::toggle, param::vector;

#define F(member) BRASA_FIELD(Def, member)

std::vector<brasa_param> with_sprite_look(size_t offset, std::vector<brasa_param> params) {
    using Def = SpriteLook;
    for (brasa_param param : {
             number(F(thickness), 0.2, {0.001, 10}, "",
                    "Sprites: how much volume a pixel needs, as a share of the fullest. Higher is tighter."),
             number(F(soft_edge), 0, {0, 8}, "pixels",
                    "Sprites: the width of a dithered edge, in place of an outline."),
             number(F(self_shadow), 0.5, {0, 1}, "", "Sprites: how dark its own shadow is."),
             fixed(colour(F(colour), *parse_colour("#a8aab8"),
                          "Sprites: of what does not glow. Left out, it is chosen from the source.")),
             fixed(colour(F(hot_colour), *parse_colour("#ff8a1e"),
                          "Sprites: of what glows. If it equals `colour`, nothing does.")),
             number(F(glow_at), 0.3, {0, 2}, "",
                    "Sprites: the share of its greatest heat above which it glows; or of foam, above which a liquid is "
                    "white."),
             fixed(integer(F(samples), 2, {1, 16}, "", "Sprites: for each voxel along a ray.")),
             fixed(toggle(F(anti_flicker), true, "Sprites: steadies pixels from frame to frame.")),
             fixed(toggle(F(in_front), false,
                          "Sprites: draws it over every model, from any side. Left out, what a hidden hand holds is "
                          "moved ahead of the body.")),
             number(F(licks), 0, {0, 1}, "",
                    "Sprites: how deep tongues are drawn into a fire that is a plain ball, as a share of its size. "
                    "Left out, a VDB file has 0.35."),
         }) {
        param.offset += static_cast<uint32_t>(offset);
        params.push_back(param);
    }
    return params;
}

std::vector<LinkKey> with_sprite_ramps(std::vector<LinkKey> links) {
    links.insert(
        links.end(),
        {{"ramp", "names", "Sprites: the very colours of what does not glow: its line, and then from dark to light."},
         {"hot_ramp", "names", "Sprites: the same for what glows."}});
    return links;
}

Table sprite_table() {
    using Def = SpriteSettings;
    std::vector<brasa_param> params{
        integer(F(size), 32, {4, 1024}, "pixels", "A frame's height."),
        integer(F(width), 0, {0, 1024}, "pixels", "A frame's width. 0 is the same as `size`."),
        integer(F(directions), 1, {1, 64}, "", "Views around the scene. The first is from +Z."),
        integer(F(frames), 0, {0, 10000}, "", "For each clip or simulation. 0 takes them from `fps`."),
        number(F(fps), 12, {0.1, 1000}, "1/s", "The rate of clips and simulations that have no `frames`."),
        number(F(pitch), 15, {-90, 90}, "degrees", "How far the eye looks down. An orthographic camera gives its own."),
        number(F(pixels_per_metre), 0, {0, 1e6}, "",
               "The scale. 0 fills the frame, or follows an orthographic camera."),
        vector(F(light), {-0.55, 0.7, 0.45}, {-1e3, 1e3}, "", "Toward the light: right, up, and out of the screen."),
        integer(F(bands), 3, {1, 8}, "", "Shades of each colour. Fire has one more."),
        integer(F(paints), 8, {1, 64}, "", "The most ramps that one model's colours become."),
        toggle(F(outline), true, "Whether a line surrounds the picture."),
        toggle(F(inner_lines), true, "Whether lines trace steps in depth."),
        toggle(F(clean_up), true, "Whether stray pixels and jagged corners are removed."),
        toggle(F(coarsen), true, "Whether a gas is simulated no finer than the pixels need.")};
    for (brasa_param& param : params) param = fixed(param);
    return {.name = "sprite",
            .summary =
                "The sheet that `brasa sprite` makes. The keys from `thickness` on are for the scene's gases, "
                "and for volumes and effects that do not give their own.",
            .stands_alone = true,
            .initial = Def{},
            .params = with_sprite_look(offsetof(Def, look), params),
            .links = with_sprite_ramps(
                {{"palette", "file", "A .gpl, .hex, .pal or .png file, to which every colour is fitted."},
                 {"clips", "names", "Those that get rows. Without it, the models' own `clip`, or else all."},
                 {"play_once", "names", "Clips that end on their last pose, whatever `loop` and their poses say."},
                 {"play_looped", "names", "Clips that repeat, even if they end in another pose than they start."}})};
}

Table effect_table() {
    using Def = EffectSettings;
    return {.name = "effect",
            .summary = "A preset's simulation, with rows of its own in a sprite sheet.",
            .initial = Def{},
            .params = with_sprite_look(
                offsetof(Def, look),
                {vector(F(position), {0, 0, 0}, {-1e5, 1e5}, "m", "Of its first emitter."),
                 vector(F(rotation), {0, 0, 0}, {-1e6, 1e6}, "degrees", "Of its emitters. The gas still rises."),
                 fixed(number(F(size), 0, {0, 1e5}, "m",
                              "What the preset's own picture is scaled to. 0 keeps it as it is, up to 3 m.")),
                 fixed(number(F(duration), 0, {0, 3600}, "s", "0 is the preset's own.")),
                 fixed(integer(F(frames), 0, {0, 10000}, "", "0 follows [sprite].")),
                 fixed(integer(
                     F(fade), 0, {0, 10000}, "",
                     "This many more frames fade into the first, for a loop. Left out, a steady effect gets some.")),
                 fixed(integer(F(voxels), 0, {0, 1024}, "", "Velocity voxels across `size`. 0 suits the pixels.")),
                 fixed(toggle(F(dissolve), true,
                              "Whether a burst, whose emitters all stop, breaks into puffs and is gone by its end."))}),
            .links = with_sprite_ramps({{"source", "name", "A preset, or a scene file. Required."},
                                        {"set", "names", R"(Changes to it, as in ["fire.cooling=3"].)"},
                                        {"attach", "name", "The node that its emitters follow, without turning."},
                                        {"bone", "name", "The bone that they follow, when `attach` names a model."}})};
}

#undef F

}  // namespace brasa::scene
