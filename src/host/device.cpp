#include "host/device.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "base/error.hpp"
#include "host/instance.hpp"
#include "host/pipeline_cache.hpp"
#include "os/environment.hpp"
#include "scene/text.hpp"

namespace brasa::host {
namespace {

struct Candidate {
    DeviceInfo info;
    VkPhysicalDevice handle = VK_NULL_HANDLE;
    size_t rank = 0;  ///< lower is better
    uint32_t queue_family = 0;
    uint32_t timestamp_bits = 0;
    double timestamp_period = 0;
};

struct DeviceType {
    VkPhysicalDeviceType type;
    const char* name;
};

/// Best first.
constexpr std::array<DeviceType, 5> device_types{{{VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, "discrete"},
                                                  {VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU, "integrated"},
                                                  {VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU, "virtual"},
                                                  {VK_PHYSICAL_DEVICE_TYPE_CPU, "cpu"},
                                                  {VK_PHYSICAL_DEVICE_TYPE_OTHER, "other"}}};

bool has_extension(VkPhysicalDevice device, std::string_view name) {
    uint32_t count = 0;
    check_vulkan(vkEnumerateDeviceExtensionProperties(device, nullptr, &count, nullptr), "list a device's extensions");
    std::vector<VkExtensionProperties> extensions(count);
    check_vulkan(vkEnumerateDeviceExtensionProperties(device, nullptr, &count, extensions.data()),
                 "list a device's extensions");
    return std::ranges::any_of(extensions, [&](const auto& extension) { return name == extension.extensionName; });
}

uint64_t largest_local_heap(VkPhysicalDevice device) {
    VkPhysicalDeviceMemoryProperties memory{};
    vkGetPhysicalDeviceMemoryProperties(device, &memory);
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < memory.memoryHeapCount; ++i) {
        const VkMemoryHeap& heap = memory.memoryHeaps[i];
        if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0) bytes = std::max<uint64_t>(bytes, heap.size);
    }
    return bytes;
}

bool find_compute_queue(Candidate& candidate) {
    uint32_t count = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(candidate.handle, &count, nullptr);
    std::vector<VkQueueFamilyProperties> families(count);
    vkGetPhysicalDeviceQueueFamilyProperties(candidate.handle, &count, families.data());
    for (uint32_t i = 0; i < count; ++i) {
        if ((families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) == 0) continue;
        candidate.queue_family = i;
        candidate.timestamp_bits = families[i].timestampValidBits;
        return true;
    }
    return false;
}

std::string driver_name(VkPhysicalDevice device) {
    VkPhysicalDeviceDriverProperties driver{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &driver};
    vkGetPhysicalDeviceProperties2(device, &properties);
    return std::string(driver.driverName) + " " + driver.driverInfo;
}

Candidate describe(VkPhysicalDevice device, uint32_t index) {
    VkPhysicalDeviceProperties properties{};
    vkGetPhysicalDeviceProperties(device, &properties);
    Candidate candidate{.handle = device, .timestamp_period = properties.limits.timestampPeriod};
    while (candidate.rank + 1 < device_types.size() && device_types[candidate.rank].type != properties.deviceType) {
        ++candidate.rank;
    }

    DeviceInfo& info = candidate.info;
    const uint32_t version = properties.apiVersion;
    info.index = index;
    info.name = properties.deviceName;
    info.type = device_types[candidate.rank].name;
    info.vulkan_version = fmt::format("{}.{}.{}", VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version),
                                      VK_API_VERSION_PATCH(version));
    info.memory_bytes = largest_local_heap(device);
    if (version < VK_API_VERSION_1_2) {
        info.unusable_because = "it lacks Vulkan 1.2";
        return candidate;
    }
    info.driver = driver_name(device);
    if (!has_extension(device, BRASA_DEVICE_EXTENSION)) info.unusable_because = "it lacks " BRASA_DEVICE_EXTENSION;
    if (!find_compute_queue(candidate)) info.unusable_because = "it has no compute queue";
    return candidate;
}

/// Usable before unusable, then by type, then by memory.
bool is_better(const Candidate& a, const Candidate& b) {
    if (a.info.unusable_because.empty() != b.info.unusable_because.empty()) return a.info.unusable_because.empty();
    return a.rank != b.rank ? a.rank < b.rank : a.info.memory_bytes > b.info.memory_bytes;
}

