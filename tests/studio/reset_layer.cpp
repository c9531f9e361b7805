// A Vulkan layer that resets the card whenever the file named by BRASA_TEST_RESETS grows: every device that is open
// then is lost for good. When it is also preloaded, so is the window's OpenGL context.
#include <GL/gl.h>
#include <dlfcn.h>
#include <vulkan/vk_layer.h>

#include <cstdlib>
#include <filesystem>
#include <map>
#include <mutex>
#include <string_view>

namespace {

struct Device {
    PFN_vkGetDeviceProcAddr next = nullptr;
    PFN_vkQueueSubmit submit = nullptr;
    uintmax_t resets_before = 0;
};

std::mutex mutex;
PFN_vkGetInstanceProcAddr next_of_instance = nullptr;
std::map<void*, Device> devices;

/// A device and its queues start with the same pointer to the loader's table.
void* key_of(void* handle) {
    return *static_cast<void**>(handle);
}

Device device_of(void* handle) {
    const std::scoped_lock lock(mutex);
    return devices.at(key_of(handle));
}

uintmax_t resets() {
    return std::filesystem::file_size(std::getenv("BRASA_TEST_RESETS"));
}

/// Takes this layer's link off the loader's chain.
template <typename Chain>
auto take_link(const void* next, VkStructureType type) {
    const auto as_chain = [](const void* any) { return const_cast<Chain*>(static_cast<const Chain*>(any)); };
    Chain* chain = as_chain(next);
    while (chain->sType != type || chain->function != VK_LAYER_LINK_INFO) chain = as_chain(chain->pNext);
    const auto link = *chain->u.pLayerInfo;
    chain->u.pLayerInfo = link.pNext;
    return link;
}

VkResult create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator, VkInstance* made) {
    const auto link = take_link<VkLayerInstanceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    next_of_instance = link.pfnNextGetInstanceProcAddr;
    return reinterpret_cast<PFN_vkCreateInstance>(next_of_instance(nullptr, "vkCreateInstance"))(info, allocator, made);
}

VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkDevice* made) {
    const auto link = take_link<VkLayerDeviceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    const auto create =
        reinterpret_cast<PFN_vkCreateDevice>(link.pfnNextGetInstanceProcAddr(nullptr, "vkCreateDevice"));
    const VkResult result = create(physical, info, allocator, made);
    if (result != VK_SUCCESS) return result;
    const PFN_vkGetDeviceProcAddr next = link.pfnNextGetDeviceProcAddr;
    const std::scoped_lock lock(mutex);
    devices[key_of(*made)] = {next, reinterpret_cast<PFN_vkQueueSubmit>(next(*made, "vkQueueSubmit")), resets()};
    return result;
}

VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo* work, VkFence fence) {
    const Device device = device_of(queue);
    return resets() == device.resets_before ? device.submit(queue, count, work, fence) : VK_ERROR_DEVICE_LOST;
}

PFN_vkVoidFunction find_for_device(VkDevice device, const char* name) {
    if (name == std::string_view("vkGetDeviceProcAddr")) return reinterpret_cast<PFN_vkVoidFunction>(find_for_device);
    if (name == std::string_view("vkQueueSubmit")) return reinterpret_cast<PFN_vkVoidFunction>(submit);
    return device_of(device).next(device, name);
}

PFN_vkVoidFunction find_for_instance(VkInstance instance, const char* name) {
    const std::string_view wanted = name;
    if (wanted == "vkGetInstanceProcAddr") return reinterpret_cast<PFN_vkVoidFunction>(find_for_instance);
    if (wanted == "vkCreateInstance") return reinterpret_cast<PFN_vkVoidFunction>(create_instance);
    if (wanted == "vkCreateDevice") return reinterpret_cast<PFN_vkVoidFunction>(create_device);
    return next_of_instance(instance, name);
}

uintmax_t resets_before_context = 0;

GLenum reset_status() {
    return resets() == resets_before_context ? GL_NO_ERROR : GL_UNKNOWN_CONTEXT_RESET;
}

}  // namespace

/// The studio looks this function up once for each new context.
extern "C" void* glfwGetProcAddress(const char* name) {  // NOLINT(readability-identifier-naming): GLFW's name
    if (name != std::string_view("glGetGraphicsResetStatusARB"))
        return reinterpret_cast<decltype(&glfwGetProcAddress)>(dlsym(RTLD_NEXT, "glfwGetProcAddress"))(name);
    resets_before_context = resets();
    return reinterpret_cast<void*>(reset_status);
}

// NOLINTNEXTLINE(readability-identifier-naming): the loader's header names the parameter
VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface* pVersionStruct) {
    pVersionStruct->loaderLayerInterfaceVersion = 2;
    pVersionStruct->pfnGetInstanceProcAddr = find_for_instance;
    pVersionStruct->pfnGetDeviceProcAddr = find_for_device;
    pVersionStruct->pfnGetPhysicalDeviceProcAddr = nullptr;
    return VK_SUCCESS;
}
