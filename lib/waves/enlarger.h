// Brings a field from a coarser solver's cells to a plan's own.
#pragma once

#include "compute/weighted_sums.h"
#include "waves/coarsening.h"

namespace ripplebake {

// It follows the polynomial through six cells each way. At a shore or a wall, the surface is its own mirror image.
class Enlarger {
 public:
  // `device` must outlive it. `links` are the plan's texels'.
  Enlarger(Device& device, const WavePlan& plan, Bytes links);

  void enlarge(Floats coarse, Floats fine) const;

 private:
  Device& device_;
  BufferKeeper keep_;
  std::optional<WeightedSums> mirrored_;
  FillLandParams fill_{};
  EnlargeParams rows_{};
  EnlargeParams columns_{};
};

}  // namespace ripplebake
