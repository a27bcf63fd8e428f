// Runs a recurrence of any length on a device, a few sweeps at a time.
#pragma once

#include <array>
#include <vector>

#include "compute/field.h"
#include "waves/series_fit.h"

namespace ripplebake {

// The wet cells that a recurrence runs on. Where they wrap, every function here needs its fields' ghosts to be true
// copies, and leaves them so.
struct Basin {
  Stencil stencil{};
  Cell ghosts{};

  const Layout& cells() const { return stencil.cells; }
};

// Two levels in time.
struct Levels {
  Floats current = 0;
  Floats previous = 0;
};

void copy_ghosts(Device& device, const Basin& basin, Levels fields);

// result = decay (gain newer - lag older) + scale laplacian(potential). Its ghosts are left wrong.
struct LaplacianStep {
  Floats potential = 0;
  float scale = 1;
  Floats newer = 0;  // by default the potential, as `older` is
  Floats older = 0;
  float decay = 0;
  float gain = 1;
  float lag = 0;
};

void add_laplacian(Device& device, const Basin& basin, Floats result, const LaplacianStep& step);

// A Series' coefficients times `scale`, in the order that the sweeps take them.
std::vector<float> sweep_coefficients(const Series& series, double scale = 1);

// Those, on a device.
struct Terms {
  Floats coefficients = 0;
  int count = 0;
};

Terms upload_terms(Device& device, BufferKeeper& keep, const Series& series, double scale = 1);

// The fields must hold zero on land and in their borders, and are left so.
struct SeriesScratch {
  std::array<Levels, 2> sweeps;
  // Only to take the Laplacian first.
  Floats laplacian = 0;
  Floats carried = 0;
};

// Q source + scale addend, where Q is the sum of the terms in the stencil's operator.
struct SeriesSum {
  Floats source = 0;
  Terms terms;
  Floats addend = 0;
  float scale = 0;
  Floats result = 0;  // by default, one of the scratch fields
};

// Returns the field that holds the result.
Floats sum_series(Device& device, const Basin& basin, const SeriesSum& sum, std::array<Levels, 2> scratch);

// One application of a series, over a level bed:
//   older = decay (gain newer - lag older) + laplacian(Q(L) newer + blend older)
// `newer` and `older` may be the same field.
struct SeriesStep {
  Floats newer = 0;
  Floats older = 0;
  Terms terms;
  float gain = 1;
  float decay = 1;
  float lag = 0;
  float blend = 0;
};

// The Laplacian can come before or after Q, and rounding makes the order matter. Last, it conserves volume to
// rounding. But Q makes a long wave hundreds of times taller, and the Laplacian turns the rounding of that into
// noise from cell to cell, which caustics show as speckle. So with drops wider than this it comes first.
inline constexpr double kBroadRadiusInCells = 8;

void apply_series(Device& device, const Basin& basin, const SeriesStep& step, const SeriesScratch& scratch);

// Sweeps `state` and then multiplies it by `decay`. It may change places with `scratch`. The basin must not wrap.
void apply_leapfrog(Device& device, const Basin& basin, int sweeps, float decay, Levels& state, Levels& scratch);

}  // namespace ripplebake
