// A picture for people to look at.
#pragma once

#include <array>

#include "core/geometry.h"
#include "image/png_encoder.h"

namespace ripplebake {

// Linear red, green and blue, or a point or a direction: east, north and up.
struct Vec3 {
  float x = 0;
  float y = 0;
  float z = 0;
};

constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 operator*(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
constexpr Vec3 operator*(float scale, Vec3 a) { return {scale * a.x, scale * a.y, scale * a.z}; }
constexpr float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec3 mix(Vec3 a, Vec3 b, float share) { return a + share * (b - a); }
inline Vec3 unit(Vec3 a) { return 1 / std::sqrt(dot(a, a)) * a; }

class Picture {
 public:
  Picture() = default;
  Picture(int width, int height) : width_(width), height_(height), lines_(std::size_t{3} * width * height, 24) {}

  int width() const { return width_; }
  int height() const { return height_; }

  // Each part from 0 to 1, as a screen shows it.
  void set(int x, int y, Vec3 shown) {
    const std::array parts{shown.z, shown.y, shown.x};
    for (int i = 0; i < 3; ++i) line(y, i)[x] = static_cast<std::uint8_t>(255.99f * std::clamp(parts[i], 0.0f, 1.0f));
  }

  // Through a film's soft shoulder, and then sRGB's curve with a little more contrast.
  void expose(int x, int y, Vec3 linear) {
    const auto shown = [](float light) {
      const float level = std::sqrt(std::clamp(1.2f * light / (0.55f + light), 0.0f, 1.0f));
      return level * (0.55f + level * (1.35f - 0.9f * level));
    };
    set(x, y, {shown(linear.x), shown(linear.y), shown(linear.z)});
  }

  void paste(const Picture& other, Cell corner) {
    for (int y = 0; y < other.height_; ++y) {
      for (int i = 0; i < 3; ++i)
        std::copy_n(&other.lines_[(std::size_t{3} * y + i) * other.width_], other.width_,
                    line(corner.y + y, i) + corner.x);
    }
  }

  PngView view() const { return {lines_.data(), width_, height_, 3, 1}; }

 private:
  std::uint8_t* line(int y, int channel) { return &lines_[(std::size_t{3} * y + channel) * width_]; }

  int width_ = 0;
  int height_ = 0;
  std::vector<std::uint8_t> lines_;
};

}  // namespace ripplebake
