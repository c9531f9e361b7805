// Adds, renames, copies and deletes nodes in a scene's text. What cannot be done throws, and says why.
#pragma once

#include <filesystem>
#include <glm/vec3.hpp>

#include "model/outline.hpp"

namespace brasa::studio {

struct NewNode {
    std::string kind;
    std::string source;  ///< a built-in, a preset or a file; for a row, its input

    // Where the user is looking, and about how many metres are in view.
    glm::dvec3 focus{0, 1, 0};
    double extent = 2;
};

struct Added {
    std::string text;
    std::string name;
};

std::string empty_scene();

/// The node that shows a VDB file, a model or a shader; nothing for any other file.
std::optional<NewNode> node_for_file(const std::filesystem::path& path);

/// A VDB file stands for the rest of its sequence, so those need no nodes of their own.
std::vector<std::filesystem::path> without_later_frames(std::vector<std::filesystem::path> files);

/// It is connected, and has keys that make it show. A simulation that nothing would feed gets an emitter too.
Added with_node(const std::string& text, const NewNode& node);

Added with_duplicate(const std::string& text, const std::string& name);

/// Whatever names the node follows.
std::string with_name(const std::string& text, const std::string& name, const std::string& new_name);

/// Nodes that cannot do without it go too: its rows, and shapes that borrow its triangles. What acted only on it is
/// switched off.
std::string without_node(const std::string& text, const std::string& name);

/// The node moves onto its new parent, or onto that bone of it. With no parent, it is detached.
std::string with_attachment(const std::string& text, const std::string& name, const std::string& parent,
                            const std::string& bone = {});

/// The same files, named from the folder `to` rather than from `from`.
std::string with_paths_from(const std::string& text, const std::filesystem::path& from,
                            const std::filesystem::path& to);

/// How a scene in `folder` names a file. One with no folder names it in full.
std::string path_in_scene(const std::filesystem::path& file, const std::filesystem::path& folder);

}  // namespace brasa::studio
