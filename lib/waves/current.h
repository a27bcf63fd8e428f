// What a river does to the waves on it.
#pragma once

#include <array>

#include "compute/field.h"
#include "shore/shore.h"
#include "waves/cell_map.h"
#include "waves/stamper.h"

namespace ripplebake {

// Carries foam downstream, and adds to the drift. RidingStepper carries the waves themselves.
class Current {
 public:
  // `device` must outlive it. `wet` is on the grid.
  Current(Device& device, const Scene& scene, const Stream& stream, const Grid& grid, const WaterMask& wet);

  // Moves a field on by `seconds`. It changes places with `spare`.
  void carry(Floats& field, Floats& spare, double seconds) const;
  // result = base + the current's velocity east and north, in m/s. The base may be null.
  void add(const std::array<Floats, 2>& base, const std::array<Floats, 2>& result) const;

 private:
  Device& device_;
  Grid grid_;
  Layout layout_;
  Buffer planes_;  // CarryParams::current
};

// A rock stops the water that meets it. Where the waves that would keep still in that current are short beside the
// depth, the river's own equations miss them, so that pressure is put on the waves' surface. They stand round it.
struct StandingPressure {
  Footprint pressure;
  double k;  // rad/m, of those waves
};

std::vector<StandingPressure> find_standing_pressures(const Scene& scene, const Shore& shore);

}  // namespace ripplebake
