// The timeline's row for each parameter that has keyframes or wobbles. A row that is opened shows its curve.
#pragma once

#include <set>

#include "ui/frame_scale.hpp"

namespace brasa::studio {

class TrackRows {
public:
    TrackRows(Editor& editor, Preview& preview, const FrameScale& scale)
        : editor_(editor), preview_(preview), scale_(scale) {}

    /// Returns whether the user has just opened a curve.
    bool draw(std::span<const Setting> settings);

    /// The frame, the value and the ease of the selected keyframes. With none, it draws nothing and returns false.
    bool draw_key_fields();

private:
    /// Values up the screen.
    struct Plot {
        double least = 0, most = 1;
        float bottom = 0, top = 0;

        [[nodiscard]] float y_of(double value) const;
        [[nodiscard]] double value_at(float y) const;
    };

    /// One component of a keyframe, where it is drawn.
    struct Handle {
        size_t key = 0, component = 0;
        ImVec2 centre;
    };

    /// All is as it was before the drag, so that passing over another keyframe does not lose that.
    struct Drag {
        std::string text;
        std::vector<TrackKey> keys;
        TrackKey held;
        size_t component = 0;
        std::optional<Plot> plot;
    };

    bool draw_row(const Setting& setting);
    [[nodiscard]] Plot draw_curve(const Setting& setting, const Box& box) const;
    [[nodiscard]] std::vector<Handle> handles_of(const Setting& setting, const Box& box,
                                                 const std::optional<Plot>& plot) const;
    void draw_handles(const Setting& setting, std::span<const Handle> handles, bool is_curve);
    void press(const Setting& setting, const Handle* handle, const std::optional<Plot>& plot);
    void follow_mouse();
    void drag_keys(const Drag& drag);
    void menu(Setting setting);
    void key_frame_field(const std::vector<TrackKey>& keys);

    [[nodiscard]] double time_at(const Setting& setting, float x) const;
    [[nodiscard]] bool is_selected(const Setting& setting, size_t key) const;

    Editor& editor_;
    Preview& preview_;
    const FrameScale& scale_;
    std::set<scene::KeyPath> opened_;
    std::optional<Drag> drag_, field_drag_;
    std::optional<ImVec2> band_from_;
    double menu_time_ = 0;
};

}  // namespace brasa::studio
