#include "gpu/commands.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "gpu/receipts.hpp"

namespace brasa::gpu {
namespace {

brasa_image_region whole_image(const Image& image, uint64_t offset) {
    const glm::uvec3 size = image.size();
    return {.size = {size.x, size.y, std::max(size.z, 1U)}, .offset = offset};
}

/// Direct3D 11 forbids it, and Godot's render graph would note only the first use.
void refuse_aliases(const char* kernel, std::span<const brasa_binding> bindings) {
    for (const brasa_binding& binding : bindings) {
        const bool is_output =
            binding.type == BRASA_BINDING_STORAGE_IMAGE || (binding.access & BRASA_ACCESS_WRITE) != 0;
        // In OpenGL, a buffer and an image may have the same name.
        const auto is_same = [&](const brasa_binding& other) {
            return other.resource == binding.resource &&
                   (other.type == BRASA_BINDING_BUFFER) == (binding.type == BRASA_BINDING_BUFFER);
        };
        if (is_output && std::ranges::count_if(bindings, is_same) > 1)
            fail(BRASA_ERROR_ARGUMENT, "{} would get its output in slot {} in another slot too", kernel, binding.slot);
    }
}

}  // namespace

Commands::Commands(Device& device, brasa_commands commands, Receipts* receipts)
    : device_(device), backend_(device.backend()), commands_(commands), receipts_(receipts) {
    record(backend_.begin_commands);
    device_.memory().begin_recording();
}

Commands::~Commands() {
    end_label();
    if (is_open_) record(backend_.end_commands);
    device_.memory().end_recording();
}

void Commands::end_label() const {
    if (std::exchange(in_label_, false)) record(backend_.label, nullptr);
}

void Commands::pass(const char* name) const {
    end_label();
    const brasa_host_def& def = device_.def();
    if (def.on_pass != nullptr) def.on_pass(def.user, commands_, name);
    record(backend_.label, name);
    in_label_ = true;
}

void Commands::bind(std::initializer_list<Binding> bindings) const {
    for (const Binding& binding : bindings) bound_[binding.slot] = binding;
}

void Commands::dispatch(Kernel kernel, glm::uvec3 groups, Then then) const {
    run(kernel, {.groups = {groups.x, groups.y, groups.z}}, then);
}

void Commands::dispatch_indirect(Kernel kernel, const Buffer& groups, uint64_t offset, Then then) const {
    run(kernel, {.counts = groups.handle(), .counts_offset = offset}, then);
}

void Commands::run(Kernel kernel, brasa_dispatch dispatch, Then then) const {
    const brasa_kernel_desc& desc = kernel->desc;
    const char* name = desc.name != nullptr ? desc.name : "a shader";
    std::array<brasa_binding, SLOT_COUNT> bindings;
    for (uint32_t i = 0; i < desc.binding_count; ++i) {
        brasa_binding& binding = bindings[i] = desc.bindings[i];
        const Binding& bound = bound_[binding.slot];
        if (bound.resource == 0) fail(BRASA_ERROR_INTERNAL, "{} has nothing in slot {}", name, binding.slot);
        // Without such samplers, the kernels find the extremes themselves.
        const bool is_lacking = bound.sampler >= Sampler::minimum && !device_.has(BRASA_BACKEND_MINMAX_SAMPLERS);
        binding.resource = bound.resource;
        binding.sampler = static_cast<int32_t>(is_lacking ? Sampler::linear : bound.sampler);
        binding.layout = bound.layout;
    }
    refuse_aliases(name, std::span(bindings).first(desc.binding_count));
    dispatch.struct_size = sizeof dispatch;
    dispatch.binding_count = desc.binding_count;
    dispatch.bindings = bindings.data();
    dispatch.kernel = kernel->handle;
    dispatch.arguments = arguments_.data();
    device_.check(backend_.dispatch(backend_.user, commands_, &dispatch), "recording a dispatch");
    if (then != Then::go_on)
        record(backend_.barrier, then == Then::wait ? BRASA_BARRIER_KERNELS : BRASA_BARRIER_COUNTS);
}

void Commands::full_barrier() const {
    record(backend_.barrier, BRASA_BARRIER_ALL);
    // Here the receipt is written beside the uploads that usually follow, and costs no barrier of its own.
    if (receipts_ != nullptr && serial_ == 0) serial_ = receipts_->issue(*this, commands_);
}

void Commands::timestamp(uint32_t index) const {
    device_.check(backend_.timestamp(backend_.user, commands_, index), "recording a timestamp");
}

void Commands::wait() const {
    end_label();
    record(backend_.end_commands);
    is_open_ = false;
    const brasa_result result = device_.def().on_wait(device_.def().user, commands_);
    if (result != BRASA_OK) fail(result, "on_wait failed while waiting for the commands");
    device_.end_frame(0);
    record(backend_.begin_commands);
    is_open_ = true;
}

void Commands::upload(const Buffer& target, std::span<const std::byte> data, uint64_t offset) const {
    if (!data.empty()) record(backend_.upload, target.handle(), offset, data.size(), data.data());
}

void Commands::fill(const Buffer& target, uint32_t word, uint64_t bytes, uint64_t offset) const {
    record(backend_.fill, target.handle(), offset, bytes, word);
}

void Commands::copy(const Buffer& source, const Buffer& target) const {
    copy(source.handle(), target.handle(), {.bytes = source.size()});
}

void Commands::copy(brasa_resource source, brasa_resource target, const BufferCopy& range) const {
    record(backend_.copy, source, range.source_offset, target, range.target_offset, range.bytes);
}

void Commands::read_back(brasa_resource buffer, uint64_t offset, uint64_t bytes) const {
    record(backend_.read_back, buffer, offset, bytes);
}

void Commands::read_back(const Buffer& source, const Buffer& target) const {
    read_back(source.handle(), target.handle(), BufferCopy{.bytes = std::min(source.size(), target.size())});
}

void Commands::read_back(brasa_resource source, brasa_resource target, const BufferCopy& range) const {
    copy(source, target, range);
    read_back(target, range.target_offset, range.bytes);
}

void Commands::require_image_copies() const {
    if (backend_.read_back_image == nullptr || backend_.upload_image == nullptr)
        fail(BRASA_ERROR_DEVICE, "the back end has no read_back_image and upload_image, which this needs");
}

void Commands::read_back(brasa_resource image, brasa_resource target,
                         std::span<const brasa_image_region> regions) const {
    require_image_copies();
    record(backend_.read_back_image, image, target, regions.data(), static_cast<uint32_t>(regions.size()));
}

void Commands::read_back(const Image& source, brasa_resource target, uint64_t offset) const {
    read_back(source.handle(), target, std::array{whole_image(source, offset)});
}

void Commands::copy(brasa_resource staging, uint64_t offset, const Image& target) const {
    require_image_copies();
    const brasa_image_region whole = whole_image(target, offset);
    record(backend_.upload_image, target.handle(), staging, &whole);
}

void Commands::adopt(const Image& image) const {
    record(backend_.reset_image, image.handle());
}

}  // namespace brasa::gpu
