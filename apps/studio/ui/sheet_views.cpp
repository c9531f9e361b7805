// The sprite sheet and the flipbook: made again in the background after each change, and played beside their sheet.
#include "export/sheet/recording.hpp"
#include "host/catalogue.hpp"
#include "model/exports.hpp"
#include "model/sections.hpp"
#include "ui/panels.hpp"

namespace brasa::studio {
namespace {

/// Keeps a result up to date with the scene. The last one stays until the next is ready.
template <typename Result>
class BackgroundResult {
public:
    using Work = typename Task<std::shared_ptr<Result>>::Work;

    /// It is also made again when `options` differs from the last call's.
    void update(const Editor& editor, const std::string& options, const Work& work) {
        constexpr double pause = 0.3;
        if (std::exchange(generation_, editor.generation()) != editor.generation()) result_.reset();
        if (editor.scene() != scene_ || options != options_) {
            scene_ = editor.scene();
            options_ = options;
            changed_at_ = ImGui::GetTime();
            is_stale_ = true;
            if (task_) task_->cancel();
        }
        if (task_ && task_->has_ended()) {
            if (!task_->is_cancelled()) {
                fault_ = task_->fault();
                result_ = task_->result();
            }
            task_.reset();
        }
        const bool can_start = is_stale_ && scene_ && editor.fault().empty() && editor.loading().empty();
        if (can_start && !task_ && ImGui::GetTime() - changed_at_ > pause && !ImGui::IsAnyMouseDown()) {
            is_stale_ = false;
            task_.emplace(work, wake_window);
        }
        if (can_start || task_) redraw_in(0.25);
    }

    /// Work that nobody is waiting for would slow the other views.
    void cancel() {
        if (!task_ || task_->has_ended()) return;
        task_->cancel();
        is_stale_ = true;
    }

    [[nodiscard]] const std::shared_ptr<Result>& result() const { return result_; }

    /// Draws the progress, or the fault.
    void draw_state(const Box& room, const std::string& noun) const {
        const bool is_busy = task_ || is_stale_;
        const double share = task_ && !task_->is_cancelled() ? task_->share() : 0;
        map_value(noun, is_busy ? "busy" : result_ ? "shown" : fault_);
        if (!result_ && is_busy) draw_placeholder(room, "Making the " + noun + "…", share);
        if (!result_ && !is_busy) draw_placeholder(room, capitalised(fault_));
        if (result_ && is_busy)
            draw_progress({{room.low.x + px(12), room.high.y - px(9)}, room.high - ImVec2(px(12), px(5))}, share);
    }

private:
    std::shared_ptr<const scene::Scene> scene_;
    std::string options_, fault_;
    uint64_t generation_ = 0;
    double changed_at_ = 0;
    bool is_stale_ = false;
    std::shared_ptr<Result> result_;
    std::optional<Task<std::shared_ptr<Result>>> task_;
};

/// The fractional frame of a sheet. Playing, it has an engine's pace and moves the playhead. Paused, it follows that.
class SheetClock {
public:
    struct Frames {
        int count = 1;
        double fps = 1;
        bool loops = false;
        sprite::Timing timing;
    };

    SheetClock(const Editor& editor, Preview& preview) : editor_(editor), preview_(preview) {}

    double frame(const Frames& frames, double redraws_a_second) {
        const PreviewStatus& status = preview_.status();
        const double now = ImGui::GetTime();
        const double passed = std::min(now - std::exchange(last_, now), 0.25);
        if (status.frame != playhead_ || frames.timing.each != each_) {
            frame_ = std::round((status.frame / scene_fps() - frames.timing.first) / frames.timing.each);
            if (!frames.loops) frame_ = std::clamp<double>(frame_, 0, frames.count - 1);
        }
        playhead_ = status.frame;
        each_ = frames.timing.each;
        frame_ = status.is_playing ? frame_ + passed * frames.fps : std::floor(frame_);
        frame_ -= frames.count * std::floor(frame_ / frames.count);
        if (status.is_playing && frames.count > 1) {
            show(frames, frame_);
            redraw_in(1 / redraws_a_second);
        }
        map_value("tile", std::to_string(static_cast<int>(frame_)));
        return frame_;
    }

