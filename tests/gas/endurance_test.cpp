// A fire that a game leaves burning: 28 minutes of it.
#include <malloc.h>

#include <set>

#include "gas/rig.hpp"
#include "host/vulkan_device.hpp"

namespace brasa::test {
namespace {

constexpr int steps_in_a_batch = 20;
constexpr int steps_in_a_lap = 100;

/// A torch that circles through open air, taking bricks ahead and leaving them behind.
class Torch {
public:
    explicit Torch(host::VulkanDevice& device) : device_(device) {
        brasa_context_def def = device.context_def();
        def.flags = BRASA_CONTEXT_NO_RENDERER;
        context_ = make_context(def);
        brasa_world_def world = brasa_default_world_def();
        world.brick_budget = 32;
        check(brasa_set_world(context_.get(), &world));
        brasa_gas_def gas = unbounded_gas(0.1F);
        gas.smoke_decay = gas.cooling = gas.burn_rate = 12;  // a short trail
        gas.faintest = 0.02F;
        check(brasa_create_gas(context_.get(), &gas, &gas_));
        check(brasa_create_emitter(context_.get(), &def_, &emitter_));
    }

    void run_batch() {
        device_.run([&](VkCommandBuffer commands) {
            for (int i = 0; i < steps_in_a_batch; ++i) {
                const float angle =
                    glm::radians(360.0F) * static_cast<float>(++steps_ % steps_in_a_lap) / steps_in_a_lap;
                put(def_.position, radius * vec3(std::cos(angle), 0, std::sin(angle)));
                check(brasa_set_emitter(context_.get(), emitter_, &def_));
                check(brasa_cmd_step(context_.get(), commands, step_seconds));
            }
        });
    }

    [[nodiscard]] brasa_gas_status status() const {
        brasa_gas_status status{.struct_size = sizeof status};
        check(brasa_get_gas_status(context_.get(), gas_, &status));
        return status;
    }

    [[nodiscard]] Fields read() const { return Fields(host::read_gas(device_, context_.get(), gas_)); }
    [[nodiscard]] uint64_t device_bytes() const { return brasa_device_bytes(context_.get()); }
    [[nodiscard]] int steps() const { return steps_; }

private:
    static constexpr float radius = 3;

    host::VulkanDevice& device_;
    Context context_;
    brasa_gas gas_{};
    brasa_emitter_def def_ = burner({radius, 0, 0}, 0.25F);
    brasa_emitter emitter_{};
    int steps_ = 0;
};

/// All that the process has from malloc, the driver's share too.
int64_t heap_bytes() {
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<int64_t>(heap.uordblks + heap.hblkhd);
}

struct Period {
    double mean_bricks = 0, heat = 0;
    float top_speed = 0;
    uint64_t device_bytes = 0;
    int64_t heap_bytes = 0;
};

Period run_period(Torch& torch, int steps) {
    Period period;
    const int batches = steps / steps_in_a_batch;
    for (int batch = 0; batch < batches; ++batch) {
        torch.run_batch();
        period.mean_bricks += static_cast<double>(torch.status().live_bricks) / batches;
    }
    {
        const Fields fields = torch.read();
        period.heat = fields.amount(heat);
        period.top_speed = fields.top_speed();
    }
    period.device_bytes = torch.device_bytes();
    period.heap_bytes = heap_bytes();
    return period;
}

size_t count_bricks_used_in_a_lap(Torch& torch) {
    std::set<std::array<int, 3>> used;
    for (int done = 0; done < steps_in_a_lap; done += steps_in_a_batch) {
        torch.run_batch();
        const Fields fields = torch.read();
        for (const voxels::Block& brick : fields.snapshot.blocks) {
            used.insert({brick.first.x, brick.first.y, brick.first.z});
        }
    }
    return used.size();
}

TEST(LongEndurance, ACirclingTorchStaysFiniteAndSteadyInMemory) {
    // Not the shared device: its validation layer would take most of the time, and has a heap of its own.
    host::VulkanDevice device;
    const bool on_cpu = device.info().type == "cpu";
    const int periods = on_cpu ? 2 : 10;
    const int steps_in_a_period = on_cpu ? steps_in_a_lap : 10'000;
    if (on_cpu) std::cout << "This device is a CPU, so it runs a few hundred steps only\n";

    Torch torch(device);
    const size_t bricks_used = count_bricks_used_in_a_lap(torch);
    const Period first = run_period(torch, steps_in_a_period);
    EXPECT_GT(static_cast<double>(bricks_used), 1.5 * first.mean_bricks) << "bricks must come and go";
    EXPECT_GT(first.heat, 0);
    // malloc hands out 32 bytes or more, so in the full run one block lost in every ten steps is over this.
    constexpr int64_t heap_allowance = 256 << 10;
    for (int i = 1; i < periods; ++i) {
        const Period now = run_period(torch, steps_in_a_period);
        std::cout << "step " << torch.steps() << ": " << now.mean_bricks << " bricks, heat " << now.heat << ", "
                  << now.top_speed << " m/s, " << now.device_bytes << " device bytes, heap "
                  << now.heap_bytes - first.heap_bytes << " bytes larger\n";
        ASSERT_LT(now.top_speed, 40) << "it is NaN if any value is not finite";
        EXPECT_NEAR(now.mean_bricks / first.mean_bricks, 1, 0.15);
        EXPECT_NEAR(now.heat / first.heat, 1, 0.4);
        EXPECT_EQ(now.device_bytes, first.device_bytes);
        EXPECT_LT(now.heap_bytes - first.heap_bytes, heap_allowance);
    }
    EXPECT_EQ(torch.status().dropped_bricks, 0U);
}

}  // namespace
}  // namespace brasa::test
