#include "waves/wave_solver.h"

#include "compute/field.h"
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
  plan.last_step = (scene.time.frames - 1) * plan.steps.steps_per_frame;
  return plan;
}

WaveSolver::WaveSolver(Device& device, const Scene& scene, const WavePlan& plan, const WaterMask& wet)
    : device_(device),
      plan_(plan),
      start_(scene.time.start),
      decay_(static_cast<float>(std::exp(-scene.water.damping * plan.steps.step))),
      texels_(layout_for(wet.width, wet.height)),
      links_(plan.refinement.is_none() ? links_of(wet)
                                       : links_of(refined(wet, plan.refinement.across, plan.refinement.down))),
      injector_(scene, plan.cells, plan.steps, plan.band_edge, wet, links_),
      next_step_(plan.first_step) {
  basin_ = {layout_for(links_.width, links_.height), keep(upload_field(device, links_)), plan.steps.weights};
  state_ = allocate_levels();
  scratch_.sweeps[0] = allocate_levels();
  if (!plan.steps.advance.coefficients.empty()) {
    scratch_.sweeps[1] = allocate_levels();
    if (plan.has_broad_drops) {
      scratch_.laplacian = keep(allocate_floats(device, basin_.cells));
      scratch_.carried = keep(allocate_floats(device, basin_.cells));
    }
    advance_coefficients_ = keep(upload_values(device, sweep_coefficients(plan.steps.advance, decay_)));
  }
  if (plan.steps.has_own_viscous_pass())
    viscous_coefficients_ = keep(upload_values(device, sweep_coefficients(plan.steps.viscous)));
  texel_links_ = basin_.links;
  if (!plan.refinement.is_none()) {
    texel_links_ = keep(upload_field(device, links_of(wet)));
    texel_averages_ = keep(allocate_floats(device, texels_));
    texel_heights_ = keep(allocate_floats(device, texels_));
  }
}

Address WaveSolver::keep(Buffer buffer) { return buffers_.emplace_back(std::move(buffer)).address; }

Levels WaveSolver::allocate_levels() {
  return {keep(allocate_floats(device_, basin_.cells)), keep(allocate_floats(device_, basin_.cells))};
}

SurfaceFields WaveSolver::advance_to(int frame, const std::function<void(std::int64_t)>& on_step) {
  for (; next_step_ <= frame * plan_.steps.steps_per_frame; ++next_step_) {
    if (!is_still_) step();
    if (injector_.inject(device_, start_ + static_cast<double>(next_step_) * plan_.steps.step, state_))
      is_still_ = false;
    if (on_step) on_step(next_step_);
  }
  return {state_.current, plan_.refinement.is_none() ? state_.current : reduce_to_texels(), texel_links_};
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

Floats WaveSolver::reduce_to_texels() {
  const auto [across, down] = plan_.refinement;
  device_.run<Pass::average>({state_.current, texel_averages_, basin_.cells, texels_, across, down}, texels_.width,
                             texels_.height);
  // Half the variance of n evenly spaced cells about a texel's centre, in texels squared.
  const auto excess = [](int n) { return static_cast<float>((1 - 1 / square(n)) / 24); };
  device_.run<Pass::sharpen>(
      {texel_averages_, texel_heights_, texel_links_, texels_, {-excess(across), -excess(down), 0}}, texels_.width,
      texels_.height);
  return texel_heights_;
}

}  // namespace ripplebake
