// Foam from steep crests, from waves at a shore, and from whatever touches the water. It stays with the water that made
// it, which in a displaced mesh is the same texel.
#include <memory>
#include <numeric>

#include "maps/map.h"
#include "maps/whitecaps.h"
#include "shore/distance.h"
#include "waves/slide.h"

namespace ripplebake {
namespace {

constexpr double kHalfLivesToVanish = 9.01;  // see foam_pass

// FoamParams::surf. On a beach a wave breaks as its crest nears 0.4 of the depth. At a wall it slaps, within a tenth
// of a wavelength, as its slope nears 0.15.
Raster<float> surf_of(const MapContext& context) {
  const Scene& scene = context.scene;
  const Grid& texels = scene.texels;
  const double k = context.waves.excitation.typical_wavenumber();
  const double width = std::max(0.6 / k, 2 * std::max(texels.dx(), texels.dy()));
  Raster<float> distances(texels.width, texels.height, single(width));
  if (has_shoreline(scene, context.shore)) measure_distances(scene, context.shore, width, distances.values.data());
  const Bed& bed = context.waves.solver().bed;
  const Raster<float> depths = bed.is_level() ? Raster<float>() : depths_on(texels, scene, context.shore);
  return tabulate<float>(texels.width, texels.height, [&](int x, int y) {
    const double at_wall = 3 * k * eased(1 - distances.at(x, y) / width);
    return bed.is_level() ? at_wall : std::max(at_wall, 1 / std::max<double>(depths.at(x, y), bed.shallowest));
  });
}

// The centre's weight and one side's, for a deviation in texels. Their variance is exact, however narrow they are.
std::vector<float> gaussian_taps(double deviation, int most) {
  if (deviation < 0.7) return {single(1 - square(deviation)), single(square(deviation) / 2)};
  std::vector<float> taps(std::min(static_cast<int>(3 * deviation) + 1, most) + 1);
  for (int i = 0; i < std::ssize(taps); ++i) taps[i] = single(std::exp(-square(i / deviation) / 2));
  const float total = 2 * std::accumulate(taps.begin(), taps.end(), 0.0f) - taps[0];
  for (float& tap : taps) tap /= total;
  return taps;
}

// The surface's squeeze, and the same at the scale of a wind's whitecaps.
class WhitecapSqueeze {
 public:
  WhitecapSqueeze(const MapContext& context, const WhitecapScale& scale)
      : context_(context), gain_(scale.gain), picture_(context.surface.picture()) {
    const auto allocate = [&] { return keep_(allocate_floats(context.device, picture_)); };
    const Floats squeeze = allocate();
    const Floats across = allocate();
    blurred_ = allocate();
    const auto blur = [&](double texel, int size, bool wraps) {
      const std::vector<float> taps = gaussian_taps(scale.blur / texel, size);
      return BlurParams{squeeze, across,   keep_(upload_values(context.device, taps)), 0,
                        {},      picture_, static_cast<int>(taps.size()) - 1,          static_cast<int>(wraps)};
    };
    rows_ = blur(context.scene.texels.dx(), picture_.width, context.scene.wraps.east_west);
    columns_ = blur(context.scene.texels.dy(), picture_.height, context.scene.wraps.north_south);
    std::vector<float> wet(element_count(picture_));
    for (int y = 0; y < picture_.height; ++y)
      std::copy_n(context.wet.row(y), picture_.width, &wet[element_index(picture_, 0, y)]);
    columns_.clearance = keep_(upload_values(context.device, wet));
    columns_.map = {blurred_ + sizeof(float) * element_index(picture_, 0, 0), picture_.pitch, 1};
  }

  void find(FoamParams& params) const {
    Device& device = context_.device;
    device.run<Pass::squeeze>({params.surface, rows_.light}, picture_.width, picture_.height);
    device.run<Pass::blur_rows>(rows_, picture_.width, picture_.height);
    device.run<Pass::blur_columns>(columns_, picture_.width, picture_.height);
    params.squeeze = rows_.light;
    params.blurred = blurred_;
    params.fine_gain = single(gain_ * kWhitecapDetail);
    params.blurred_gain = single(gain_ * (1 - kWhitecapDetail));
  }

