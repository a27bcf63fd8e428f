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

// The remainder from 0 up to `period`, for negative values too.
constexpr int wrapped(int value, int period) { return (value % period + period) % period; }
inline double wrapped(double value, double period) { return value - period * std::floor(value / period); }
// From 0 to 1 as `t` is, and level at both ends.
constexpr double eased(double t) { return t <= 0 ? 0 : t >= 1 ? 1 : t * t * (3 - 2 * t); }

// The smooth curve through four evenly spaced values, `t` of the way from the second to the third.
constexpr double catmull_rom(double a, double b, double c, double d, double t) {
  return b + t / 2 * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
}

struct Range {
  double low = 0;
  double high = 0;
};

struct Vec2 {
  double x = 0;
  double y = 0;
};

constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
constexpr Vec2 operator*(double scale, Vec2 a) { return {scale * a.x, scale * a.y}; }
constexpr double dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
// Positive if `b` is turned from `a` as y is from x.
constexpr double cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
inline Vec2 towards(double angle) { return {std::cos(angle), std::sin(angle)}; }
inline double length(Vec2 a) { return std::hypot(a.x, a.y); }

struct Cell {
  int x = 0;  // column, from the west
  int y = 0;  // row, from the north

  bool operator==(const Cell&) const = default;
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

  Vec2 to_world(Vec2 cells) const { return {origin.x + cells.x * dx(), origin.y + size.y - cells.y * dy()}; }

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
