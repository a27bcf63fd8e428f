#include "preview/landscape.h"

#include "core/error.h"
#include "shore/contour.h"
#include "shore/distance.h"
#include "shore/scan.h"
#include "waves/bed.h"

namespace ripplebake {
namespace {

struct Land {
  Raster<float> cover;
  Raster<float> ground;  // empty with no terrain
};

Land land_of_scene(const BakeReader& reader, const Grid& grid) {
  Scene scene = resolved_scene(reader.scene(), kManifestFile);
  scene.texels = grid;
  const Shore shore = find_shore(scene);
  Land land{{grid.width, grid.height}, {}};
  cover_with_water(shore.line, grid.width, grid.height, land.cover.values.data());
  if (!shore.terrain) return land;
  land.ground = depths_on(grid, scene, shore);
  for (float& value : land.ground.values) value = -value;
  return land;
}

// Metres from the water's edge, for each cell of land.
Raster<float> distances_inland(const Raster<float>& cover, const Grid& grid, Wraps wraps) {
  Scene bare;
  bare.texels = grid;
  bare.wraps = wraps;
  const auto read = [&](int x, int y, std::span<float> values) {
    std::transform(cover.row(y) + x, cover.row(y) + x + values.size(), values.begin(),
                   [](float share) { return share - 0.5f; });
  };
  const Shore shore = shore_within(trace_contour({grid.width, grid.height, false, read}, grid, wraps), bare, {});
  Raster<float> distances(grid.width, grid.height, 1e6f);
  if (has_shoreline(bare, shore)) measure_distances(bare, shore, 1e6, distances.values.data());
  for (float& value : distances.values) value = -value;
  return distances;
}

MapPicture blurred(const MapPicture& map) {
  constexpr int kSide = 96;
  constexpr int kReach = 6;
  return {tabulate<Vec3>(kSide, kSide,
                         [&](int x, int y) {
                           Vec3 sum;
                           for (int j = -kReach; j <= kReach; ++j) {
                             for (int i = -kReach; i <= kReach; ++i)
                               sum = sum + map.at((static_cast<float>(x + i) + 0.5f) / kSide,
                                                  1 - (static_cast<float>(y + j) + 0.5f) / kSide);
                           }
                           return static_cast<float>(1 / square(2 * kReach + 1)) * sum;
                         }),
          {}};
}

}  // namespace

Landscape find_landscape(const BakeReader& reader) {
  const Baked& baked = reader.baked();
  const double shrink = std::min(1.0, 1280.0 / std::max(baked.world.width, baked.world.height));
  const Grid grid{baked.world.origin, baked.world.size, std::max(static_cast<int>(baked.world.width * shrink), 1),
                  std::max(static_cast<int>(baked.world.height * shrink), 1)};
  Landscape landscape;
  Land land{{grid.width, grid.height, 1}, {}};
  try {
    land = land_of_scene(reader, grid);
  } catch (const InputError& error) {
    landscape.warnings.push_back(fmt::format("the land is shown only as far as the maps tell it: {}", error.what()));
  }

  const auto map = [&](const char* name) {
    return reader.singles().contains(name) ? &reader.singles().at(name) : nullptr;
  };
  const auto value_at = [&](const MapPicture* picture, int x, int y) {
    return picture->at(static_cast<float>((x + 0.5) / grid.width), static_cast<float>(1 - (y + 0.5) / grid.height)).x;
  };
  const MapPicture* depth = map("depth");
  const MapPicture* surface = map("surface");
  const bool is_river = reader.scene().contains("flow");
  const bool has_terrain = reader.scene().contains("terrain");
  const Raster<float> unbuilt = land.cover;
  if (is_river || !landscape.warnings.empty()) {
    const MapPicture* mask = map("mask");
    const MapPicture* sdf = map("sdf");
    land.cover = tabulate<float>(grid.width, grid.height, [&](int x, int y) {
      const float own = land.cover.at(x, y);
      return mask != nullptr    ? value_at(mask, x, y)
             : sdf != nullptr   ? std::clamp(0.5f + value_at(sdf, x, y) / static_cast<float>(grid.dx()), 0.0f, 1.0f)
             : depth != nullptr ? own * static_cast<float>(value_at(depth, x, y) > 1e-3f)
                                : own;
    });
  }
  if (is_river && surface == nullptr) land.ground = {};  // nothing says how high the river stands on it
  landscape.has_land = *std::min_element(land.cover.values.begin(), land.cover.values.end()) < 0.5f;
  landscape.is_natural = is_river || has_terrain;

  // Land that the terrain does not give is a low bank.
  const Raster<float> inland = distances_inland(land.cover, grid, baked.wraps);
  const double usual_depth = depth != nullptr ? baked.range_of("depth").high / 2 : baked.depth;
  const double bank =
      std::clamp(0.4 * usual_depth, 2 * grid.dx(), 0.015 * std::max(grid.size.x, grid.size.y) + 2 * grid.dx());
  const MapPicture valley = surface != nullptr ? blurred(*surface) : MapPicture{};
  landscape.levels = landscape.kinds = {{grid.width, grid.height}, baked.wraps};
  tbb::parallel_for(0, grid.height, [&](int y) {
    for (int x = 0; x < grid.width; ++x) {
      const double banks = std::max(inland.at(x, y), 0.0f) / bank;
      const double rock = is_river && !has_terrain ? 1 - unbuilt.at(x, y) : 0;
      // On land the map has the nearest water's level, which jumps between one reach and the next.
      const double water =
          surface != nullptr
              ? std::lerp(value_at(surface, x, y), value_at(&valley, x, y), eased(banks / 4)) - baked.level
              : 0;
      const double under = land.ground.values.empty() || (is_river && depth != nullptr && land.cover.at(x, y) >= 0.5f)
                               ? water - (depth != nullptr ? value_at(depth, x, y) : baked.depth)
                               : land.ground.at(x, y);
      const double rise = bank * (rock > 0.5 ? std::sqrt(std::min(banks, 4.0))
                                             : -std::expm1(-banks / (landscape.is_natural ? 2 : 0.5)));
      const bool is_made_up = land.ground.values.empty() || (under < water && !is_river);
      const double ground = land.cover.at(x, y) >= 0.5f ? std::min(under, water) : is_made_up ? water + rise : under;
      const double dryness = is_made_up ? banks / 2 : is_river ? banks : (ground - water) / std::min(usual_depth, 2.0);
      landscape.levels.values.at(x, y) = {static_cast<float>(ground), static_cast<float>(water), land.cover.at(x, y)};
      landscape.kinds.values.at(x, y) = {static_cast<float>(rock), static_cast<float>(std::min(dryness, 2.0)), 0};
    }
  });
  landscape.elevations = {INFINITY, -INFINITY};
  for (const Vec3& levels : landscape.levels.values.values) {
    const double top = levels.z >= 0.5f ? levels.y : levels.x;
    landscape.elevations = {std::min(landscape.elevations.low, top), std::max(landscape.elevations.high, top)};
  }
  return landscape;
}

}  // namespace ripplebake
