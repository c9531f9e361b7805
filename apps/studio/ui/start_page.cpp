// The presets, in pictures.
#include <algorithm>

#include "formats/image/jpeg.hpp"
#include "host/catalogue.hpp"
#include "model/sections.hpp"
#include "platform/textures.hpp"
#include "ui/panels.hpp"

namespace brasa::studio {
namespace {

struct PictureFile {
    /// From a literal, whose length counts its zeros.
    template <typename Literal>
    constexpr PictureFile(std::string_view file, const Literal& literal)
        : name(file), bytes(literal, sizeof literal - 1) {}

    std::string_view name, bytes;
};

const std::initializer_list<PictureFile> picture_files{
#include "preset_pictures.inc"
};

constexpr int caption_lines = 3;
constexpr float caption_height = 36 + 16 * caption_lines;

struct Card {
    host::BuiltInScene preset;
    std::shared_ptr<const formats::Image8> picture;
};

class StartPage final : public Panel {
public:
    void draw(Studio& studio) override {
        if (cards_.empty()) load();
        // Its width ignores the scroll bar: narrower cards are shorter, so the bar would come and go in every frame.
        const Box page = Box::remaining();
        ImGui::BeginChild("page");
        const float gap = px(18), room = std::min(page.size().x - px(64), px(1400));
        const int columns = std::max(2, static_cast<int>((room + gap) / (px(205) + gap)));
        const float width = std::floor((room + gap) / static_cast<float>(columns) - gap);
        const ImVec2 corner{std::floor(page.centre().x - room / 2), ImGui::GetCursorScreenPos().y + px(22)};
        heading(studio, {corner, corner + ImVec2(room, px(56))});
        const ImVec2 size{width, std::floor(0.75F * width) + px(caption_height)};
        for (int i = 0; const Card& card : cards_) {
            const std::div_t place = std::div(i++, columns);
            ImGui::SetCursorScreenPos(corner + ImVec2(static_cast<float>(place.rem) * (size.x + gap),
                                                      px(78) + static_cast<float>(place.quot) * (size.y + gap)));
            draw_card(studio, card, size);
        }
        ImGui::Dummy({1, px(10)});
        ImGui::EndChild();
    }

private:
    void load() {
        for (host::BuiltInScene& preset : host::presets()) {
            const auto* file = std::ranges::find(picture_files, preset.name + ".jpg", &PictureFile::name);
            Card& card = cards_.emplace_back(Card{std::move(preset)});
            if (file != picture_files.end())
                card.picture = std::make_shared<const formats::Image8>(formats::decode_jpeg(file->name, file->bytes));
        }
    }

    static void heading(Studio& studio, const Box& box) {
        put_text({box.low.x, box.low.y + px(16)}, icon::fire, colour::accent, FLT_MAX, Face::title);
        put_text({box.low.x + px(30), box.low.y + px(16)}, "Brasa Studio", colour::text, FLT_MAX, Face::title);
        put_text({box.low.x, box.low.y + px(48)}, "Start from a preset, or drop a scene, a VDB file or a model here.",
                 colour::soft);
        ImGui::SetCursorScreenPos(
            {box.high.x - button_width("Empty scene") - button_width("Open…") - px(6), box.low.y + px(8)});
        if (button("Empty scene")) studio.start({"untitled", empty_scene()});
        ImGui::SameLine();
        if (button("Open…", true)) studio.ask_to_open();
    }

    static void draw_card(Studio& studio, const Card& card, ImVec2 size) {
        const std::string& name = card.preset.name;
        if (ImGui::InvisibleButton(name.c_str(), size)) studio.attempt([&] { studio.start({name, card.preset.text}); });
        map_item("preset " + name);
        const Box box = Box::of_item(), picture{box.low, box.high - ImVec2(0, px(caption_height))};
        ImDrawList& ink = *ImGui::GetWindowDrawList();
        const bool is_lit = ImGui::IsItemHovered();
        ink.AddRectFilled({box.low.x, picture.high.y}, box.high, is_lit ? colour::field : colour::raised, px(8),
                          ImDrawFlags_RoundCornersBottom);
        if (card.picture) {
            ink.AddImageRounded(texture("preset " + name, card.picture), picture.low, picture.high, {0, 0}, {1, 1},
                                IM_COL32_WHITE, px(8), ImDrawFlags_RoundCornersTop);
        } else {
            ink.AddRectFilled(picture.low, picture.high, colour::well, px(8), ImDrawFlags_RoundCornersTop);
            put_centred(picture.centre(), icon::fire, colour::hover, Face::title);
        }
        if (is_lit) {
            ink.AddRect(box.low, box.high, colour::accent, px(8), 0, px(2));
            ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
        }
        std::string title = label_of(name);
        std::ranges::replace(title, '-', ' ');
        const float room = size.x - px(22), left = box.low.x + px(11);
        put_text({left, picture.high.y + px(17)}, title, colour::text, room, Face::bold);
        const std::string& about = card.preset.description;
        const char *start = about.data(), *end = start + about.size();
        for (int line = 1; line <= caption_lines && start < end; ++line) {
            const bool is_last = line == caption_lines;
            const char* stop = is_last ? end : font(Face::small)->CalcWordWrapPositionA(1, start, end, room);
            put_text({left, picture.high.y + px(21 + 16 * static_cast<float>(line))}, {start, stop}, colour::dim,
                     is_last ? room : FLT_MAX, Face::small);
            start = *stop == ' ' ? stop + 1 : stop;
        }
        tooltip(about);
    }

    std::vector<Card> cards_;
};

}  // namespace

std::unique_ptr<Panel> make_start_page() {
    return std::make_unique<StartPage>();
}

}  // namespace brasa::studio
