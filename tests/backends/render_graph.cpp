#include "backends/render_graph.hpp"

#include <algorithm>
#include <span>

namespace brasa::test {
namespace {

constexpr uint32_t reads = BRASA_ACCESS_READ, writes = BRASA_ACCESS_WRITE;

}  // namespace

RenderGraph::RenderGraph(const brasa_backend& inner) : table(inner), inner_(inner) {
    table.user = this;
    table.barrier = nullptr;
    table.label = nullptr;
    table.last_error = nullptr;
    table.release = nullptr;
    forward_resources();
    forward_commands();
    forward_read_backs();
}

void RenderGraph::order(brasa_commands commands, const Uses& uses) {
    const auto conflicts = [&](const auto& use) {
        return used_[use.first] != 0 && ((used_[use.first] | use.second) & writes) != 0;
    };
    if (std::ranges::any_of(uses, conflicts)) {
        inner_.barrier(inner_.user, commands, BRASA_BARRIER_ALL);
        used_.clear();
    }
    for (const auto& [resource, access] : uses) used_[resource] |= access;
}

void RenderGraph::forward_resources() {
    table.create_buffer = [](void* user, const brasa_resource_desc* desc, brasa_new_resource* made) {
        RenderGraph& self = of(user);
        const brasa_result result = self.inner_.create_buffer(self.inner_.user, desc, made);
        if (result != BRASA_OK || desc->use != BRASA_BUFFER_READ_BACK) return result;
        Shadow& shadow =
            self.shadows_[made->handle] = {static_cast<std::byte*>(made->mapped), std::vector<std::byte>(desc->bytes)};
        made->mapped = shadow.shown.data();
        return result;
    };
    table.create_image = [](void* user, const brasa_resource_desc* desc, brasa_new_resource* made) {
        const brasa_result result = of(user).inner_.create_image(of(user).inner_.user, desc, made);
        of(user).texel_bytes_[made->handle] = desc->format == BRASA_FORMAT_R32F ? 4 : 8;
        return result;
    };
    table.create_kernel = [](void* user, auto... rest) {
        return of(user).inner_.create_kernel(of(user).inner_.user, rest...);
    };
    table.destroy = [](void* user, brasa_resource_type type, brasa_resource resource) {
        RenderGraph& self = of(user);
        if (self.shadows_.erase(resource) > 0) {
            for (auto& frame : self.frames_)
                std::erase_if(frame, [&](const Delivery& due) { return due.buffer == resource; });
        }
        self.inner_.destroy(self.inner_.user, type, resource);
    };
}

void RenderGraph::forward_commands() {
    table.begin_commands = [](void* user, brasa_commands commands) {
        of(user).inner_.begin_commands(of(user).inner_.user, commands);
    };
    table.end_commands = [](void* user, brasa_commands commands) {
        of(user).inner_.end_commands(of(user).inner_.user, commands);
    };
    table.reset_image = [](void* user, auto... rest) { of(user).inner_.reset_image(of(user).inner_.user, rest...); };
    table.upload_image = [](void* user, auto... rest) { of(user).inner_.upload_image(of(user).inner_.user, rest...); };
    table.upload = [](void* user, brasa_commands commands, brasa_resource buffer, auto... rest) {
        of(user).order(commands, {{buffer, writes}});
        of(user).inner_.upload(of(user).inner_.user, commands, buffer, rest...);
    };
    table.fill = [](void* user, brasa_commands commands, brasa_resource buffer, auto... rest) {
        of(user).order(commands, {{buffer, writes}});
        of(user).inner_.fill(of(user).inner_.user, commands, buffer, rest...);
    };
    table.copy = [](void* user, brasa_commands commands, brasa_resource source, uint64_t from, brasa_resource target,
                    auto... rest) {
        of(user).order(commands, {{source, reads}, {target, writes}});
        of(user).inner_.copy(of(user).inner_.user, commands, source, from, target, rest...);
    };
    table.dispatch = [](void* user, brasa_commands commands, const brasa_dispatch* dispatch) {
        Uses uses{{dispatch->counts, reads}};
        for (const brasa_binding& binding : std::span(dispatch->bindings, dispatch->binding_count))
            uses.emplace_back(binding.resource, binding.access);
        of(user).order(commands, uses);
        return of(user).inner_.dispatch(of(user).inner_.user, commands, dispatch);
    };
}

void RenderGraph::forward_read_backs() {
    table.read_back = [](void* user, brasa_commands commands, brasa_resource buffer, uint64_t offset, uint64_t bytes) {
        of(user).inner_.read_back(of(user).inner_.user, commands, buffer, offset, bytes);
        of(user).frames_.back().push_back({buffer, offset, bytes});
    };
    table.read_back_image = [](void* user, brasa_commands commands, brasa_resource image, brasa_resource buffer,
                               const brasa_image_region* regions, uint32_t count) {
        RenderGraph& self = of(user);
        self.order(commands, {{image, reads}, {buffer, writes}});
        self.inner_.read_back_image(self.inner_.user, commands, image, buffer, regions, count);
        for (const auto& [first, size, offset] : std::span(regions, count))
            self.frames_.back().push_back({buffer, offset, self.texel_bytes_.at(image) * size[0] * size[1] * size[2]});
    };
    table.end_frame = [](void* user, uint32_t pending) {
        RenderGraph& self = of(user);
        for (; self.frames_.size() > pending; self.frames_.pop_front()) {
            for (const Delivery& due : self.frames_.front()) {
                Shadow& shadow = self.shadows_.at(due.buffer);
                std::copy_n(shadow.real + due.offset, due.bytes, &shadow.shown.at(due.offset));
            }
        }
        self.frames_.emplace_back();
        return self.inner_.end_frame(self.inner_.user, pending);
    };
}

}  // namespace brasa::test
