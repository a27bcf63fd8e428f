// Steady waves of one period, over beds that a test makes.
#pragma once

#include <doctest/doctest.h>

#include <complex>

#include "support/known_answers.h"

namespace ripplebake::test {

// Writes a 16-bit heightmap with a sample for each texel, and returns the scene's `terrain`.
inline json terrain_of(const Workspace& folder, const Grid& grid, const std::function<double(Vec2)>& depth_at) {
  const Plane depths = sampled(grid, depth_at);
  const double deepest = *std::max_element(depths.values.begin(), depths.values.end());
  const double span = std::max(deepest - *std::min_element(depths.values.begin(), depths.values.end()), 1e-3);
  std::string bytes;
  for (const float depth : depths.values) {
    const long sample = std::lround(65535 * (deepest - depth) / span);
    bytes += {static_cast<char>(sample & 255), static_cast<char>(sample >> 8)};
  }
  return {{"file", folder.write("bed.r16", bytes)},
          {"samples", {grid.width, grid.height}},
          {"scale", span},
          {"offset", -deepest}};
}

inline json domain_of(const Grid& grid, const json& edges) {
  return {{"size", {grid.size.x, grid.size.y}},
          {"resolution", {grid.width, grid.height}},
          {"origin", {grid.origin.x, grid.origin.y}},
          {"edges", edges}};
}

// An undamped loop of one period, with a swell from the west.
inline json swell_scene(const Grid& grid, const json& edges, double period, double amplitude) {
  return {{"domain", domain_of(grid, edges)},
          {"water", {{"damping", 0}, {"viscosity", 0}}},
          {"sources", {{{"type", "swell"}, {"edge", "west"}, {"period", period}, {"amplitude", amplitude}}}},
          {"time", {{"loop", true}, {"frames", 32}, {"fps", 32 / period}}}};
}

// A, where the height is Re(A exp(-i frequency t)), in a loop of one period.
class Train {
 public:
  explicit Train(Simulation& water, const std::string& map = "height", int channel = 0)
      : grid_(water.grid()),
        real_(water.map(map, 0)[channel]),
        imaginary_(water.map(map, water.job().clip.frames / 4)[channel]) {}

  std::complex<double> at(int x, int y) const { return {real_.at(x, y), imaginary_.at(x, y)}; }

  double amplitude_at(Vec2 position) const {
    const Vec2 cells = grid_.to_cells(position) - Vec2{0.5, 0.5};
    const int x = std::clamp(static_cast<int>(cells.x), 0, grid_.width - 2);
    const int y = std::clamp(static_cast<int>(cells.y), 0, grid_.height - 2);
    const auto along = [&](int row) { return std::lerp(std::abs(at(x, row)), std::abs(at(x + 1, row)), cells.x - x); };
    return std::lerp(along(y), along(y + 1), cells.y - y);
  }

  // The echo's share of the wave, from the beats that they make along a row between two columns.
  double reflection(int first, int end, int row) const {
    Range amplitudes{INFINITY, 0};
    for (int x = first; x < end; ++x)
      amplitudes = {std::min(amplitudes.low, std::abs(at(x, row))), std::max(amplitudes.high, std::abs(at(x, row)))};
    return (amplitudes.high - amplitudes.low) / (amplitudes.high + amplitudes.low);
  }

 private:
  Grid grid_;
  Plane real_;
  Plane imaginary_;
};

// By bisection.
inline double true_wavenumber(Water water, double depth, double period) {
  water.depth = depth;
  Range k{1e-6, 1e4};
  for (int i = 0; i < 100; ++i)
    (true_frequency(water, (k.low + k.high) / 2) < 2 * kPi / period ? k.low : k.high) = (k.low + k.high) / 2;
  return k.low;
}

// Of gravity waves.
inline double true_group_speed(const Water& water, double depth, double period) {
  const double k = true_wavenumber(water, depth, period);
  return kPi / period / k * (1 + 2 * k * depth / std::sinh(2 * k * depth));
}

inline doctest::Approx within(double value, double share) { return doctest::Approx(value).epsilon(share).scale(0); }

}  // namespace ripplebake::test
