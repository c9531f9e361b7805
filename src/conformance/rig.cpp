#include "conformance/rig.hpp"

#include <glm/gtc/packing.hpp>

#include "base/structs.hpp"

namespace brasa::conformance {
namespace {

brasa_backend borrowed(const brasa_backend* theirs) {
    brasa_backend table = import_struct(theirs, "the back end", SIZE_THROUGH(brasa_backend, release));
    table.release = nullptr;
    return table;
}

gpu::Device device_on(const brasa_backend& backend) {
    return gpu::Device({.struct_size = sizeof(brasa_host_def), .backend = &backend});
}

}  // namespace

Host::Host(const brasa_conformance_def& def) : def_(def), device_(device_on(borrowed(def.backend))) {
    if ((def.begin == nullptr) != (def.submit_and_wait == nullptr) ||
        (def.begin == nullptr && device_.has(BRASA_BACKEND_COMMAND_BUFFERS)))
        fail(BRASA_ERROR_ARGUMENT,
             "begin and submit_and_wait must be given together, and a back end with command buffers needs them");
}

void Host::run(const std::function<void(brasa_commands)>& record) {
    brasa_commands commands = def_.begin != nullptr ? def_.begin(def_.user) : nullptr;
    // What was begun is submitted even after a failure, so that the host's next begin() finds it finished.
    std::exception_ptr failure;
    try {
        record(commands);
    } catch (...) {
        failure = std::current_exception();
    }
    const brasa_result result = def_.begin != nullptr ? def_.submit_and_wait(def_.user, commands) : BRASA_OK;
    if (result != BRASA_OK) fail(result, "submit_and_wait failed");
    device_.end_frame(0);
    if (failure) std::rethrow_exception(failure);
}

void Host::run_own(const std::function<void(const gpu::Commands&)>& record) {
    run([&](brasa_commands commands) { record({device_, commands}); });
}

std::vector<glm::vec4> Host::read(brasa_resource image, glm::uvec3 size) {
    std::vector<glm::vec4> texels(size_t{size.x} * size.y * size.z);
    const gpu::Buffer copy(device_, sizeof(uint64_t) * texels.size(), BRASA_BUFFER_READ_BACK);
    run_own([&](const gpu::Commands& commands) {
        commands.full_barrier();
        commands.read_back(image, copy.handle(), std::array{brasa_image_region{.size = {size.x, size.y, size.z}}});
    });
    const auto* halves = static_cast<const uint64_t*>(copy.mapped());
    std::transform(halves, halves + texels.size(), texels.begin(), glm::unpackHalf4x16);
    return texels;
}

Rig::Rig(Host& host, uint32_t flags) : host_(host) {
    brasa_host_def def = host.def();
    def.flags = flags;
    context_ = make_context(def);
    brasa_world_def world = brasa_default_world_def();
    world.brick_budget = 24;
    check(brasa_set_world(context(), &world));
}

void Rig::step(int frames) {
    for (int frame = 0; frame < frames; ++frame) {
        check(brasa_begin_frame(context()));
        host_.run([&](brasa_commands commands) { check(brasa_cmd_step(context(), commands, 1.0F / 60)); });
    }
}

brasa_reading Rig::read(glm::vec3 centre, glm::vec3 size) {
    brasa_probe_def def = brasa_default_probe_def();
    set(def.position, centre);
    set(def.size, size);
    const brasa_probe probe = add(brasa_create_probe, def);
    host_.run([&](brasa_commands commands) { check(brasa_cmd_probe(context(), commands)); });
    check(brasa_begin_frame(context()));
    brasa_reading reading{.struct_size = sizeof reading};
    check(brasa_read_probe(context(), probe, &reading));
    check(brasa_destroy_probe(context(), probe));
    return reading;
}

}  // namespace brasa::conformance
