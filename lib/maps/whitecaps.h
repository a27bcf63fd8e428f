// The scale at which a wind's crests are judged, so that its foam does not depend on the resolution.
//
// Every octave of a wind's spectrum squeezes the surface about as much as any other. Judged texel by texel, a finer
// picture would see more octaves and far more foam. So the squeeze is blurred to a scale that a draft can also hold,
// and is then scaled up by what the waves between that and the shortest that break would have added.
#pragma once

#include "scene/scene.h"

namespace ripplebake {

// The share of the squeeze that is too fine for that scale, which is kept to give a whitecap's edge its detail.
inline constexpr double kWhitecapDetail = 0.15;

struct WhitecapScale {
  double blur = 0;  // m, the standard deviation of a Gaussian; 0 with no wind
  double gain = 1;
};

WhitecapScale whitecap_scale(const Scene& scene);

}  // namespace ripplebake
