// From the file's own metres and seconds to those of a scene that has a `scale`.
#pragma once

#include "scene/tables.hpp"

namespace brasa::scene {

/// Makes the record's def `scale` times as large. Its times grow by the square root, so that gravity stays as it is
/// (Froude scaling), and it looks as it did. Keys that are not the library's are left alone.
void scale_def(Record& record, double scale);

}  // namespace brasa::scene
