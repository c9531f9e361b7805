#include "host/vulkan_device.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "os/environment.hpp"

namespace brasa::host {
namespace {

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

/// The index of the first family that computes, and its timestamps' bits.
std::optional<std::pair<uint32_t, uint32_t>> find_compute_queue(VkPhysicalDevice device) {
    uint32_t count = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, nullptr);
    std::vector<VkQueueFamilyProperties> families(count);
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families.data());
    for (uint32_t i = 0; i < count; ++i) {
        if ((families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) != 0) return std::pair(i, families[i].timestampValidBits);
    }
    return std::nullopt;
}

std::string driver_name(VkPhysicalDevice device) {
    VkPhysicalDeviceDriverProperties driver{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    VkPhysicalDeviceProperties2 properties{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &driver};
    vkGetPhysicalDeviceProperties2(device, &properties);
    return std::string(driver.driverName) + " " + driver.driverInfo;
}

std::vector<VkPhysicalDevice> physical_devices(const Instance& instance) {
    uint32_t count = 0;
    const VkResult result = vkEnumeratePhysicalDevices(instance.handle(), &count, nullptr);
    // The loader reports a failure when drivers are installed but none of them finds its hardware.
    if (result == VK_ERROR_INITIALIZATION_FAILED || (result == VK_SUCCESS && count == 0)) fail_without_driver();
    check_vulkan(result, "list the Vulkan devices");
    std::vector<VkPhysicalDevice> devices(count);
    check_vulkan(vkEnumeratePhysicalDevices(instance.handle(), &count, devices.data()), "list the Vulkan devices");
    return devices;
}

std::vector<DeviceInfo> describe_all(const Instance& instance) {
    constexpr std::array types{"other", "integrated", "discrete", "virtual", "cpu"};  // by VkPhysicalDeviceType
    std::vector<DeviceInfo> all;
    for (VkPhysicalDevice device : physical_devices(instance)) {
        VkPhysicalDeviceProperties properties{};
        vkGetPhysicalDeviceProperties(device, &properties);
        const uint32_t version = properties.apiVersion;
        DeviceInfo info{.index = static_cast<uint32_t>(all.size()),
                        .name = properties.deviceName,
                        .type = types.at(properties.deviceType),
                        .driver = version >= VK_API_VERSION_1_2 ? driver_name(device) : "",
                        .api_version = fmt::format("{}.{}.{}", VK_API_VERSION_MAJOR(version),
                                                   VK_API_VERSION_MINOR(version), VK_API_VERSION_PATCH(version)),
                        .memory_bytes = largest_local_heap(device)};
        brasa_device_needs needs{.struct_size = sizeof needs};
        if (brasa_get_device_needs(vkGetInstanceProcAddr, instance.handle(), device, &needs) != BRASA_OK)
            info.unusable_because = brasa_last_error();
        if (!find_compute_queue(device)) info.unusable_because = "it has no compute queue";
        all.push_back(info);
    }
    return all;
}

class QueryPools final : public Timestamps {
public:
    QueryPools(VkDevice device, uint32_t bits, double nanoseconds_per_tick)
        : device_(device), mask_(~uint64_t{0} >> (64 - bits)), ms_per_tick_(nanoseconds_per_tick * 1e-6) {}

    ~QueryPools() override {
        for (VkQueryPool pool : pools_) vkDestroyQueryPool(device_, pool, nullptr);
    }

    void reserve(brasa_commands commands, uint32_t count) override {
        for (; ready_ < used_ + count; ready_ += pool_queries) {
            if (ready_ == pools_.size() * pool_queries) {
                const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                                 .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                                 .queryCount = pool_queries};
                VkQueryPool pool = VK_NULL_HANDLE;
                check_vulkan(vkCreateQueryPool(device_, &info, nullptr, &pool), "make a pool of timestamps");
                pools_.push_back(pool);
            }
            vkCmdResetQueryPool(static_cast<VkCommandBuffer>(commands), pools_[ready_ / pool_queries], 0, pool_queries);
        }
    }

    void write(brasa_commands commands) override {
        reserve(commands, 1);
        vkCmdWriteTimestamp(static_cast<VkCommandBuffer>(commands), VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                            pools_[used_ / pool_queries], used_ % pool_queries);
        ++used_;
    }

    std::vector<double> collect() override {
        std::vector<uint64_t> ticks(used_);
        for (uint32_t first = 0; first < used_; first += pool_queries) {
            const uint32_t count = std::min(used_ - first, pool_queries);
            check_vulkan(
                vkGetQueryPoolResults(device_, pools_[first / pool_queries], 0, count, count * sizeof(uint64_t),
                                      &ticks[first], sizeof(uint64_t), VK_QUERY_RESULT_64_BIT),
                "read the timestamps");
        }
        used_ = ready_ = 0;
        std::vector<double> times(ticks.size());
        std::ranges::transform(ticks, times.begin(), [&](uint64_t tick) {
            return static_cast<double>((tick - ticks[0]) & mask_) * ms_per_tick_;
        });
        return times;
    }

private:
    static constexpr uint32_t pool_queries = 2048;

    VkDevice device_;
    uint64_t mask_;
    double ms_per_tick_;
    std::vector<VkQueryPool> pools_;
    uint32_t used_ = 0, ready_ = 0;  ///< counted across the pools
};

}  // namespace

