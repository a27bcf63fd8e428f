// Sunlight on the bed: kernels/refract.inl, reach_bed.inl, deposit.inl and blur.inl, once for each colour.
#include <algorithm>
#include <memory>

#include "compute/field.h"
#include "maps/lighting_window.h"
#include "maps/map.h"
#include "maps/sunlight.h"
#include "shore/neighbours.h"

namespace ripplebake {
namespace {

// The clearance counts a wrapped edge as near, so that no step of a ray passes over land beyond it.
Raster<float> clearance_within(const MapContext& context) {
  Raster<float> clearance = clearance_of(context.wet);
  const Wraps wraps = context.scene.wraps;
  if (!wraps.east_west && !wraps.north_south) return clearance;
  return tabulate<float>(clearance.width, clearance.height, [&](int x, int y) {
    const int across = wraps.east_west ? std::min(x + 1, clearance.width - x) : clearance.width + clearance.height;
    const int down = wraps.north_south ? std::min(y + 1, clearance.height - y) : clearance.width + clearance.height;
    return std::min(clearance.at(x, y), single(std::min(across, down)));
  });
}

// As ExtendParams takes it.
std::vector<float> as_table(const LitSpan& span) {
  std::vector<float> table(span.shown.begin(), span.shown.end());
  table.resize(round_up(span.count, kBorderColumns));
  return table;
}

// Water that a texel of land hides is left out, as it is from the other maps.
WaterMask shown_water(const WavePlan& waves, const LightingWindow& window) {
  const Refinement cut = waves.grid.refinement;
  return tabulate<std::uint8_t>(window.columns.count, window.rows.count, [&](int x, int y) {
    const Cell cell{window.columns.shown[x], window.rows.shown[y]};
    return waves.water.wet.at(cell.x, cell.y) & waves.water.wet_texels.at(cell.x / cut.across, cell.y / cut.down);
  });
}

// ReachBedParams::bed.
std::vector<float> bed_planes(const MapContext& context) {
  Raster<float> depths = depths_on(context.scene.texels, context.scene, context.shore);
  const Raster<float> sunlit = sunlit_shares(context.scene, depths);
  for (float& depth : depths.values) depth = std::clamp(depth, 0.0f, single(context.scene.water.depth));
  return as_planes({&depths, &sunlit});
}

class Caustics {
 public:
  explicit Caustics(const MapContext& context) : device_(context.device), surface_(context.surface) {
    const Scene& scene = context.scene;
    const Grid& cells = context.waves.water.cells.grid;
    const auto [across, down] = context.waves.grid.refinement;
    const LightingWindow span = lighting_window(scene, context.waves.grid);
    const Layout window = layout_for(span.columns.count, span.rows.count);
    const Layout texels = layout_for(scene.texels.width, scene.texels.height);

    const Bytes links = keep_(upload_field(device_, links_of(shown_water(context.waves, span))));
    const Floats clearance = keep_(upload_field(device_, clearance_within(context)));
    const Floats bed = scene.has_uneven_bed() ? keep_(upload_values(device_, bed_planes(context))) : 0;
    const Floats extended = keep_(allocate_floats(device_, window));
    const Floats offset_x = keep_(allocate_floats(device_, window));
    const Floats offset_y = keep_(allocate_floats(device_, window));
    const Floats entering = keep_(allocate_floats(device_, window));
    const Floats tally = keep_(allocate_floats(device_, texels));
    const Floats landed = keep_(allocate_floats(device_, texels));
    const Floats blurred = keep_(allocate_floats(device_, texels));
    const bool has_land =
        std::find(context.wet.values.begin(), context.wet.values.end(), 0) != context.wet.values.end();
    extend_ = {0,
               extended,
               keep_(upload_values(device_, as_table(span.columns))),
               keep_(upload_values(device_, as_table(span.rows))),
               layout_for(cells.width, cells.height),
               window};
    collect_ = {tally, landed, clearance, texels};

    const double depth = scene.water.depth;
    const double level_part = std::cos(radians(scene.light.elevation));
    const auto blur = [&](double radius, int size, bool wraps) {
      const std::vector<float> taps = disc_taps(radius, size);
      return BlurParams{landed, blurred, keep_(upload_values(device_, taps)), clearance,
                        {},     texels,  static_cast<int>(taps.size()) - 1,   static_cast<int>(wraps)};
    };
    // Over terrain the sun's image is as wide as at the middling depth.
    const Bed& ground = context.waves.solver().bed;
    const double blurring = ground.is_level() ? 1 : ground.middling() / depth;
    for (const Sunbeam& beam : sunbeams(scene.light, depth)) {
      const Landing landing{
          .window = window,
          .texels = texels,
          .first_x = single(1.0 * span.columns.first / across),
          .first_y = single(1.0 * span.rows.first / down),
          .cell_x = single(1.0 / across),
          .cell_y = single(1.0 / down),
          .shift_x = single(depth * beam.drift.x / scene.texels.dx()),
          .shift_y = single(-depth * beam.drift.y / scene.texels.dy()),
          .period_x = single(1.0 * span.columns.period / across),
          .period_y = single(1.0 * span.rows.period / down),
          .wraps = (scene.wraps.east_west ? kLinkEast : 0) | (scene.wraps.north_south ? kLinkSouth : 0)};
      colours_.push_back(
          {{.heights = extended,
            .links = links,
            .offset_x = offset_x,
            .offset_y = offset_y,
            .light = entering,
            .window = window,
            .per_dx = single(1 / cells.dx()),
            .per_dy = single(1 / cells.dy()),
            .texels_per_metre_x = single(1 / scene.texels.dx()),
            .texels_per_metre_y = single(1 / scene.texels.dy()),
            .sun_east = single(level_part * std::cos(radians(scene.light.azimuth))),
            .sun_north = single(level_part * std::sin(radians(scene.light.azimuth))),
            .sun_up = single(std::sin(radians(scene.light.elevation))),
            .inverse_ior = single(1 / beam.ior),
            .depth = single(depth),
            .still_east = single(beam.drift.x),
            .still_north = single(beam.drift.y)},
           {offset_x, offset_y, entering, extended, bed, landing, static_cast<int>(bed != 0), single(depth),
            single(beam.absorption), single(scene.texels.dx()), single(scene.texels.dy())},
           {tally, offset_x, offset_y, entering, clearance, landing, static_cast<int>(has_land)},
           blur(blurring * beam.blur.x / scene.texels.dx(), texels.width, scene.wraps.east_west),
           blur(blurring * beam.blur.y / scene.texels.dy(), texels.height, scene.wraps.north_south)});
    }
  }

