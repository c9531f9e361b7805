// The layers that `brasa render --passes` adds to an EXR file. docs/formats.md describes them.
#pragma once

#include "formats/image/exr.hpp"
#include "host/runner.hpp"
#include "stage/stage.hpp"

namespace brasa::exports {

class Passes {
public:
    Passes(host::Runner& runner, glm::uvec2 size);

    /// Of a frame that the stage has just drawn from `view`, with its `layers`.
    std::vector<formats::ExrChannel> make(stage::Stage& stage, const stage::StageView& view, int frame,
                                          const stage::AfterSubmit& after_submit);

private:
    struct Shot;

    void dispatch(const Shot& shot, stage::BandedPass& pass, gpu::Spirv kernel, std::optional<size_t> gas_node,
                  uint32_t pictures_held);
    void write_numbers(std::span<const float> numbers) const;
    [[nodiscard]] std::vector<float> read_numbers() const;
    [[nodiscard]] std::vector<glm::vec4> read_layer() const;
    std::vector<glm::vec4> find_flow(const Shot& shot, std::span<const float> distances);
    void add_geometry(const Shot& shot, std::span<const float> to_solids, std::vector<formats::ExrChannel>& channels);

    host::Runner& runner_;
    glm::uvec2 size_;
    gpu::Buffer layer_, numbers_, copy_;
    stage::BandedPass surface_pass_, velocity_pass_;
};

}  // namespace brasa::exports
