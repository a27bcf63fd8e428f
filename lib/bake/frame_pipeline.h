#pragma once

#include "bake/bake.h"
#include "bake/clip_writer.h"

namespace ripplebake {

// Solves, derives, encodes and writes every frame, each stage overlapping the others.
Measured run_frames(const Job& job, Device& device, ClipWriter& writer,
                    const std::function<void(Progress)>& on_progress);

}  // namespace ripplebake
