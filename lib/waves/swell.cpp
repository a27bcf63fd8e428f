// Plane waves that enter by an open edge.
//
// Along each line in from that edge they shoal, refract and decay as if the shore were the same on every line. In open
// water that is exact. Where the solver carries them, it is needed only in the sponges, where the land does go on
// unchanged: those by the edge make the waves, and those at the sides keep them from fading sideways.
#include <complex>

#include "waves/ambient.h"
#include "waves/dispersion.h"
#include "waves/stencil_spectrum.h"

namespace ripplebake {
namespace {

constexpr double kRisePeriods = 2;

class SwellWaves final : public Ambient {
 public:
  SwellWaves(const AmbientContext& context, const Swell& swell)
      : device_(context.device),
        scene_(context.scene),
        plan_(context.plan),
        swell_(swell),
        frequency_(2 * kPi / swell.period),
        grid_(plan_.water.cells.grid),
        runs_along_rows_(swell.edge == Side::west || swell.edge == Side::east),
        runs_backwards_(swell.edge == Side::east || swell.edge == Side::south),
        margin_(plan_.grid.margin(swell.edge) *
                (runs_along_rows_ ? plan_.grid.refinement.across : plan_.grid.refinement.down)) {
    choose_wavevector();
    std::array<Raster<float>, 3> planes;
    planes.fill(Raster<float>(grid_.width, grid_.height));
    tbb::parallel_for(0, runs_along_rows_ ? grid_.height : grid_.width, [&](int line) { follow(line, planes); });
    wave_ = upload_values(device_, as_planes({&planes[0], &planes[1], &planes[2]}));
  }

  void add(Motion motion, double since, MotionFields base, MotionFields result) override {
    using namespace std::complex_literals;
    const double time = scene_.time.start + since;
    const std::complex<double> turn = std::polar(1.0, swell_.phase - frequency_ * time);
    const std::complex<double> sideways =
        1i * chop(scene_.water, length(wavevector_)) * (motion == Motion::drift ? -1i * frequency_ : 1.0);
    const Layout cells = layout_for(grid_.width, grid_.height);
    for (int i = 0; i < field_count(motion); ++i) {
      const std::complex<double> gain =
          motion == Motion::height ? turn : turn * sideways * (i == 0 ? wavevector_.x : wavevector_.y);
      device_.run<Pass::swell>(
          {result[i], base[i], wave_.address, cells, static_cast<int>(base[i] != 0), single(gain.real()),
           single(gain.imag()), scene_.time.loops ? 1e30f : single(time / swell_.period / kRisePeriods)},
          cells.width, cells.height);
    }
  }

  double presence(int x, int y) const override { return plan_.water.wet.at(x, y); }

  // By its edge it is held against the damping too, so that it arrives as tall as was asked.
  double pull(int x, int y) const override {
    const double ahead = sponge_ahead({x, y});
    const double aside = runs_along_rows_ ? plan_.losses.by_row[y] : plan_.losses.by_column[x];
    const bool is_entering = counted_inwards(runs_along_rows_ ? x : y) < margin_;
    const double drawing = aside + (is_entering ? ahead + scene_.water.damping : 0);
    const double losing = plan_.losses.at_shore(x, y) + (is_entering ? 0 : ahead);
    return presence(x, y) * std::exp(-losing * plan_.steps.step) * -std::expm1(-drawing * plan_.steps.step);
  }

 private:
  int length_of_line() const { return runs_along_rows_ ? grid_.width : grid_.height; }
  // Cells from the outer end of the sponge by its edge, to a column or a row; or the other way.
  int counted_inwards(int place) const { return runs_backwards_ ? length_of_line() - 1 - place : place; }
  Cell cell_at(int inwards, int line) const {
    return runs_along_rows_ ? Cell{counted_inwards(inwards), line} : Cell{line, counted_inwards(inwards)};
  }
  double sponge_ahead(Cell cell) const {
    if (!plan_.carries_ambient) return 0;
    return runs_along_rows_ ? plan_.losses.by_column[cell.x] : plan_.losses.by_row[cell.y];
  }
  double depth_at(Cell cell) const {
    return plan_.bed.is_level() ? scene_.water.depth * plan_.water.wet.at(cell.x, cell.y)
                                : plan_.bed.depths.at(cell.x, cell.y);
  }

