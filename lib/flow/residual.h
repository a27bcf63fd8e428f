// How far a river is from steady.
#pragma once

#include "flow/marcher.h"

namespace ripplebake {

// The stepped cells whose water is joined to an outlet's or an inlet's, nearest to the outlets first.
std::vector<Cell> joined_water(const Marcher& marcher, const RiverState& state);

// A river as a row of sections, each of all the cells that are as many cells from an outlet.
class Sections {
 public:
  // `marcher` must outlive it.
  Sections(const Marcher& marcher, const RiverState& state, double gravity);

  int count() const { return static_cast<int>(sections_.size()); }
  // m^3/s: the most by which the discharge through any differs from what enters above it.
  double discharge_error() const;
  // The state with each section's discharge put right, and its level moved as its losses would then have it. That is
  // a step of Newton's method on the backwater curve, and does at once what filling or draining a long river does
  // slowly.
  RiverState corrected(RiverState state) const;

 private:
  struct Section {
    double inflow = 0;  // m^3/s, from the inlets at and above it
    double stored = 0;  // m^3/s, in it and above
    // Sums, weighted by how much each cell carries.
    double weight = 1e-30;
    double depth = 0;
    double head = 0;
  };

  const Marcher& marcher_;
  std::vector<Section> sections_;
  std::vector<std::int32_t> section_of_;  // by place; -1 for water that is not joined to any
};

struct Speeds {
  double typical = 0;  // m/s: the root-mean-square, by depth
  double wave = 0;     // m/s, at the mean depth
  double change = 0;   // m/s: the root-mean-square from an earlier state
  double surge = 0;    // m/s: how much of that is the whole river speeding up
};

Speeds speeds_of(const RiverState& state, const RiverState& earlier, double gravity);

}  // namespace ripplebake
