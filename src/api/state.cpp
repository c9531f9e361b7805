// The calls that save and restore states.
#include "api/context.hpp"
#include "world/state_packing.hpp"

namespace gpu = brasa::gpu;
using brasa::required;
using brasa::api::recorder;
using brasa::api::with_context;

namespace {

template <typename Byte>
std::span<Byte> bytes_of(brasa_resource buffer, Byte* mapped, uint64_t bytes) {
    if (buffer == 0) brasa::fail(BRASA_ERROR_ARGUMENT, "the buffer is null");
    return {&required(mapped, "the buffer's address"), static_cast<size_t>(bytes)};
}

}  // namespace

brasa_result brasa_get_state_size(brasa_context* context, uint64_t* bytes) {
    return with_context(context, [&](brasa_context& self) {
        required(bytes, "the place for the size") = gpu::measure_state(self.simulation);
    });
}

brasa_result brasa_cmd_save_state_to(brasa_context* context, brasa_commands commands, brasa_resource buffer,
                                     void* mapped, uint64_t bytes) {
    return with_context(context, [&](brasa_context& self) {
        gpu::save_state(self.simulation, recorder(self, commands), buffer,
                        bytes_of(buffer, static_cast<std::byte*>(mapped), bytes));
    });
}

brasa_result brasa_pack_state(void* state, uint64_t* bytes) {
    return brasa::api::guarded([&] {
        uint64_t& length = required(bytes, "the state's length");
        std::byte& first = required(static_cast<std::byte*>(state), "the state");
        length = brasa::world::pack_state({&first, static_cast<size_t>(length)});
    });
}

brasa_result brasa_cmd_restore_state_from(brasa_context* context, brasa_commands commands, brasa_resource buffer,
                                          const void* mapped, uint64_t bytes) {
    return with_context(context, [&](brasa_context& self) {
        self.simulation.restore(recorder(self, commands), buffer,
                                bytes_of(buffer, static_cast<const std::byte*>(mapped), bytes));
    });
}
