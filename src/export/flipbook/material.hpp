// The JSON that tells an engine how to play the textures.
#pragma once

#include "export/flipbook/flipbook.hpp"

namespace brasa::flipbook {

/// `files` has the name of each texture's file.
std::string describe_as_json(const Flipbook& book, std::span<const std::string> files);

struct Variation;

/// `files` has the name of each variation's JSON.
std::string describe_as_json(std::span<const Variation> variations, std::span<const std::string> files);

}  // namespace brasa::flipbook
