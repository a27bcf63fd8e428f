#include "waves/ambient_drive.h"

#include "waves/dispersion.h"

namespace ripplebake {

AmbientDrive::AmbientDrive(const AmbientContext& context)
    : device_(context.device),
      cells_(layout_for(context.plan.water.wet.width, context.plan.water.wet.height)),
      step_(context.plan.steps.step),
      older_gain_(std::exp(context.scene.water.damping * step_)),
      starts_whole_(!context.plan.sums_laps),
      rides_current_(context.plan.steps.rides_current) {
  if (!context.plan.carries_ambient) return;
  constexpr double kRadiansToSetIn = 25;
  steps_to_set_in_ = static_cast<int>(std::min(
      kRadiansToSetIn / (angular_frequency(context.scene.water, context.plan.excitation.typical_wavenumber()) * step_),
      4000.0));
  for (std::unique_ptr<Ambient>& waves : make_ambient(context)) {
    const Raster<float> presence =
        tabulate<float>(cells_.width, cells_.height, [&](int x, int y) { return waves->presence(x, y); });
    const Raster<float> pull = tabulate<float>(cells_.width, cells_.height, [&](int x, int y) {
      // On a river only the heights are lost and renewed, at twice the rate.
      const double share = waves->pull(x, y);
      return rides_current_ && share > 0 ? share * (2 - std::min(share / presence.at(x, y), 1.0)) : share;
    });
    drives_.push_back({std::move(waves),
                       keep_(upload_values(device_, as_planes({&presence, &pull}))),
                       {keep_(allocate_floats(device_, cells_)), keep_(allocate_floats(device_, cells_))}});
  }
}

// The water's flux is what all the earlier slopes have given it. So a pressure of the sum of the earlier heights, as if
// they had set in smoothly, starts the waves travelling.
void AmbientDrive::start_on_river(Drive& drive, double since, double strength, Levels state) const {
  combine(device_, cells_, state.current, {drive.heights.current, strength, drive.weights, state.current, 1});
  for (int back = 1; back < steps_to_set_in_; ++back) {
    drive.waves->add(Motion::height, since - back * step_, {}, {drive.heights.previous});
    const double share = std::erfc(6 * (1.0 * back / steps_to_set_in_ - 0.5)) / 2;
    combine(device_, cells_, state.previous,
            {drive.heights.previous, share * strength, drive.weights, state.previous, 1});
  }
}

void AmbientDrive::drive(double since, double strength, Levels state) {
  for (Drive& each : drives_) {
    if (!has_begun_) each.waves->add(Motion::height, since - step_, {}, {each.heights.current});
    std::swap(each.heights.current, each.heights.previous);
    each.waves->add(Motion::height, since, {}, {each.heights.current});
    const Floats weights = plane_at(each.weights, cells_, !has_begun_ && starts_whole_ ? 0 : 1);
    if (rides_current_ && !has_begun_) {
      start_on_river(each, since, strength, state);
      continue;
    }
    if (rides_current_) {
      // The losses are taken from the heights as they were halfway through the step.
      for (const Floats heights : {each.heights.current, each.heights.previous})
        combine(device_, cells_, state.current, {heights, strength / 2, weights, state.current, 1});
      continue;
    }
    combine(device_, cells_, state.current, {each.heights.current, strength, weights, state.current, 1});
    combine(device_, cells_, state.previous,
            {each.heights.previous, strength * older_gain_, weights, state.previous, 1});
  }
  has_begun_ = true;
}

}  // namespace ripplebake
