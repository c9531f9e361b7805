// The sprite sheet and the flipbook: made again in the background after each change, and played beside their sheet.
#include <algorithm>
#include <cmath>

#include "export/sheet/recording.hpp"
#include "host/catalogue.hpp"
#include "model/exports.hpp"
#include "model/sections.hpp"
#include "platform/textures.hpp"
#include "ui/panels.hpp"

namespace brasa::studio {
namespace {

ImVec2 to_imgui(glm::ivec2 size) {
    return {static_cast<float>(size.x), static_cast<float>(size.y)};
}

/// Keeps a result up to date with the scene. The last one stays until the next is ready.
template <typename Result>
class Remade {
public:
    using Make = std::function<Result(const Task::Progress&)>;

    /// `variant` tells apart what `make` does with one scene.
    void update(Studio& studio, const std::string& variant, const std::function<Make()>& make) {
        constexpr double pause = 0.3;
        if (std::exchange(document_, studio.documents_opened) != studio.documents_opened) result_.reset();
        if (studio.scene() != scene_ || variant != variant_) {
            scene_ = studio.scene();
            variant_ = variant;
            changed_at_ = ImGui::GetTime();
            is_stale_ = true;
            if (task_) task_->cancel();
        }
        if (task_ && task_->has_ended()) {
            if (!task_->is_cancelled()) {
                fault_ = task_->fault();
                result_ = fault_.empty() ? made_ : nullptr;
            }
            task_.reset();
        }
        const bool can_start = is_stale_ && scene_ && studio.fault().empty() && studio.loading().empty();
        if (can_start && !task_ && ImGui::GetTime() - changed_at_ > pause && !ImGui::IsAnyMouseDown()) {
            is_stale_ = false;
            made_ = std::make_shared<Result>();
            task_ = std::make_unique<Task>(
                [made = made_, work = make()](const Task::Progress& progress) { *made = work(progress); }, studio.wake);
        }
        if (can_start || task_) studio.redraw_in(0.25);
    }

    /// Work that nobody is waiting for would slow the other views.
    void rest() {
        if (!task_ || task_->has_ended()) return;
        task_->cancel();
        is_stale_ = true;
    }

    [[nodiscard]] const std::shared_ptr<Result>& result() const { return result_; }

    /// Progress, or why there is nothing.
    void put_state(const Box& room, const std::string& noun) const {
        const bool is_busy = task_ || is_stale_;
        const double share = task_ && !task_->is_cancelled() ? task_->share() : 0;
        map_fact(noun, is_busy ? "busy" : result_ ? "shown" : fault_);
        if (!result_ && is_busy) put_placeholder(room, "Making the " + noun + "…", share);
        if (!result_ && !is_busy)
            put_placeholder(room, label_of(fault_.substr(0, 1)) + fault_.substr(std::min<size_t>(fault_.size(), 1)));
        if (result_ && is_busy)
            put_progress({{room.low.x + px(12), room.high.y - px(9)}, room.high - ImVec2(px(12), px(5))}, share);
    }

private:
    std::shared_ptr<const scene::Scene> scene_;
    std::string variant_, fault_;
    uint64_t document_ = 0;
    double changed_at_ = 0;
    bool is_stale_ = false;
    std::shared_ptr<Result> result_, made_;
    std::unique_ptr<Task> task_;
};

/// The frame, with its fraction, of what plays while the timeline does.
class Clock {
public:
    double frame(Studio& studio, int frames, double fps, double redraws_a_second) {
        const double now = ImGui::GetTime();
        const double passed = std::min(now - std::exchange(last_, now), 0.25);
        const int stepped = studio.status.frame - std::exchange(playhead_, studio.status.frame);
        frame_ = studio.status.is_playing ? frame_ + passed * fps : std::floor(frame_) + stepped;
        frame_ -= frames * std::floor(frame_ / frames);
        if (studio.status.is_playing && frames > 1) studio.redraw_in(1 / redraws_a_second);
        return frame_;
    }

