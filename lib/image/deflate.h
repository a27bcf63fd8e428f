// Deflate, for EXR and PNG. Runs are compressed apart and end on byte boundaries, so they join into one stream.
//
// Most of a picture of waves is noise, in which looking for repeats finds none and takes most of the time. That is
// only given a Huffman code, at several times ISA-L's speed and no larger. The rest goes to ISA-L.
#pragma once

#include <cstdint>
#include <span>

namespace ripplebake {

// Whether, by a sample, under `share` of its bytes repeat those just before them or those `stride` before.
bool is_noise(std::span<const std::uint8_t> bytes, std::size_t stride, double share = 0.1);

// The room that deflate_run needs.
constexpr std::size_t deflated_size_at_most(std::size_t bytes) { return 2 * bytes + 1024; }

// Returns the end of what it wrote.
std::uint8_t* deflate_run(std::span<const std::uint8_t> bytes, bool as_noise, bool is_last, std::uint8_t* out);

}  // namespace ripplebake
