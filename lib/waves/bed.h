// Terrain as the solver sees it.
#pragma once

#include "waves/excitation.h"
#include "waves/wet_cells.h"

namespace ripplebake {

// Metres from the terrain up to the water's level, or a river's solved depth, at the centre of each cell of a grid over
// the domain: negative on land, and 0 where there is no data.
Raster<float> depths_on(const Grid& grid, const Scene& scene, const Shore& shore);

// m. The scene's depth is never less, even where the terrain lies at the water's level.
inline constexpr float kLeastDepth = 1e-4f;
inline bool is_too_shallow_for_waves(const Scene& scene) { return scene.terrain && scene.water.depth <= kLeastDepth; }

struct Bed {
  Raster<float> true_depths;  // m, by cell, margins included
  // The same, but no deeper than the longest waves can feel, which bounds the series; never zero; and at most twice
  // as deep as a neighbour, which bounds the highest frequency. 0 on land.
  Raster<float> depths;
  double deepest = 0;  // of `depths`
  double shallowest = 0;
  std::array<double, 9> usual_depths{};  // rising, each standing for a ninth of the water

  double middling() const { return usual_depths[4]; }
  bool is_level() const { return depths.values.empty(); }
};

Bed find_bed(const Scene& scene, const Shore& shore, const Excitation& excitation, const SolverGrid& grid,
             const WaterMask& wet_cells);

}  // namespace ripplebake
