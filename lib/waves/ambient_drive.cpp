#include "waves/ambient_drive.h"

namespace ripplebake {

AmbientDrive::AmbientDrive(const AmbientContext& context)
    : device_(context.device),
      cells_(layout_for(context.plan.water.wet.width, context.plan.water.wet.height)),
      step_(context.plan.steps.step),
      older_gain_(std::exp(context.scene.water.damping * step_)),
      starts_whole_(!context.plan.sums_laps) {
  if (!context.plan.carries_ambient) return;
  for (std::unique_ptr<Ambient>& waves : make_ambient(context)) {
    const Raster<float> presence =
        tabulate<float>(cells_.width, cells_.height, [&](int x, int y) { return waves->presence(x, y); });
    const Raster<float> pull =
        tabulate<float>(cells_.width, cells_.height, [&](int x, int y) { return waves->pull(x, y); });
    drives_.push_back({std::move(waves),
                       keep_(upload_values(device_, as_planes({&presence, &pull}))),
                       {keep_(allocate_floats(device_, cells_)), keep_(allocate_floats(device_, cells_))}});
  }
}

void AmbientDrive::drive(double since, double strength, Levels state) {
  for (Drive& each : drives_) {
    if (!has_begun_) each.waves->add(Motion::height, since - step_, {}, {each.heights.current});
    std::swap(each.heights.current, each.heights.previous);
    each.waves->add(Motion::height, since, {}, {each.heights.current});
    const Floats weights = plane_at(each.weights, cells_, !has_begun_ && starts_whole_ ? 0 : 1);
    combine(device_, cells_, state.current, {each.heights.current, strength, weights, state.current, 1});
    combine(device_, cells_, state.previous,
            {each.heights.previous, strength * older_gain_, weights, state.previous, 1});
  }
  has_begun_ = true;
}

}  // namespace ripplebake
