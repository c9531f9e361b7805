// A back end over Vulkan's that takes every liberty that brasa_backend.h allows, as an engine's render graph would. It
// ignores the library's barriers and places its own from what each command says that it reads and writes. And it
// delivers only the bytes that were asked for, and only when it must.
#pragma once

#include <deque>
#include <map>
#include <vector>

#include "brasa/brasa_backend.h"

namespace brasa::test {

class RenderGraph {
public:
    explicit RenderGraph(const brasa_backend& inner);
    RenderGraph(const RenderGraph&) = delete;
    RenderGraph& operator=(const RenderGraph&) = delete;

    brasa_backend table;

private:
    struct Shadow {
        const std::byte* real;
        std::vector<std::byte> shown;
    };

    struct Delivery {
        brasa_resource buffer;
        uint64_t offset, bytes;
    };

    using Uses = std::vector<std::pair<brasa_resource, uint32_t>>;

    static RenderGraph& of(void* user) { return *static_cast<RenderGraph*>(user); }
    void forward_resources();
    void forward_commands();
    void forward_read_backs();
    void order(brasa_commands commands, const Uses& uses);

    brasa_backend inner_;
    std::map<brasa_resource, uint32_t> used_;  ///< brasa_access bits since the last barrier
    std::map<brasa_resource, Shadow> shadows_;
    std::map<brasa_resource, uint64_t> texel_bytes_;
    std::deque<std::vector<Delivery>> frames_{1};
};

}  // namespace brasa::test
