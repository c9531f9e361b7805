// The calls of brasa_state.h.
#include "api/context.hpp"
#include "brasa/brasa_state.h"

namespace gpu = brasa::gpu;
using brasa::api::recorder;
using brasa::api::required;
using brasa::api::with_context;

namespace {

template <typename Byte>
std::span<Byte> bytes_of(VkBuffer buffer, Byte* mapped, uint64_t bytes) {
    if (buffer == VK_NULL_HANDLE) brasa::fail(BRASA_ERROR_ARGUMENT, "the buffer is null");
    return {&required(mapped, "the buffer's address"), static_cast<size_t>(bytes)};
}

}  // namespace

brasa_result brasa_get_state_size(brasa_context* context, uint64_t* bytes) {
    return with_context(context, [&](brasa_context& self) {
        required(bytes, "the place for the size") = gpu::measure_state(self.simulation);
    });
}

brasa_result brasa_cmd_save_state(brasa_context* context, VkCommandBuffer commands, VkBuffer buffer, void* mapped,
                                  uint64_t bytes) {
    return with_context(context, [&](brasa_context& self) {
        gpu::save_state(self.simulation, recorder(self, commands), buffer,
                        bytes_of(buffer, static_cast<std::byte*>(mapped), bytes));
    });
}

brasa_result brasa_cmd_restore_state(brasa_context* context, VkCommandBuffer commands, VkBuffer buffer,
                                     const void* mapped, uint64_t bytes) {
    return with_context(context, [&](brasa_context& self) {
        self.simulation.restore(recorder(self, commands), buffer,
                                bytes_of(buffer, static_cast<const std::byte*>(mapped), bytes));
    });
}
