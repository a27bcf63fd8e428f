#pragma once

#include <vector>

#include "shore/water_mask.h"
#include "waves/drop_patch.h"
#include "waves/drop_schedule.h"
#include "waves/recurrences.h"

namespace ripplebake {

// Brings a scene's drops into the solver's state. Their patches are made in parallel and summed in a fixed order
// into sparse tiles, and only those tiles go to the device.
class DropInjector {
 public:
  // `wet` is by texel and `links` by cell. Both must outlive this.
  DropInjector(const Scene& scene, const Grid& cells, const StepPlan& plan, double band_edge, const WaterMask& wet,
               const Raster<std::uint8_t>& links);

  // Adds the drops that have fallen since the last call and by `until`, as they stand at `time`, the step's end.
  // False if there were none.
  bool inject(Device& device, double until, double time, Levels state);

 private:
  void sum_batch(double time);
  void add_to_tiles(const DropPatch& patch);
  float* tile_at(int column, int row);

  Grid texels_;
  Layout layout_;
  double slack_;  // s; an impulse this little after a frame is on that frame
  const WaterMask& wet_;
  DropSchedule schedule_;
  PatchMaker maker_;

  std::vector<Drop> batch_;
  double batch_cells_ = 0;
  std::vector<float> tiles_;         // as AddTilesParams takes them
  Raster<std::int32_t> tile_index_;  // into tiles_, or -1
};

}  // namespace ripplebake