  void draw(Texels frame) {
    const Layout& window = extend_.window;
    const Layout& texels = collect_.texels;
    extend_.heights = surface_.cell_heights();
    device_.run<Pass::extend>(extend_, window.width, window.height);
    for (Colour& colour : colours_) {
      colour.blur_columns.map = frame;
      device_.run<Pass::refract>(colour.refract, window.width, window.height);
      if (colour.reach_bed.has_bed != 0 || colour.reach_bed.absorption > 0)
        device_.run<Pass::reach_bed>(colour.reach_bed, window.width, window.height);
      device_.run<Pass::deposit>(colour.deposit, window.width - 2 * kWindowApron, window.height - 2 * kWindowApron);
      device_.run<Pass::collect>(collect_, texels.width, texels.height);
      device_.run<Pass::blur_rows>(colour.blur_rows, texels.width, texels.height);
      device_.run<Pass::blur_columns>(colour.blur_columns, texels.width, texels.height);
      ++frame.channel;
    }
  }

 private:
  struct Colour {
    RefractParams refract;
    ReachBedParams reach_bed;
    DepositParams deposit;
    BlurParams blur_rows;
    BlurParams blur_columns;
  };

  Device& device_;
  Surface& surface_;
  BufferKeeper keep_;
  ExtendParams extend_{};
  CollectParams collect_{};
  std::vector<Colour> colours_;
};

}  // namespace

MapKind caustics_map() {
  const auto needs = [](const Scene& scene, const SolverGrid& grid) {
    const LightingWindow window = lighting_window(scene, grid);
    const double window_cells = 1.0 * window.columns.count * window.rows.count;
    const int colours = scene.light.has_colour() ? 3 : 1;
    return MapNeeds{colours, 19 * window_cells + 24 * static_cast<double>(scene.texels.cells()),
                    12e-9 * colours * window_cells, 0.6};
  };
  const auto make = [](const MapContext& context) -> MapRenderer {
    return {[caustics = std::make_shared<Caustics>(context)](const Texels& frame) { caustics->draw(frame); }};
  };
  return {.name = "caustics",
          .unit = "1",
          .has_highlights = true,
          .needs = needs,
          .make = make,
          .overflow = " (where a focus may be at most 16,384 times as bright as still water)"};
}

}  // namespace ripplebake
