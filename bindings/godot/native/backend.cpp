#include "backend.hpp"

#include <algorithm>
#include <utility>

#include "base/backend_table.hpp"

namespace brasa::godot {
namespace {

size_t texel_bytes(const brasa_resource_desc& image) {
    return image.format == BRASA_FORMAT_R32F ? 4 : 8;
}

}  // namespace

brasa_backend Backend::create(std::shared_ptr<Device> device) {
    const Variant object = device->object();
    const auto limit = [&](const char* name) {
        return static_cast<uint32_t>(object.call("limit_get", device_constant(name)).as<int64_t>());
    };
    auto backend = std::make_unique<Backend>(std::move(device));
    const bool is_cpu = singleton("RenderingServer").call("get_video_adapter_type").as<int64_t>() ==
                        device_constant("DEVICE_TYPE_CPU").as<int64_t>();
    const brasa_backend table{
        .flags = is_cpu ? uint32_t{BRASA_BACKEND_CPU} : 0,
        .device_name = backend->name_.c_str(),
        // Godot does not tell. These are the limits of lavapipe and of Direct3D, and desktop drivers allow more.
        .max_buffer_bytes = uint64_t{1} << (is_cpu ? 27 : 29),
        .max_image_2d = limit("LIMIT_MAX_TEXTURE_SIZE_2D"),
        .max_image_3d = limit("LIMIT_MAX_TEXTURE_SIZE_3D"),
        .max_group_threads =
            std::min(limit("LIMIT_MAX_COMPUTE_WORKGROUP_INVOCATIONS"), limit("LIMIT_MAX_COMPUTE_WORKGROUP_SIZE_X"))};
    return backends::with_functions(table, std::move(backend));
}

Backend::Backend(std::shared_ptr<Device> device)
    : device_(std::move(device)), name_(device_->object().call("get_device_name").as<String>().utf8()) {}

Backend::~Backend() {
    printing_errors([&] { collect(); });
}

void Backend::collect() {
    for (const Rid resource : destroyed_) device_->object().call("free_rid", resource);
    destroyed_.clear();
}

void Backend::keep(Rid handle, Resource resource, brasa_new_resource& made) {
    made.handle = static_cast<brasa_resource>(handle);
    if (made.handle == 0) fail(BRASA_ERROR_OUT_OF_MEMORY, "{} refused", name_);
    device_->object().call("set_resource_name", handle, fmt::format("Brasa {}", resource.desc.name));
    resources_.emplace(made.handle, std::move(resource));
}

Rid Backend::make_buffer(uint64_t bytes, const Bytes& content) const {
    const Variant use = device_constant("STORAGE_BUFFER_USAGE_DISPATCH_INDIRECT");
    return device_->object().call("storage_buffer_create", bytes, content, use).as<Rid>();
}

void Backend::create_buffer(const brasa_resource_desc* desc, brasa_new_resource* made) {
    Resource buffer{.is_on_device = desc->use != BRASA_BUFFER_STAGING, .desc = *desc};
    if (desc->use != BRASA_BUFFER_DEVICE) {
        buffer.mapped = std::make_shared<std::vector<std::byte>>(desc->bytes);
        made->mapped = buffer.mapped->data();
    }
    if (!buffer.is_on_device) {
        made->handle = reinterpret_cast<uintptr_t>(made->mapped);
        resources_.emplace(made->handle, std::move(buffer));
        return;
    }
    if (desc->bytes > UINT32_MAX) fail(BRASA_ERROR_LIMIT, "Godot has no buffers of 4 GiB or more");
    const Rid handle = make_buffer(desc->bytes, buffer.mapped ? Bytes(*buffer.mapped) : Bytes());
    keep(handle, std::move(buffer), *made);
}

void Backend::create_image(const brasa_resource_desc* desc, brasa_new_resource* made) {
    int64_t uses = 0;
    for (const char* use : {"SAMPLING", "STORAGE", "CAN_UPDATE", "CAN_COPY_FROM", "CAN_COPY_TO"})
        uses |= device_constant(fmt::format("TEXTURE_USAGE_{}_BIT", use).c_str()).as<int64_t>();
    const bool is_single = desc->format == BRASA_FORMAT_R32F;
    const Variant format =
        make("RDTextureFormat",
             {{"format", device_constant(is_single ? "DATA_FORMAT_R32_SFLOAT" : "DATA_FORMAT_R16G16B16A16_SFLOAT")},
              {"texture_type", device_constant(desc->size[2] == 0 ? "TEXTURE_TYPE_2D" : "TEXTURE_TYPE_3D")},
              {"width", Variant(desc->size[0])},
              {"height", Variant(desc->size[1])},
              {"depth", Variant(std::max(desc->size[2], 1U))},
              {"usage_bits", Variant(uses)}});
    keep(device_->object().call("texture_create", format, make("RDTextureView")).as<Rid>(), {.desc = *desc}, *made);
}

void Backend::create_kernel(const brasa_kernel_desc* desc, brasa_resource* kernel) {
    *kernel = reinterpret_cast<uintptr_t>(&device_->kernel(*desc));
}

void Backend::destroy(brasa_resource_type type, brasa_resource resource) {
    if (type == BRASA_RESOURCE_KERNEL) return;
    const auto gone = resources_.extract(resource);
    if (gone.mapped().is_on_device) destroyed_.push_back(Rid{resource});
    if (gone.mapped().counts != Rid::none) destroyed_.push_back(gone.mapped().counts);
}

void Backend::note_write(brasa_resource buffer) {
    resources_.at(buffer).counts_are_current = false;
}

/// Godot notes only a resource's first use in a dispatch, so counts cannot come from a buffer that is bound too.
Rid Backend::copy_of_counts(brasa_resource buffer, uint64_t offset) {
    Resource& own = resources_.at(buffer);
    if (const uint64_t end = offset + 3 * sizeof(uint32_t); end > own.counts_end) {
        if (own.counts != Rid::none) destroyed_.push_back(own.counts);
        own.counts = make_buffer(end);
        own.counts_end = end;
        own.counts_are_current = false;
    }
    if (!std::exchange(own.counts_are_current, true)) device_->copy(Rid{buffer}, 0, own.counts, 0, own.counts_end);
    return own.counts;
}

void Backend::upload(brasa_commands /*commands*/, brasa_resource buffer, uint64_t offset, uint64_t bytes,
                     const void* data) {
    note_write(buffer);
    device_->upload(Rid{buffer}, offset, {static_cast<const std::byte*>(data), bytes});
}

void Backend::fill(brasa_commands /*commands*/, brasa_resource buffer, uint64_t offset, uint64_t bytes, uint32_t word) {
    note_write(buffer);
    device_->fill(Rid{buffer}, offset, bytes, word);
}

void Backend::copy(brasa_commands commands, brasa_resource source, uint64_t source_offset, brasa_resource target,
                   uint64_t target_offset, uint64_t bytes) {
    const Resource& from = resources_.at(source);
    if (!from.is_on_device) return upload(commands, target, target_offset, bytes, &from.mapped->at(source_offset));
    note_write(target);
    device_->copy(Rid{source}, source_offset, Rid{target}, target_offset, bytes);
}

void Backend::dispatch(brasa_commands /*commands*/, const brasa_dispatch* dispatch) {
    const std::span bindings(dispatch->bindings, dispatch->binding_count);
    brasa_dispatch ours = *dispatch;
    if (std::ranges::count(bindings, ours.counts, &brasa_binding::resource) > 0)
        ours.counts = static_cast<brasa_resource>(copy_of_counts(ours.counts, ours.counts_offset));
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    device_->dispatch(*reinterpret_cast<Device::Kernel*>(static_cast<uintptr_t>(ours.kernel)), ours);
    for (const brasa_binding& binding : bindings) {
        if (binding.type == BRASA_BINDING_BUFFER && (binding.access & BRASA_ACCESS_WRITE) != 0)
            note_write(binding.resource);
    }
}

void Backend::read_back(brasa_commands /*commands*/, brasa_resource buffer, uint64_t offset, uint64_t bytes) {
    device_->download(Rid{buffer}, offset, bytes, [mapped = resources_.at(buffer).mapped, offset](const Bytes& data) {
        std::ranges::copy(data.view(), &mapped->at(offset));
    });
}

/// It waits for the device, which only the conformance suite asks of it.
void Backend::read_back_image(brasa_commands /*commands*/, brasa_resource image, brasa_resource buffer,
                              const brasa_image_region* regions, uint32_t count) {
    const brasa_resource_desc& desc = resources_.at(image).desc;
    const auto texels = device_->object().call("texture_get_data", Rid{image}, 0).as<Bytes>();
    if (texels.view().size() != desc.bytes) return;
    for (const auto& [first, size, offset] : std::span(regions, count)) {
        std::byte* next = &resources_.at(buffer).mapped->at(offset);
        for (size_t z = first[2]; z < first[2] + size[2]; ++z) {
            for (size_t y = first[1]; y < first[1] + size[1]; ++y) {
                const size_t start = first[0] + desc.size[0] * (y + desc.size[1] * z);
                next = std::copy_n(&texels.view()[start * texel_bytes(desc)], size[0] * texel_bytes(desc), next);
            }
        }
    }
}

void Backend::upload_image(brasa_commands /*commands*/, brasa_resource image, brasa_resource buffer,
                           const brasa_image_region* whole) {
    const auto texels =
        std::span(*resources_.at(buffer).mapped).subspan(whole->offset, resources_.at(image).desc.bytes);
    device_->object().call("texture_update", Rid{image}, 0, Bytes(texels));
}

}  // namespace brasa::godot
