// Owns the studio's state, gives each panel its share of it, and lays the panels out.
#pragma once

#include "ui/panels.hpp"
#include "ui/session.hpp"

namespace brasa::studio {

class Studio {
public:
    explicit Studio(const std::string& device);

    Session& session() { return session_; }

    /// Draws one frame, between ImGui's NewFrame() and Render(). Returns the window's title.
    std::string draw(const std::vector<std::filesystem::path>& dropped, bool wants_close);

private:
    void lay_out();
    Box lay_out_editor(const Box& all);
    void pane(const char* id, const Box& box, float padding, const Action& contents);
    void view_tabs(const Box& strip);
    void draw_view();
    void show_export(ExportKind kind);
    [[nodiscard]] ExportKind export_kind_in_view() const;

    Notices notices_;
    Preview preview_;
    Editor editor_{preview_, notices_};
    Viewport viewport_;
    Exports exports_;
    Dialogs dialogs_{editor_.document};
    Session session_{editor_, viewport_, exports_, dialogs_, notices_};

    std::unique_ptr<Panel> menu_bar_, outliner_, timeline_, scene_view_, sprite_view_, flipbook_view_, graph_view_;
    SliceChoice slice_;
    float outliner_width_ = 220, inspector_width_ = 384, timeline_height_ = 140;
};

}  // namespace brasa::studio
