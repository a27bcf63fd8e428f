// What one drop adds to the solver's two levels.
//
// A displacement z made `age` before a step's end adds f(age) z to the newer level and f(age - gap) z to the older,
// where f(t) = exp(-damping t - 2 viscosity k^2 t) cos(frequency t). Both are short series in L, so they are
// worked out on the host, on a patch round the drop, with the solver's own kernels and shores. The drop then
// falls at its exact time, whatever the step.
#pragma once

#include <tbb/cache_aligned_allocator.h>

#include <map>
#include <mutex>

#include "core/raster.h"
#include "waves/step_plan.h"
#include "waves/wave_modes.h"

namespace ripplebake {

struct DropPatch {
  Cell corner;  // in the grid; its column is a multiple of kTileSide
  Layout layout{};
  std::vector<float, tbb::cache_aligned_allocator<float>> levels;  // the newer field, then the older
};

// Safe to use from several threads.
class PatchMaker {
 public:
  // `links` are the grid's, and must outlive this.
  PatchMaker(const Scene& scene, const Grid& cells, const StepPlan& plan, double band_edge,
             const Raster<std::uint8_t>& links);

  DropPatch make(const Drop& drop, double age) const;
  // Roughly how many cells its patch will have.
  double patch_cells(const Drop& drop) const;

 private:
  struct Seed;
  // For the newer level, then the older, which has at least as many terms.
  using LevelSeries = std::array<Series, 2>;

  Seed seed_of(const Drop& drop) const;
  LevelSeries fit_levels(const Drop& drop, const Seed& seed, double age) const;
  void sample_seed(const Drop& drop, const Seed& seed, double amplitude, const DropPatch& patch, float* field) const;
  const WaveModes& modes(int count) const;

  Water water_;
  double end_;  // s, of the clip
  Grid cells_;
  double texel_;
  StencilSpectrum stencil_;
  StepPlan plan_;
  double band_edge_;
  const Raster<std::uint8_t>& links_;
  mutable std::mutex mutex_;
  mutable std::map<int, WaveModes> modes_;
};

}  // namespace ripplebake
