// Waves that are long beside the texels are solved on fewer cells. The solver's work grows as the cube of the
// resolution, and past what the waves and the shores need, that buys nothing.
#pragma once

#include "waves/wave_plan.h"

namespace ripplebake {

// The same water, on a coarser picture.
struct CoarseWater {
  Scene scene;
  Shore shore;
  WaterMask wet;
  WavePlan plan;
};

// With no plan yet, on cells up to `ratio` times the size. Null if that would save little, or lose a thin wall or a
// narrow channel.
std::shared_ptr<CoarseWater> coarsen_shore(const Scene& scene, const Shore& shore, const WaterMask& wet, double ratio);

// The same, at the ratio that loses none of the waves.
std::shared_ptr<CoarseWater> coarsen(const Scene& scene, const Shore& shore, const WaterMask& wet,
                                     const Excitation& excitation);

}  // namespace ripplebake
