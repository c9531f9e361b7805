// What a sheet shows, and how it is drawn. Lengths are metres, and Y is up.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "sprite/mesh.hpp"
#include "voxels/frame.hpp"

namespace brasa::sprite {

using voxels::VoxelFrame;

/// A still or a sequence, whose frames are fetched when they are needed and not kept.
struct Volume {
    std::string name;
    int frames = 1;
    bool seamless = false;  ///< its last frame leads into its first
    /// A frame with at most about that many voxels along the longest side of the whole sequence. Rays index it
    /// directly, so it is one block at detail 1 that starts at voxel (0, 0, 0). Its values may be in any unit.
    std::function<VoxelFrame(int frame, int voxels)> load;
    float longest_side = 1;  ///< in its own space
    int voxels = 0;          ///< 0 to suit the pixels
    bool solid = false;      ///< smoke is 0.5 on a surface
    bool liquid = false;     ///< a solid whose flame channel is foam
    /// Smoke is scaled so that its thickest rays look opaque, but rays through less than this amount never do.
    float least_full_smoke = 0;

    std::optional<Rgb> colour;  ///< without it, one that suits what the volume holds
    Rgb hot_colour{255, 138, 30};
    std::vector<Rgb> ramp, hot_ramp;  ///< if they are given colour by colour
};

struct VolumeLook {
    float thickness = 0.2F;  ///< as a share of what the volume's fullest rays pass through
    float soft_edge = 0;     ///< pixels
    float self_shadow = 0.5F;
    float glow_at = 0.3F;  ///< as a share of the volume's greatest heat
    int samples = 2;
    bool anti_flicker = true;
    bool in_front = false;
    float licks = 0;     ///< the depth of tongues that are drawn into fire, as a share of its size
    bool peeks = false;  ///< moves ahead of a model that would hide it
};

struct PlacedVolume {
    const Volume* volume = nullptr;
    int frame = 0;
    glm::vec3 position{0};
    glm::mat3 axes{1};
    VolumeLook look;
    bool visible = true;
    bool is_held = false;  ///< on a bone, inside whatever is skinned to that
};

struct PlacedMesh {
    const Mesh* mesh = nullptr;
    std::vector<glm::vec3> positions;
    std::function<formats::Facing()> facing;  ///< in the mesh's own space, and made only if it is drawn
    glm::mat3 turn{1};                        ///< from that space to the world
    bool visible = true;
};

struct Spark {
    glm::vec3 head{0}, tail{0};
    float radius = 0;
    std::optional<float> glow;  ///< from 0, the dullest, to 1; only in a spray that glows
};

/// A particle system.
struct Spray {
    std::vector<std::vector<Spark>> frames;
    Rgb colour{};
    bool glows = false;
    Rgb hot_colour = Volume().hot_colour;
};

struct PlacedSpray {
    const Spray* spray = nullptr;
    int frame = 0;
    glm::vec3 position{0};
    float scale = 1;

    [[nodiscard]] std::span<const Spark> sparks() const { return spray->frames[static_cast<size_t>(frame)]; }
};

/// Every moment of an action has the same meshes, volumes and sprays, in the same order.
struct Moment {
    std::vector<PlacedMesh> meshes;
    std::vector<PlacedVolume> volumes;
    std::vector<PlacedSpray> sprays;
};

/// The seconds of its scene's result that an action's frames show. It may be played at another pace.
struct Timing {
    double first = 0, each = 0.1;
};

struct Action {
    std::string name;
    int frames = 1;
    double frame_seconds = 0.1;
    bool loops = true;
    std::function<Moment(int frame)> moment;
    Timing timing;
};

/// A fixed camera, in place of one that fits everything in.
struct FixedView {
    glm::vec3 target{0};  ///< at the centre of the frame
    float height = 2;     ///< of the frame
};

struct Style {
    glm::ivec2 size{32};
    int directions = 1;
    float pitch = 15;            ///< degrees by which the eye looks down
    float pixels_per_metre = 0;  ///< 0 to fill the frame
    std::optional<FixedView> view;

    glm::vec3 light{-0.55F, 0.7F, 0.45F};  ///< toward it: right, up, and out of the screen
    int bands = 3;
    bool outline = true;
    bool inner_lines = true;
    bool clean_up = true;
    std::vector<Rgb> palette;  ///< empty for the ramps' own colours
    bool splits = false;       ///< volumes and sparks go in a picture of their own
};

}  // namespace brasa::sprite
