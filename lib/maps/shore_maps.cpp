#include "maps/shore_maps.h"

#include <tbb/parallel_for.h>

#include <array>
#include <limits>

#include "core/error.h"
#include "maps/river_maps.h"
#include "shore/distance.h"
#include "shore/scan.h"

namespace ripplebake {
namespace {

template <class Change>
void for_each_row(const Scene& scene, float* samples, const Change& change) {
  const std::size_t width = scene.texels.width;
  tbb::parallel_for(0, scene.texels.height, [&](int y) { change(y, std::span(samples + y * width, width)); });
}

void fill_sdf(const Scene& scene, const Shore& shore, float* samples) {
  measure_distances(scene, shore, scene.shore.band.value_or(std::numeric_limits<float>::max()), samples);
}

// It stays at 1 on land, so that filtering leaves no dark line at the shore.
void fill_shore_foam(const Scene& scene, const Shore& shore, float* samples) {
  const auto width = static_cast<float>(scene.shore.foam_width);
  measure_distances(scene, shore, width, samples);
  for_each_row(scene, samples, [&](int /*y*/, std::span<float> row) {
    for (float& value : row) {
      const float nearness = 1 - std::max(value, 0.0f) / width;
      value = nearness * nearness * (3 - 2 * nearness);
    }
  });
}

void fill_mask(const Scene& scene, const Shore& shore, float* samples) {
  cover_with_water(shore.line, scene.texels.width, scene.texels.height, samples);
}

void fill_depth(const Scene& scene, const Shore& shore, float* samples) {
  for_each_row(scene, samples, [&](int y, std::span<float> row) {
    if (shore.terrain && !shore.stream) shore.terrain->read_texel_row(scene.texels, y, row);
    const std::uint8_t* wet = shore.wet_centres.row(y);
    for (std::size_t x = 0; x < row.size(); ++x) {
      const double depth = shore.stream    ? shore.stream->depth.row(y)[x]
                           : shore.terrain ? scene.water.level - row[x]
                                           : scene.water.depth;
      row[x] = wet[x] != 0 && depth > 0 ? static_cast<float>(depth) : 0;
    }
  });
}

std::optional<double> to_band(const Scene& scene, const Shore& /*shore*/) { return scene.shore.band; }
// The top speed, not either part's, so that a ribbon can turn it any way.
std::optional<double> to_top_speed(const Scene& scene, const Shore& shore) {
  if (scene.output.flow_consumer == FlowConsumer::hdrp) return 1;
  float squared = 1e-12f;
  for (std::size_t i = 0; shore.stream && i < shore.stream->east.values.size(); ++i)
    squared = std::max(squared, shore.stream->east.values[i] * shore.stream->east.values[i] +
                                    shore.stream->north.values[i] * shore.stream->north.values[i]);
  return std::sqrt(squared);
}
std::optional<double> to_one(const Scene& /*scene*/, const Shore& /*shore*/) { return 1; }
std::optional<double> to_largest(const Scene& /*scene*/, const Shore& /*shore*/) { return std::nullopt; }

}  // namespace

const ShoreMapKind& shore_map_kind(const std::string& name) {
  static const std::array<ShoreMapKind, 9> kKinds = {{
      {"sdf", "m", 1, true, true, Precision::single, to_band, fill_sdf},
      {"shore_direction", "1", 3, true, true, Precision::half, to_one, measure_directions},
      {"shore_foam", "1", 1, false, true, Precision::half, to_one, fill_shore_foam},
      {"mask", "1", 1, false, false, Precision::half, to_one, fill_mask},
      {"depth", "m", 1, false, false, Precision::half, to_largest, fill_depth},
      {"flow", "m/s", 3, true, false, Precision::half, to_top_speed, fill_flow},
      {"surface", "m", 1, true, false, Precision::single, to_largest, fill_surface},
      {"flow_foam", "1", 1, false, false, Precision::half, to_one, fill_flow_foam},
      {"flow_noise", "1", 1, false, false, Precision::half, to_one, fill_flow_noise},
  }};
  for (const ShoreMapKind& kind : kKinds) {
    if (name == kind.name) return kind;
  }
  throw Failure("there is no map named {}", name);
}

}  // namespace ripplebake
