// Nodes as text, for the clipboard.
#pragma once

#include "model/node_edits.hpp"

namespace brasa::studio {

/// The tables of a node and of all that is attached to it. Their files are named by absolute paths.
std::string copy_of_node(const std::string& text, const std::string& name, const std::filesystem::path& folder);

/// Adds every node of `copied`, which may be a whole scene, under a free name. Links to nodes that neither has are
/// dropped, but a `target` becomes the first of several simulations, and a missing `model` or `input` throws. The name
/// is that of one that is attached to no other.
Added with_pasted(const std::string& text, const std::string& copied, const std::filesystem::path& folder);

}  // namespace brasa::studio
