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

inline const std::vector<std::string> model_extensions{".glb", ".gltf", ".fbx", ".obj"};
inline const std::vector<std::string> volume_extensions{".vdb", ".nvdb"};
inline const std::vector<std::string> palette_extensions{".gpl", ".hex", ".pal", ".png"};

/// Ignores the case of the path.
bool has_extension(const std::filesystem::path& path, const std::vector<std::string>& extensions);

std::string empty_scene();

/// The node that shows a VDB file, a model or a shader; nothing for any other file.
std::optional<NewNode> node_for_file(const std::filesystem::path& path);

/// Keeps only the first file of each VDB sequence, since one node plays the whole sequence.
std::vector<std::filesystem::path> without_later_frames(std::vector<std::filesystem::path> files);

/// Adds a connected node, sized and placed to be visible. A simulation that would have no emitter gets one.
Added with_node(const std::string& text, const NewNode& node);

/// Adds a table with the keys of a node, which may be another scene's, and connects it.
std::string with_copy_of(const std::string& text, const Entry& original, const std::string& name);

Added with_duplicate(const std::string& text, const std::string& name);

/// Gives a gas or a liquid a box that suits the view, or with no `view` takes its box away.
std::string with_box(const std::string& text, const std::string& name, const std::optional<NewNode>& view);

/// Also updates every reference to the node.
std::string with_name(const std::string& text, const std::string& name, const std::string& new_name);

/// Also deletes the nodes that depend on it: its rows, and shapes that use its mesh. Nodes that targeted it are
/// switched off.
std::string without_node(const std::string& text, const std::string& name);

/// The node moves onto its new parent, or onto that bone of it. With no parent, it is detached.
std::string with_attachment(const std::string& text, const std::string& name, const std::string& parent,
                            const std::string& bone = {});

/// Sets a key to name a file, for a scene in `folder`.
std::string with_file(const std::string& text, const scene::KeyPath& key, const std::filesystem::path& file,
                      const std::filesystem::path& folder);

/// Rewrites paths that are relative to `from`, so that they name the same files from `to`.
std::string with_paths_from(const std::string& text, const std::filesystem::path& from,
                            const std::filesystem::path& to);

/// A file's path as a scene in `folder` writes it: absolute if the folder is empty.
std::string path_in_scene(const std::filesystem::path& file, const std::filesystem::path& folder);

}  // namespace brasa::studio
