// The presets, in pictures.
#include "formats/image/jpeg.hpp"
#include "host/catalogue.hpp"
#include "model/sections.hpp"
#include "ui/panels.hpp"
#include "ui/session.hpp"

namespace brasa::studio {
namespace {

struct PictureFile {
    /// Takes the size from the literal's type, since a JPEG contains zero bytes.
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
    SharedPixels picture;
};

std::vector<Card> load_cards() {
    std::vector<Card> cards;
    for (host::BuiltInScene& preset : host::presets()) {
        const auto* file = std::ranges::find(picture_files, preset.name + ".jpg", &PictureFile::name);
        Card& card = cards.emplace_back(Card{std::move(preset)});
        if (file != picture_files.end())
            card.picture = std::make_shared<const formats::Image8>(formats::decode_jpeg(file->name, file->bytes));
    }
    return cards;
}

void heading(Session& session, const Box& box) {
    draw_text({box.low.x, box.low.y + px(16)}, icon::fire, colour::accent, Face::title);
    draw_text({box.low.x + px(30), box.low.y + px(16)}, "Brasa Studio", colour::text, Face::title);
    draw_text({box.low.x, box.low.y + px(48)}, "Start from a preset, or drop a scene, a VDB file or a model here.",
              colour::soft);
    ImGui::SetCursorScreenPos(
        {box.high.x - button_width("Empty scene") - button_width("Open…") - px(6), box.low.y + px(8)});
    if (button("Empty scene")) session.start_empty();
    ImGui::SameLine();
    if (button("Open…", true)) session.ask_to_open();
}

void draw_card(Session& session, const Card& card, ImVec2 size) {
    const std::string& name = card.preset.name;
    if (area("preset " + name, size)) session.start({name, card.preset.text});
    const Box box = Box::of_item(), picture{box.low, box.high - ImVec2(0, px(caption_height))};
    const bool is_lit = ImGui::IsItemHovered();
    draw_list().AddRectFilled({box.low.x, picture.high.y}, box.high, is_lit ? colour::field : colour::raised, px(8),
                              ImDrawFlags_RoundCornersBottom);
    if (card.picture) {
        draw_list().AddImageRounded(texture("preset " + name, card.picture), picture.low, picture.high, {0, 0}, {1, 1},
                                    IM_COL32_WHITE, px(8), ImDrawFlags_RoundCornersTop);
    } else {
        draw_list().AddRectFilled(picture.low, picture.high, colour::background, px(8), ImDrawFlags_RoundCornersTop);
        draw_centred(picture.centre(), icon::fire, colour::hover, Face::title);
    }
    if (is_lit) {
        stroke(box, colour::accent, px(8), px(2));
        ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    }
    std::string title = label_of(name);
    std::ranges::replace(title, '-', ' ');
    const float room = size.x - px(22), left = box.low.x + px(11);
    draw_text({left, picture.high.y + px(17)}, title, colour::text, Face::bold, room);
    const std::string& about = card.preset.description;
    const char *start = about.data(), *end = start + about.size();
    for (int line = 1; line <= caption_lines && start < end; ++line) {
        const bool is_last = line == caption_lines;
        const char* stop = is_last ? end : font(Face::small)->CalcWordWrapPositionA(1, start, end, room);
        draw_text({left, picture.high.y + px(21 + 16 * static_cast<float>(line))}, {start, stop}, colour::dim,
                  Face::small, is_last ? room : FLT_MAX);
        start = *stop == ' ' ? stop + 1 : stop;
    }
    tooltip(about);
}

}  // namespace

void draw_start_page(Session& session) {
    static const std::vector<Card> cards = load_cards();
    // Its width ignores the scroll bar: narrower cards are shorter, so the bar would come and go in every frame.
    const Box page = Box::remaining();
    ImGui::BeginChild("page");
    const float gap = px(18), room = std::min(page.size().x - px(64), px(1400));
    const int columns = std::max(2, static_cast<int>((room + gap) / (px(205) + gap)));
    const float width = std::floor((room + gap) / static_cast<float>(columns) - gap);
    const ImVec2 corner{std::floor(page.centre().x - room / 2), ImGui::GetCursorScreenPos().y + px(22)};
    heading(session, Box::at(corner, {room, px(56)}));
    const ImVec2 size{width, std::floor(0.75F * width) + px(caption_height)};
    for (int i = 0; const Card& card : cards) {
        const std::div_t place = std::div(i++, columns);
        ImGui::SetCursorScreenPos(corner + ImVec2(0, px(78)) +
                                  to_imgui({place.rem, place.quot}) * (size + ImVec2(gap, gap)));
        draw_card(session, card, size);
    }
    ImGui::Dummy({1, px(10)});
    ImGui::EndChild();
}

}  // namespace brasa::studio
