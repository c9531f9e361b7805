// A host that watches all that the library asks of Vulkan, of its allocators and of the heap, and can refuse any of it.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "brasa/brasa.hpp"

namespace brasa::test {

/// One at a time. It must outlive the contexts that use it.
struct Spy {
    Spy();
    ~Spy();
    Spy(const Spy&) = delete;
    Spy& operator=(const Spy&) = delete;

    /// With messages, debug utilities and VkAllocationCallbacks; and with `own_memory`, a device-memory allocator that
    /// never gives the offset 0.
    brasa_context_def context_def(bool own_memory);

    /// Counts the library's own use of operator new within `work`.
    void watch_heap(const std::function<void()>& work);

    /// The request after `successes` more fails with `failure`: a Vulkan call, on_allocate, or a watched operator new.
    void refuse_after(int successes, VkResult with);

    /// Whether the last refusal came to pass. It is called off if not.
    bool has_refused();

    std::set<std::string> functions_loaded;
    std::map<std::string, int> calls;
    std::map<std::string, int> live;  ///< Vulkan objects, by what follows vkCreate in their function's name
    int calls_without_callbacks = 0;
    int heap_allocations = 0;
    std::atomic<int> driver_allocations = 0;  ///< outstanding, through VkAllocationCallbacks
    std::array<uint64_t, 3> bytes_given{};    ///< outstanding, by brasa_memory_kind
    uint64_t most_bytes_given = 0;
    std::function<void(brasa_memory&)> tamper;  ///< with what on_allocate gives

    std::vector<std::string> errors, warnings, labels;
    std::set<std::string> names;
    int open_labels = 0;

    bool device_is_lost = false;  ///< every call that can fail then does
    int countdown = -1;
    bool refused = false;
    VkResult failure = VK_SUCCESS;
    VkAllocationCallbacks callbacks{};
};

brasa_memory_report memory_of(brasa_context* context);

}  // namespace brasa::test
