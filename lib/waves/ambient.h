// Waves that fill the water and have a closed form over a level bed: swell, wind and Gerstner waves.
#pragma once

#include <array>
#include <memory>

#include "compute/field.h"
#include "waves/wave_plan.h"

namespace ripplebake {

// The ways in which the surface moves. Each is a pair of fields, east and north, but for the height, which is one.
enum class Motion { height, shift, drift };
using MotionFields = std::array<Floats, 2>;
constexpr int field_count(Motion motion) { return motion == Motion::height ? 1 : 2; }

class Ambient {
 public:
  virtual ~Ambient() = default;

  // result = base + these waves, on every cell, `since` seconds after the first frame. `base` may be the result, or
  // null. Where the solver carries them, only heights may be asked for.
  virtual void add(Motion motion, double since, MotionFields base, MotionFields result) = 0;

  // Where the solver carries them: how much of the water is theirs at each cell, from 0 to 1, which they start with.
  virtual double presence(int x, int y) const = 0;
  // And the share of them that each step adds there. With that, the damping and the sponges draw the water towards
  // these waves, not towards rest.
  virtual double pull(int x, int y) const = 0;
};

struct AmbientContext {
  Device& device;
  const Scene& scene;
  const WavePlan& plan;
};

// All the scene's. The context's parts must outlive them.
std::vector<std::unique_ptr<Ambient>> make_ambient(const AmbientContext& context);

// Adds warnings for waves that the domain or the loop cannot hold as they were asked for. Throws InputError for a mask
// that cannot be read.
void check_ambient(Scene& scene, const WavePlan& plan);

// Wind and Gerstner waves are renewed everywhere as fast as they are damped.
class SustainedWaves : public Ambient {
 public:
  double presence(int x, int y) const override;
  double pull(int x, int y) const override;

 protected:
  // `is_detuned` if a loop has moved their frequencies off their wavelengths'.
  SustainedWaves(const AmbientContext& context, double typical_k, bool is_detuned);

  Device& device_;
  const Scene& scene_;
  const WavePlan& plan_;
  Layout cells_;
  BufferKeeper keep_;

 private:
  double typical_k_;
  double boost_ = 1;
};

std::unique_ptr<Ambient> make_swell(const AmbientContext& context, const Swell& swell);
std::unique_ptr<Ambient> make_gerstner(const AmbientContext& context, const Gerstner& gerstner);
std::unique_ptr<Ambient> make_calibration(const AmbientContext& context);
std::unique_ptr<Ambient> make_sea(const AmbientContext& context, const Wind& wind, std::uint64_t index);

}  // namespace ripplebake
