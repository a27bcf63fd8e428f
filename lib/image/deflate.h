// Deflate, for EXR and PNG. Runs are compressed apart and end on byte boundaries, so they join into one stream.
//
// Most of a picture of waves is noise, in which looking for repeats finds none and takes most of the time. That is
// only given a Huffman code, at several times ISA-L's speed and no larger. The rest goes to ISA-L.
#pragma once

#include <isa-l/igzip_lib.h>

#include <cstdint>
#include <span>

namespace ripplebake {

// Whether, by a sample, under `share` of its bytes repeat those just before them or those `stride` before.
bool is_noise(std::span<const std::uint8_t> bytes, std::size_t stride, double share = 0.1);

// The room that a deflated run needs.
constexpr std::size_t deflated_size_at_most(std::size_t bytes) { return 2 * bytes + 1024; }

// These return the end of what they wrote.
std::uint8_t* deflate_run(std::span<const std::uint8_t> bytes, bool is_last, std::uint8_t* out);

// Making a code takes longer than using it, so a run takes the last one's if that still suits it.
class NoiseDeflater {
 public:
  std::uint8_t* deflate(std::span<const std::uint8_t> bytes, bool is_last, std::uint8_t* out);

 private:
  bool fit_code(std::span<const std::uint8_t> bytes);

  isal_hufftables tables_;
  double bits_a_byte_ = 0;  // of the sample that the code was made from; 0 if there is no code
};

}  // namespace ripplebake
