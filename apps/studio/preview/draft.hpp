// The preview's qualities are those of the exports' drafts.
#pragma once

#include "export/draft.hpp"

namespace brasa::studio {

using exports::coarsened, exports::Quality;

}  // namespace brasa::studio