std::vector<Candidate> find_candidates(const Instance& instance) {
    uint32_t count = 0;
    const VkResult result = vkEnumeratePhysicalDevices(instance.handle(), &count, nullptr);
    // The loader reports a failure when drivers are installed but none of them finds its hardware.
    if (result == VK_ERROR_INITIALIZATION_FAILED || (result == VK_SUCCESS && count == 0)) fail_without_driver();
    check_vulkan(result, "list the Vulkan devices");
    std::vector<VkPhysicalDevice> devices(count);
    check_vulkan(vkEnumeratePhysicalDevices(instance.handle(), &count, devices.data()), "list the Vulkan devices");

    std::vector<Candidate> candidates(count);
    for (uint32_t i = 0; i < count; ++i) candidates[i] = describe(devices[i], i);
    DeviceInfo& best = std::ranges::min_element(candidates, is_better)->info;
    best.best = best.unusable_because.empty();
    return candidates;
}

/// An index wins over a name, so that "0" does not pick an "RTX 4090" further down the list.
Candidate choose(const std::vector<Candidate>& candidates, const std::string& choice, std::string_view source) {
    std::vector<Candidate> matches;
    for (const Candidate& candidate : candidates) {
        if (choice == std::to_string(candidate.info.index)) {
            matches = {candidate};
            break;
        }
        const bool is_index = !choice.empty() && choice.size() <= 2 &&
                              std::ranges::all_of(choice, [](char letter) { return letter >= '0' && letter <= '9'; });
        if (!is_index && scene::lower_case(candidate.info.name).find(scene::lower_case(choice)) != std::string::npos) {
            matches.push_back(candidate);
        }
    }
    if (matches.empty()) {
        std::string valid;
        for (const Candidate& candidate : candidates) {
            valid += fmt::format("\n  {}: {}", candidate.info.index, candidate.info.name);
        }
        fail(BRASA_ERROR_ARGUMENT, "no Vulkan device matches \"{}\"{}; the devices are:{}", choice, source, valid);
    }
    Candidate best = *std::ranges::min_element(matches, is_better);
    if (!best.info.unusable_because.empty()) {
        fail(BRASA_ERROR_DEVICE, "cannot run on the Vulkan device {}: {}", best.info.name, best.info.unusable_because);
    }
    return best;
}

}  // namespace

void check_vulkan(VkResult result, const char* action) {
    switch (result) {
        case VK_SUCCESS:
            return;
        case VK_ERROR_OUT_OF_HOST_MEMORY:
            fail(BRASA_ERROR_OUT_OF_MEMORY, "cannot {}: the host is out of memory", action);
        case VK_ERROR_OUT_OF_DEVICE_MEMORY:
            fail(BRASA_ERROR_OUT_OF_MEMORY, "cannot {}: the device is out of memory", action);
        case VK_ERROR_DEVICE_LOST:
            fail(BRASA_ERROR_DEVICE, "cannot {}: the device was lost", action);
        case VK_ERROR_LAYER_NOT_PRESENT:
            fail(BRASA_ERROR_DEVICE, "cannot {}: a Vulkan layer does not load", action);
        default:
            fail(BRASA_ERROR_DEVICE, "cannot {}: Vulkan returned error {}", action, static_cast<int>(result));
    }
}

std::vector<const char*> device_extensions(VkPhysicalDevice device, std::vector<const char*> wanted) {
    constexpr const char* subset = "VK_KHR_portability_subset";  // its macro is only in vulkan_beta.h
    if (has_extension(device, subset)) wanted.push_back(subset);
    return wanted;
}

std::vector<DeviceInfo> list_devices() {
    const Instance instance;
    std::vector<DeviceInfo> devices;
    for (const Candidate& candidate : find_candidates(instance)) devices.push_back(candidate.info);
    return devices;
}

