// World coordinates, and the grids of cells that cover a domain.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>

namespace ripplebake {

inline constexpr double kPi = std::numbers::pi;

constexpr double radians(double degrees) { return degrees * kPi / 180; }
constexpr double square(double value) { return value * value; }
constexpr int divide_up(int value, int divisor) { return (value + divisor - 1) / divisor; }
constexpr int round_up(int value, int multiple) { return divide_up(value, multiple) * multiple; }

struct Vec2 {
  double x = 0;
  double y = 0;
};

constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
constexpr Vec2 operator*(double scale, Vec2 a) { return {scale * a.x, scale * a.y}; }
inline double length(Vec2 a) { return std::hypot(a.x, a.y); }

struct Cell {
  int x = 0;  // column, from the west
  int y = 0;  // row, from the north
};

// Equal cells over a rectangle of the world, stored like an image: the first row is the northmost.
struct Grid {
  Vec2 origin;  // m, the south-west corner
  Vec2 size;    // m
  int width = 0;
  int height = 0;

  double dx() const { return size.x / width; }
  double dy() const { return size.y / height; }
  std::size_t cells() const { return static_cast<std::size_t>(width) * height; }

  // The same rectangle with each cell cut into `across` by `down`.
  Grid refined(int across, int down) const { return {origin, size, width * across, height * down}; }

  // Cells east and south of the north-west corner, so cell (i, j) is centred at (i + 0.5, j + 0.5).
  Vec2 to_cells(Vec2 world) const { return {(world.x - origin.x) / dx(), (origin.y + size.y - world.y) / dy()}; }

  bool contains(Vec2 world) const {
    return world.x >= origin.x && world.x <= origin.x + size.x && world.y >= origin.y && world.y <= origin.y + size.y;
  }

  // The cell that holds a point of the rectangle, its border included.
  Cell cell_at(Vec2 world) const {
    const Vec2 at = to_cells(world);
    return {std::clamp(static_cast<int>(at.x), 0, width - 1), std::clamp(static_cast<int>(at.y), 0, height - 1)};
  }
};

}  // namespace ripplebake
