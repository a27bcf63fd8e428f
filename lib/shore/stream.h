#pragma once

#include "core/geometry.h"
#include "core/raster.h"

namespace ripplebake {

// A solved river, by texel.
struct Stream {
  Raster<float> depth;  // m; 0 where it is dry
  // On dry texels these are the nearest water's, and the velocity then fades to zero.
  Raster<float> surface;  // m
  Raster<float> east;     // m/s
  Raster<float> north;
  // 1 for the water beside a rock or a wall, as against a bank.
  Raster<std::uint8_t> touches_wall;
  double width = 0;  // m, typically

  // m/s, east plus north in size, that all but the fastest fiftieth of the water is within. That leaves out its falls.
  double usual_top_speed() const {
    std::vector<float> speeds{0};
    for (std::size_t i = 0; i < depth.values.size(); ++i) {
      if (depth.values[i] > 0) speeds.push_back(std::abs(east.values[i]) + std::abs(north.values[i]));
    }
    const auto rank = speeds.begin() + std::ssize(speeds) * 49 / 50;
    std::nth_element(speeds.begin(), rank, speeds.end());
    return *rank;
  }

  Vec2 velocity_at(Vec2 texels) const { return {blend_at(east, texels), blend_at(north, texels)}; }
};

}  // namespace ripplebake
