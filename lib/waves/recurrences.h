// Runs a recurrence of any length on a device, a few sweeps at a time.
#pragma once

#include <array>
#include <vector>

#include "compute/device.h"
#include "waves/series_fit.h"

namespace ripplebake {

// The wet cells that a recurrence runs on.
struct Basin {
  Layout cells{};
  Bytes links = 0;
  Weights weights{};
};

// Two levels in time.
struct Levels {
  Floats current = 0;
  Floats previous = 0;
};

// A Series' coefficients times `scale`, in the order that the sweeps take them.
std::vector<float> sweep_coefficients(const Series& series, double scale = 1);

// One application of a series:
//   older = decay (gain newer - lag older) + laplacian(Q(L) newer + blend older)
// where Q is the sum of the series' terms. `newer` and `older` may be the same field.
struct SeriesStep {
  Floats newer = 0;
  Floats older = 0;
  Floats coefficients = 0;
  int terms = 0;
  float gain = 1;
  float decay = 1;
  float lag = 0;
  float blend = 0;
};

// The Laplacian can come before or after Q, and rounding makes the order matter. Last, it conserves volume to
// rounding. But Q makes a long wave hundreds of times taller, and the Laplacian turns the rounding of that into
// noise from cell to cell, which caustics show as speckle. So with drops wider than this it comes first.
inline constexpr double kBroadRadiusInCells = 8;

// The fields must hold zero on land and in their borders, and are left so.
struct SeriesScratch {
  std::array<Levels, 2> sweeps;
  // Only to take the Laplacian first.
  Floats laplacian = 0;
  Floats carried = 0;
};

void apply_series(Device& device, const Basin& basin, const SeriesStep& step, SeriesScratch scratch);

// Sweeps `state` and then multiplies it by `decay`. It may change places with `scratch`.
void apply_leapfrog(Device& device, const Basin& basin, int sweeps, float decay, Levels& state, Levels& scratch);

}  // namespace ripplebake