    void show(const Frames& frames, double frame) {
        frame_ = frame;
        playhead_ =
            static_cast<int>(std::lround((frames.timing.first + std::floor(frame) * frames.timing.each) * scene_fps()));
        preview_.seek(playhead_);
    }

private:
    [[nodiscard]] double scene_fps() const { return editor_.scene() ? editor_.scene()->settings().fps : 1; }

    const Editor& editor_;
    Preview& preview_;
    double frame_ = 0, last_ = 0, each_ = 0;
    int playhead_ = -1;
};

/// Outlines one cell of a sheet, and returns the cell that is clicked.
std::optional<glm::ivec2> sheet_cells(const Box& box, glm::ivec2 grid, glm::ivec2 marked) {
    const ImVec2 cell = box.size() / to_imgui(grid);
    stroke(Box::at(box.low + cell * to_imgui(marked), cell), colour::accent, 0, px(1));
    if (!ImGui::IsWindowHovered() || !ImGui::IsMouseClicked(0) || !box.has_mouse()) return std::nullopt;
    const ImVec2 offset = ImGui::GetMousePos() - box.low;
    return glm::min(glm::ivec2(offset.x / cell.x, offset.y / cell.y), grid - 1);
}

/// Pixel art is unreadable when it is shrunk much. So a large sheet is cropped to its slot, with `wanted` in view.
Box place_sheet(const Box& slot, ImVec2 size, ImVec2 wanted) {
    const Box whole = slot.fitted(size, /*whole=*/true);
    if (whole.size().x >= 0.7F * size.x) return whole;
    const auto start = [](float low, float high, float length, float point) {
        const float room = high - low;
        return std::floor(length <= room ? low + (room - length) / 2
                                         : low - std::clamp(point - room / 2, 0.F, length - room));
    };
    return Box::at({start(slot.low.x, slot.high.x, size.x, wanted.x), start(slot.low.y, slot.high.y, size.y, wanted.y)},
                   size);
}

/// Left out if there is only one option.
void toolbar_choice(const char* name, size_t& index, const std::vector<std::string>& options, float width) {
    index = std::min(index, options.size() - 1);
    ImGui::SameLine(0, px(12));
    if (options.size() == 1) return;
    enum_field(name, index, options, width);
    ImGui::SameLine(0, px(12));
}

class SpriteView final : public Panel {
public:
    SpriteView(Editor& editor, Preview& preview, Exports& exports, Action show_export)
        : editor_(editor), exports_(exports), show_export_(std::move(show_export)), clock_(editor, preview) {}

    void draw() override {
        const Box room = begin_view_tools();
        if (button("Sprite settings")) editor_.selection.node = "sprite";
        ImGui::SameLine();
        if (button("Export…", false, "Export sprite")) show_export_();
        sheet_.update(editor_, "",
                      [source = editor_.source(), device = exports_.device](const host::Progress& progress) {
                          return std::make_shared<sprite::Sheet>(make_sheet(source, device, progress));
                      });
        if (sheet_.result()) show(sheet_.result(), room.inset(px(14)));
        sheet_.draw_state(room, "sprite");
    }

