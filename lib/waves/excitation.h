// Which waves the solver's sources make, and for how long they are watched: what the solver must get right.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "waves/current.h"

namespace ripplebake {

class Excitation {
 public:
  Excitation() = default;
  // Swell, wind and Gerstner waves count only if the solver `carries_ambient`.
  Excitation(const Scene& scene, bool carries_ambient, const std::vector<StandingPressure>& standing);

  bool is_still() const { return kinds_.empty(); }
  // rad/m. All but a twenty-thousandth of each kind of wave's energy lies at lower wavenumbers.
  double band_edge() const { return band_edge_; }
  // rad/m. No kind has more than `share` of its energy at lower wavenumbers.
  double lowest_wavenumber(double share) const;
  // rad/m: the middle of the spectrum of the tallest kind.
  double typical_wavenumber() const { return typical_; }
  // m, from trough to crest, of the waves that arrive from outside the picture.
  double ambient_height() const { return ambient_height_; }
  // m: a drop this wide has as long waves, and as narrow a spectrum, as any source.
  double largest_radius() const { return largest_radius_; }
  // Wavenumbers whose frequencies must be right however little energy they hold, because the clip is long
  // enough to show them as standing waves. Both are 0 if there are none.
  Range standing_waves() const { return standing_; }

  // rad/s. If the sources are all swells and oscillators, every part of the water moves at these frequencies alone.
  std::optional<Range> tones() const { return tones_; }

  // The share of the energy at each of some increasing wavenumbers, every kind counting alike.
  std::vector<double> energy_shares(std::span<const double> k) const;

  // Errors e at increasing wavenumbers make the height field wrong by sqrt(sum w e^2), in relative L2.
  struct ErrorWeights {
    std::vector<double> frequency;  // w, for e relative to the frequency
    std::vector<double> decay;      // w, for e in the rate of decay, per second
  };
  ErrorWeights error_weights(std::span<const double> k) const;

 private:
  struct Kind {
    std::function<double(double)> energy;  // for each rad/m, in any unit
    double highest;                        // rad/m, past which there is none
    double age;                            // s, at which its waves are judged
    double height;                         // m, roughly
  };

  void add_drops(const Scene& scene);
  void add_movers(const Scene& scene);
  void add_ambient(const Scene& scene);
  void add_bump(DropShape shape, double radius, double age, double height);
  void add_train(double k, double age, double height);
  double wavenumber_below(const Kind& kind, double share) const;
  std::vector<double> shares_of(const Kind& kind, std::span<const double> k) const;

  Water water_;
  double texel_ = 0;
  double widest_ = 0;   // m: a source wider than this can only make the domain's own longest waves
  double way_out_ = 0;  // m that a wave may travel before it leaves by an open edge
  std::vector<Kind> kinds_;
  double band_edge_ = 0;
  double typical_ = 0;
  double ambient_height_ = 0;
  double largest_radius_ = 0;
  Range standing_;
  std::optional<Range> tones_;
};

}  // namespace ripplebake
