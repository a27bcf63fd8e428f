#include "compute/fourier.h"

namespace ripplebake {
namespace {

Buffer upload_turns(Device& device, int size) {
  std::vector<float> turns;
  for (int i = 0; i < size; ++i)
    turns.insert(turns.end(), {single(std::cos(2 * kPi * i / size)), single(std::sin(2 * kPi * i / size))});
  return upload_values(device, turns);
}

int next_radix(int left) {
  if (left % 4 == 0) return left % 16 == 0 ? 16 : 4;
  int radix = 2;
  while (left % radix != 0) ++radix;
  return radix;
}

}  // namespace

int fourier_terms(int size) {
  if (size == 1) return 0;
  const int radix = next_radix(size);
  return (radix == 16 ? 4 : radix) + fourier_terms(size / radix);
}

InverseFourier::InverseFourier(Device& device, int width, int height)
    : device_(device),
      width_(width),
      height_(height),
      sideways_(layout_for(round_up(height, 16), round_up(width, 16))),
      upright_(layout_for(sideways_.height, sideways_.width)),
      width_turns_(upload_turns(device, width)),
      height_turns_(upload_turns(device, height)) {
  for (Buffer& buffer : buffers_)
    buffer = allocate_planes(device, element_count(sideways_) > element_count(upright_) ? sideways_ : upright_, 2);
}

// Each stage leaves its result in the first buffer.
void InverseFourier::transform_columns(const Layout& layout, int columns, int size, const Buffer& turns) {
  for (int span = 1; span < size; std::swap(buffers_[0], buffers_[1])) {
    const int radix = next_radix(size / span);
    device_.run<Pass::fourier>({buffers_[1].address, buffers_[0].address, turns.address, layout, size, radix, span},
                               columns, size / radix);
    span *= radix;
  }
}

Floats InverseFourier::transform() {
  transform_columns(sideways_, height_, width_, width_turns_);
  device_.run<Pass::transpose>({buffers_[1].address, buffers_[0].address, upright_, sideways_}, sideways_.width,
                               sideways_.height / 16);
  std::swap(buffers_[0], buffers_[1]);
  transform_columns(upright_, width_, height_, height_turns_);
  return buffers_[0].address;
}

}  // namespace ripplebake
