// Random numbers from a counter hash, so that a seed means the same on every machine and any part of a
// sequence can be had without the parts before it. The mixer is SplitMix64 (Steele, Lea and Flood, 2014).
#pragma once

#include <cstdint>

namespace ripplebake {

class Random {
 public:
  explicit Random(std::uint64_t seed) : key_(mix(seed + kGoldenRatio)) {}

  // An independent sequence, the same for the same label whatever has been drawn from this one.
  Random branch(std::uint64_t label) const { return Random(key_ ^ mix(label)); }

  // Uniform in [0, 1).
  double uniform() { return static_cast<double>(mix(key_ + ++drawn_ * kGoldenRatio) >> 11) * 0x1p-53; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }

 private:
  static constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;

  static std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  std::uint64_t key_;
  std::uint64_t drawn_ = 0;
};

}  // namespace ripplebake
