// Pool fires with fitted defaults, against measured ones. The figures that they print are in docs/validation.md.
#include <algorithm>
#include <complex>
#include <numbers>
#include <numeric>
#include <span>

#include <fmt/format.h>

#include "gas/rig.hpp"
#include "support/device.hpp"

namespace brasa::test {
namespace {

constexpr double pi = std::numbers::pi;

template <typename Def>
Def fitted(brasa_kind kind, Def def, float width) {
    check(brasa_fit_def(kind, &def, BRASA_EFFECT_FIRE, width, 0));
    return def;
}

double mean_of(std::span<const double> signal) {
    return std::accumulate(signal.begin(), signal.end(), 0.0) / static_cast<double>(signal.size());
}

/// A square burner on the floor, and what probes have read above its middle.
class PoolFire {
public:
    static constexpr int levels = 24, levels_in_a_width = 4;
    static constexpr size_t samples = 1024;

    explicit PoolFire(float side) : width(side) {
        Rig rig;
        const brasa_world_def world = fitted(BRASA_KIND_WORLD, brasa_default_world_def(), width);
        rig.change_world([&](brasa_world_def& own) {
            own.max_step = world.max_step;
            own.brick_budget = 1024;
        });
        brasa_gas_def gas = fitted(BRASA_KIND_GAS, brasa_default_gas_def(), width);
        gas.walls = BRASA_WALL_NEG_Y;
        rig.add(gas);
        brasa_emitter_def pool = brasa_default_emitter_def();
        pool.shape = BRASA_SHAPE_PLANE;
        pool.size[0] = pool.size[2] = width;
        rig.add(fitted(BRASA_KIND_EMITTER, pool, width));

        std::array<brasa_probe, levels> points{}, slabs{};
        for (int level = 0; level < levels; ++level) {
            brasa_probe_def probe = brasa_default_probe_def();
            probe.position[1] = height(level);
            points[level] = rig.add(probe);
            std::ranges::copy(std::array{2 * width, gas.voxel_size, 2 * width}, probe.size);
            slabs[level] = rig.add(probe);
        }
        interval = 0.096F * std::sqrt(width / 9.81F);
        rig.step(120, interval);
        for (size_t sample = 0; sample < samples; ++sample) {
            device().run([&](VkCommandBuffer commands) {
                check(brasa_cmd_step(rig.context(), commands, interval));
                check(brasa_cmd_probe(rig.context(), commands));
            });
            check(brasa_begin_frame(rig.context()));
            for (int level = 0; level < levels; ++level) {
                brasa_reading point{.struct_size = sizeof point}, slab = point;
                check(brasa_read_probe(rig.context(), points[level], &point));
                check(brasa_read_probe(rig.context(), slabs[level], &slab));
                upflow[level].push_back(point.velocity[1]);
                excess[level].push_back(point.temperature - world.ambient_temperature);
                // A flame is there if it covers a hundredth of the burner's area at the depth of its bright skin.
                in_flame[level].push_back(slab.total_flame > 0.01 * gas.flame_edge * width * width * gas.voxel_size);
            }
        }
    }

    [[nodiscard]] float height(int level) const { return width * static_cast<float>(level + 1) / levels_in_a_width; }

    /// Where there is flame half of the time.
    [[nodiscard]] double flame_height() const {
        int level = 1;
        while (level + 1 < levels && mean_of(in_flame[level]) > 0.5) ++level;
        const double below = mean_of(in_flame[level - 1]), above = mean_of(in_flame[level]);
        return std::lerp(height(level - 1), height(level), (below - 0.5) / (below - above));
    }

    /// Of the circle with the burner's area.
    [[nodiscard]] double diameter() const { return 2 * width / std::sqrt(pi); }

    float width, interval = 0;
    std::array<std::vector<double>, levels> upflow, excess, in_flame;
};

/// The frequency, in cycles a sample, at which a signal has most power, by Welch's method: the mean over Hann windows.
double strongest_frequency(const std::vector<double>& signal, size_t window) {
    const auto power_at = [&](double frequency, std::span<const double> part) {
        const double mean = mean_of(part);
        std::complex<double> sum;
        for (size_t i = 0; i < window; ++i) {
            const auto at = static_cast<double>(i);
            sum += (part[i] - mean) * std::pow(std::sin(pi * at / static_cast<double>(window)), 2) *
                   std::polar(1.0, 2 * pi * frequency * at);
        }
        return std::norm(sum);
    };
    std::pair<double, double> best{0, 0};
    for (int step = 1; step <= 500; ++step) {
        double power = 0;
        for (size_t start = 0; start + window <= signal.size(); start += window / 2)
            power += power_at(0.0005 * step, std::span(signal).subspan(start, window));
        best = std::max(best, {power, 0.0005 * step});
    }
    return best.second;
}

/// Cetegen and Ahmed's 1.5 / sqrt(D) Hz, in the upward speed half a width up.
void expect_puffs(const PoolFire& fire) {
    std::vector<double> upflow = fire.upflow[PoolFire::levels_in_a_width / 2 - 1];
    const double hertz = strongest_frequency(upflow, 128) / fire.interval, law = 1.5 / std::sqrt(fire.diameter());
    std::ranges::sort(upflow);
    const double swing = (upflow[upflow.size() * 9 / 10] - upflow[upflow.size() / 10]) / 2 / mean_of(upflow);
    std::cout << fmt::format("{} m: {:.2f} Hz, {:.2f} of the law; the speed swings by {:.0f}% each way\n", fire.width,
                             hertz, hertz / law, 100 * swing);
    EXPECT_NEAR(hertz / law, 1, 0.2);
    EXPECT_GT(swing, 0.2);
}

/// McCaffrey's speed on the axis, for the heat release that Heskestad's law gives for the flame's height.
void expect_mccaffreys_speeds(const PoolFire& fire) {
    const double reach = (fire.flame_height() + 1.02 * fire.diameter()) / 0.235;  // kW ^ 0.4
    std::cout << fmt::format("flame {:.2f} m, so {:.0f} kW\n", fire.flame_height(), std::pow(reach, 2.5));
    for (const int level : {0, 1, 3, 5, 7, 11, 15}) {
        const double z = fire.height(level) / reach;
        const double law = std::sqrt(reach) * std::min({6.84 * std::sqrt(z), 1.93, 1.12 / std::cbrt(z)});
        const double speed = mean_of(fire.upflow[level]);
        std::cout << fmt::format("  {:.3f} m: {:.2f} m/s, {:.2f} of the law; {:.0f} K, for {:.0f}\n",
                                 fire.height(level), speed, speed / law, mean_of(fire.excess[level]),
                                 std::min({800.0, 63 / z, 21.6 * std::pow(z, -5.0 / 3)}));
        EXPECT_NEAR(speed / law, 1, 0.25) << fire.height(level);
    }
}

TEST(LongPoolFire, OfMcCaffreysSizePuffsAndRisesAsHisDid) {
    const PoolFire fire(0.3F);
    expect_puffs(fire);
    expect_mccaffreys_speeds(fire);
}

TEST(LongPoolFire, OfOneMetrePuffs) {
    expect_puffs(PoolFire(1));
}

TEST(LongPoolFire, OfThreeMetresPuffs) {
    expect_puffs(PoolFire(3));
}

}  // namespace
}  // namespace brasa::test