bool has_extension(VkPhysicalDevice device, std::string_view name) {
    uint32_t count = 0;
    check_vulkan(vkEnumerateDeviceExtensionProperties(device, nullptr, &count, nullptr), "list a device's extensions");
    std::vector<VkExtensionProperties> extensions(count);
    check_vulkan(vkEnumerateDeviceExtensionProperties(device, nullptr, &count, extensions.data()),
                 "list a device's extensions");
    return std::ranges::any_of(extensions, [&](const auto& extension) { return name == extension.extensionName; });
}

std::vector<const char*> device_extensions(VkPhysicalDevice device, std::vector<const char*> wanted) {
    constexpr const char* subset = "VK_KHR_portability_subset";  // its macro is only in vulkan_beta.h
    if (has_extension(device, subset)) wanted.push_back(subset);
    return wanted;
}

std::vector<DeviceInfo> list_vulkan_devices() {
    return describe_all(Instance());
}

VulkanDevice::VulkanDevice(const DeviceOptions& options, std::span<const char* const> extensions)
    : instance_(validation_handler(options.validate, options.on_validation_message),
                options.minimal ? VK_API_VERSION_1_1 : VK_API_VERSION_1_2) {
    const DeviceInfo chosen = choose_device(describe_all(instance_), options);
    def_.get_instance_proc_addr = vkGetInstanceProcAddr;
    def_.instance = instance_.handle();
    def_.physical_device = physical_devices(instance_).at(chosen.index);
    vkGetPhysicalDeviceProperties(physical_device(), &properties_);
    create_device(options.minimal, extensions);
    try {
        create_objects();
        brasa_backend backend{.struct_size = sizeof backend};
        brasa_context_def def = def_;
        def.user = this;
        def.on_task = [](void* user, void (*work)(void*), void* task) {
            static_cast<VulkanDevice*>(user)->start_task([=] { work(task); });
        };
        check(brasa_create_vulkan_backend(&def, &backend));
        open(chosen, backend, options.cuts_submits.value_or(properties_.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU));
    } catch (...) {
        destroy();
        throw;
    }
}

/// Where the device is the CPU, no core is idle, so a kernel is compiled only if it comes to be used.
void VulkanDevice::start_task(std::function<void()> task) {
    if (properties_.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU) return compiling_.start(std::move(task));
    const std::scoped_lock lock(postponed_mutex_);
    postponed_.push_back(std::move(task));
}

void VulkanDevice::destroy() {
    vkDeviceWaitIdle(handle());
    close();
    for (const std::function<void()>& task : postponed_) task();
    pipeline_cache_.reset();
    vkDestroyFence(handle(), fence_, nullptr);
    vkDestroyCommandPool(handle(), pool_, nullptr);
    vkDestroyDevice(handle(), nullptr);
}

