#include "waves/wave_solver.h"

#include "shore/neighbours.h"

namespace ripplebake {

WavePlan plan_waves(const Scene& scene, const Excitation& excitation, Refinement refinement) {
  WavePlan plan;
  plan.refinement = refinement;
  plan.cells = scene.texels.refined(refinement.across, refinement.down);
  plan.band_edge = excitation.band_edge();
  plan.has_broad_drops = excitation.largest_radius() > kBroadRadiusInCells * coarser_side(plan.cells);
  plan.steps = plan_steps(scene, excitation, plan.cells);
  plan.first_step =
      static_cast<std::int64_t>(std::floor((first_drop_time(scene) - scene.time.start) / plan.steps.step));
  plan.last_step = plan.steps.step_reaching(scene.time.frames - 1);
  return plan;
}

WaveSolver::WaveSolver(Device& device, const Scene& scene, const WavePlan& plan, const WaterMask& wet)
    : device_(device),
      plan_(plan),
      time_(scene.time),
      damping_(scene.water.damping),
      decay_(static_cast<float>(std::exp(-scene.water.damping * plan.steps.step))),
      texels_(layout_for(wet.width, wet.height)),
      links_(plan.refinement.is_none() ? links_of(wet)
                                       : links_of(refined(wet, plan.refinement.across, plan.refinement.down))),
      injector_(scene, plan.cells, plan.steps, plan.band_edge, wet, links_),
      next_step_(plan.first_step) {
  basin_ = {layout_for(links_.width, links_.height), keep_(upload_field(device, links_)), plan.steps.weights};
  state_ = allocate_levels();
  scratch_.sweeps[0] = allocate_levels();
  if (!plan.steps.advance.coefficients.empty()) {
    scratch_.sweeps[1] = allocate_levels();
    if (plan.has_broad_drops) {
      scratch_.laplacian = keep_(allocate_floats(device, basin_.cells));
      scratch_.carried = keep_(allocate_floats(device, basin_.cells));
    }
    advance_coefficients_ = keep_(upload_values(device, sweep_coefficients(plan.steps.advance, decay_)));
  }
  if (plan.steps.has_own_viscous_pass())
    viscous_coefficients_ = keep_(upload_values(device, sweep_coefficients(plan.steps.viscous)));
  texel_links_ = basin_.links;
  if (!plan.refinement.is_none()) {
    texel_links_ = keep_(upload_field(device, links_of(wet)));
    texel_averages_ = keep_(allocate_floats(device, texels_));
    texel_heights_ = keep_(allocate_floats(device, texels_));
  }
}

Levels WaveSolver::allocate_levels() {
  return {keep_(allocate_floats(device_, basin_.cells)), keep_(allocate_floats(device_, basin_.cells))};
}

SurfaceFields WaveSolver::advance_to(int frame, const std::function<void(std::int64_t)>& on_step) {
  const double now = time_.time_of(frame);
  const auto end_of = [&](std::int64_t step) { return time_.start + static_cast<double>(step) * plan_.steps.step; };
  const auto inject = [&](std::int64_t step) {
    if (injector_.inject(device_, std::min(now, end_of(step)), end_of(step), state_)) is_still_ = false;
  };
  const bool spans_frames = plan_.steps.frames_per_step > 1;
  if (spans_frames && next_step_ > plan_.first_step) inject(next_step_ - 1);  // drops since the last frame
  for (; next_step_ <= plan_.steps.step_reaching(frame); ++next_step_) {
    if (!is_still_) step();
    inject(next_step_);
    if (on_step) on_step(next_step_);
  }
  const Floats heights = spans_frames && !is_still_ ? blend_levels(end_of(next_step_ - 1) - now) : state_.current;
  return {heights, plan_.refinement.is_none() ? heights : reduce_to_texels(heights), texel_links_};
}

// A straight line between the levels, with their damping taken out.
Floats WaveSolver::blend_levels(double before_end) {
  const double share = before_end / plan_.steps.step;
  const Floats blended = scratch_.sweeps[0].current;
  device_.run<Pass::step>({blended,
                           state_.current,
                           state_.current,
                           state_.previous,
                           basin_.links,
                           basin_.cells,
                           {},
                           static_cast<float>(std::exp(damping_ * before_end)),
                           static_cast<float>(1 - share),
                           static_cast<float>(-share * decay_)},
                          basin_.cells.width, basin_.cells.height);
  return blended;
}

void WaveSolver::step() {
  const StepPlan& steps = plan_.steps;
  if (steps.recurrence == Recurrence::leapfrog)
    return apply_leapfrog(device_, basin_, steps.leapfrog_sweeps, decay_, state_, scratch_.sweeps[0]);

  const std::vector<double>& viscous = steps.viscous.coefficients;
  apply_series(device_, basin_,
               {.newer = state_.current,
                .older = state_.previous,
                .coefficients = advance_coefficients_,
                .terms = static_cast<int>(steps.advance.coefficients.size()),
                .gain = 2,
                .decay = decay_,
                .lag = decay_,
                .blend = viscous.size() == 1 ? static_cast<float>(-square(decay_) * viscous[0]) : 0},
               scratch_);
  std::swap(state_.current, state_.previous);
  if (!steps.has_own_viscous_pass()) return;
  apply_series(device_, basin_,
               {.newer = state_.previous,
                .older = state_.previous,
                .coefficients = viscous_coefficients_,
                .terms = static_cast<int>(viscous.size())},
               scratch_);
}

Floats WaveSolver::reduce_to_texels(Floats heights) {
  const auto [across, down] = plan_.refinement;
  device_.run<Pass::average>({heights, texel_averages_, basin_.cells, texels_, across, down}, texels_.width,
                             texels_.height);
  // Half the variance of n evenly spaced cells about a texel's centre, in texels squared.
  const auto excess = [](int n) { return static_cast<float>((1 - 1 / square(n)) / 24); };
  device_.run<Pass::sharpen>(
      {texel_averages_, texel_heights_, texel_links_, texels_, {-excess(across), -excess(down), 0}}, texels_.width,
      texels_.height);
  return texel_heights_;
}

}  // namespace ripplebake
