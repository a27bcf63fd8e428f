#pragma once

#include <functional>
#include <vector>

#include "compute/field.h"
#include "waves/drop_injector.h"
#include "waves/refinement.h"

namespace ripplebake {

// All that is decided before the first step.
struct WavePlan {
  Refinement refinement;
  Grid cells;
  double band_edge = 0;
  bool has_broad_drops = false;
  StepPlan steps;
  // Steps are counted from the first frame, so a clip that starts late begins at a negative one.
  std::int64_t first_step = 0;
  std::int64_t last_step = 0;

  double step_count() const { return static_cast<double>(std::max<std::int64_t>(last_step - first_step, 0)); }
};

WavePlan plan_waves(const Scene& scene, const Excitation& excitation, Refinement refinement);

// Where the water stands, as fields on the device. Heights are in metres, and 0 on land.
struct SurfaceFields {
  Floats cell_heights = 0;
  Floats texel_heights = 0;
  Bytes texel_links = 0;
};

class WaveSolver {
 public:
  // `device` and `wet` must outlive the solver.
  WaveSolver(Device& device, const Scene& scene, const WavePlan& plan, const WaterMask& wet);

  // Frames must be asked for in rising order. `on_step` hears the number of each step as it is given out. The
  // fields are good until the next call.
  SurfaceFields advance_to(int frame, const std::function<void(std::int64_t)>& on_step = {});

 private:
  Levels allocate_levels();
  void step();
  Floats blend_levels(double before_end);
  Floats reduce_to_texels(Floats heights);

  Device& device_;
  WavePlan plan_;
  Timing time_;
  double damping_;
  float decay_;  // over a step
  Layout texels_;
  Raster<std::uint8_t> links_;
  DropInjector injector_;

  BufferKeeper keep_;
  Basin basin_;
  Levels state_;
  SeriesScratch scratch_;
  Floats advance_coefficients_ = 0;
  Floats viscous_coefficients_ = 0;
  Bytes texel_links_ = 0;
  Floats texel_averages_ = 0;
  Floats texel_heights_ = 0;

  std::int64_t next_step_;
  bool is_still_ = true;
};

}  // namespace ripplebake
