#include "host/spy.hpp"

#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "backends/vulkan/device.hpp"
#include "support/device.hpp"

namespace brasa::test {
namespace {

Spy* spy = nullptr;
thread_local bool watching = false;

/// The driver, its layers and our own notes use the heap too.
class Unwatched {
public:
    Unwatched() = default;
    ~Unwatched() { watching = was_; }
    Unwatched(const Unwatched&) = delete;
    Unwatched& operator=(const Unwatched&) = delete;

private:
    bool was_ = std::exchange(watching, false);
};

bool is_refused() {
    if (spy->countdown < 0) return false;
    if (spy->countdown-- > 0) return false;
    spy->refused = true;
    return true;
}

VkResult verdict() {
    if (spy->device_is_lost) return VK_ERROR_DEVICE_LOST;
    return is_refused() ? spy->failure : VK_SUCCESS;
}

void note_argument(const VkAllocationCallbacks* callbacks) {
    if (callbacks == nullptr) ++spy->calls_without_callbacks;
}

void note_argument(const VkDebugUtilsObjectNameInfoEXT* info) {
    spy->names.insert(info->pObjectName);
}

void note_argument(const VkDebugUtilsLabelEXT* label) {
    spy->labels.emplace_back(label->pLabelName);
}

void note_argument(...) {}

void note_call(const std::string& name, bool has_object) {
    ++spy->calls[name];
    const std::string object = name == "CreateComputePipelines" ? "Pipeline" : name;
    for (const auto& [verb, change] : {std::pair("Create", 1), {"Allocate", 1}, {"Destroy", -1}, {"Free", -1}}) {
        if (!name.starts_with(verb) || (change < 0 && !has_object)) continue;
        spy->live[object.starts_with(verb) ? object.substr(std::strlen(verb)) : object] += change;
    }
    if (name == "CmdBeginDebugUtilsLabelEXT") ++spy->open_labels;
    if (name == "CmdEndDebugUtilsLabelEXT") --spy->open_labels;
}

template <typename First, typename... Rest>
bool second_is_set(First /*first*/, Rest... rest) {
    if constexpr (sizeof...(rest) > 0) return static_cast<bool>(std::get<0>(std::tuple(rest...)));
    return false;
}

template <typename Tag, typename Function>
struct Hook;

template <typename Tag, typename Result, typename... Args>
struct Hook<Tag, Result(VKAPI_PTR*)(Args...)> {
    static inline const char* name;
    static inline Result(VKAPI_PTR* real)(Args...);

    static Result VKAPI_CALL call(Args... args) {
        const Unwatched pause;
        if constexpr (std::is_same_v<Result, VkResult>) {
            if (const VkResult result = verdict(); result != VK_SUCCESS) return result;
        }
        note_call(name, second_is_set(args...));
        (note_argument(args), ...);
        return real(args...);
    }

