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

    [[nodiscard]] double time_at(const Setting& setting, float x) const;
    [[nodiscard]] bool is_selected(const Setting& setting, size_t key) const;

    Editor& editor_;
    Preview& preview_;
    const FrameScale& scale_;
    std::set<scene::KeyPath> opened_;
    std::optional<Drag> drag_;
    std::optional<ImVec2> band_from_;
    double menu_time_ = 0;
};

/// The frame, the value and the ease of the selected keyframes. It draws nothing, and returns false, if there are none.
bool key_fields(Editor& editor);

}  // namespace brasa::studio
