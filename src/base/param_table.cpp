// Every parameter of the library, declared once.
#include "base/param_table.hpp"

#include <algorithm>

#include "base/defs.hpp"
#include "base/param.hpp"

namespace brasa {
namespace {

using param::choice, param::colour, param::fixed, param::flags, param::integer, param::number, param::ramp,
    param::Range, param::toggle, param::vector;

constexpr Range anywhere{-1e5, 1e5};
constexpr Range any_speed{-1000, 1000};
constexpr Range any_time{0, 1e9};

constexpr auto details = std::to_array<brasa_choice>({{"1", 1}, {"2", 2}, {"4", 4}});
constexpr auto storages =
    std::to_array<brasa_choice>({{"dense", BRASA_STORAGE_DENSE}, {"bricks", BRASA_STORAGE_BRICKS}});
constexpr auto advections = std::to_array<brasa_choice>(
    {{"maccormack", BRASA_ADVECTION_MACCORMACK}, {"semi-lagrangian", BRASA_ADVECTION_SEMI_LAGRANGIAN}});
constexpr auto walls = std::to_array<brasa_choice>({{"-x", BRASA_WALL_NEG_X},
                                                    {"+x", BRASA_WALL_POS_X},
                                                    {"-y", BRASA_WALL_NEG_Y},
                                                    {"+y", BRASA_WALL_POS_Y},
                                                    {"-z", BRASA_WALL_NEG_Z},
                                                    {"+z", BRASA_WALL_POS_Z}});
constexpr auto force_types = std::to_array<brasa_choice>({{"wind", BRASA_FORCE_WIND},
                                                          {"turbulence", BRASA_FORCE_TURBULENCE},
                                                          {"radial", BRASA_FORCE_RADIAL},
                                                          {"vortex", BRASA_FORCE_VORTEX},
                                                          {"drag", BRASA_FORCE_DRAG}});
constexpr auto light_types = std::to_array<brasa_choice>({{"directional", BRASA_LIGHT_DIRECTIONAL},
                                                          {"ambient", BRASA_LIGHT_AMBIENT},
                                                          {"point", BRASA_LIGHT_POINT},
                                                          {"spot", BRASA_LIGHT_SPOT},
                                                          {"environment", BRASA_LIGHT_ENVIRONMENT}});
constexpr auto filters = std::to_array<brasa_choice>({{"linear", BRASA_FILTER_LINEAR}, {"cubic", BRASA_FILTER_CUBIC}});
constexpr auto resolutions = std::to_array<brasa_choice>(
    {{"full", BRASA_RESOLUTION_FULL}, {"half", BRASA_RESOLUTION_HALF}, {"quarter", BRASA_RESOLUTION_QUARTER}});
constexpr auto qualities = std::to_array<brasa_choice>({{"low", BRASA_QUALITY_LOW},
                                                        {"medium", BRASA_QUALITY_MEDIUM},
                                                        {"high", BRASA_QUALITY_HIGH},
                                                        {"exact", BRASA_QUALITY_EXACT}});
constexpr auto projections = std::to_array<brasa_choice>(
    {{"perspective", BRASA_PROJECTION_PERSPECTIVE}, {"orthographic", BRASA_PROJECTION_ORTHOGRAPHIC}});

template <typename T, size_t A, size_t B>
constexpr std::array<T, A + B> join(const std::array<T, A>& first, const std::array<T, B>& second) {
    std::array<T, A + B> all{};
    std::ranges::copy(second, std::ranges::copy(first, all.begin()).out);
    return all;
}

constexpr auto primitives = std::to_array<brasa_choice>({{"sphere", BRASA_SHAPE_SPHERE},
                                                         {"box", BRASA_SHAPE_BOX},
                                                         {"plane", BRASA_SHAPE_PLANE},
                                                         {"cone", BRASA_SHAPE_CONE},
                                                         {"capsule", BRASA_SHAPE_CAPSULE}});
constexpr auto collider_shapes = join(primitives, std::to_array<brasa_choice>({{"mesh", BRASA_SHAPE_MESH}}));
constexpr auto emitter_shapes = join(collider_shapes, std::to_array<brasa_choice>({{"shader", BRASA_SHAPE_SHADER}}));
constexpr auto force_shapes = join(primitives, std::to_array<brasa_choice>({{"everywhere", BRASA_SHAPE_EVERYWHERE}}));

#define F(member) BRASA_FIELD(Def, member)

template <typename Def>
constexpr auto shape_params(brasa_shape initial, std::span<const brasa_choice> shapes) {
    return std::array{
        toggle(F(enabled), true, "Whether it acts."),
        choice(F(shape), initial, shapes, "The region where it acts."),
        vector(F(position), {0, 0, 0}, anywhere, "m", "The shape's centre; a cone's tip; a mesh's origin."),
        vector(F(rotation), {0, 0, 0}, {-1e6, 1e6}, "degrees", "Turns about the world's X, then Y, then Z."),
        number(F(radius), 0.15, {1e-4, 1e4}, "m", "Of a sphere, a capsule, or a cone's wide end."),
        number(F(height), 0.5, {0, 1e4}, "m", "Along its own Y: a cone's length, or between a capsule's two centres."),
        vector(F(size), {0.3, 0.3, 0.3}, {0, 1e4}, "m", "A box's sides. A plane uses X and Z."),
    };
}

template <typename Def>
constexpr brasa_param mesh_scale() {
    return number(F(scale), 1, {1e-6, 1e6}, "", "Multiplies a mesh's size.");
}

template <typename Def>
constexpr auto lifetime_params() {
    return std::array{
        number(F(start), 0, any_time, "s", "When it begins."),
        number(F(stop), 1e9, any_time, "s", "When it ends."),
    };
}

template <typename Def>
constexpr auto look_params(double flame_edge) {
    return std::array{
        number(F(brightness), 1.5, {0, 1e6}, "", "Scales the light of flames and of hot smoke."),
        number(F(flame_edge), flame_edge, {0, 10}, "",
               "The amount of burning fuel at a flame's bright skin. Higher values draw a tighter flame. With 0 there "
               "is no skin, and the whole body glows."),
        ramp(F(flame_ramp), {0, 8000}, "K",
             "The colour of fire at each temperature, in place of a black body's. Hotter is still brighter."),
        number(F(extinction), 6, {0, 1e6}, "1/m", "How much light smoke of density 1 stops."),
        colour(F(smoke_colour), {0.32, 0.32, 0.32}, "The share of that light which the smoke scatters."),
        number(F(anisotropy), 0.2, {-0.9, 0.9}, "",
               "Above 0, smoke scatters light onward, and shines when it is lit from behind."),
        number(F(smoke_glow), 1, {0, 1e4}, "", "How brightly hot smoke glows, beside the flames."),
        number(F(multiple_scattering), 1, {0, 100}, "", "Scales the glow that fire spreads through the smoke near it."),
        number(F(haze), 1, {0, 100}, "", "How strongly hot air bends what lies behind it. 1 is a few times nature's."),
        number(F(firelight), 4, {0, 1000}, "",
               "Scales the light that its fire sheds. At 1 that is true to the flames as drawn, which are far dimmer "
               "than real ones."),
        integer(F(fire_lights), 8, {0, BRASA_MAX_FIRE_LIGHTS}, "",
                "The point lights that stand for its fire on surfaces and distant smoke. Give each separate fire a "
                "few."),
    };
}

constexpr auto world_params = [] {
    using Def = brasa_world_def;
    return std::array{
        vector(F(gravity), {0, -9.81, 0}, any_speed, "m/s^2",
               "Hot gas rises against it, and heavy smoke sinks with it."),
        number(F(ambient_temperature), 293, {50, 1000}, "K", "Of the open air."),
        number(F(max_step), 1.0 / 60, {1e-4, 1}, "s", "A frame is cut into equal steps no longer than this."),
        integer(F(max_substeps), 64, {1, 1024}, "",
                "The most parts that a fast gas or liquid may cut one step into. Each takes only what it needs."),
        integer(F(seed), 0, {0, 2147483647}, "", "Another seed gives another take of the same effect."),
        number(F(brick_budget), 1024, {1, 1e6}, "MiB",
               "The most device memory for the pool of bricks of each detail level in use. In a game, the least "
               "visible bricks are dropped when it is spent. The tools take more if they need it."),
    };
}();

constexpr auto gas_params = [] {
    using Def = brasa_gas_def;
    constexpr std::array own{
        fixed(vector(F(size), {0, 0, 0}, {0, 1e5}, "m",
                     "The box, rounded to whole voxels. Without it the gas is unbounded, and stored in bricks.")),
        vector(F(position), {0, 0, 0}, anywhere, "m", "The box's centre. A box that moves leaves the gas in place."),
        fixed(number(F(voxel_size), 0.03125, {1e-4, 1000}, "m", "Of the velocity grid.")),
        fixed(integer(F(detail), 1, {1, 4}, "", "Smoke, fuel and heat are this many times finer than velocity.",
                      details)),
        fixed(choice(F(storage), BRASA_STORAGE_DENSE, storages,
                     "How a box is kept: whole, or as bricks where there is gas, in a pool that effects share.")),
        fixed(flags(F(walls), 0, walls,
                    "Closed faces; the others are open air. With no box, only -y: a floor at height 0.")),
        toggle(F(own_floor), false, "With no box, puts that floor at the height of `position` when the gas starts."),
        choice(F(advection), BRASA_ADVECTION_MACCORMACK, advections, "MacCormack keeps far more detail."),
        integer(F(pressure_cycles), 0, {0, 32}, "",
                "Multigrid cycles in each step. 0 takes what keeps the leak under 1%: 1 for a large fire, more "
                "for small or fast ones, and 2 to 8 among colliders."),

        number(F(faintest), 0.005, {0, 1}, "",
               "Bricks are freed where smoke, flame, thousands of kelvin and a twentieth of the fuel are all under "
               "this. 0 keeps every brick of a box, and so do two walls that face each other."),
        number(F(priority), 1, {1e-3, 1000}, "",
               "In a game, it counts as this many times as visible when its pool is full, and as large on screen."),
        number(F(step_rate), 0, {0, 1000}, "1/s",
               "In a game, it takes about this many steps while nothing that touches it changes, and its picture "
               "flows on between them. 0 is every frame."),

        number(F(ignition_temperature), 600, {0, 10000}, "K", "Fuel burns only where it is hotter than this."),
        number(F(burn_rate), 4, {0, 1000}, "1/s", "How fast fuel burns. Higher values give shorter flames."),
        number(F(burn_heat), 4200, {0, 20000}, "K", "Heat from burning one unit of fuel."),
        number(F(burn_smoke), 0.2, {0, 100}, "", "Smoke from burning one unit of fuel."),
        number(F(expansion), 0.2, {0, 100}, "", "Volume that the gas gains from burning one unit of fuel."),
        number(F(cooling), 4.5, {0, 1000}, "1/s", "How fast heat is lost to the air. 0 keeps it all."),
        number(F(radiation), 0, {0, 1000}, "1/s",
               "Adds this to `cooling` at 1000 K above the air, and more as the cube of that. It keeps rich flames "
               "from burning white."),
        number(F(insulation), 0, {0, 1000}, "",
               "Inside smoke of density 1, both are 1 + this times as slow. A fireball then stays hot under a crust of "
               "soot."),
        number(F(smoke_decay), 0.5, {0, 1000}, "1/s", "How fast smoke fades, and with it cold fuel thinner than 0.4."),

        number(F(buoyancy), 0.25, {-100, 100}, "", "Scales the lift of hot gas. 1 is an ideal gas's."),
        fixed(toggle(F(variable_density), false,
                     "Whether hot gas is light and heavy smoke is heavy to push, as well as to lift.")),
        number(F(smoke_weight), 0, {-100, 100}, "", "The share of gravity that pulls on smoke of density 1."),
        vector(F(wind), {0, 0, 0}, any_speed, "m/s",
               "The velocity of the open air. It has no part along an axis with a wall at both ends."),
        number(F(drag), 0, {0, 1000}, "1/s", "How fast the gas and the air around it slow to that velocity."),
        number(F(vorticity), 2, {0, 200}, "1/s", "Feeds the small eddies that the grid would smooth away."),
        number(F(turbulence), 6, {0, 10000}, "m/s^2", "Swirling noise that stirs hot gas."),
        number(F(turbulence_size), 0.12, {1e-3, 1e4}, "m", "The width of those swirls."),
        number(F(shear_turbulence), 0, {0, 2}, "",
               "Adds such swirls to any gas, hot or cold, where its flow shears. From about 0.8 they never die down."),
        number(F(eddy_life), 0, {0, 1000}, "s",
               "How long swirls and detail noise ride the flow. At 0 they drift slowly upward."),
        number(F(detail_noise), 0.25, {0, 10}, "",
               "With detail 2 or 4, adds eddies smaller than a velocity voxel where the flow swirls."),
    };
    constexpr std::array fade{
        number(F(edge_fade), 1, {0, 100}, "",
               "Scales the band along a box's open faces in which the picture fades out, so that the box does not "
               "show. At 1 it is 6% of the shortest side, within 5 to 32 voxels.")};
    return join(join(own, look_params<Def>(0.1)), fade);
}();

constexpr auto liquid_params = [] {
    using Def = brasa_liquid_def;
    return std::array{
        fixed(vector(F(size), {1, 1, 1}, {0, 1e5}, "m",
                     "The box, rounded to whole voxels. Zeros give none, and so does leaving it out in format 2.")),
        vector(F(position), {0, 0.5, 0}, anywhere, "m", "The box's centre. When it moves, the liquid sloshes."),
        vector(F(rotation), {0, 0, 0}, {-1e6, 1e6}, "degrees", "Turns the box about X, then Y, then Z."),
        fixed(number(F(voxel_size), 0.015625, {1e-4, 1000}, "m", "A full voxel holds eight particles.")),
        fixed(flags(F(walls), BRASA_WALL_ALL & ~BRASA_WALL_POS_Y, walls,
                    "Closed faces. Liquid that crosses another is gone. With no box, only -y counts: a floor at 0.")),
        fixed(toggle(F(own_floor), false, "With no box, puts that floor at the height of `position`.")),
        fixed(
            number(F(particle_budget), 0.5, {1e-3, 1}, "",
                   "The share of its box, or of its brick_budget's voxels, that the liquid can fill in a game; beyond "
                   "it the emitters stop. The tools take more as needed.")),
        integer(F(substeps), 0, {0, 64}, "",
                "In each step. 0 takes what its speed, emitters, colliders, viscosity and surface tension need."),
        integer(F(pressure_cycles), 0, {0, 32}, "", "Multigrid cycles in each substep. 0 takes 6."),
        number(F(viscosity), 0, {0, 1e6}, "m^2/s", "Kinematic. Water has 1e-6, and honey about 0.007."),
        number(F(surface_tension), 0, {0, 1000}, "N/m", "For a density of 1000 kg/m^3. Water has 0.073."),
        number(F(calming), 3, {0, 1e4}, "1/s", "How fast motion finer than a voxel dies. Higher values splash less."),
        number(F(friction), 0.03, {0, 10}, "", "The drag coefficient of walls and solids. At 0, a puddle never stops."),
        number(F(soak), 0, {0, 100}, "m/s", "How fast the floor and the tops of solids take it in, so that it dries."),
        number(F(temperature), 0, {0, 5000}, "K",
               "Of new liquid, such as lava, which then glows and has no foam. 0 is that of the air."),
        number(F(cooling), 1, {0, 1000}, "1/s", "How fast a hot one's surface cools. Cold, it is 30 times as viscous."),
        number(F(steam), 1, {0, 100}, "", "The white smoke that it makes for each 1000 K that it takes from a gas."),
        number(F(fuel_rate), 0, {0, 100}, "m/s", "Over 0 it is an oil, which gives this much fuel to flames on it."),
        toggle(F(spray), true, "Whether liquid too thin for the surface flies as drops, or clings."),
        number(F(foam), 1, {0, 100}, "", "How much spray, foam and bubbles it sheds where it churns."),
        number(F(foam_life), 1.2, {0.01, 100}, "s", "How long foam lasts, on average."),
        colour(F(colour), {0.35, 0.72, 0.85}, "What is left of white light after `clarity` metres."),
        number(F(clarity), 0.5, {1e-4, 1e5}, "m", "The depth at which it has its `colour`."),
        number(F(cloudiness), 0.05, {0, 1}, "", "From clear, to as opaque as milk or paint."),
        number(F(brightness), 1, {0, 1e6}, "", "Of a hot one's glow, which needs some `cloudiness`."),
    };
}();

constexpr auto volume_params = [] {
    using Def = brasa_volume_def;
    constexpr std::array own{
        toggle(F(enabled), true, "Whether it is drawn."),
        vector(F(position), {0, 0, 0}, anywhere, "m", "Of its own origin."),
        vector(F(rotation), {0, 0, 0}, {-1e6, 1e6}, "degrees", "Turns about the world's X, then Y, then Z."),
        number(F(scale), 1, {1e-6, 1e6}, "", "Multiplies its size."),
        number(F(temperature), 2000, {0, 20000}, "K", "Where its heat is 1. Heat 0 is the ambient temperature."),
        toggle(F(solid), false, "Draws an opaque, lit surface in `smoke_colour`, as a level set needs."),
    };
    constexpr std::array liquid{
        toggle(F(liquid), false, "Draws a level set as a liquid, with the next three keys in place of the others."),
        colour(F(liquid_colour), {0.35, 0.72, 0.85}, "What is left of white light after `clarity` metres."),
        number(F(clarity), 0.5, {1e-4, 1e5}, "m", "The depth at which a liquid has its `liquid_colour`."),
        number(F(cloudiness), 0.05, {0, 1}, "", "Of a liquid: from clear, to as opaque as milk or paint."),
    };
    return join(join(own, look_params<Def>(0)), liquid);
}();

constexpr auto emitter_params = [] {
    using Def = brasa_emitter_def;
    constexpr std::array own{
        mesh_scale<Def>(),
        number(F(thickness), 0, {0, 1e4}, "m", "Of a plane. It is never under one voxel."),
        number(F(softness), 0, {0, 1e4}, "m", "The width of its edge. It is never under one voxel."),
        number(F(fuel), 1, {0, 100}, "", "The fuel that the gas inside is pulled to."),
        number(F(temperature), 1500, {0, 20000}, "K", "The temperature that the gas inside is pulled to."),
        number(F(smoke), 0, {0, 100}, "", "The smoke density that the gas inside is pulled to."),
        toggle(
            F(own_smoke_colour), false,
            "Whether its smoke has the colour below, and not the gas's. In a scene file, giving that colour switches "
            "this on."),
        colour(F(smoke_colour), {0.32, 0.32, 0.32}, "Of its smoke, and of the smoke that its fuel burns to."),
        number(F(rate), 60, {0, 1e5}, "1/s", "How hard it pulls."),
        vector(F(velocity), {0, 0, 0}, any_speed, "m/s",
               "The velocity that the gas inside is pulled to; it turns with the shape. An emitter with no velocity "
               "of any kind lets the gas flow freely."),
        number(F(outward_speed), 0, any_speed, "m/s", "Adds velocity away from its position: a cone's spray."),
        number(F(inherit_velocity), 1, {0, 10}, "", "The share of its own motion that it gives the gas."),
        number(F(expansion), 0, {-1000, 1000}, "1/s", "How fast the gas inside grows in volume: an explosion's blast."),
        number(F(noise), 0.5, {0, 1}, "", "Breaks the emission into patches."),
        number(F(noise_size), 0.08, {1e-3, 1e4}, "m", "The width of those patches."),
        number(F(noise_speed), 3, {0, 1000}, "1/s", "How fast they change."),
        number(F(gusts), 0.3, {0, 1}, "", "The share of its velocity that the gaps between those patches lose."),
        toggle(F(drain), false, "Takes away the liquid inside it, or pulls the gas to clear air."),
        toggle(F(once), false, "Fills the shape at its start, gives 1/60 s of its expansion, and stops."),
    };
    return join(join(shape_params<Def>(BRASA_SHAPE_SPHERE, emitter_shapes), own), lifetime_params<Def>());
}();

constexpr auto burning_params = [] {
    using Def = brasa_collider_def;
    return std::array{
        number(F(fuel), 0, {0, 1e4}, "s",
               "How long each part of its surface burns, once it has caught. 0 does not burn."),
        number(F(fuel_rate), 0.2, {0, 100}, "m/s",
               "The volume of fuel that a square metre gives in a second while it burns. More makes taller flames, "
               "which creep faster."),
        number(F(ignition_temperature), 600, {0, 10000}, "K", "Its surface burns where it is hotter than this."),
        number(F(heating_time), 1.5, {1e-3, 1e4}, "s",
               "How slowly its surface follows the gas's temperature. Fire spreads faster if it is short."),
        number(F(blow_out_speed), 5, {1e-3, 1000}, "m/s", "Cold gas that passes this fast puts its flames out."),
    };
}();

constexpr auto collider_params = join(
    join(shape_params<brasa_collider_def>(BRASA_SHAPE_SPHERE, collider_shapes),
         std::array{
             mesh_scale<brasa_collider_def>(),
             toggle(BRASA_FIELD(brasa_collider_def, casts_shadow), true,
                    "Whether it shades smoke from the lights. In a scene file, one that is not `visible` does not.")}),
    burning_params);

constexpr auto force_params = [] {
    using Def = brasa_force_def;
    constexpr std::array own{
        number(F(falloff), 0, {0, 1e4}, "m", "How far beyond the shape it takes to fade out."),
        choice(F(type), BRASA_FORCE_WIND, force_types,
               "Wind pulls gas to its velocity, and drag to rest. Radial pushes smoke and heat away from the position. "
               "A vortex "
               "turns about its own Y. Turbulence is curl noise."),
        number(F(strength), 2, {-1e4, 1e4}, "",
               "A rate in 1/s for wind and drag; an acceleration in m/s^2 for the rest."),
        vector(F(velocity), {1, 0, 0}, any_speed, "m/s", "Of wind; it turns with the shape."),
        number(F(noise_size), 0.3, {1e-3, 1e4}, "m", "The width of turbulence's swirls."),
        number(F(noise_speed), 1, {0, 1000}, "1/s", "How fast they change."),
    };
    return join(join(shape_params<Def>(BRASA_SHAPE_EVERYWHERE, force_shapes), own), lifetime_params<Def>());
}();

constexpr auto particles_params = [] {
    using Def = brasa_particles_def;
    constexpr std::array birth{
        toggle(F(enabled), true, "Whether new ones are born. Those in flight live on."),
        toggle(F(from_fire), false,
               "Whether they are born where their gas burns, and not in the shape. In a scene file, `from` switches "
               "this on."),
        choice(F(shape), BRASA_SHAPE_SPHERE, primitives, "The region where they are born."),
        vector(F(position), {0, 0, 0}, anywhere, "m", "The shape's centre; a cone's tip."),
        vector(F(rotation), {0, 0, 0}, {-1e6, 1e6}, "degrees", "Turns about the world's X, then Y, then Z."),
        number(F(radius), 0.15, {1e-4, 1e4}, "m", "Of a sphere, a capsule, or a cone's wide end."),
        number(F(height), 0.5, {0, 1e4}, "m", "Along its own Y: a cone's length, or between a capsule's two centres."),
        vector(F(sides), {0.3, 0.3, 0.3}, {0, 1e4}, "m", "Of a box. A plane uses X and Z."),
        number(F(rate), 200, {0, 1e9}, "1/s",
               "How many are born in a second. A scene file that gives only `count` has 0."),
        integer(F(count), 0, {0, most_particles}, "", "How many more are born at once, at `start`."),
    };
    constexpr std::array rest{
        number(F(life), 1.5, {1e-3, 1e4}, "s", "How long each lasts, on average. It fades in its last quarter."),
        number(F(life_variation), 0.4, {0, 1}, "", "The share by which a life may be longer or shorter."),
        integer(F(capacity), 0, {0, most_particles}, "",
                "The most that are alive at once; beyond it the oldest give way. 0 takes room for all."),

        vector(F(velocity), {0, 0, 0}, any_speed, "m/s", "At birth; it turns with the shape."),
        number(F(outward_speed), 0, any_speed, "m/s", "Adds velocity away from its position: a cone's spray."),
        number(F(random_speed), 0, {0, 1000}, "m/s", "Adds up to this much velocity in any direction."),
        number(F(speed_variation), 0.5, {0, 1}, "", "The share by which one may start faster or slower."),
        number(F(inherit_velocity), 1, {0, 10}, "",
               "The share of the shape's own motion that they start with, or of the fire's."),
        number(F(drag), 1, {0, 1e4}, "1/s", "How fast they take the gas's velocity."),
        number(F(weight), 1, {-100, 100}, "",
               "The share of gravity that pulls on them. In a scene file, those `from` a fire have 0.1."),
        number(F(flutter), 0.6, {0, 10}, "", "How far each strays from the gas's velocity, as a share of its speed."),
        toggle(F(collides), true, "Whether they bounce off colliders, and off their gas's floor and walls."),
        toggle(F(floor), false,
               "Gives them a floor at height 0, if their gas has none. In a scene file with no gas, it follows "
               "`render.floor`."),
        number(F(bounce), 0.4, {0, 1}, "", "The share of its speed that one keeps when it bounces."),
        number(F(scatter), 0.7, {0, 1}, "", "How far a bounce may turn from a mirror's direction."),

        number(F(size), 0.002, {1e-6, 100}, "m", "Across each particle, on average."),
        number(F(size_variation), 0.7, {0, 1}, "", "The share by which one may be larger or smaller."),
        number(F(temperature), 1800, {0, 8000}, "K", "At birth. 0 does not glow."),
        number(F(cooling), 0.9, {0, 1000}, "1/s",
               "How fast one of average size cools to the gas around it. Smaller ones cool faster."),
        number(F(brightness), 45, {0, 1e6}, "", "Scales their glow."),
        ramp(F(flame_ramp), {0, 8000}, "K",
             "The colour of their glow at each temperature. Without it, they have their gas's, or a black body's."),
        colour(F(colour), {0.1, 0.1, 0.1}, "Of their surface, which lights and fire shine on."),
        number(F(opacity), 1, {0, 1}, "", "Fades them all."),
        number(F(streak), 0.025, {0, 10}, "s", "Each is smeared along the way that it goes in this time."),

        number(F(trail_smoke), 0, {0, 100}, "",
               "The smoke density that they leave in their gas. It thins as they age."),
        number(F(trail_fuel), 0, {0, 100}, "", "Likewise the fuel, which burns while they are hot enough."),
        number(F(trail_heat), 0.5, {0, 1}, "", "The share of a particle's heat that its trail has."),
        number(F(trail_radius), 0.03, {0, 1e4}, "m",
               "Of a trail. It is held within 0.75 fine voxels and 4 coarse ones."),
    };
    return join(join(birth, lifetime_params<Def>()), rest);
}();

constexpr auto light_params = [] {
    using Def = brasa_light_def;
    return std::array{
        toggle(F(enabled), true, "Whether it shines."),
        choice(F(type), BRASA_LIGHT_DIRECTIONAL, light_types,
               "Ambient light comes from all around, and mostly from above. An environment's comes from a picture."),
        vector(F(direction), {0.5, -0.7, -0.5}, anywhere, "",
               "The way that directional light travels, or that a spot points."),
        colour(F(colour), {1, 1, 1}, "Of the light."),
        number(F(intensity), 1, {0, 1e6}, "", "1 shows a white surface as white; for a point or a spot, at 1 m."),
        vector(F(position), {0, 0, 0}, anywhere, "m", "Of a point or a spot."),
        number(F(radius), 0.05, {1e-4, 1e4}, "m", "Of a point's or a spot's bulb. Light stops growing inside it."),
        number(F(angle), 45, {1, 179}, "degrees", "Across a spot's cone."),
        number(F(softness), 0.25, {0, 1}, "", "The share of that cone over which it fades."),
        vector(F(rotation), {0, 0, 0}, anywhere, "degrees", "Of an environment's picture: about X, then Y, then Z."),
    };
}();

constexpr auto renderer_params = [] {
    using Def = brasa_renderer_def;
    return std::array{
        choice(F(quality), BRASA_QUALITY_MEDIUM, qualities,
               "How many rays and steps a picture may leave out. The command line's default is exact."),
        number(F(ray_step), 0.75, {0.05, 16}, "voxels", "Between samples along a ray. Shorter is smoother."),
        choice(F(filter), BRASA_FILTER_LINEAR, filters, "Cubic hides the voxels of a coarse grid, for eight fetches."),
        toggle(F(skip_empty), true, "Whether rays leap over air too faint to show."),
        toggle(F(shadows), true, "Whether smoke casts shadows, on itself and on surfaces."),
        choice(F(shadow_resolution), BRASA_RESOLUTION_HALF, resolutions, "Of the light in smoke, beside its voxels."),
        toggle(F(shadow_blur), true, "Whether that light is smoothed, which hides the jitter of its rays."),
        toggle(F(multiple_scattering), true, "Whether fire glows through the smoke near it."),
        toggle(F(haze), true, "Whether hot air bends the background."),
        toggle(F(fire_light), true, "Whether fire lights surfaces and distant smoke."),
        number(F(smoke_saturation), 1, {0, 1}, "", "At 0, all smoke is a grey as pale as its colour."),
    };
}();

constexpr auto camera_params = [] {
    using Def = brasa_camera_def;
    return std::array{
        choice(F(projection), BRASA_PROJECTION_PERSPECTIVE, projections, "How depth is shown."),
        vector(F(position), {0, 1, 4}, anywhere, "m", "Where the camera stands."),
        vector(F(target), {0, 1, 0}, anywhere, "m", "What it looks at."),
        vector(F(up), {0, 1, 0}, anywhere, "", "What points up in the picture."),
        number(F(fov), 35, {1, 170}, "degrees", "From the picture's bottom to its top, in perspective."),
        number(F(height), 2, {1e-4, 1e5}, "m", "From the picture's bottom to its top, when orthographic."),
    };
}();

constexpr auto probe_params = [] {
    using Def = brasa_probe_def;
    return std::array{
        toggle(F(enabled), true, "Whether it is measured. If not, it keeps its last reading."),
        vector(F(position), {0, 0, 0}, anywhere, "m", "The point, or the box's centre."),
        vector(F(size), {0, 0, 0}, {0, 1e6}, "m", "The box's sides, along the world's axes. All zeros for a point."),
    };
}();

#undef F

constexpr auto layouts = std::to_array<DefLayout>({
    {"world", sizeof(brasa_world_def), world_params},
    {"gas", sizeof(brasa_gas_def), gas_params},
    {"emitter", sizeof(brasa_emitter_def), emitter_params},
    {"collider", sizeof(brasa_collider_def), collider_params},
    {"force", sizeof(brasa_force_def), force_params},
    {"light", sizeof(brasa_light_def), light_params},
    {"camera", sizeof(brasa_camera_def), camera_params},
    {"volume", sizeof(brasa_volume_def), volume_params},
    {"renderer", sizeof(brasa_renderer_def), renderer_params},
    {"probe", sizeof(brasa_probe_def), probe_params},
    {"liquid", sizeof(brasa_liquid_def), liquid_params},
    {"particles", sizeof(brasa_particles_def), particles_params},
});

}  // namespace

const DefLayout& def_layout(brasa_kind kind) {
    const auto index = static_cast<size_t>(kind);
    if (index >= layouts.size()) fail(BRASA_ERROR_ARGUMENT, "there is no kind {}", static_cast<int>(kind));
    return layouts[index];
}

}  // namespace brasa
