#include "host/instance.hpp"

#include <algorithm>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "os/environment.hpp"

namespace brasa::host {
namespace {

constexpr const char* validation_layer = "VK_LAYER_KHRONOS_validation";

void load_vulkan() {
    static const VkResult loaded = volkInitialize();
    if (loaded != VK_SUCCESS) {
        if (os::is_windows) fail_without_driver();
        fail(BRASA_ERROR_DEVICE,
             "no Vulkan loader was found, and so no Vulkan driver; on Debian or Ubuntu, install libvulkan1 and "
             "mesa-vulkan-drivers");
    }
    if (volkGetInstanceVersion() < VK_API_VERSION_1_1) {
        fail(BRASA_ERROR_DEVICE, "the Vulkan loader is older than Vulkan 1.1; update libvulkan1");
    }
}

bool loader_offers(std::string_view name) {
    uint32_t count = 0;
    check_vulkan(vkEnumerateInstanceExtensionProperties(nullptr, &count, nullptr), "list Vulkan's extensions");
    std::vector<VkExtensionProperties> extensions(count);
    check_vulkan(vkEnumerateInstanceExtensionProperties(nullptr, &count, extensions.data()),
                 "list Vulkan's extensions");
    return std::ranges::any_of(extensions, [&](const auto& extension) { return name == extension.extensionName; });
}

uint32_t validation_layer_version() {
    uint32_t count = 0;
    check_vulkan(vkEnumerateInstanceLayerProperties(&count, nullptr), "list Vulkan's layers");
    std::vector<VkLayerProperties> layers(count);
    check_vulkan(vkEnumerateInstanceLayerProperties(&count, layers.data()), "list Vulkan's layers");
    for (const VkLayerProperties& layer : layers) {
        if (std::string_view(layer.layerName) == validation_layer) return layer.specVersion;
    }
    fail(BRASA_ERROR_DEVICE, "the Vulkan layer {} is missing; on Debian or Ubuntu, install vulkan-validationlayers",
         validation_layer);
}

/// Older layers look for hazards between command buffers only if the environment asks. Newer ones always do.
void enable_checks_across_submits(uint32_t layer_version) {
    if (layer_version >= VK_MAKE_API_VERSION(0, 1, 3, 275)) return;
    const std::string check = "VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT";
    const std::string enabled = os::variable("VK_LAYER_ENABLES");
    if (enabled.find(check) != std::string::npos) return;
    os::set_variable("VK_LAYER_ENABLES", enabled.empty() ? check : enabled + ":" + check);
}

VKAPI_ATTR VkBool32 VKAPI_CALL forward_message(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                               VkDebugUtilsMessageTypeFlagsEXT /*types*/,
                                               const VkDebugUtilsMessengerCallbackDataEXT* data, void* handler) {
    (*static_cast<MessageHandler*>(handler))(data->pMessage);
    return VK_FALSE;
}

/// volk's globals follow the newest instance, which may lack the extension.
template <typename Function>
Function extension_function(VkInstance instance, const char* name) {
    return reinterpret_cast<Function>(vkGetInstanceProcAddr(instance, name));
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

void fail_without_driver() {
    if (os::is_windows) fail(BRASA_ERROR_DEVICE, "no Vulkan driver was found; install the newest one for your GPU");
    fail(BRASA_ERROR_DEVICE,
         "no Vulkan driver was found; install your GPU's driver, or mesa-vulkan-drivers (Debian, Ubuntu), whose "
         "lavapipe runs on the CPU");
}

Instance::Instance(MessageHandler on_validation_message, uint32_t version)
    : on_message_(std::move(on_validation_message)) {
    load_vulkan();
    std::vector<const char*> extensions;
    const VkApplicationInfo application{
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .pApplicationName = "brasa", .apiVersion = version};
    VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    // Without this, the loader hides drivers such as MoltenVK.
    if (loader_offers(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME)) {
        extensions.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
        info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
    }

    // General messages are the loader's remarks on other installed drivers, not faults of ours.
    const VkDebugUtilsMessengerCreateInfoEXT messenger{
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = forward_message,
        .pUserData = &on_message_};
    const VkValidationFeatureEnableEXT synchronization = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT features{.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                           .pNext = &messenger,
                                           .enabledValidationFeatureCount = 1,
                                           .pEnabledValidationFeatures = &synchronization};
    if (on_message_) {
        enable_checks_across_submits(validation_layer_version());
        info.pNext = &features;
        info.enabledLayerCount = 1;
        info.ppEnabledLayerNames = &validation_layer;
        extensions.insert(extensions.end(),
                          {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME});
    }
    info.enabledExtensionCount = static_cast<uint32_t>(extensions.size());
    info.ppEnabledExtensionNames = extensions.data();

    const VkResult result = vkCreateInstance(&info, nullptr, &instance_);
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER) fail_without_driver();
    check_vulkan(result, on_message_ ? "start Vulkan with its validation layer" : "start Vulkan");
    // No volkLoadDevice: the loader's own entry points serve any number of devices at once.
    volkLoadInstance(instance_);
    if (!on_message_) return;

    const VkResult listening = extension_function<PFN_vkCreateDebugUtilsMessengerEXT>(
        instance_, "vkCreateDebugUtilsMessengerEXT")(instance_, &messenger, nullptr, &messenger_);
    if (listening != VK_SUCCESS) vkDestroyInstance(instance_, nullptr);
    check_vulkan(listening, "listen to the validation layer");
}

Instance::~Instance() {
    if (messenger_ != VK_NULL_HANDLE) {
        extension_function<PFN_vkDestroyDebugUtilsMessengerEXT>(instance_, "vkDestroyDebugUtilsMessengerEXT")(
            instance_, messenger_, nullptr);
    }
    vkDestroyInstance(instance_, nullptr);
}

}  // namespace brasa::host
