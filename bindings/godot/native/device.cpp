#include "device.hpp"

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>

#include "spirv.hpp"

namespace brasa::godot {

struct Device::Kernel {
    struct Set {
        std::vector<brasa_binding> bindings;
        Rid set;
    };

    void wait() {
        if (task) singleton("WorkerThreadPool").call("wait_for_task_completion", *std::exchange(task, std::nullopt));
    }

    std::string name;
    int64_t argument_bytes = 0;
    std::optional<int64_t> task;
    Rid shader{}, pipeline{};
    std::vector<Set> sets;
};

namespace {

std::shared_ptr<Device>& main_device() {
    static std::shared_ptr<Device> device;
    return device;
}

int64_t whole(uint64_t number) {
    return static_cast<int64_t>(number);
}

}  // namespace

Variant device_constant(const char* name) {
    return singleton("ClassDB").call("class_get_integer_constant", "RenderingDevice", name);
}

void on_render_thread(std::function<void()> work) {
    static const Method<void(Callable)> call("RenderingServer", "call_on_render_thread", 1611583062);
    static const auto server = singleton("RenderingServer").as<ObjectPointer>();
    call(server, Callable([work = std::move(work)](auto /*arguments*/) { work(); }));
}

Device::Device(const Variant& object) : object_(object), pointer_(object.as<ObjectPointer>()) {
    for (size_t kind = 0; kind < samplers_.size(); ++kind) {
        const Variant filter =
            device_constant(kind == BRASA_SAMPLER_NEAREST ? "SAMPLER_FILTER_NEAREST" : "SAMPLER_FILTER_LINEAR");
        const Variant edge = device_constant(kind == BRASA_SAMPLER_LINEAR_REPEAT ? "SAMPLER_REPEAT_MODE_REPEAT"
                                                                                 : "SAMPLER_REPEAT_MODE_CLAMP_TO_EDGE");
        const Variant state = make("RDSamplerState", {{"min_filter", filter},
                                                      {"mag_filter", filter},
                                                      {"repeat_u", edge},
                                                      {"repeat_v", edge},
                                                      {"repeat_w", edge}});
        samplers_[kind] = object_.call("sampler_create", state).as<Rid>();
    }
}

Device::~Device() {
    printing_errors([&] {
        // A shader takes its pipeline and its sets along.
        for (const auto& [key, kernel] : kernels_) {
            kernel->wait();
            if (kernel->shader != Rid::none) object_.call("free_rid", kernel->shader);
        }
        for (const Rid sampler : samplers_) object_.call("free_rid", sampler);
    });
}

std::shared_ptr<Device> Device::main() {
    if (main_device()) return main_device();
    const Variant object = singleton("RenderingServer").call("get_rendering_device");
    if (object.as<ObjectPointer>().pointer == nullptr) fail(BRASA_ERROR_DEVICE, "this renderer has no compute shaders");
    main_device() = {new Device(object), [](Device* device) { on_render_thread([device] { delete device; }); }};
    return main_device();
}

void Device::release_main() {
    if (!main_device()) return;
    main_device().reset();
    singleton("RenderingServer").call("force_sync");
}

Device::Kernel& Device::kernel(const brasa_kernel_desc& desc) {
    if (desc.name == nullptr) fail(BRASA_ERROR_ARGUMENT, "the Godot add-on runs no shader emitters");
    const std::scoped_lock lock(mutex_);
    const std::pair key(std::string(desc.name), std::to_array(desc.constants));
    if (const auto known = kernels_.find(key); known != kernels_.end()) return *known->second;
    std::vector<uint32_t> adapted = adapt_to_godot(desc);
    std::unique_ptr<Kernel>& kernel = kernels_[key];
    // Godot takes a block of push constants to end on a multiple of 16 bytes.
    kernel = std::make_unique<Kernel>(Kernel{.name = desc.name, .argument_bytes = (desc.argument_bytes + 15) & ~15U});
    const Callable compile([this, &own = *kernel, code = std::move(adapted)](auto /*arguments*/) {
        const Variant spirv =
            make("RDShaderSPIRV", {{"bytecode_compute", Variant(Bytes(std::as_bytes(std::span(code))))}});
        own.shader = object_.call("shader_create_from_spirv", spirv, "Brasa " + own.name).as<Rid>();
        if (own.shader != Rid::none) own.pipeline = object_.call("compute_pipeline_create", own.shader).as<Rid>();
    });
    kernel->task = singleton("WorkerThreadPool").call("add_task", compile, true).as<int64_t>();
    return *kernel;
}

Rid Device::make_uniform_set(const Kernel& kernel, std::span<const brasa_binding> bindings) const {
    constexpr std::array types{"UNIFORM_TYPE_STORAGE_BUFFER", "UNIFORM_TYPE_SAMPLER_WITH_TEXTURE",
                               "UNIFORM_TYPE_IMAGE"};
    const Variant uniforms{Array()};
    for (const brasa_binding& binding : bindings) {
        const Variant uniform = make("RDUniform", {{"uniform_type", device_constant(types.at(binding.type))},
                                                   {"binding", Variant(binding.slot)}});
        if (binding.type == BRASA_BINDING_SAMPLED_IMAGE) uniform.call("add_id", samplers_.at(binding.sampler));
        uniform.call("add_id", Rid{binding.resource});
        uniforms.call("push_back", uniform);
    }
    const Rid set = object_.call("uniform_set_create", uniforms, kernel.shader, 0).as<Rid>();
    if (set == Rid::none) fail(BRASA_ERROR_DEVICE, "Godot refused the resources of {}", kernel.name);
    return set;
}

/// Godot frees a set along with any of its resources, and never uses a resource's id again. So one that matches is
/// still valid.
Rid Device::uniform_set(Kernel& kernel, std::span<const brasa_binding> bindings) {
    const auto is_same = [](const brasa_binding& one, const brasa_binding& other) {
        return one.resource == other.resource && one.sampler == other.sampler;
    };
    for (const Kernel::Set& known : kernel.sets) {
        if (std::ranges::equal(known.bindings, bindings, is_same)) return known.set;
    }
    std::erase_if(kernel.sets, [&](const Kernel::Set& known) {
        return !object_.call("uniform_set_is_valid", known.set).as<bool>();
    });
    kernel.sets.push_back({{bindings.begin(), bindings.end()}, make_uniform_set(kernel, bindings)});
    return kernel.sets.back().set;
}

/// Each has a list of its own, since Godot orders whole lists by what they read and write.
void Device::dispatch(Kernel& kernel, const brasa_dispatch& dispatch) {
    const auto [x, y, z] = dispatch.groups;
    if (dispatch.counts == 0 && std::min({x, y, z}) == 0) return;
    kernel.wait();
    if (kernel.pipeline == Rid::none) fail(BRASA_ERROR_DEVICE, "the driver could not compile {}", kernel.name);
    const std::span bindings(dispatch.bindings, dispatch.binding_count);
    const Rid set = uniform_set(kernel, bindings);

    const Int list = begin_list_(pointer_);
    bind_pipeline_(pointer_, list, kernel.pipeline);
    bind_set_(pointer_, list, set, 0);
    if (kernel.argument_bytes > 0) {
        std::memcpy(scratch_.room_for(BRASA_MAX_ARGUMENT_BYTES).data(), dispatch.arguments, BRASA_MAX_ARGUMENT_BYTES);
        push_(pointer_, list, scratch_, kernel.argument_bytes);
    }
    if (dispatch.counts == 0) {
        run_(pointer_, list, x, y, z);
    } else {
        run_from_(pointer_, list, Rid{dispatch.counts}, whole(dispatch.counts_offset));
    }
    end_list_(pointer_);
}

void Device::upload(Rid buffer, uint64_t offset, std::span<const std::byte> data) {
    std::ranges::copy(data, scratch_.room_for(data.size()).begin());
    update_(pointer_, buffer, whole(offset), whole(data.size()), scratch_);
}

void Device::fill(Rid buffer, uint64_t offset, uint64_t bytes, uint32_t word) {
    if (word == 0) {
        clear_(pointer_, buffer, whole(offset), whole(bytes));
        return;
    }
    std::fill_n(reinterpret_cast<uint32_t*>(scratch_.room_for(bytes).data()), bytes / sizeof word, word);
    update_(pointer_, buffer, whole(offset), whole(bytes), scratch_);
}

void Device::copy(Rid source, uint64_t source_offset, Rid target, uint64_t target_offset, uint64_t bytes) const {
    copy_(pointer_, source, target, whole(source_offset), whole(target_offset), whole(bytes));
}

void Device::download(Rid buffer, uint64_t offset, uint64_t bytes, std::function<void(const Bytes&)> receive) const {
    const Callable arrive([receive = std::move(receive)](std::span<const Variant* const> arguments) {
        receive(arguments[0]->as<Bytes>());
    });
    get_(pointer_, buffer, arrive, whole(offset), whole(bytes));
}

}  // namespace brasa::godot