    void show(int frame) { frame_ = frame; }

private:
    double frame_ = 0, last_ = 0;
    int playhead_ = 0;
};

/// Outlines one cell of a sheet, and returns the cell that is clicked.
std::optional<glm::ivec2> sheet_cells(const Box& box, glm::ivec2 grid, glm::ivec2 marked) {
    const ImVec2 cell{box.size().x / static_cast<float>(grid.x), box.size().y / static_cast<float>(grid.y)};
    const ImVec2 corner =
        box.low + ImVec2(cell.x * static_cast<float>(marked.x), cell.y * static_cast<float>(marked.y));
    ImGui::GetWindowDrawList()->AddRect(corner, corner + cell, colour::accent, 0, 0, px(1));
    if (!ImGui::IsWindowHovered() || !ImGui::IsMouseClicked(0) || !box.holds(ImGui::GetMousePos())) return std::nullopt;
    const ImVec2 offset = ImGui::GetMousePos() - box.low;
    return glm::min(glm::ivec2(offset.x / cell.x, offset.y / cell.y), grid - 1);
}

/// Pixel art that is made much smaller is noise. So a large sheet overflows its slot, with `wanted` in view.
Box place_sheet(const Box& slot, ImVec2 size, ImVec2 wanted) {
    const Box whole = slot.fitted(size, /*whole=*/true);
    if (whole.size().x >= 0.7F * size.x) return whole;
    const auto start = [](float low, float high, float length, float point) {
        const float room = high - low;
        return std::floor(length <= room ? low + (room - length) / 2
                                         : low - std::clamp(point - room / 2, 0.F, length - room));
    };
    const ImVec2 corner{start(slot.low.x, slot.high.x, size.x, wanted.x),
                        start(slot.low.y, slot.high.y, size.y, wanted.y)};
    return {corner, corner + size};
}

class SpriteView final : public Panel {
public:
    void draw(Studio& studio) override {
        const Box room = begin_view_tools();
        if (button("Sprite settings")) studio.selected = "sprite";
        ImGui::SameLine();
        if (button("Export…", false, "Export sprite")) show_export(studio, Product::sprite);
        sheet_.update(studio, "", [&] {
            return [source = studio.source(), device = studio.device](const Task::Progress& progress) {
                return make_sheet(source, device, progress);
            };
        });
        if (sheet_.result()) show(studio, sheet_.result(), room.inset(px(14)));
        sheet_.put_state(room, "sprite");
    }

    void rest() override { sheet_.rest(); }

private:
    void show(Studio& studio, const std::shared_ptr<sprite::Sheet>& sheet, const Box& room) {
        std::vector<std::string> names;
        for (const sprite::Row& row : sheet->rows) names.push_back(row.name);
        row_ = std::min(row_, names.size() - 1);
        ImGui::SameLine(0, px(12));
        if (names.size() > 1) {
            row_ = choice("Row", names[row_], names, px(170)).value_or(row_);
            ImGui::SameLine(0, px(12));
        }
        const sprite::Row& row = sheet->rows[row_];
        const glm::ivec2 size(sheet->image.width, sheet->image.height), grid = size / sheet->frame_size;
        caption(fmt::format("{} × {} pixels   ·   {} frame{}   ·   {} colours", sheet->frame_size.x,
                            sheet->frame_size.y, row.frames, row.frames == 1 ? "" : "s", sheet->palette.size()),
                colour::dim);
        const glm::ivec2 cell = sheet->cell_of(
            row, static_cast<int>(clock_.frame(studio, row.frames, 1 / row.frame_seconds, 2 / row.frame_seconds)));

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
        const auto place = [&](glm::ivec2 at) {
            return ImVec2(to_imgui(at).x / to_imgui(grid).x, to_imgui(at).y / to_imgui(grid).y);
        };
        put_checkers(large);

        ImGui::GetWindowDrawList()->AddImage(id, large.low, large.high, place(cell), place(cell + 1));
        ImGui::PushClipRect(slot.low, slot.high, true);
        put_checkers({{std::max(all.low.x, slot.low.x), std::max(all.low.y, slot.low.y)},
                      {std::min(all.high.x, slot.high.x), std::min(all.high.y, slot.high.y)}});
        ImGui::GetWindowDrawList()->AddImage(id, all.low, all.high);
        const std::optional<glm::ivec2> clicked = sheet_cells(all, grid, cell);
        ImGui::PopClipRect();
        if (!ImGui::IsWindowHovered() || !slot.holds(ImGui::GetMousePos())) return;
        const int wheeled = cell.y - static_cast<int>(ImGui::GetIO().MouseWheel);
        row_ = static_cast<size_t>(std::clamp(clicked ? clicked->y : wheeled, 0, grid.y - 1));
        if (clicked) clock_.show(clicked->x);
    }

