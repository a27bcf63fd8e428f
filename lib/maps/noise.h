#pragma once

#include "core/geometry.h"
#include "core/random.h"

namespace ripplebake {

// Smooth noise from 0 to 1, with features one unit apart.
inline double noise_at(const Random& random, Vec2 at) {
  const auto corner = [&](int east, int north) {
    const auto whole = [](double value) {
      return static_cast<std::uint32_t>(static_cast<std::int64_t>(std::floor(value)));
    };
    return random.branch(std::uint64_t{whole(at.x + east)} << 32 | whole(at.y + north)).uniform();
  };
  const Vec2 share{eased(wrapped(at.x, 1.0)), eased(wrapped(at.y, 1.0))};
  return std::lerp(std::lerp(corner(0, 0), corner(1, 0), share.x), std::lerp(corner(0, 1), corner(1, 1), share.x),
                   share.y);
}

}  // namespace ripplebake