struct Device::State {
    explicit State(const DeviceOptions& options)
        : instance(validation_handler(options.validate, options.on_validation_message)) {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;

    ~State() {
        if (device == VK_NULL_HANDLE) return;
        vkDeviceWaitIdle(device);
        pipeline_cache.reset();
        vkDestroyFence(device, fence, nullptr);
        vkDestroyCommandPool(device, pool, nullptr);
        vkDestroyDevice(device, nullptr);
    }

    void open_device() {
        VkPhysicalDeviceVulkan12Features offered{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
        VkPhysicalDeviceFeatures2 query{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &offered};
        vkGetPhysicalDeviceFeatures2(chosen.handle, &query);
        const VkPhysicalDeviceVulkan12Features enabled{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                                       .samplerFilterMinmax = offered.samplerFilterMinmax};
        if (enabled.samplerFilterMinmax == VK_TRUE) features |= BRASA_FEATURE_SAMPLER_FILTER_MINMAX;

        const float priority = 1;
        const VkDeviceQueueCreateInfo queue_info{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                                 .queueFamilyIndex = chosen.queue_family,
                                                 .queueCount = 1,
                                                 .pQueuePriorities = &priority};
        const std::vector<const char*> extensions = device_extensions(chosen.handle, {BRASA_DEVICE_EXTENSION});
        const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                      .pNext = &enabled,
                                      .queueCreateInfoCount = 1,
                                      .pQueueCreateInfos = &queue_info,
                                      .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                      .ppEnabledExtensionNames = extensions.data()};
        check_vulkan(vkCreateDevice(chosen.handle, &info, nullptr, &device), ("open " + chosen.info.name).c_str());
        vkGetDeviceQueue(device, chosen.queue_family, 0, &queue);
    }

    void create_objects() {
        const VkCommandPoolCreateInfo pool_info{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                                .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                                .queueFamilyIndex = chosen.queue_family};
        check_vulkan(vkCreateCommandPool(device, &pool_info, nullptr, &pool), "make a command pool");
        const VkCommandBufferAllocateInfo commands_info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                        .commandPool = pool,
                                                        .level = VK_COMMAND_BUFFER_LEVEL_PRIMARY,
                                                        .commandBufferCount = 1};
        check_vulkan(vkAllocateCommandBuffers(device, &commands_info, &commands), "make a command buffer");
        const VkFenceCreateInfo fence_info{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
        check_vulkan(vkCreateFence(device, &fence_info, nullptr, &fence), "make a fence");
        VkPhysicalDeviceProperties properties{};
        vkGetPhysicalDeviceProperties(chosen.handle, &properties);
        pipeline_cache = std::make_unique<PipelineCache>(device, properties, os::cache_folder());
    }

    /// Resetting first also discards what an earlier recording left behind when it threw.
    void begin() const {
        check_vulkan(vkResetCommandPool(device, pool, 0), "reset the command buffer");
        const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                            .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
        check_vulkan(vkBeginCommandBuffer(commands, &info), "begin the command buffer");
    }

    void submit_and_wait() const {
        const VkMemoryBarrier to_host{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                      .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                      .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
        vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host,
                             0, nullptr, 0, nullptr);
        check_vulkan(vkEndCommandBuffer(commands), "record the commands");

        const VkSubmitInfo submit{
            .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
        check_vulkan(vkQueueSubmit(queue, 1, &submit, fence), "submit the commands");
        check_vulkan(vkWaitForFences(device, 1, &fence, VK_TRUE, UINT64_MAX), "finish the commands");
        check_vulkan(vkResetFences(device, 1, &fence), "reset the fence");
    }

    Instance instance;
    Candidate chosen;
    uint32_t features = 0;
    VkDevice device = VK_NULL_HANDLE;
    VkQueue queue = VK_NULL_HANDLE;
    VkCommandPool pool = VK_NULL_HANDLE;
    VkCommandBuffer commands = VK_NULL_HANDLE;
    VkFence fence = VK_NULL_HANDLE;
    std::unique_ptr<PipelineCache> pipeline_cache;
};

Device::Device(const DeviceOptions& options) : state_(std::make_unique<State>(options)) {
    const std::vector<Candidate> candidates = find_candidates(state_->instance);
    state_->chosen = options.choice.empty() ? choose(candidates, os::variable("BRASA_DEVICE"), " (from BRASA_DEVICE)")
                                            : choose(candidates, options.choice, "");
    state_->open_device();
    state_->create_objects();
}

Device::~Device() = default;

const DeviceInfo& Device::info() const {
    return state_->chosen.info;
}

VkDevice Device::handle() const {
    return state_->device;
}

VkPhysicalDevice Device::physical_device() const {
    return state_->chosen.handle;
}

brasa_context_def Device::context_def() const {
    return {.struct_size = sizeof(brasa_context_def),
            .features = state_->features,
            .get_instance_proc_addr = vkGetInstanceProcAddr,
            .instance = state_->instance.handle(),
            .physical_device = state_->chosen.handle,
            .device = state_->device,
            .pipeline_cache = state_->pipeline_cache->handle()};
}

double Device::timestamp_period() const {
    return state_->chosen.timestamp_period;
}

uint32_t Device::timestamp_bits() const {
    return state_->chosen.timestamp_bits;
}

void Device::run(const std::function<void(VkCommandBuffer)>& record) {
    state_->begin();
    record(state_->commands);
    state_->submit_and_wait();
}

void Device::flush() {
    state_->submit_and_wait();
    state_->begin();
}

}  // namespace brasa::host
