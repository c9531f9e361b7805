// Flipbooks: an effect's frames as the tiles of textures that an engine plays. docs/baking.md describes the maps.
#pragma once

#include <array>
#include <filesystem>
#include <glm/glm.hpp>
#include <optional>
#include <string>
#include <vector>

#include "formats/image/image.hpp"
#include "host/runner.hpp"

namespace brasa::flipbook {

enum class Engine : uint8_t { unity, unreal, godot };
constexpr std::array<const char*, 3> engine_names{"unity", "unreal", "godot"};

/// PNG colour is tone mapped, and EXR colour is not. Motion has 16 bits in all, which for Godot takes an EXR.
enum class Format : uint8_t { png, png16, exr };

enum class Fit : uint8_t {
    tight,  ///< no perspective, from the side of the scene's camera, and as close as the whole animation allows
    camera  ///< just what the scene's camera sees
};

/// What a tight fit may crop and fade out.
enum class Focus : uint8_t {
    none,
    bulk,  ///< stray sparks and wisps
    fire   ///< those, and a fire's smoke
};

struct Options {
    std::optional<glm::ivec2> grid;  ///< columns and rows; 8x8, or fewer for a short sequence of volumes
    glm::ivec2 tile{256};            ///< pixels
    std::optional<double> fps;       ///< without it the tiles span the scene, and a loop has the scene's rate
    int loop = 0;                    ///< frames over which the end fades into the start
    int fade_out = 0;                ///< frames over which the end fades to nothing

    Fit fit = Fit::tight;
    Focus focus = Focus::none;
    std::optional<double> clip_below;  ///< a height in the scene, which needs a level view
    float cutoff = 0.004F;             ///< a tight fit may leave out what is fainter
    std::optional<int> border;         ///< clear pixels inside each edge of a tile
    int supersample = 2;               ///< rays along each side of a pixel, at least

    Engine engine = Engine::unity;
    Format format = Format::png;
    bool straight_alpha = false;
    bool emission = false;
    bool normals = false;
    bool depth = false;
    bool thickness = false;  ///< of liquids
    bool motion = false;
    bool six_way = false;            ///< brings the emission too
    std::vector<std::string> packs;  ///< more textures, each NAME=R,G,B[,A]
};

enum class Encoding : uint8_t { linear8, srgb8, linear16, srgb16, half };

constexpr bool is_srgb(Encoding encoding) {
    return encoding == Encoding::srgb8 || encoding == Encoding::srgb16;
}

constexpr int bits_of(Encoding encoding) {
    return encoding == Encoding::linear8 || encoding == Encoding::srgb8 ? 8 : 16;
}

/// A whole sheet, as its file holds it.
struct Texture {
    std::string name;                     ///< "colour", "motion", "sixway_a" and so on
    std::array<std::string, 4> channels;  ///< as `Options::packs` names them
    Encoding encoding = Encoding::linear8;
    formats::Image<uint16_t> image;  ///< to 255 or 65535, or the bits of half floats

    /// What a shader reads there.
    [[nodiscard]] glm::vec4 texel(int x, int y) const;
};

/// The textures, and every number that a material needs.
struct Flipbook {
    Options options;
    glm::ivec2 grid{1};
    int frames = 1;  ///< frame 0 is top left; any tiles after the last are clear
    double fps = 30;
    int border = 0;
    double first_time = 0, frame_seconds = 0;  ///< which seconds of the scene's result the frames show

    glm::vec2 size{1};            ///< of a whole tile, in metres
    glm::vec2 pivot{0.5F};        ///< where the scene's origin is, in tiles right and up from a tile's bottom left
    float motion_scale = 0;       ///< tiles in a frame, at a texel of 1
    glm::vec2 depth_range{0};     ///< metres behind the origin, at texels of 0 and 1
    float thickness_range = 0;    ///< metres of liquid, at a texel of 1
    glm::vec3 six_way_colour{0};  ///< the smoke's linear colour at a texel of 1, under a light of 1
    std::vector<glm::vec3> emission_ramp;  ///< the linear emission at even steps of its mask, from 0 to 1

    std::vector<Texture> textures;  ///< the colour is first
    std::vector<std::string> warnings, notes;

    /// Null if it was not asked for.
    [[nodiscard]] const Texture* find(std::string_view name) const;
};

/// Throws if make_flipbook() would refuse these options. It needs no device.
void check_options(const scene::Scene& scene, const Options& options);

/// Simulates the scene once, in a context of its own. `progress` runs on the calling thread, and may throw to cancel.
Flipbook make_flipbook(host::Device& device, const scene::Scene& scene, const Options& options,
                       const host::Progress& progress);

// ---- Playing one as an engine would, with shaders/flipbook.glsl. It needs no device. ----

struct Playback {
    float frame = 0;  ///< from 0, with the fraction to the next. A loop wraps, and anything else holds its last
    bool blends_motion = true;                  ///< if there are vectors; else frames cross-fade
    bool relights = true;                       ///< if there are six-way maps; else the colour is shown as it was baked
    glm::vec3 toward_light{0.6F, 0.6F, 0.53F};  ///< right, up and toward the eye
    glm::vec3 light{1.5F};                      ///< linear, like the next two
    glm::vec3 ambient{0.15F};
    glm::vec3 background{0.03F, 0.037F, 0.055F};
};

/// One tile at any size, opaque. It uses all cores.
formats::Image8 play(const Flipbook& book, const Playback& playback, glm::ivec2 size);

/// Throws now what write_preview() would throw after long work.
void check_preview(const std::filesystem::path& path, const Options& options);

/// a.gif or a.mp4, at `speed` times its own pace. With six-way maps, a second panel is lit by a light that circles.
void write_preview(const std::filesystem::path& path, const Flipbook& book, double speed,
                   const host::Progress& progress);

}  // namespace brasa::flipbook
