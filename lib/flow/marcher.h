// The river on one grid, and the device's steps on it.
#pragma once

#include <array>

#include "compute/field.h"
#include "flow/riverbed.h"

namespace ripplebake {

// The river's state on the cells that are stepped, run by run.
struct RiverState {
  // Depths in m; velocities east and south on those faces, in m/s; the faces' wet cross-sections, in m; and
  // the rates at which those velocities are changing, in m/s^2.
  enum Part { depth, east, south, east_section, south_section, east_push, south_push, parts };
  std::vector<float> values;

  std::size_t cells() const { return values.size() / parts; }
  // Runs are only ever added, so an earlier state is the start of a later one.
  static std::size_t place(std::size_t cell, Part part) {
    return (cell / kRunCells * parts + part) * kRunCells + cell % kRunCells;
  }
  float at(std::size_t cell, Part part) const { return values[place(cell, part)]; }
  float& at(std::size_t cell, Part part) { return values[place(cell, part)]; }
  // Axis 0 is east, and 1 south.
  static Part speed_on(int axis) { return axis == 0 ? east : south; }
  static Part push_on(int axis) { return axis == 0 ? east_push : south_push; }
  static Part section_on(int axis) { return axis == 0 ? east_section : south_section; }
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

  // Takes some steps, and then reads the state back. With a `least_rate`, no step is longer than 1 over that.
  // RiverParams explains `slowing`.
  void march(int steps, double least_rate, double slowing, double weight_in_mean = 0);
  const RiverState& state() const { return state_; }
  void set_state(RiverState state);
  // Over the steps that have been given a weight. It is of discharges, not of velocities, so it conserves water as each
  // step does.
  RiverState mean() const;
  void forget_mean() {
    sums_.clear();
    samples_ = 0;
  }

  // Fills each hollow that the water has reached, and steps more cells wherever it has come near to those that are
  // not. True if it added any.
  bool follow_water();
  // Shares each inlet's discharge over its wet cells anew.
  void share_inflow();

  // The cell at a place in a state, and the other way; -1 for a cell that is not stepped.
  Cell cell_at(std::size_t place) const {
    const Cell run = runs_[place / kRunCells];
    return {run.x + static_cast<int>(place % kRunCells), run.y};
  }
  std::int64_t place_of(Cell cell) const {
    const std::int64_t run = cell.x < 0 || cell.y < 0 ? -1 : run_index_.at(cell.x / kRunCells, cell.y);
    return run < 0 ? -1 : run * kRunCells + cell.x % kRunCells;
  }

  // m^3/s that the inlets add to a cell.
  double inflow(Cell cell) const { return ports_[element_index(cells_, cell.x, cell.y)] * cell_area_; }
  // m^3/s that a free outlet takes from it at some depth.
  double outflow(Cell cell, double depth) const {
    return std::max(outlet_at(cell), 0.0f) * depth * std::sqrt(depth) * cell_area_;
  }
  bool is_held(Cell cell) const { return outlet_at(cell) < 0; }
  // m^3/s out through a cell's east or south face.
  double discharge(const RiverState& state, Cell cell, RiverState::Part face) const;
  RiverFields fields_of(const RiverState& state) const;
  const Riverbed& riverbed() const { return riverbed_; }

 private:
  bool add_runs_round(Cell cell);
  void fill_hollow(Cell start);
  float outlet_at(Cell cell) const { return ports_[element_count(cells_) + element_index(cells_, cell.x, cell.y)]; }

  Device& device_;
  const Riverbed& riverbed_;
  Layout cells_;
  double cell_area_;
  RiverParams params_{};
  std::vector<Cell> runs_;          // each one's first cell
  Raster<std::int32_t> run_index_;  // or -1
  std::vector<float> ports_;        // as RiverParams has them
  RiverState state_;
  Raster<std::uint8_t> is_filled_;  // 1 in the hollows that have been
  std::vector<double> sums_;        // of the states in the mean
  double samples_ = 0;

  Buffer ground_;
  Buffer depths_;
  std::array<Buffer, 2> faces_;
  Buffer pushes_;
  Buffer ports_buffer_;
  Buffer runs_buffer_;
  Buffer state_buffer_;
  std::size_t uploaded_runs_ = 0;
};

}  // namespace ripplebake
