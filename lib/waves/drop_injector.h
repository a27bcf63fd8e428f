#pragma once

#include <vector>

#include "waves/downpour.h"
#include "waves/drop_patch.h"
#include "waves/drop_schedule.h"
#include "waves/energy_guard.h"

namespace ripplebake {

// Brings a scene's drops into the solver's state. Their patches are made in parallel and summed in a fixed order
// into sparse tiles, and only those tiles go to the device. When a step has so many that it would be quicker, they
// are taken together as a downpour.
class DropInjector {
 public:
  // All must outlive it.
  DropInjector(Device& device, const Scene& scene, const WavePlan& plan, Stepper& stepper, EnergyGuard& guard);

  // Adds the drops that have fallen since the last call and by `until`, as they stand at `time`, the step's end.
  // False if there were none. The state's ghosts are left wrong.
  bool inject(double until, double time, Levels state);
  void rewind_to(double time) { schedule_.rewind_to(time); }

 private:
  void make_patches(const std::vector<Drop>& drops, double time);
  void add_to_tiles(const DropPatch& patch);
  float* tile_at(int column, int row);
  void send_tiles(Levels state);

  Device& device_;
  const WetCells& wet_;
  EnergyGuard& guard_;
  DropSchedule schedule_;
  PatchMaker maker_;
  Downpour downpour_;

  std::vector<float> tiles_;         // as AddTilesParams takes them
  Raster<std::int32_t> tile_index_;  // into tiles_, or -1
};

}  // namespace ripplebake
