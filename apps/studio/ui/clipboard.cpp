#include "ui/clipboard.hpp"

#include <imgui.h>

#include "model/node_copies.hpp"

namespace brasa::studio {

void Clipboard::copy(const Editor& editor) {
    keys_ = keys_at(editor.outline(), editor.selection.keys);
    keys_scene_ = editor.scene();
    if (!keys_.empty()) {
        keys_text_.clear();
        for (const auto& [setting, key] : keys_)
            keys_text_ += fmt::format("{}.{} at {} s\n", setting.node, setting.key(), key.time);
        ImGui::SetClipboardText(keys_text_.c_str());
    } else if (const Entry* entry = editor.selected(); entry != nullptr && !entry->table->stands_alone) {
        ImGui::SetClipboardText(copy_of_node(editor.document->text(), entry->name, editor.document->folder()).c_str());
    }
}

void Clipboard::paste(Editor& editor, int playhead) const {
    const char* held = ImGui::GetClipboardText();
    const std::string text = held != nullptr ? held : "";
    if (keys_.empty() || text != keys_text_ || !keys_scene_ || !editor.scene()) return editor.paste(text);
    editor.pause();
    editor.replace_keys("Paste keyframes", {},
                        shifted(keys_, *keys_scene_, *editor.scene(), playhead - first_frame_of(*keys_scene_, keys_)));
}

}  // namespace brasa::studio
