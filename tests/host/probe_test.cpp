// Gameplay's readings, against the read-back voxels and against blocks of known contents.
#include <glm/gtc/type_ptr.hpp>
#include <random>

#include "host/reference.hpp"
#include "support/device.hpp"

namespace brasa::test {
namespace {

constexpr float ambient = 293;

brasa_probe_def probe_at(vec3 position, vec3 size = vec3(0), brasa_gas target = {}) {
    brasa_probe_def def = brasa_default_probe_def();
    put(def.position, position);
    put(def.size, size);
    def.target = target;
    return def;
}

brasa_reading reading_of(const Rig& rig, brasa_probe probe) {
    brasa_reading reading{.struct_size = sizeof reading};
    check(brasa_read_probe(rig.context(), probe, &reading));
    return reading;
}

void record_probes(const Rig& rig) {
    device().run([&](VkCommandBuffer commands) { check(brasa_cmd_probe(rig.context(), commands)); });
}

void measure(const Rig& rig) {
    record_probes(rig);
    check(brasa_begin_frame(rig.context()));
}

class Probes : public InEachStorage {};
INSTANTIATE_TEST_SUITE_P(Storage, Probes, both_storages, storage_name);

TEST_P(Probes, PointsAndBoxesAgreeWithTheVoxels) {
    Rig rig;
    add_burning_box(rig, GetParam());
    std::mt19937 random(5);
    std::uniform_real_distribution<float> offset(-0.4F, 0.4F);
    std::vector<std::pair<vec3, brasa_probe>> points;
    for (int i = 0; i < 200; ++i) {
        const vec3 point = fire_centre + vec3{offset(random), offset(random), offset(random)};
        points.emplace_back(point, rig.add(probe_at(point)));
    }
    const brasa_probe everything = rig.add(probe_at(fire_centre, vec3(1000)));
    const brasa_probe upper_half = rig.add(probe_at(fire_centre + vec3(0, 5, 0), vec3(10)));
    const brasa_probe outside = rig.add(probe_at({0, 1.7F, 0}));
    measure(rig);

    const Fields fields = rig.read();
    const float hottest = fields.peak(heat);
    const float fastest = fields.top_speed();
    ASSERT_GT(hottest, 0.5F);
    for (const auto& [point, probe] : points) {
        const brasa_reading got = reading_of(rig, probe);
        const vec4 scalars((got.temperature - ambient) / 1000, got.fuel, got.smoke, got.flame);
        EXPECT_LT(glm::distance(scalars, expected_scalars(fields, point)), filter_error * hottest);
        EXPECT_LT(glm::distance(glm::make_vec3(got.velocity), expected_velocity(fields, point)),
                  filter_error * fastest);
        EXPECT_EQ(got.coverage, 1);
    }
    const brasa_reading whole = reading_of(rig, everything);
    EXPECT_NEAR(whole.total_heat / (1000 * fields.amount(heat)), 1, 1e-4);
    EXPECT_NEAR(whole.total_fuel / fields.amount(fuel), 1, 1e-4);
    EXPECT_NEAR(whole.total_smoke / fields.amount(smoke), 1, 1e-4);
    EXPECT_NEAR(whole.total_flame / fields.amount(flame), 1, 1e-4);
    EXPECT_FLOAT_EQ(whole.peak_temperature, ambient + 1000 * hottest);
    EXPECT_EQ(whole.peak_smoke, fields.peak(smoke));
    EXPECT_NEAR(whole.coverage * 1e9, 1.6 * 1.6 * 1.6, 1e-3);
    EXPECT_NEAR(
        reading_of(rig, upper_half).total_smoke / fields.amount(smoke, [](vec3 at) { return at.y > fire_centre.y; }), 1,
        1e-4);
    EXPECT_EQ(reading_of(rig, outside).coverage, 0);
    EXPECT_EQ(reading_of(rig, outside).temperature, ambient);
}

TEST_P(Probes, ABoxCountsThePartOfEachVoxelThatItHolds) {
    Rig rig;
    brasa_gas_def gas = air({32, 32, 16}, 0.1F);
    put(gas.wind, {0.5, 0, -0.25});
    rig.add(gas);
    brasa_emitter_def block = smoke_block({0, 1.6, 0}, vec3(1.2F));
    block.temperature = ambient + 500;
    rig.add(block);
    rig.step();
    for (const vec3 size : {vec3(0.33, 0.71, 0.17), vec3(0.003, 0.002, 0.001)}) {
        const brasa_probe probe = rig.add(probe_at({0.041, 1.57, 0.12}, size));
        measure(rig);
        const brasa_reading got = reading_of(rig, probe);
        EXPECT_NEAR(got.total_smoke / (size.x * size.y * size.z), 1, 2e-3);
        EXPECT_NEAR(got.smoke, 1, 2e-3);
        EXPECT_NEAR(got.temperature, ambient + 500, 1);
        EXPECT_NEAR(got.coverage, 1, 1e-3);
        EXPECT_LT(glm::distance(glm::make_vec3(got.velocity), glm::make_vec3(gas.wind)), 2e-3);
    }
}

TEST(Probe, ItReadsOneGasOrAddsUpAll) {
    Rig rig;
    std::vector<brasa_gas> gases;
    std::vector<std::array<brasa_probe, 2>> probes;
    const auto add_probes = [&](brasa_gas target) {
        probes.push_back(
            {rig.add(probe_at({0, 0.8, 0}, vec3(0), target)), rig.add(probe_at({0, 0.8, 0}, vec3(0.2F), target))});
    };
    for (const brasa_gas_def& def : {box_gas({16, 16, 16}, 0.1F), unbounded_gas(0.1F), unbounded_gas(0.08F)}) {
        brasa_emitter_def block = smoke_block({0, 0.8, 0}, vec3(0.8F));
        block.smoke = static_cast<float>(1 << gases.size());
        block.target = gases.emplace_back(rig.add(inert(def)));
        rig.add(block);
        add_probes(block.target);
    }
    add_probes({});
    const auto expect_smoke = [&](std::array<float, 4> expected) {
        measure(rig);
        for (size_t i = 0; i < probes.size(); ++i) {
            for (const brasa_probe probe : probes[i]) EXPECT_NEAR(reading_of(rig, probe).smoke, expected[i], 0.01) << i;
        }
    };
    expect_smoke({0, 0, 0, 0});
    rig.step();
    expect_smoke({1, 2, 4, 7});
    check(brasa_pause_gas(rig.context(), gases[2], 1));
    rig.step();
    check(brasa_destroy_gas(rig.context(), gases[1]));
    expect_smoke({1, 0, 4, 5});
    check(brasa_reset_gas(rig.context(), gases[0]));
    check(brasa_reset_gas(rig.context(), gases[2]));
    expect_smoke({0, 0, 0, 0});
}

TEST(Probe, AReadingIsAlwaysAsOldAsTheFramesInFlight) {
    for (const uint32_t in_flight : {0U, 1U, 3U}) {
        Rig rig = Rig::with([&](brasa_context_def& host) { host.frames_in_flight = in_flight; });
        brasa_gas_def gas = inert(box_gas({16, 16, 16}, 0.1F));
        gas.smoke_decay = 6;
        rig.add(gas);
        rig.add(smoke_block({0, 0.8, 0}, vec3(0.8F)));
        const brasa_probe probe = rig.add(probe_at({0, 0.8, 0}));
        const int delay = std::max(static_cast<int>(in_flight), 1);
        for (int frame = 1; frame <= 7; ++frame) {
            check(brasa_begin_frame(rig.context()));
            rig.step();
            record_probes(rig);
            // The device has finished this very frame, and the reading must not show it.
            const brasa_reading got = reading_of(rig, probe);
            ASSERT_EQ(got.ready, frame > delay ? 1 : 0);
            if (got.ready == 0) continue;
            EXPECT_EQ(got.frame, frame - delay);
            EXPECT_NEAR(got.smoke, std::exp(-6 * step_seconds * static_cast<float>(frame - delay - 1)), 0.005);
        }
    }
}

TEST(Probe, ANewOneGetsNoReadingThatWasMeantForItsSlot) {
    Rig rig;
    const brasa_probe doomed = rig.add(probe_at({0, 0, 0}));
    brasa_probe_def def = probe_at({0, 0, 0});
    const brasa_probe lasting = rig.add(def);
    record_probes(rig);
    check(brasa_destroy_probe(rig.context(), doomed));
    const brasa_probe heir = rig.add(def);
    check(brasa_begin_frame(rig.context()));
    EXPECT_EQ(heir.slot, doomed.slot);
    EXPECT_EQ(reading_of(rig, heir).ready, 0);
    EXPECT_EQ(reading_of(rig, lasting).ready, 1);

    def.enabled = 0;
    check(brasa_set_probe(rig.context(), lasting, &def));
    measure(rig);
    EXPECT_EQ(reading_of(rig, heir).frame, 1U);
    EXPECT_EQ(reading_of(rig, lasting).frame, 0U);
}

}  // namespace
}  // namespace brasa::test
