// A flipbook's files. `path` is the colour's, a.png or a.exr; a_motion.png, a.json and the rest go beside it.
#pragma once

#include "export/flipbook/flipbook.hpp"
#include "export/side_files.hpp"

namespace brasa::flipbook {

/// Throws now what write_files() would throw after long work.
void reserve_files(const std::filesystem::path& path, const Options& options, exports::SideFiles& output);

/// No older texture or JSON is replaced until all the new ones are ready.
void write_files(const std::filesystem::path& path, const Flipbook& book, exports::SideFiles& output);

}  // namespace brasa::flipbook
