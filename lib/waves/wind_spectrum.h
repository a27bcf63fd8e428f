// The waves that a wind raises, before any are chosen at random.
#pragma once

#include "scene/scene.h"

namespace ripplebake {

// JONSWAP is from Hasselmann and others (1973). Phillips's is in Tessendorf's form, with Phillips's own constant.
class WindWaves {
 public:
  WindWaves(const Wind& wind, const Water& water);

  // m^2 of variance for each rad/m of wavenumber, in all directions together.
  double density(double k) const {
    return gain_ * shape(k) * std::exp(-square(square(k * wind_.shortest / (2 * kPi))));
  }
  // The share of that for each radian of direction: cos(angle / 2)^(2 s), after Longuet-Higgins.
  double spreading(Vec2 wavevector) const;
  double peak_wavenumber() const { return peak_; }
  // m: four times the root-mean-square height, with no wave faded out.
  double significant_height() const { return significant_height_; }

 private:
  double shape(double k) const;

  Wind wind_;
  Water water_;
  Vec2 downwind_;
  double peak_frequency_ = 0;  // rad/s
  double peak_ = 0;
  double gain_ = 1;
  double significant_height_ = 0;
  double exponent_;  // s
  double spreading_peak_;
};

}  // namespace ripplebake