 private:
  MapContext context_;
  double gain_;
  Layout picture_;
  BufferKeeper keep_;
  Floats blurred_ = 0;
  BlurParams rows_{};
  BlurParams columns_{};
};

class Foam {
 public:
  explicit Foam(const MapContext& context)
      : context_(context),
        map_(context.waves.water.texels),
        layout_(layout_for(map_.grid.width, map_.grid.height)),
        movers_(find_movers(context.scene, context.waves.solver().bed, context.waves.solver().water.cells.grid)),
        stamper_(context.device, map_),
        foam_(keep_(allocate_floats(context.device, layout_))) {
    const bool has_shores =
        context.waves.water.cells.has_land || context.scene.has_uneven_bed() || context.scene.shore.border;
    if (has_shores && !context.waves.is_still() && context.scene.foam.shores > 0)
      surf_ = keep_(upload_field(context.device, context.waves.grid.extended(surf_of(context))));
    if (const WhitecapScale scale = whitecap_scale(context.scene); scale.blur > 0) whitecaps_.emplace(context, scale);
    if (context.waves.stream)
      current_.emplace(context.device, context.scene, *context.waves.stream, map_.grid, context.waves.water.wet_texels);
    if (context.scene.followed_boat() != nullptr || context.scene.output.fade > 0 || current_)
      spare_ = keep_(allocate_floats(context.device, layout_));
    if (context.scene.output.fade > 0)
      fade_ = keep_(upload_field(context.device, border_fade(context.scene, map_.grid)));
  }

  void remember() {
    const Scene& scene = context_.scene;
    Surface& surface = context_.surface;
    const double time =
        scene.time.time_of(scene.time.loops ? wrapped(surface.frame(), scene.time.frames) : surface.frame());
    const Vec2 travel = followed_travel(scene, time);
    if (scene.followed_boat() != nullptr)
      slide(context_.device, layout_, foam_, foam_, spare_,
            in_cells(travel - followed_travel(scene, time - 1 / scene.time.fps), map_.grid));

    if (current_) current_->carry(foam_, spare_, 1 / scene.time.fps);

    FoamParams params{.surface = choppy_surface(context_, Motion::shift, 1),
                      .foam = surface.in_picture(foam_),
                      .surf = surface.in_picture(surf_),
                      .kept = single(kept_after(1 / scene.time.fps)),
                      .threshold = single(scene.foam.threshold),
                      .crests = single(scene.foam.crests),
                      .shores = surf_ != 0 ? single(scene.foam.shores) : 0};
    if (whitecaps_) whitecaps_->find(params);
    if (surf_ != 0) params.surface.heights = surface.heights();
    context_.device.run<Pass::foam>(params, scene.texels.width, scene.texels.height);
    for (const Mover& mover : movers_) churn(mover, time, travel);
  }

  void draw(const Texels& frame) {
    if (fade_ != 0) combine(context_.device, layout_, spare_, {.first = foam_, .weights = fade_});
    const Layout& texels = context_.surface.picture();
    context_.device.run<Pass::height>({context_.surface.in_picture(fade_ != 0 ? spare_ : foam_), frame, texels},
                                      texels.width, texels.height);
  }

 private:
  double kept_after(double seconds) const { return std::exp2(-seconds / context_.scene.foam.half_life); }

  // Along its way since the last frame, so that the trail has no gaps.
  void churn(const Mover& mover, double time, Vec2 travel) {
    const Scene& scene = context_.scene;
    const int samples = 2 * mover.samples_in(1 / scene.time.fps);
    std::vector<Footprint> prints;
    for (int i = 0; i < samples; ++i) {
      const double age = i / scene.time.fps / samples;
      const std::optional<Contact> contact = mover.at(time - age);
      if (!contact) continue;
      Footprint& print = prints.emplace_back(contact->pressure);
      print.centre = print.centre - travel;
      print.strength = scene.foam.contact * contact->churn * kept_after(age);
    }
    stamper_.stamp(prints, {.first = foam_, .is_cover = 1});
  }

  MapContext context_;
  const CellMap& map_;
  Layout layout_;
  std::vector<Mover> movers_;
  Stamper stamper_;
  std::optional<Current> current_;
  std::optional<WhitecapSqueeze> whitecaps_;
  BufferKeeper keep_;
  Floats foam_;
  Floats surf_ = 0;
  Floats spare_ = 0;
  Floats fade_ = 0;
};

}  // namespace

MapKind foam_map() {
  const auto needs = [](const Scene& scene, const SolverGrid& grid) {
    const Timing& time = scene.time;
    double lead = kHalfLivesToVanish * scene.foam.half_life;
    if (const Boat* boat = scene.followed_boat()) {
      lead = std::min(lead, length(scene.texels.size) / boat->speed);
    } else if (time.loops && !scene.flow) {
      lead = std::min(lead, time.length());
    }
    if (!time.loops) lead = std::clamp(time.start, 0.0, lead);
    const auto cells = static_cast<double>(grid.cells().cells());
    return MapNeeds{1, 56 * cells, 7e-9 * cells, 0.3,
                    static_cast<int>(std::min(std::ceil(lead * time.fps - 1e-9), 1e8))};
  };
  const auto make = [](const MapContext& context) -> MapRenderer {
    const auto foam = std::make_shared<Foam>(context);
    return {[foam](const Texels& frame) { foam->draw(frame); }, [foam] { foam->remember(); }};
  };
  return {.name = "foam", .unit = "1", .reach = 1, .needs = needs, .make = make};
}

}  // namespace ripplebake
