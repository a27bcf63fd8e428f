// Sunlight on the bed: kernels/refract.inl, deposit.inl and blur.inl, once for each colour.
#include <algorithm>
#include <memory>

#include "compute/field.h"
#include "maps/map.h"
#include "maps/sunlight.h"
#include "shore/neighbours.h"

namespace ripplebake {
namespace {

// The cells along one axis whose light can reach the picture, with the apron at each end.
struct Span {
  int first;
  int count;
};

// `drifts` are the least and greatest shifts through still water, and `sway` what waves can add, in cells.
Span lighting_span(int cells, Range drifts, double sway) {
  const double margin = sway + 3;
  // The mirrored surface repeats every two domains, and no part of it may shine twice.
  const double count = std::min<double>(std::ceil(cells + drifts.high - drifts.low + 2 * margin), 2 * cells);
  const double first = std::round((cells - drifts.low - drifts.high - count) / 2);
  return {static_cast<int>(std::fmod(first, 2 * cells)) - kWindowApron, static_cast<int>(count) + 2 * kWindowApron};
}

struct Window {
  Span columns;
  Span rows;
};

Window lighting_window(const Scene& scene, const Grid& cells) {
  // Linear waves cannot be much steeper than this, and steeper cells outside the picture would be few.
  constexpr double kSteepestSlope = 0.6;
  const std::vector<Sunbeam> beams = sunbeams(scene.light, scene.water.depth);
  const auto span = [&](int count, double cell, double Vec2::*axis, double sign) {
    const double blue = sign * beams.front().drift.*axis * scene.water.depth / cell;
    const double red = sign * beams.back().drift.*axis * scene.water.depth / cell;
    return lighting_span(count, {std::min(blue, red), std::max(blue, red)}, kSteepestSlope * beams.front().sway / cell);
  };
  return {span(cells.width, cells.dx(), &Vec2::x, 1), span(cells.height, cells.dy(), &Vec2::y, -1)};
}

// For each cell of a span, the texel that it mirrors.
std::vector<int> mirrored_texels(Span span, int cells, int cells_per_texel) {
  std::vector<int> texels(span.count);
  for (int i = 0; i < span.count; ++i) {
    const int folded = ((span.first + i) % (2 * cells) + 2 * cells) % (2 * cells);
    texels[i] = std::min(folded, 2 * cells - 1 - folded) / cells_per_texel;
  }
  return texels;
}

class Caustics {
 public:
  explicit Caustics(const MapContext& context) : device_(context.device) {
    const Scene& scene = context.scene;
    const Grid& cells = context.waves.cells;
    const auto [across, down] = context.waves.refinement;
    const Window span = lighting_window(scene, cells);
    const Layout window = layout_for(span.columns.count, span.rows.count);
    const Layout texels = layout_for(scene.texels.width, scene.texels.height);
    const auto single = [](double value) { return static_cast<float>(value); };

    const WaterMask window_wet = resampled(context.wet, mirrored_texels(span.columns, cells.width, across),
                                           mirrored_texels(span.rows, cells.height, down));
    const Bytes links = keep_(upload_field(device_, links_of(window_wet)));
    const Floats clearance = keep_(upload_field(device_, clearance_of(context.wet)));
    const Floats mirrored = keep_(allocate_floats(device_, window));
    const Floats offset_x = keep_(allocate_floats(device_, window));
    const Floats offset_y = keep_(allocate_floats(device_, window));
    const Floats entering = keep_(allocate_floats(device_, window));
    const Floats tally = keep_(allocate_floats(device_, texels));
    const Floats landed = keep_(allocate_floats(device_, texels));
    const Floats blurred = keep_(allocate_floats(device_, texels));
    const bool has_land =
        std::find(context.wet.values.begin(), context.wet.values.end(), 0) != context.wet.values.end();
    mirror_ = {0, mirrored, layout_for(cells.width, cells.height), window, span.columns.first, span.rows.first};
    collect_ = {tally, landed, clearance, texels};

    const double depth = scene.water.depth;
    const double level_part = std::cos(radians(scene.light.elevation));
    const auto blur = [&](double radius, int size) {
      const std::vector<float> taps = disc_taps(radius, size);
      return BlurParams{landed, blurred, keep_(upload_values(device_, taps)), clearance,
                        {},     texels,  static_cast<int>(taps.size()) - 1};
    };
    for (const Sunbeam& beam : sunbeams(scene.light, depth)) {
      colours_.push_back({{.heights = mirrored,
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
                          {.tally = tally,
                           .offset_x = offset_x,
                           .offset_y = offset_y,
                           .light = entering,
                           .clearance = clearance,
                           .window = window,
                           .texels = texels,
                           .has_land = static_cast<int>(has_land),
                           .first_x = single(1.0 * span.columns.first / across),
                           .first_y = single(1.0 * span.rows.first / down),
                           .cell_x = single(1.0 / across),
                           .cell_y = single(1.0 / down),
                           .shift_x = single(depth * beam.drift.x / scene.texels.dx()),
                           .shift_y = single(-depth * beam.drift.y / scene.texels.dy())},
                          blur(beam.blur.x / scene.texels.dx(), texels.width),
                          blur(beam.blur.y / scene.texels.dy(), texels.height)});
    }
  }

  void render(const SurfaceFields& surface, Texels frame) {
    const Layout& window = mirror_.window;
    const Layout& texels = collect_.texels;
    mirror_.heights = surface.cell_heights;
    device_.run<Pass::mirror>(mirror_, window.width, window.height);
    for (Colour& colour : colours_) {
      colour.blur_columns.map = frame;
      device_.run<Pass::refract>(colour.refract, window.width, window.height);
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
    DepositParams deposit;
    BlurParams blur_rows;
    BlurParams blur_columns;
  };

  Device& device_;
  BufferKeeper keep_;
  MirrorParams mirror_{};
  CollectParams collect_{};
  std::vector<Colour> colours_;
};

}  // namespace

MapKind caustics_map() {
  const auto needs = [](const Scene& scene, const Grid& cells) {
    const Window window = lighting_window(scene, cells);
    const double window_cells = 1.0 * window.columns.count * window.rows.count;
    const int colours = scene.light.chromatic > 0 ? 3 : 1;
    return MapNeeds{colours, 19 * window_cells + 24 * static_cast<double>(scene.texels.cells()),
                    12e-9 * colours * window_cells, 0.6};
  };
  const auto make = [](const MapContext& context) -> MapRenderer {
    return [caustics = std::make_shared<Caustics>(context)](const SurfaceFields& surface, const Texels& frame) {
      caustics->render(surface, frame);
    };
  };
  return {"caustics", "1", 1, 0, needs, make, " (where a focus may be at most 16,384 times as bright as still water)"};
}

}  // namespace ripplebake
