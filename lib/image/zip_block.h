#pragma once

#include <vector>

#include "image/frame.h"

namespace ripplebake {

// Replaces `block` with lines [first_line, end_line) as a chunk of a ZIP EXR: deflated, or as they are if that
// would be no smaller, which is how a reader tells the two apart.
void zip_block(const FrameView& frame, int first_line, int end_line, std::vector<std::byte>& block);

}  // namespace ripplebake
