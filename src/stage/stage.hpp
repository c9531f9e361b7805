// The stand-alone picture: gas among props, over a floor and a background, with bloom and tone mapping.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "formats/image/image.hpp"
#include "scene/environment_map.hpp"
#include "scene/prop.hpp"
#include "scene/render_settings.hpp"
#include "stage/banded_pass.hpp"

namespace brasa::stage {

/// What the stage shows beside the gas itself.
struct StageView {
    brasa_camera_def camera{};
    scene::RenderSettings settings;
    std::span<const scene::Prop> props;
    scene::Surroundings surroundings;

    /// The gases' seconds for which the shutter is open, around now. Each sample takes a part of them.
    float shutter = 0;

    /// Told of each such part before it is drawn, so that the caller can move the volumes. With no blur it is 0 to 0.
    std::function<void(float from, float to)> on_exposure;

    bool has_layers = false;
    bool stays_on_device = false;  ///< then only display_buffer() has the picture
};

/// The parts of a picture, before the bloom and a plain background. Light is linear, exposed and premultiplied.
struct Layers {
    std::vector<glm::vec4> all;
    std::vector<glm::vec4> gas;       ///< with nothing behind it
    std::vector<glm::vec4> emission;  ///< the same, unlit
    std::vector<float> to_solids;     ///< metres along each pixel's central ray
};

class Stage {
public:
    Stage(host::Device& device, brasa_context* context, uint32_t width, uint32_t height,
          double most_band_pixels = BandedPass::usual_most_pixels);
    ~Stage();
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;

    /// Drops the latest picture, and keeps the compiled kernels.
    void resize(uint32_t width, uint32_t height);

    /// Asks for the kernels that such a view needs, so that they can compile while the scene is stepped.
    void prepare(const StageView& view);

    /// Draws the context's gases as they are now, in short submits, and waits for the picture.
    void draw(const StageView& view, const AfterSubmit& after_submit = {});

    /// Has `begin` and `end` record before and after each picture's commands, as a timer needs.
    void bracket(std::function<void(brasa_commands)> begin, std::function<void(brasa_commands)> end);

    /// The latest picture, tone mapped: sRGB with straight alpha.
    [[nodiscard]] formats::Image8 display_image();

    /// The same pixels on the device, row by row.
    [[nodiscard]] brasa_resource display_buffer() const;

    /// The picture before tone mapping: linear and premultiplied.
    [[nodiscard]] formats::ImageHalf linear_image();

    /// Of the latest picture, if its view asked for them. That leaves the context's lit scene sharp, and unlit.
    [[nodiscard]] const Layers& layers() const { return layers_; }

private:
    void expose(const StageView& view, float from, float to);
    void draw_sample(const StageView& view, int sample, const AfterSubmit& after_submit);
    void finish_layers(const StageView& view);

    struct State;
    std::unique_ptr<State> state_;
    BandedPass solids_, reflections_, gas_, gas_layers_, developing_;
    Layers layers_;
    std::function<void(brasa_commands)> begin_, end_;
};

}  // namespace brasa::stage
