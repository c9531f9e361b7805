#pragma once

#include <filesystem>

#include "scene/environment_map.hpp"

namespace brasa::formats {

/// An equirectangular picture in linear light. OpenEXR and Radiance files are taken as they are, and PNG and JPEG files
/// as sRGB. Alpha is ignored. Its size is checked, but its values are not.
scene::Panorama read_panorama(const std::filesystem::path& path);

}  // namespace brasa::formats