    void on_hidden() override { sheet_.cancel(); }

private:
    void show(const std::shared_ptr<sprite::Sheet>& sheet, const Box& room) {
        std::vector<std::string> names;
        for (const sprite::Row& row : sheet->rows) names.push_back(row.name);
        toolbar_choice("Row", row_, names, px(170));
        const sprite::Row& row = sheet->rows[row_];
        const glm::ivec2 size(sheet->image.width, sheet->image.height), grid = size / sheet->frame_size;
        caption(fmt::format("{} × {} pixels   ·   {}   ·   {} colours", sheet->frame_size.x, sheet->frame_size.y,
                            frame_count(row.frames), sheet->palette.size()),
                colour::dim);
        const SheetClock::Frames frames{row.frames, 1 / row.frame_seconds, row.loops, row.timing};
        const glm::ivec2 cell = sheet->cell_of(row, static_cast<int>(clock_.frame(frames, 2 * frames.fps)));

        // The sheet goes below if it is wide, and beside if it is tall.
        const bool is_wide = size.x > 2 * size.y;
        const ImVec2 split = is_wide ? ImVec2(0, std::clamp(room.size().x * to_imgui(size).y / to_imgui(size).x, px(40),
                                                            std::max(0.45F * room.size().y, px(40))))
                                     : ImVec2(0.5F * room.size().x, 0);
        const ImVec2 gap = is_wide ? ImVec2(0, px(14)) : ImVec2(px(14), 0);
        const Box large = Box{room.low, room.high - split - gap}.fitted(to_imgui(sheet->frame_size), /*whole=*/true);
        const ImVec2 rest =
            is_wide ? ImVec2(room.low.x, room.high.y - split.y) : ImVec2(room.high.x - split.x, room.low.y);
        const Box slot{rest, room.high};
        const Box all = place_sheet(slot, to_imgui(size), to_imgui(cell * sheet->frame_size + sheet->frame_size / 2));
        ImTextureID id = texture("sprite", {sheet, &sheet->image}, Filter::nearest);
        draw_checkers(large);
        draw_image(large, id, {to_imgui(cell) / to_imgui(grid), to_imgui(cell + 1) / to_imgui(grid)});
        ImGui::PushClipRect(slot.low, slot.high, true);
        draw_checkers({ImMax(all.low, slot.low), ImMin(all.high, slot.high)});
        draw_image(all, id);
        const std::optional<glm::ivec2> clicked = sheet_cells(all, grid, cell);
        ImGui::PopClipRect();
        if (!ImGui::IsWindowHovered() || !slot.has_mouse()) return;
        const int wheeled = cell.y - static_cast<int>(ImGui::GetIO().MouseWheel);
        row_ = static_cast<size_t>(std::clamp(clicked ? clicked->y : wheeled, 0, grid.y - 1));
        if (clicked) clock_.show(frames, std::min(clicked->x, row.frames - 1));
    }

    Editor& editor_;
    Exports& exports_;
    Action show_export_;
    BackgroundResult<sprite::Sheet> sheet_;
    SheetClock clock_;
    size_t row_ = 0;
};

/// Shows a texture's first three channels as they are stored.
formats::Image8 picture_of(const flipbook::Texture& texture) {
    const bool is_wide =
        texture.encoding != flipbook::Encoding::linear8 && texture.encoding != flipbook::Encoding::srgb8;
    formats::Image8 image{texture.image.width, texture.image.height, std::vector<uint8_t>(texture.image.rgba.size())};
    for (size_t i = 0; i < image.rgba.size(); ++i)
        image.rgba[i] = i % 4 == 3 ? 255 : static_cast<uint8_t>(texture.image.rgba[i] >> (is_wide ? 8U : 0U));
    return image;
}

const std::vector<std::string> backdrops{"On night", "On black", "On white", "On checks"};

formats::Image8 play_over(size_t backdrop, const flipbook::Flipbook& book, flipbook::Playback playback) {
    const auto over = [&](const glm::vec3& colour) {
        playback.background = colour;
        return flipbook::play(book, playback, glm::min(2 * book.options.tile, 384));
    };
    const std::array colours{playback.background, glm::vec3(0), glm::vec3(1), glm::vec3(0.1F)};
    formats::Image8 image = over(colours.at(backdrop));
    if (backdrop + 1 < colours.size()) return image;
    const formats::Image8 pale = over(glm::vec3(0.3F));
    const size_t side = std::max(image.width / 12, 1U);
    for (size_t i = 0; i < image.rgba.size(); ++i) {
        if ((i / 4 % image.width / side + i / 4 / image.width / side) % 2 == 1) image.rgba[i] = pale.rgba[i];
    }
    return image;
}

class FlipbookView final : public Panel {
public:
    FlipbookView(Editor& editor, Preview& preview, Exports& exports, Action show_export)
        : editor_(editor),
          status_(preview.status()),
          exports_(exports),
          show_export_(std::move(show_export)),
          clock_(editor, preview) {}

    void draw() override {
        const Box room = begin_view_tools();
        popup_button("Flipbook settings", "Flipbook settings", px(320), [&] { flipbook_rows(editor_); });
        ImGui::SameLine();
        if (button("Export…", false, "Export flipbook")) show_export_();
        const Quality quality = status_.quality;
        const auto work = [scene = editor_.scene(), source = editor_.source(), device = exports_.device,
                           quality](const auto& progress) {
            if (!scene->simulates() && scene->volumes().empty())
                fail(BRASA_ERROR_ARGUMENT, "there is nothing to draw; add a gas or a volume");
            exports::FlipbookOptions options = request_in(source, "flipbook").flipbook;
            if (quality != Quality::full) {
                options.textures.tile = glm::min(options.textures.tile, quality == Quality::draft ? 64 : 128);
                options.textures.supersample = 1;
            }
            const scene::Scene cheaper = coarsened(*scene, quality, sheet::picture_size(*scene));
            flipbook::check_options(cheaper, options.textures);
            return std::make_shared<flipbook::Flipbook>(
                exports::preview_flipbook(*host::open_device({.choice = device}), cheaper, options, progress));
        };
        book_.update(editor_, std::to_string(static_cast<int>(quality)), work);
        if (book_.result()) show(book_.result(), room.inset(px(14)));
        book_.draw_state(room, "flipbook");
    }

