// What one drop adds to the solver's two levels.
//
// A displacement z made `age` before a step's end adds f(age) z to the newer level and f(age - gap) z to the older,
// where f(t) = exp(-damping t - 2 viscosity k^2 t) cos(frequency t). Both are short series in L, so they are
// worked out on the host, on a patch round the drop, with the solver's own kernels and shores. The drop then
// falls at its exact time, whatever the step. Over terrain, the patch is as deep as at its centre.
#pragma once

#include <tbb/cache_aligned_allocator.h>

#include <map>
#include <mutex>

#include "waves/wave_modes.h"
#include "waves/wave_plan.h"

namespace ripplebake {

struct DropPatch {
  Window window{};
  Layout layout{};
  std::vector<float, tbb::cache_aligned_allocator<float>> levels;  // the newer field, then the older
};

// Of a drop's radius, in cells: a narrower shape would alias when sampled.
inline constexpr double kNarrowestSeed = 1.1;

// A shore cuts a kink into a drop, with about a thousandth of its energy, falling off as k^-4. This is the share
// within `k_step` of k.
inline double kink_share(double radius, double k, double k_step) {
  return 4e-4 * radius * k_step / square(1 + square(k * radius / 3));
}

// Roughly what one patch has, and takes to make.
double patch_cells(double radius, const Grid& cells);
double patch_core_seconds(double radius, const Grid& cells);

// Safe to use from several threads.
class PatchMaker {
 public:
  // `plan` must outlive this.
  PatchMaker(const Scene& scene, const WavePlan& plan);

  DropPatch make(const Drop& drop, double age) const;

 private:
  struct Seed;
  // For the newer level, then the older, which has at least as many terms.
  using LevelSeries = std::array<Series, 2>;

  Seed seed_of(const Drop& drop) const;
  LevelSeries fit_levels(const Drop& drop, const Seed& seed, double age) const;
  void sample_seed(const Drop& drop, const Seed& seed, double amplitude, const DropPatch& patch, float* field) const;
  const WaveModes& modes(int count, double depth) const;

  Water water_;
  double end_;  // s, of the clip
  Grid cells_;
  double texel_;
  StencilSpectrum stencil_;
  const WavePlan& waves_;
  const StepPlan& plan_;
  const CellMap& map_;
  mutable std::mutex mutex_;
  mutable std::map<std::pair<int, double>, WaveModes> modes_;
};

}  // namespace ripplebake
