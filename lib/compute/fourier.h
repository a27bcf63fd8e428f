// The inverse Fourier transform of a complex field of any size, on any device. It is quickest when the sides have only
// small prime factors.
#pragma once

#include "compute/field.h"

namespace ripplebake {

// About how many products a transform along so many cells takes for each.
int fourier_terms(int size);

class InverseFourier {
 public:
  // `device` must outlive it.
  InverseFourier(Device& device, int width, int height);

  // Where to put the spectrum, as two planes. It lies on its side: `height` columns and `width` rows.
  Floats spectrum() const { return buffers_[0].address; }
  const Layout& spectrum_layout() const { return sideways_; }

  // Uses up the spectrum. The result is two planes, and is good until the next spectrum is put in.
  Floats transform();
  const Layout& result_layout() const { return upright_; }

 private:
  void transform_columns(const Layout& layout, int columns, int size, const Buffer& turns);

  Device& device_;
  int width_;
  int height_;
  Layout sideways_;
  Layout upright_;
  std::array<Buffer, 2> buffers_;
  Buffer width_turns_;
  Buffer height_turns_;
};

}  // namespace ripplebake
