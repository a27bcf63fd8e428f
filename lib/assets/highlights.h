// The rare bright points of a map such as caustics, which would take nearly all of 8 bits' range.
#pragma once

#include "image/frame.h"

namespace ripplebake {

// The value that all but the brightest hundredth of a frame's lit samples are within, to about 3%. It is
// `brightest` itself if they are so little brighter that clipping them would gain nothing. The samples must be floats,
// none negative.
float range_without_highlights(const FrameView& frame, float brightest);

// The share of a frame's samples that are above `limit`.
double share_above(const FrameView& frame, double limit);

}  // namespace ripplebake