void VulkanDevice::create_device(bool minimal, std::span<const char* const> optional) {
    brasa_device_needs needs{.struct_size = sizeof needs};
    if (!minimal) check(brasa_get_device_needs(vkGetInstanceProcAddr, def_.instance, physical_device(), &needs));
    def_.features = needs.features;
    const VkPhysicalDeviceVulkan12Features minmax{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                                  .samplerFilterMinmax = VK_TRUE};
    std::tie(queue_family_, timestamp_bits_) = *find_compute_queue(physical_device());
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue_info{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                             .queueFamilyIndex = queue_family_,
                                             .queueCount = 1,
                                             .pQueuePriorities = &priority};
    std::vector<const char*> extensions =
        device_extensions(physical_device(), {needs.extensions, needs.extensions + needs.extension_count});
    std::ranges::copy_if(optional, std::back_inserter(extensions),
                         [&](const char* name) { return has_extension(physical_device(), name); });
    const VkDeviceCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = (needs.features & BRASA_FEATURE_SAMPLER_FILTER_MINMAX) != 0 ? &minmax : nullptr,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue_info,
        .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
        .ppEnabledExtensionNames = extensions.data()};
    check_vulkan(vkCreateDevice(physical_device(), &info, nullptr, &def_.device),
                 fmt::format("open {}", properties_.deviceName).c_str());
    vkGetDeviceQueue(handle(), queue_family_, 0, &queue_);
}

void VulkanDevice::create_objects() {
    const VkCommandPoolCreateInfo pool_info{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                            .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                            .queueFamilyIndex = queue_family_};
    check_vulkan(vkCreateCommandPool(handle(), &pool_info, nullptr, &pool_), "make a command pool");
    const VkCommandBufferAllocateInfo commands_info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                    .commandPool = pool_,
                                                    .level = VK_COMMAND_BUFFER_LEVEL_PRIMARY,
                                                    .commandBufferCount = 1};
    check_vulkan(vkAllocateCommandBuffers(handle(), &commands_info, &commands_), "make a command buffer");
    const VkFenceCreateInfo fence_info{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    check_vulkan(vkCreateFence(handle(), &fence_info, nullptr, &fence_), "make a fence");
    def_.pipeline_cache = pipeline_cache_.emplace(handle(), properties_, os::cache_folder()).handle();
}

/// Resetting first also discards what an earlier recording left behind when it threw.
brasa_commands VulkanDevice::begin() {
    check_vulkan(vkResetCommandPool(handle(), pool_, 0), "reset the command buffer");
    const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check_vulkan(vkBeginCommandBuffer(commands_, &info), "begin the command buffer");
    return commands_;
}

void VulkanDevice::submit_and_wait() {
    const VkMemoryBarrier to_host{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                  .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                  .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0,
                         nullptr, 0, nullptr);
    check_vulkan(vkEndCommandBuffer(commands_), "record the commands");

    submit_and_wait({.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands_});
}

void VulkanDevice::signal(VkSemaphore semaphore) {
    submit_and_wait(
        {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .signalSemaphoreCount = 1, .pSignalSemaphores = &semaphore});
}

void VulkanDevice::submit_and_wait(const VkSubmitInfo& work) {
    check_vulkan(vkQueueSubmit(queue_, 1, &work, fence_), "submit the commands");
    check_vulkan(vkWaitForFences(handle(), 1, &fence_, VK_TRUE, UINT64_MAX), "finish the commands");
    check_vulkan(vkResetFences(handle(), 1, &fence_), "reset the fence");
}

std::unique_ptr<Timestamps> VulkanDevice::make_timestamps() {
    if (timestamp_bits_ == 0) return nullptr;
    return std::make_unique<QueryPools>(handle(), timestamp_bits_, properties_.limits.timestampPeriod);
}

}  // namespace brasa::host
