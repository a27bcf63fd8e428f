// The river on one grid, and the device's steps on it.
#pragma once

#include <array>

#include "compute/field.h"
#include "flow/riverbed.h"

namespace ripplebake {

// The river's state on the cells that are stepped, run by run.
struct RiverState {
  // Depths in m; velocities east and south on those faces, in m/s; and the faces' wet cross-sections, in m.
  enum Part { depth, east, south, east_section, south_section, parts };
  std::vector<float> values;

  std::size_t cells() const { return values.size() / parts; }
  // Runs are only ever added, so an earlier state is the start of a later one.
  static std::size_t place(std::size_t cell, Part part) {
    return (cell / kRunCells * parts + part) * kRunCells + cell % kRunCells;
  }
  float at(std::size_t cell, Part part) const { return values[place(cell, part)]; }
};

// The water on every cell of a grid.
struct RiverFields {
  Raster<float> depth;
  Raster<float> east;  // m/s, at the cells' centres
  Raster<float> south;
};

class Marcher {
 public:
  // `device` and `riverbed` must outlive it.
  Marcher(Device& device, const Scene& scene, const Riverbed& riverbed, const RiverFields& first);

  // Takes some steps, and then reads the state back.
  // With a `least_rate`, no step is longer than 1 over that. RiverParams explains `slowing`.
  void march(int steps, double least_rate, double slowing);
  const RiverState& state() const { return state_; }
  void set_state(RiverState state);

  // Steps more cells wherever the water has come near to those that are not, and shares each inlet's discharge over
  // its wet cells anew. True if it added any.
  bool follow_water();

  // The cell at a place in a state, and the other way; -1 for a cell that is not stepped.
  Cell cell_at(std::size_t place) const;
  std::int64_t place_of(Cell cell) const;
  // m^3/s that the inlets add to a cell.
  double inflow(Cell cell) const { return ports_[element_index(cells_, cell.x, cell.y)] * cell_area_; }
  // m^3/s out through a cell's east or south face.
  double discharge(const RiverState& state, Cell cell, RiverState::Part face) const;
  RiverFields fields_of(const RiverState& state) const;
  const Riverbed& riverbed() const { return riverbed_; }

 private:
  bool add_runs_round(Cell cell);
  void share_inflow(const std::function<float(Cell)>& depth_at);

  Device& device_;
  const Riverbed& riverbed_;
  Layout cells_;
  double cell_area_;
  RiverParams params_{};
  std::vector<Cell> runs_;          // each one's first cell
  Raster<std::int32_t> run_index_;  // or -1
  std::vector<float> ports_;        // as RiverParams has them
  RiverState state_;

  Buffer ground_;
  Buffer depths_;
  std::array<Buffer, 2> faces_;
  Buffer ports_buffer_;
  Buffer runs_buffer_;
  Buffer state_buffer_;
  std::size_t uploaded_runs_ = 0;
};

}  // namespace ripplebake
