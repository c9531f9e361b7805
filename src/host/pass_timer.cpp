#include "host/pass_timer.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "host/device.hpp"

namespace brasa::host {
namespace {

constexpr uint32_t pool_queries = 2048;

/// A step starts with this much room, so that resetting a pool does not fall inside its time.
constexpr uint32_t step_queries = 512;

void add_time(std::vector<PassTime>& passes, const char* name, double ms) {
    const auto found = std::ranges::find_if(passes, [&](const PassTime& pass) { return pass.name == name; });
    if (found == passes.end()) {
        passes.push_back({name, ms});
    } else {
        found->ms += ms;
    }
}

}  // namespace

PassTimer::PassTimer(Device& device) : device_(device) {
    if (device.timestamp_bits() == 0) fail(BRASA_ERROR_DEVICE, "{} has no timestamps", device.info().name);
}

PassTimer::~PassTimer() {
    for (VkQueryPool pool : pools_) vkDestroyQueryPool(device_.handle(), pool, nullptr);
}

void PassTimer::attach(brasa_context_def& def) {
    def.user = this;
    def.on_pass = [](void* user, VkCommandBuffer commands, const char* pass) {
        auto& timer = *static_cast<PassTimer*>(user);
        if (timer.in_step_ && timer.time_passes_) timer.mark(commands, pass);
    };
}

void PassTimer::begin_step(VkCommandBuffer commands) {
    if (used_queries_.empty() || used_queries_.back() + step_queries > pool_queries) start_pool(commands);
    steps_.emplace_back();
    in_step_ = true;
    mark(commands, nullptr);
}

void PassTimer::end_step(VkCommandBuffer commands) {
    if (!in_step_) fail(BRASA_ERROR_INTERNAL, "a timed step ended that never began");
    mark(commands, nullptr);
    in_step_ = false;
}

void PassTimer::start_pool(VkCommandBuffer commands) {
    if (used_queries_.size() == pools_.size()) {
        const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                         .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                         .queryCount = pool_queries};
        VkQueryPool pool = VK_NULL_HANDLE;
        check_vulkan(vkCreateQueryPool(device_.handle(), &info, nullptr, &pool), "make a pool of timestamps");
        pools_.push_back(pool);
    }
    vkCmdResetQueryPool(commands, pools_[used_queries_.size()], 0, pool_queries);
    used_queries_.push_back(0);
}

void PassTimer::mark(VkCommandBuffer commands, const char* pass) {
    if (used_queries_.back() == pool_queries) start_pool(commands);
    const size_t pool = used_queries_.size() - 1;
    const uint32_t query = used_queries_.back()++;
    vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pools_[pool], query);
    steps_.back().push_back({pool * pool_queries + query, pass});
}

std::vector<StepTime> PassTimer::collect() {
    std::vector<uint64_t> ticks(used_queries_.size() * pool_queries);
    for (size_t pool = 0; pool < used_queries_.size(); ++pool) {
        check_vulkan(vkGetQueryPoolResults(device_.handle(), pools_[pool], 0, used_queries_[pool],
                                           pool_queries * sizeof(uint64_t), &ticks[pool * pool_queries],
                                           sizeof(uint64_t), VK_QUERY_RESULT_64_BIT),
                     "read the timestamps");
    }
    const uint64_t mask = ~uint64_t{0} >> (64 - device_.timestamp_bits());
    const auto ms_between = [&](const Mark& from, const Mark& to) {
        return static_cast<double>((ticks[to.query] - ticks[from.query]) & mask) * device_.timestamp_period() * 1e-6;
    };

    std::vector<StepTime> times;
    for (const std::vector<Mark>& marks : steps_) {
        StepTime& time = times.emplace_back(StepTime{.ms = ms_between(marks.front(), marks.back())});
        for (size_t i = 1; i + 1 < marks.size(); ++i) {
            add_time(time.passes, marks[i].pass, ms_between(marks[i], marks[i + 1]));
        }
    }
    steps_.clear();
    used_queries_.clear();
    in_step_ = false;
    return times;
}

}  // namespace brasa::host