  // Its direction is that at the edge's greatest depth. On a tile, a whole number of crests cross the edge.
  void choose_wavevector() {
    double deepest = 0;
    for (int line = 0; line < (runs_along_rows_ ? grid_.height : grid_.width); ++line)
      deepest = std::max(deepest, depth_at(cell_at(margin_ - 1, line)));
    const double k = wavenumber_of(with_depth(scene_.water, deepest), frequency_);
    wavevector_ = k * towards(swell_.direction);
    double& aside = runs_along_rows_ ? wavevector_.y : wavevector_.x;
    if (runs_along_rows_ ? scene_.wraps.north_south : scene_.wraps.east_west) {
      const double unit = 2 * kPi / (runs_along_rows_ ? scene_.texels.size.y : scene_.texels.size.x);
      const double most = std::floor(0.97 * k / unit);
      aside = unit * std::clamp(std::round(aside / unit), -most, most);
    }
    double& ahead = runs_along_rows_ ? wavevector_.x : wavevector_.y;
    ahead = std::copysign(std::sqrt(square(k) - square(aside)), ahead);
  }

  struct Local {
    double depth = 0;
    double k_ahead = 0;      // rad/m
    double speed_ahead = 0;  // m/s, of its energy
    double decay = 0;        // 1/s
  };

  Local local_at(double depth) const {
    const Water water = with_depth(scene_.water, depth);
    const double k = wavenumber_of(water, frequency_);
    const double ahead =
        std::sqrt(std::max(square(k) - square(runs_along_rows_ ? wavevector_.y : wavevector_.x), square(0.2 * k)));
    return {depth, ahead, group_speed(water, k) * ahead / k, water.damping + viscous_decay(water, k)};
  }

  void follow(int line, std::array<Raster<float>, 3>& planes) const {
    const Cell first = cell_at(0, line);
    if (depth_at(first) == 0) return;
    const double cell = runs_along_rows_ ? grid_.dx() : grid_.dy();
    const Vec2 from_corner = grid_.to_world({first.x + 0.5, first.y + 0.5}) - scene_.texels.origin;
    const Local entry = local_at(depth_at(first));
    const double amplitude = swell_.amplitude * texel_filter(coarser_side(scene_.texels), length(wavevector_));
    // Between its sponges the solver needs none of it.
    const bool is_whole =
        !plan_.carries_ambient || (runs_along_rows_ ? plan_.losses.by_row[line] : plan_.losses.by_column[line]) > 0;

    // Each sum is to the near face of a cell, and is zero at the picture's edge.
    double phase = (runs_along_rows_ ? wavevector_.y * from_corner.y : wavevector_.x * from_corner.x) -
                   entry.k_ahead * margin_ * cell;
    double arrival = -margin_ * cell / entry.speed_ahead;
    double lifetimes = 0;
    Local here = entry;
    for (int inwards = 0; inwards < (is_whole ? length_of_line() : margin_); ++inwards) {
      const Cell at = cell_at(inwards, line);
      const double depth = depth_at(at);
      if (depth == 0) return;
      if (depth != here.depth) here = local_at(depth);
      const double seconds = cell / here.speed_ahead;
      const double lost =
          inwards < margin_ ? 0 : seconds * (here.decay + plan_.losses.at_shore(at.x, at.y) + sponge_ahead(at));
      const double height =
          amplitude * std::sqrt(entry.speed_ahead / here.speed_ahead) * std::exp(-lifetimes - lost / 2);
      planes[0].at(at.x, at.y) = single(height * std::cos(phase + here.k_ahead * cell / 2));
      planes[1].at(at.x, at.y) = single(height * std::sin(phase + here.k_ahead * cell / 2));
      planes[2].at(at.x, at.y) = single((arrival + seconds / 2) / swell_.period / kRisePeriods);
      phase += here.k_ahead * cell;
      arrival += seconds;
      lifetimes += lost;
    }
  }

  Device& device_;
  const Scene& scene_;
  const WavePlan& plan_;
  Swell swell_;
  double frequency_;
  Grid grid_;
  bool runs_along_rows_;
  bool runs_backwards_;  // towards the first column or row
  int margin_;           // cells outside its edge
  Vec2 wavevector_;
  Buffer wave_;
};

}  // namespace

std::unique_ptr<Ambient> make_swell(const AmbientContext& context, const Swell& swell) {
  return std::make_unique<SwellWaves>(context, swell);
}

}  // namespace ripplebake