    static PFN_vkVoidFunction around(const char* its_name, PFN_vkVoidFunction function) {
        name = its_name;
        real = reinterpret_cast<decltype(real)>(function);
        return reinterpret_cast<PFN_vkVoidFunction>(call);
    }
};

using Wrap = std::pair<const char*, PFN_vkVoidFunction (*)(const char*, PFN_vkVoidFunction)>;
#define WRAP(name) Wrap{#name, Hook<decltype([] {}), PFN_vk##name>::around},
const std::array wraps{BRASA_DEVICE_FUNCTIONS(WRAP) WRAP(CmdPushDescriptorSetKHR) WRAP(SetDebugUtilsObjectNameEXT)
                           WRAP(CmdBeginDebugUtilsLabelEXT) WRAP(CmdEndDebugUtilsLabelEXT)};
#undef WRAP

PFN_vkVoidFunction hooked(const char* name, PFN_vkVoidFunction real) {
    spy->functions_loaded.insert(name);
    const auto* wrap = std::ranges::find(wraps, std::string_view(name + 2), &Wrap::first);
    return wrap != wraps.end() && real != nullptr ? wrap->second(wrap->first, real) : real;
}

PFN_vkVoidFunction VKAPI_CALL find_for_device(VkDevice device, const char* name) {
    const Unwatched pause;
    return hooked(name, vkGetDeviceProcAddr(device, name));
}

PFN_vkVoidFunction VKAPI_CALL find_for_instance(VkInstance instance, const char* name) {
    const Unwatched pause;
    if (std::string_view(name) == "vkGetDeviceProcAddr") return reinterpret_cast<PFN_vkVoidFunction>(find_for_device);
    if (std::string_view(name) == "vkEnumerateDeviceExtensionProperties") {
        using Listing = Hook<void, PFN_vkEnumerateDeviceExtensionProperties>;
        return Listing::around(name + 2, vkGetInstanceProcAddr(instance, name));
    }
    return hooked(name, vkGetInstanceProcAddr(instance, name));
}

struct Given {
    int32_t kind;
    uint64_t bytes;
    VkDeviceMemory memory;
};

uint32_t type_for(const brasa_memory_request& request) {
    VkPhysicalDeviceMemoryProperties offered{};
    vkGetPhysicalDeviceMemoryProperties(device().physical_device(), &offered);
    uint32_t type = 0;
    while ((request.requirements.memoryTypeBits >> type & 1U) == 0 ||
           (offered.memoryTypes[type].propertyFlags & request.properties) != request.properties) {
        ++type;
    }
    return type;
}

VkResult allocate(void* /*user*/, const brasa_memory_request* request, brasa_memory* memory) {
    const Unwatched pause;
    if (const VkResult result = verdict(); result != VK_SUCCESS) return result;
    ++spy->calls["on_allocate"];
    memory->offset = 3 * request->requirements.alignment;
    const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                    .allocationSize = memory->offset + request->requirements.size,
                                    .memoryTypeIndex = type_for(*request)};
    host::check_vulkan(vkAllocateMemory(device().handle(), &info, nullptr, &memory->memory), "allocate");
    if ((request->properties & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) != 0) {
        void* start = nullptr;
        host::check_vulkan(vkMapMemory(device().handle(), memory->memory, 0, VK_WHOLE_SIZE, 0, &start), "map");
        memory->mapped = static_cast<std::byte*>(start) + memory->offset;
    }
    memory->tag = new Given{request->kind, request->requirements.size, memory->memory};
    spy->bytes_given.at(static_cast<size_t>(request->kind)) += request->requirements.size;
    spy->most_bytes_given =
        std::max(spy->most_bytes_given, spy->bytes_given[0] + spy->bytes_given[1] + spy->bytes_given[2]);
    if (spy->tamper) spy->tamper(*memory);
    return VK_SUCCESS;
}

void release(void* /*user*/, const brasa_memory* memory) {
    const Unwatched pause;
    const std::unique_ptr<Given> given(static_cast<Given*>(memory->tag));
    spy->bytes_given.at(static_cast<size_t>(given->kind)) -= given->bytes;
    vkFreeMemory(device().handle(), given->memory, nullptr);
}

void keep_message(void* user, brasa_severity severity, const char* message) {
    const Unwatched pause;
    Spy& self = *static_cast<Spy*>(user);
    (severity == BRASA_SEVERITY_ERROR ? self.errors : self.warnings).emplace_back(message);
}

void* VKAPI_CALL driver_allocate(void* user, size_t size, size_t alignment, VkSystemAllocationScope /*scope*/) {
    ++static_cast<Spy*>(user)->driver_allocations;
    return memalign(alignment, size);
}

void VKAPI_CALL driver_free(void* user, void* block) {
    if (block != nullptr) --static_cast<Spy*>(user)->driver_allocations;
    std::free(block);
}

void* VKAPI_CALL driver_reallocate(void* user, void* old, size_t size, size_t alignment,
                                   VkSystemAllocationScope scope) {
    void* block = size > 0 ? driver_allocate(user, size, alignment, scope) : nullptr;
    if (old != nullptr && block != nullptr) std::memcpy(block, old, std::min(size, malloc_usable_size(old)));
    driver_free(user, old);
    return block;
}

}  // namespace

Spy::Spy() : callbacks{this, driver_allocate, driver_reallocate, driver_free} {
    device();
    spy = this;
}

Spy::~Spy() {
    spy = nullptr;
}

brasa_context_def Spy::context_def(bool own_memory) {
    brasa_context_def def = device().context_def();
    def.get_instance_proc_addr = find_for_instance;
    def.features |= BRASA_FEATURE_DEBUG_UTILS;
    def.user = this;
    def.on_message = keep_message;
    def.allocation_callbacks = &callbacks;
    def.on_allocate = own_memory ? allocate : nullptr;
    def.on_free = own_memory ? release : nullptr;
    return def;
}

void Spy::watch_heap(const std::function<void()>& work) {
    const Unwatched restore;
    watching = true;
    work();
}

void Spy::refuse_after(int successes, VkResult with) {
    countdown = successes;
    failure = with;
}

bool Spy::has_refused() {
    countdown = -1;
    return std::exchange(refused, false);
}

brasa_memory_report memory_of(brasa_context* context) {
    brasa_memory_report report{.struct_size = sizeof report};
    check(brasa_get_memory_report(context, &report));
    return report;
}

}  // namespace brasa::test

void* operator new(size_t size) {
    if (brasa::test::watching) {
        ++brasa::test::spy->heap_allocations;
        if (brasa::test::is_refused()) throw std::bad_alloc();
    }
    void* block = std::malloc(std::max<size_t>(size, 1));
    if (block == nullptr) throw std::bad_alloc();
    return block;
}

// A sanitizer's own would not match our delete.
void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
    try {
        return operator new(size);
    } catch (const std::bad_alloc&) {
        return nullptr;
    }
}

void operator delete(void* block) noexcept {
    std::free(block);
}

void operator delete(void* block, size_t /*size*/) noexcept {
    std::free(block);
}
