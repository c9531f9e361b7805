#include "export/animation/frame_painter.hpp"

namespace brasa::exports {
namespace {

/// In the scene's own seconds, at the speed that it has in that frame.
float shutter_seconds(const scene::Scene& scene, int frame, float share) {
    constexpr double longest = 20;  // that the library takes
    const double speed = scene.mean_speed(scene.frame_clock(frame), 0);
    return static_cast<float>(std::clamp(share * speed / scene.settings().fps / scene.time_stretch(), 0.0, longest));
}

}  // namespace

glm::uvec2 picture_size_of(const scene::Scene& scene) {
    const auto& picture = std::get<scene::RenderSettings>(scene.nodes[scene::Scene::render_node].record);
    return {picture.width, picture.height};
}

FramePainter::FramePainter(host::Runner& runner, glm::uvec2 size, const MovingVolumes* moving)
    : runner_(runner), moving_(moving) {
    try {
        stage_ = std::make_unique<stage::Stage>(runner.device(), runner.context(), size.x, size.y);
    } catch (const Error& error) {
        fail(error.code(), "{}: {}", runner.scene().nodes[scene::Scene::render_node].label(), error.what());
    }
}

void FramePainter::look_at(int frame) {
    view_ = scene::view_at(runner_.scene(), runner_.scene().frame_time(frame));
    staged_ = {
        .camera = view_.camera, .settings = view_.settings, .props = view_.props, .surroundings = view_.surroundings()};
}

void FramePainter::prepare(int frame) {
    look_at(frame);
    stage_->prepare(staged_);
}

const stage::StageView& FramePainter::draw(int frame, const stage::AfterSubmit& after_submit, bool has_layers) {
    runner_.player().update_volumes();
    look_at(frame);
    staged_.shutter = shutter_seconds(runner_.scene(), frame, view_.settings.motion_blur);
    staged_.on_exposure = [this](float from, float to) {
        if (moving_ != nullptr) moving_->send(runner_.context(), runner_.player(), from, to);
    };
    staged_.has_layers = has_layers;
    stage_->draw(staged_, after_submit);
    return staged_;
}

}  // namespace brasa::exports
