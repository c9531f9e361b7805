// Copy and paste, of the selected keyframes or else the selected node. Both outlast the scene.
#pragma once

#include "ui/editor.hpp"

namespace brasa::studio {

class Clipboard {
public:
    /// A node goes to the system's clipboard as the text of its tables.
    void copy(const Editor& editor);

    /// Keyframes go to the tracks of the same names, with the first on the playhead.
    void paste(Editor& editor, int playhead) const;

private:
    std::vector<TrackKey> keys_;
    std::shared_ptr<const scene::Scene> keys_scene_;
    std::string keys_text_;  ///< they count as long as the system's clipboard holds this
};

}  // namespace brasa::studio
