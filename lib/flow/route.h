// The lowest way from each inlet to an outlet, by flooding up from the outlets (Barnes, Lehman and Mulla, 2014).
#pragma once

#include "flow/riverbed.h"

namespace ripplebake {

// The cell of an inlet that is wet first: the lowest of those that can drain without drowning the whole inlet, or else
// the one with the lowest brim.
Cell lowest_cell(const Inlet& inlet, const Raster<float>& brims, const Raster<float>& bed);

class Routes {
 public:
  // `riverbed` must outlive it.
  explicit Routes(const Riverbed& riverbed);

  // From the inlet's lowest cell to an outlet. Empty if walls part them.
  std::vector<Cell> from(const Inlet& inlet) const;

  // Depths to start from: `depth` along each route, and full to the brim in each hollow that it passes through.
  Raster<float> first_depths(double depth) const;

  // Riverbed::brims.
  const Raster<float>& brims() const { return brims_; }

 private:
  const Riverbed& riverbed_;
  Raster<float> brims_;           // m above the datum, to which water there must rise to leave
  Raster<std::int32_t> onwards_;  // the next cell's index; its own at an outlet, and -1 if it was not reached
};

}  // namespace ripplebake
