// Puts smooth footprints on fields, where water joins them to their centre lines.
#pragma once

#include <span>

#include "compute/device.h"
#include "waves/cell_map.h"

namespace ripplebake {

inline constexpr double kFootprintReach = 5;  // spreads, where a crater is down to 4e-5 of its height

// A level rectangle with Gaussian flanks, in metres.
struct Footprint {
  Vec2 centre;
  double heading = 0;  // radians
  Vec2 half_size{};    // along the heading, and across
  Vec2 spread;         // the flanks' standard deviations
  double strength = 0;
};

class Stamper {
 public:
  // Both must outlive it.
  Stamper(Device& device, const CellMap& map) : device_(device), map_(map) {}

  // `into` gives StampParams' fields, gains, planes, cover and hollow. Ghosts are left as they were.
  void stamp(std::span<const Footprint> footprints, const StampParams& into);

 private:
  void stamp_together(std::span<const Footprint> footprints, StampParams params);

  Device& device_;
  const CellMap& map_;
  std::vector<float> lent_;
};

}  // namespace ripplebake
