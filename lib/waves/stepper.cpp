#include "waves/stepper.h"

#include "waves/stencil_spectrum.h"

namespace ripplebake {

Stepper::Stepper(Device& device, const Water& water, const WavePlan& plan)
    : device_(device), steps_(plan.steps), decay_(single(std::exp(-water.damping * plan.steps.step))) {
  const WetCells& wet = plan.water;
  const Grid& cells = wet.cells.grid;
  basin_.ghosts = wet.cells.ghosts;
  basin_.stencil.cells = layout_for(cells.width, cells.height);
  basin_.stencil.links = keep_(upload_field(device, wet.cells.links));
  basin_.stencil.weights = steps_.weights;
  basin_.stencil.is_cut = static_cast<int>(wet.is_cut());
  if (wet.is_cut())
    basin_.stencil.openings =
        keep_(upload_values(device, as_planes({&wet.east_faces, &wet.south_faces, &wet.per_water})));

  scratch_.sweeps[0] = {allocate(), allocate()};
  if (steps_.recurrence == Recurrence::leapfrog) return;
  scratch_.sweeps[1] = {allocate(), allocate()};
  if (!plan.bed.is_level() || plan.excitation.largest_radius() > kBroadRadiusInCells * coarser_side(cells)) {
    scratch_.laplacian = allocate();
    scratch_.carried = allocate();
  }
  if (plan.bed.is_level()) {
    advance_ = upload_terms(device, keep_, steps_.advance, decay_);
    if (steps_.has_own_viscous_pass()) viscous_terms_ = upload_terms(device, keep_, steps_.viscous);
    return;
  }
  advance_ = upload_terms(device, keep_, steps_.advance);
  const double per_unit = StencilSpectrum(cells, wet.is_cut()).largest_eigenvalue() / 4;
  correction_ = upload_terms(device, keep_, steps_.correction);
  spare_ = allocate();
  // Left out where it would take under a thousandth of the band's shortest waves in an hour.
  if (4 * water.viscosity * square(plan.excitation.band_edge()) > 1e-3 / 3600)
    viscous_ = single(4 * water.viscosity * steps_.step * per_unit * decay_);
  upload_grades(plan.bed);
}

void Stepper::upload_grades(const Bed& bed) {
  const auto power = [&](int exponent, double sign) {
    return tabulate<float>(bed.depths.width, bed.depths.height, [&](int x, int y) {
      const double root = std::sqrt(bed.depths.at(x, y) / bed.deepest);
      return sign * (exponent == 1 ? root : exponent == 3 ? root * root * root : square(root * root));
    });
  };
  const Raster<float> speed = power(4, 1);
  const Raster<float> factor = power(3, -1);
  const Raster<float> root = power(1, 1);
  const Floats grades = keep_(upload_values(device_, as_planes({&speed, &factor, &root})));
  const Floats potential = plane_at(grades, basin_.cells(), 1);
  add_laplacian(device_, basin_, scratch_.laplacian, {.potential = plane_at(grades, basin_.cells(), 2)});
  combine(device_, basin_.cells(), potential, {.first = potential, .weights = scratch_.laplacian});
  basin_.stencil.grades = grades;
  basin_.stencil.is_graded = 1;
}

void Stepper::step(Levels& state) {
  if (steps_.recurrence == Recurrence::leapfrog)
    return apply_leapfrog(device_, basin_, steps_.leapfrog_sweeps, decay_, state, scratch_.sweeps[0]);
  if (basin_.stencil.is_graded != 0) return step_over_terrain(state);
  step_over_level_bed(state);
}

void Stepper::step_over_level_bed(Levels& state) {
  const std::vector<double>& viscous = steps_.viscous.coefficients;
  apply_series(device_, basin_,
               {.newer = state.current,
                .older = state.previous,
                .terms = advance_,
                .gain = 2,
                .decay = decay_,
                .lag = decay_,
                .blend = viscous.size() == 1 ? single(-square(decay_) * viscous[0]) : 0},
               scratch_);
  std::swap(state.current, state.previous);
  if (steps_.has_own_viscous_pass())
    apply_series(device_, basin_, {.newer = state.previous, .older = state.previous, .terms = viscous_terms_},
                 scratch_);
}

void Stepper::step_over_terrain(Levels& state) {
  const Layout& cells = basin_.cells();
  Basin level = basin_;
  level.stencil.is_graded = 0;
  apply_series(
      device_, level,
      {.newer = state.current, .older = spare_, .terms = correction_, .gain = single(steps_.correction.constant)},
      scratch_);
  device_.run<Pass::bed_slope>({scratch_.laplacian, spare_, basin_.stencil}, cells.width, cells.height);
  copy_ghosts(device_, basin_, {scratch_.laplacian, scratch_.laplacian});
  const Floats sum = sum_series(device_, basin_, {.source = scratch_.laplacian, .terms = advance_}, scratch_.sweeps);
  device_.run<Pass::bed_step>({spare_, sum, state.current, state.previous, basin_.stencil, decay_, viscous_},
                              cells.width, cells.height);
  copy_ghosts(device_, basin_, {spare_, spare_});
  state = {std::exchange(spare_, state.previous), state.current};
}

}  // namespace ripplebake
