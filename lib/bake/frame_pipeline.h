#pragma once

#include "bake/bake.h"
#include "bake/clip_writer.h"

namespace ripplebake {

// Solves these frames, and derives, encodes and writes what the writer needs of them, each stage overlapping the
// others.
Measured run_frames(const Job& job, FrameSpan frames, Device& device, ClipWriter& writer,
                    const ProgressListener& on_progress);

}  // namespace ripplebake
