// A river's single images, cut into pieces that agree on their borders, at several levels of detail.
#pragma once

#include <nlohmann/json.hpp>

#include "assets/texture.h"
#include "shore/shore.h"

namespace ripplebake {

std::vector<std::string> segment_files(const Scene& scene, const Textures& plan);

// Writes each of those through `write`, from any thread, and returns the manifest's `segments`. `maps` and `ranges` are
// by the plan's maps, so every piece has the whole river's decode.
nlohmann::ordered_json write_segments(
    const Scene& scene, const Stream& stream, const Textures& plan, const std::vector<FrameView>& maps,
    const std::vector<Range>& ranges,
    const std::function<void(const std::string& file, std::span<const std::byte>)>& write);

}  // namespace ripplebake
