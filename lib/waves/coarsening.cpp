#include "waves/coarsening.h"

#include <atomic>

#include "core/error.h"
#include "shore/neighbours.h"
#include "waves/stencil_spectrum.h"

namespace ripplebake {
namespace {

constexpr double kLeastRatio = 1.25;  // which halves the solver's work

Grid coarser(const Grid& texels, double ratio) {
  const auto count = [&](int fine) { return static_cast<int>(std::ceil(fine / ratio)); };
  return {texels.origin, texels.size, count(texels.width), count(texels.height)};
}

bool holds_waves(const Scene& scene, const Excitation& excitation, const Grid& cells) {
  constexpr double kError = 0.004;  // a third of that for which a grid is refined
  const double side = coarser_side(cells);
  return cells.cells() >= 256 * 256 && std::min(cells.width, cells.height) >= 16 &&
         excitation.band_edge() * side < 1.15 && excitation.typical_wavenumber() * side < 0.5 &&
         grid_error(scene, excitation, cells) < kError;
}

Shore rescaled(const Shore& shore, const Scene& fine, const Scene& coarse) {
  const auto scaled = [&](Shoreline line) {
    for (Ring& ring : line) {
      // Divided last, so that a point on the domain's edge stays exactly on it.
      for (Vec2& point : ring)
        point = {point.x * coarse.texels.width / fine.texels.width,
                 point.y * coarse.texels.height / fine.texels.height};
    }
    return line;
  };
  Shore result = shore_within(scaled(shore.line), coarse, {});
  result.water_share = shore.water_share;
  result.terrain = shore.terrain;
  for (const Absorber& absorber : shore.absorbers) result.absorbers.push_back({absorber.share, scaled(absorber.line)});
  return result;
}

template <class Holds>
bool holds_everywhere(const WaterMask& mask, const Holds& holds) {
  std::atomic<bool> is_so = true;
  tbb::parallel_for(0, mask.height, [&](int y) {
    for (int x = 0; x < mask.width && is_so; ++x) {
      if (mask.at(x, y) != 0 && !holds(x, y)) is_so = false;
    }
  });
  return is_so;
}

// A texel is blended from the cells within three of it, and land there shows the water that is nearest. So all the
// water within six must be its own, and not across a wall. And some of that must be wide enough to hold a wave.
bool holds_shores(const CoarseWater& coarse, const Grid& texels, const WaterMask& wet) {
  constexpr int kReach = 6;
  const Wraps wraps = coarse.scene.wraps;
  const SolverGrid grid{coarse.scene.texels,
                        wraps,
                        {},
                        {wraps.east_west ? kBorderColumns : 0, wraps.east_west ? kBorderColumns : 0,
                         wraps.north_south ? kBorderColumns : 0, wraps.north_south ? kBorderColumns : 0}};
  const WaterMask water = grid.extended(coarse.wet);
  const CellMap map{grid.texels(), {}, links_of(water), true};
  const Cell corner = grid.corner({});
  const auto round = [&](Cell at, int reach) {
    return map.window_over({1.0 * at.x - reach, 1.0 * at.y - reach}, {at.x + reach + 1.0, at.y + reach + 1.0});
  };
  const auto is_plain = [&](int x, int y) {
    const Cell at{x + corner.x, y + corner.y};
    if (map.links.at(at.x, at.y) == kLinkAll) return true;
    const Window near = round(at, kReach);
    const Window far = round(at, 2 * kReach);
    const Raster<std::uint8_t> joined = map.joined_to({at}, far);
    bool has_room = false;
    for (int j = near.top; j < near.bottom; ++j) {
      for (int i = near.left; i < near.right; ++i) {
        if (water.at(i, j) != 0 && joined.at(i - far.left, j - far.top) == 0) return false;
        has_room = has_room || map.links.at(i, j) == kLinkAll;
      }
    }
    return has_room;
  };
  const auto is_beside_water = [&](int x, int y) {
    const Cell own = coarse.scene.texels.cell_at(texels.to_world({x + 0.5, y + 0.5}));
    if (coarse.wet.at(own.x, own.y) != 0) return true;
    const Window near = round({own.x + corner.x, own.y + corner.y}, 2);
    for (int j = near.top; j < near.bottom; ++j) {
      if (std::find(water.row(j) + near.left, water.row(j) + near.right, 1) != water.row(j) + near.right) return true;
    }
    return false;
  };
  return holds_everywhere(coarse.wet, is_plain) && holds_everywhere(wet, is_beside_water);
}

}  // namespace

std::shared_ptr<CoarseWater> coarsen_shore(const Scene& scene, const Shore& shore, const WaterMask& wet, double ratio) {
  auto coarse = std::make_shared<CoarseWater>(CoarseWater{scene});
  coarse->scene.shore = {};
  while (ratio >= kLeastRatio) {
    coarse->scene.texels = coarser(scene.texels, std::exchange(ratio, ratio / 1.3));
    coarse->shore = rescaled(shore, scene, coarse->scene);
    try {
      coarse->wet = wave_texels(coarse->scene, coarse->shore);
    } catch (const InputError&) {
      continue;  // a source by the shore is on land there
    }
    if (!has_land(shore, wet) || holds_shores(*coarse, scene.texels, wet)) return coarse;
  }
  return nullptr;
}

std::shared_ptr<CoarseWater> coarsen(const Scene& scene, const Shore& shore, const WaterMask& wet,
                                     const Excitation& excitation) {
  if (excitation.is_still() || scene.flow || scene.texels.cells() <= 512 * 512) return nullptr;
  double ratio = kLeastRatio;
  if (!holds_waves(scene, excitation, coarser(scene.texels, ratio))) return nullptr;
  while (holds_waves(scene, excitation, coarser(scene.texels, 1.06 * ratio))) ratio *= 1.06;
  return coarsen_shore(scene, shore, wet, ratio);
}

}  // namespace ripplebake