    Remade<sprite::Sheet> sheet_;
    Clock clock_;
    size_t row_ = 0;
};

/// Its first three channels, as they are stored.
formats::Image8 picture_of(const flipbook::Texture& texture) {
    const bool is_wide =
        texture.encoding != flipbook::Encoding::linear8 && texture.encoding != flipbook::Encoding::srgb8;
    formats::Image8 image{texture.image.width, texture.image.height, std::vector<uint8_t>(texture.image.rgba.size())};
    for (size_t i = 0; i < image.rgba.size(); ++i)
        image.rgba[i] = i % 4 == 3 ? 255 : static_cast<uint8_t>(texture.image.rgba[i] >> (is_wide ? 8U : 0U));
    return image;
}

class FlipbookView final : public Panel {
public:
    void draw(Studio& studio) override {
        const Box room = begin_view_tools();
        if (button("Flipbook settings")) ImGui::OpenPopup("settings");
        ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y + px(4)});
        ImGui::SetNextWindowSize({px(320), 0});
        if (ImGui::BeginPopup("settings")) {
            flipbook_rows(studio);
            ImGui::EndPopup();
        }
        ImGui::SameLine();
        if (button("Export…", false, "Export flipbook")) show_export(studio, Product::flipbook);
        const Quality quality = studio.status.quality;
        ExportPlan plan{.product = Product::flipbook, .flipbook = studio.plan->flipbook};
        if (quality != Quality::full) {
            plan.flipbook.tile = glm::min(plan.flipbook.tile, quality == Quality::draft ? 64 : 128);
            plan.flipbook.supersample = 1;
        }
        book_.update(studio, command_line(plan, std::to_string(static_cast<int>(quality)), ""), [&] {
            return [scene = studio.scene(), device = studio.device, plan, quality](const Task::Progress& progress) {
                if (scene->gases().empty() && scene->volumes().empty())
                    fail(BRASA_ERROR_ARGUMENT, "there is nothing to draw; add a gas or a volume");
                const scene::Scene cheaper = coarsened(*scene, quality, sheet::picture_size(*scene));
                flipbook::check_options(cheaper, plan.flipbook);
                host::Device opened({.choice = device});
                return flipbook::make_flipbook(opened, cheaper, plan.flipbook, progress);
            };
        });
        if (book_.result()) show(studio, book_.result(), room.inset(px(14)));
        book_.put_state(room, "flipbook");
    }

    void rest() override { book_.rest(); }

private:
    void show(Studio& studio, const std::shared_ptr<flipbook::Flipbook>& book, const Box& room) {
        std::vector<std::string> names;
        for (const flipbook::Texture& texture : book->textures) names.push_back(label_of(texture.name));
        size_t map = std::min(map_, names.size() - 1);
        ImGui::SameLine(0, px(12));
        if (names.size() > 1) {
            map = choice("Map", names[map], names, px(120)).value_or(map);
            ImGui::SameLine(0, px(12));
        }
        const bool is_new = std::exchange(shown_, book).lock() != book;
        if (std::exchange(map_, map) != map || is_new)
            sheet_ = std::make_shared<const formats::Image8>(picture_of(book->textures[map]));
        caption(fmt::format("{} frame{} at {:.3g} a second, previewed in tiles of {} pixels", book->frames,
                            book->frames == 1 ? "" : "s", book->fps, book->options.tile.x),
                colour::dim);

        const Box halves{room.low, room.high - ImVec2(0, px(20))};
        const Box tile =
            Box{halves.low, {halves.centre().x - px(7), halves.high.y}}.fitted(to_imgui(book->options.tile));
        const Box all = Box{{halves.centre().x + px(7), halves.low.y}, halves.high}.fitted(
            to_imgui(book->options.tile * book->grid));
        flipbook::Playback playback{
            .frame = static_cast<float>(clock_.frame(studio, book->frames, book->fps, studio.status.is_cpu ? 20 : 60))};
        const bool is_lit = book->options.six_way;
        if (is_lit && ImGui::IsWindowHovered() && tile.holds(ImGui::GetMousePos())) {
            const ImVec2 offset = (ImGui::GetMousePos() - tile.centre()) * (2 / tile.size().x);
            playback.toward_light = glm::normalize(glm::vec3(offset.x, -offset.y, 1 - std::hypot(offset.x, offset.y)));
        }
        const auto played = std::make_shared<const formats::Image8>(
            flipbook::play(*book, playback, glm::min(2 * book->options.tile, 384)));
        ImDrawList& ink = *ImGui::GetWindowDrawList();
        ink.AddImage(texture("flipbook tile", played), tile.low, tile.high);
        ink.AddImage(texture("flipbook", sheet_), all.low, all.high);
        const int frame = static_cast<int>(playback.frame);
        if (const auto clicked = sheet_cells(all, book->grid, {frame % book->grid.x, frame / book->grid.x}))
            clock_.show(clicked->y * book->grid.x + clicked->x);
        put_centred({tile.centre().x, tile.high.y + px(16)},
                    is_lit ? "As an engine plays it. Point at it to move the light." : "As an engine plays it",
                    colour::dim, Face::small);
        put_centred({all.centre().x, all.high.y + px(16)}, names[map], colour::dim, Face::small);
        if (!book->warnings.empty())
            put_text({room.low.x, room.high.y - px(6)}, book->warnings.front(), colour::key, room.size().x,
                     Face::small);
    }

    Remade<flipbook::Flipbook> book_;
    Clock clock_;
    size_t map_ = 0;
    std::weak_ptr<flipbook::Flipbook> shown_;
    std::shared_ptr<const formats::Image8> sheet_;
};

}  // namespace

std::unique_ptr<Panel> make_sprite_view() {
    return std::make_unique<SpriteView>();
}

std::unique_ptr<Panel> make_flipbook_view() {
    return std::make_unique<FlipbookView>();
}

}  // namespace brasa::studio
