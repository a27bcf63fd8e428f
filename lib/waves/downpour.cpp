#include "waves/downpour.h"

#include "waves/dispersion.h"
#include "waves/drop_patch.h"

namespace ripplebake {

Downpour::Downpour(Device& device, const Scene& scene, const WavePlan& plan, Stepper& stepper)
    : device_(device), scene_(scene), plan_(plan), stepper_(stepper), stamper_(device, plan.water.cells) {
  const double turn = angular_frequency(scene.water, plan.excitation.band_edge()) * plan.steps.step;
  squared_ages_ = turn < 0.5 ? std::vector{0.0, 0.85} : std::vector{0.0, 0.42, 0.92};
}

bool Downpour::can_take(const Drop& drop) const {
  const StepPlan& steps = plan_.steps;
  return steps.recurrence == Recurrence::series && plan_.bed.is_level() &&
         drop.radius >= kNarrowestSeed * coarser_side(plan_.water.cells.grid) &&
         viscous_decay(scene_.water, 1.5 / drop.radius) * steps.step < 0.003;
}

double Downpour::core_seconds() const {
  constexpr double kSweepsPerSeries = 24;
  return 2 * static_cast<double>(squared_ages_.size() * plan_.water.cells.grid.cells()) * kSweepsPerSeries /
         kSeriesUpdatesPerCoreSecond;
}

void Downpour::prepare() {
  constexpr double kTolerance = 0.004;  // relative L2, once
  const Grid& cells = plan_.water.cells.grid;
  const StencilSpectrum stencil(cells, plan_.water.is_cut());
  const int count = static_cast<int>(std::clamp<double>(kPi / stencil.angle(0.1 / plan_.excitation.largest_radius()),
                                                        512, most_useful_samples(cells)));
  const WaveModes modes(scene_.water, stencil, plan_.excitation.band_edge(), count);
  const std::vector<double> shares = plan_.excitation.energy_shares(modes.k);
  const double radius = 1.6 / plan_.excitation.typical_wavenumber();
  std::vector<std::vector<double>> differences;  // Newton's divided ones
  for (std::size_t age = 0; age < squared_ages_.size(); ++age) {
    // The last is multiplied by so little that it can be rough.
    const double usual_gain = age == 0 ? 1 : age == 1 ? 0.6 : 0.25;
    std::vector<double>& targets = differences.emplace_back(count);
    std::vector<double> weights(count);
    for (int i = 0; i < count; ++i) {
      const double turn = modes.frequency[i] * plan_.steps.step;
      const double shown = texel_filter(coarser_side(scene_.texels), modes.k[i]);
      targets[i] = shown * std::cos(turn * std::sqrt(squared_ages_[age]));
      for (std::size_t earlier = 0; earlier < age; ++earlier)
        targets[i] = (targets[i] - differences[earlier][i]) / (squared_ages_[age] - squared_ages_[earlier]);
      // An error in how the ages differ is a velocity, which a slow wave turns into more height.
      const double share =
          shares[i] / std::max(square(shown), 0.05) + kink_share(radius, modes.k[i], modes.k_step(i)) + 1e-6 / count;
      weights[i] = usual_gain * std::sqrt(share) / (age == 0 ? 1 : std::min(turn, 1.0));
    }
    SeriesFit fit(modes.mu, weights, targets, age == 0 ? 1 : 0);
    do fit.add_term();
    while (fit.error() > kTolerance && !fit.is_full());
    series_.push_back(upload_terms(device_, keep_, fit.series()));
  }
  const int planes = static_cast<int>(squared_ages_.size());
  const Layout& layout = stepper_.basin().cells();
  shapes_ = {keep_(allocate_planes(device_, layout, planes)), keep_(allocate_planes(device_, layout, planes))};
}

void Downpour::add(const Drop& drop, double age) {
  if (series_.empty()) prepare();
  is_empty_ = false;
  StampParams into{.first = shapes_.current,
                   .second = shapes_.previous,
                   .planes = static_cast<int>(squared_ages_.size()),
                   .hollow = drop.shape == DropShape::crater ? 1.0f : 0.0f};
  const auto blend = [&](double steps, double scale, float* gains) {
    for (int i = 0; i < into.planes; ++i) {
      gains[i] = single(scale);
      scale *= square(steps) - squared_ages_[i];
    }
  };
  blend(age / plan_.steps.step, 1, into.first_gains);
  blend(age / plan_.steps.step - 1, 1.0 / stepper_.decay(), into.second_gains);
  const Footprint shape{.centre = drop.position,
                        .spread = {drop.radius, drop.radius},
                        .strength = drop.amplitude * std::exp(-scene_.water.damping * age)};
  stamper_.stamp({&shape, 1}, into);
}

bool Downpour::pour(Levels state) {
  if (std::exchange(is_empty_, true)) return false;
  const Basin& basin = stepper_.basin();
  for (int i = 0; i < static_cast<int>(series_.size()); ++i) {
    const Levels shapes{plane_at(shapes_.current, basin.cells(), i), plane_at(shapes_.previous, basin.cells(), i)};
    copy_ghosts(device_, basin, shapes);
    for (const Floats Levels::*level : {&Levels::current, &Levels::previous}) {
      apply_series(
          device_, basin,
          {.newer = shapes.*level, .older = state.*level, .terms = series_[i], .gain = i == 0 ? 1.0f : 0.0f, .lag = -1},
          stepper_.scratch());
      combine(device_, basin.cells(), shapes.*level, {.first = shapes.*level, .gain = 0});
    }
  }
  return true;
}

}  // namespace ripplebake
