// The exact distance from every cell of a grid to the nearest of many line segments.
#pragma once

#include <cstdint>
#include <vector>

namespace ripplebake::cpu {

// Inside lies towards (-run_y, run_x).
struct Segment {
  float x;
  float y;
  float run_x;
  float run_y;
};

// Cell (i, j) is at ((i + 0.5) cell_x, (j + 0.5) cell_y), in the segments' units, which should be about a cell.
struct NearestField {
  int width = 0;
  int height = 0;
  float cell_x = 1;
  float cell_y = 1;
  const std::uint8_t* inside = nullptr;  // 1 or 0 for each cell

  // Set one of these.
  // Distance times `scale`, no more than `farthest`, and negative where a cell is not inside.
  float* distances = nullptr;
  float scale = 1;
  float farthest = 0;
  // The unit vector to the nearest point. Each row holds three channels in turn: untouched, minus y, and x.
  float* directions = nullptr;
};

// Uses all threads. Throws Failure if there is no segment.
void find_nearest(const std::vector<Segment>& segments, const NearestField& field);

}  // namespace ripplebake::cpu
