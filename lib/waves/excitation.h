// Which waves a scene's sources make, and for how long they are watched: what the solver must get right.
#pragma once

#include <span>
#include <vector>

#include "scene/scene.h"

namespace ripplebake {

class Excitation {
 public:
  explicit Excitation(const Scene& scene);

  bool is_still() const { return kinds_.empty(); }
  // rad/m. All but a twenty-thousandth of each kind of drop's energy lies at lower wavenumbers.
  double band_edge() const { return band_edge_; }
  double largest_radius() const { return largest_radius_; }
  // Wavenumbers whose frequencies must be right however little energy they hold, because the clip is long
  // enough to show them as standing waves. Both are 0 if there are none.
  Range standing_waves() const { return standing_; }

  // Errors e at increasing wavenumbers make the height field wrong by sqrt(sum w e^2), in relative L2.
  struct ErrorWeights {
    std::vector<double> frequency;  // w, for e relative to the frequency
    std::vector<double> decay;      // w, for e in the rate of decay, per second
  };
  ErrorWeights error_weights(std::span<const double> k) const;

 private:
  struct DropKind {
    DropShape shape;
    double radius;  // m
    double age;     // s, at which its waves are judged
  };

  double energy_density(const DropKind& kind, double k) const;
  double band_edge_of(const DropKind& kind) const;

  Water water_;
  double texel_;
  std::vector<DropKind> kinds_;
  double band_edge_ = 0;
  double largest_radius_ = 0;
  Range standing_;
};

}  // namespace ripplebake