    void on_hidden() override { book_.cancel(); }

private:
    void show(const std::shared_ptr<flipbook::Flipbook>& book, const Box& room) {
        std::vector<std::string> names;
        for (const flipbook::Texture& texture : book->textures) names.push_back(label_of(texture.name));
        size_t map = map_;
        toolbar_choice("Map", map, names, px(120));
        toolbar_choice("Backdrop", backdrop_, backdrops, px(100));
        const bool is_new = std::exchange(shown_, book).lock() != book;
        if (std::exchange(map_, map) != map || is_new)
            sheet_ = std::make_shared<const formats::Image8>(picture_of(book->textures[map]));
        caption(fmt::format("{} at {:.3g} a second, previewed in tiles of {} pixels", frame_count(book->frames),
                            book->fps, book->options.tile.x),
                colour::dim);

        const Box halves{room.low, room.high - ImVec2(0, px(20))};
        const Box tile =
            Box{halves.low, {halves.centre().x - px(7), halves.high.y}}.fitted(to_imgui(book->options.tile));
        const Box all = Box{{halves.centre().x + px(7), halves.low.y}, halves.high}.fitted(
            to_imgui(book->options.tile * book->grid));
        const SheetClock::Frames frames{
            book->frames, book->fps, book->options.loop > 0, {book->first_time, book->frame_seconds}};
        flipbook::Playback playback{.frame = static_cast<float>(clock_.frame(frames, status_.is_cpu ? 20 : 60))};
        const bool is_lit = book->options.six_way;
        if (is_lit && ImGui::IsWindowHovered() && tile.has_mouse()) {
            const ImVec2 offset = (ImGui::GetMousePos() - tile.centre()) * (2 / tile.size().x);
            playback.toward_light = glm::normalize(glm::vec3(offset.x, -offset.y, 1 - std::hypot(offset.x, offset.y)));
        }
        const auto played = std::make_shared<const formats::Image8>(play_over(backdrop_, *book, playback));
        draw_image(tile, texture("flipbook tile", played));
        draw_image(all, texture("flipbook", sheet_));
        const int frame = static_cast<int>(playback.frame);
        if (const auto clicked = sheet_cells(all, book->grid, {frame % book->grid.x, frame / book->grid.x}))
            clock_.show(frames, std::min(clicked->y * book->grid.x + clicked->x, book->frames - 1));
        draw_centred({tile.centre().x, tile.high.y + px(16)},
                     is_lit ? "As an engine plays it. Point at it to move the light." : "As an engine plays it",
                     colour::dim, Face::small);
        draw_centred({all.centre().x, all.high.y + px(16)}, names[map], colour::dim, Face::small);
        if (!book->warnings.empty())
            draw_text({room.low.x, room.high.y - px(6)}, book->warnings.front(), colour::key, Face::small,
                      room.size().x);
    }

    Editor& editor_;
    const PreviewStatus& status_;
    Exports& exports_;
    Action show_export_;
    BackgroundResult<flipbook::Flipbook> book_;
    SheetClock clock_;
    size_t map_ = 0, backdrop_ = 0;
    std::weak_ptr<flipbook::Flipbook> shown_;
    SharedPixels sheet_;
};

}  // namespace

std::unique_ptr<Panel> make_sprite_view(Editor& editor, Preview& preview, Exports& exports, Action show_export) {
    return std::make_unique<SpriteView>(editor, preview, exports, std::move(show_export));
}

std::unique_ptr<Panel> make_flipbook_view(Editor& editor, Preview& preview, Exports& exports, Action show_export) {
    return std::make_unique<FlipbookView>(editor, preview, exports, std::move(show_export));
}

}  // namespace brasa::studio
