#include "waves/drop_patch.h"

#include <algorithm>
#include <bit>

#include "compute/cpu/cpu_device.h"
#include "compute/field.h"
#include "waves/dispersion.h"
#include "waves/recurrences.h"
#include "waves/stamper.h"

namespace ripplebake {
namespace {

constexpr double kTolerance = 0.002;  // relative L2, once: unlike the step's error, this does not add up

// A patch has two series, of about four terms for each cell of its radius.
double usual_terms(double radius, const Grid& cells) {
  return 12 + 4 * std::min(radius, std::max(cells.size.x, cells.size.y)) / std::min(cells.dx(), cells.dy());
}

}  // namespace

double patch_cells(double radius, const Grid& cells) {
  const double rim = 2 * usual_terms(radius, cells);
  return std::min<double>(2 * kFootprintReach * radius / cells.dx() + rim, cells.width) *
         std::min<double>(2 * kFootprintReach * radius / cells.dy() + rim, cells.height);
}

double patch_core_seconds(double radius, const Grid& cells) {
  constexpr double kCoreSecondsToFit = 30e-6;
  return kCoreSecondsToFit + 2 * usual_terms(radius, cells) * patch_cells(radius, cells) / kSeriesUpdatesPerCoreSecond;
}

// The drop's shape as it is sampled. A drop too narrow for that is sampled wider, and its series sharpen it again.
struct PatchMaker::Seed {
  double radius;
  Cell centre;
  Window window;
  bool meets_shore;
  double depth;  // m
};

PatchMaker::PatchMaker(const Scene& scene, const WavePlan& plan)
    : water_(scene.water),
      end_(scene.time.loops ? INFINITY : scene.time.end()),
      cells_(plan.water.cells.grid),
      texel_(coarser_side(scene.texels)),
      stencil_(cells_, plan.water.is_cut()),
      waves_(plan),
      plan_(plan.steps),
      map_(plan.water.cells) {}

PatchMaker::Seed PatchMaker::seed_of(const Drop& drop) const {
  const double radius = std::max(drop.radius, kNarrowestSeed * coarser_side(cells_));
  const Cell centre = waves_.water.cell_under(drop.position);
  const Vec2 middle = cells_.to_cells(drop.position);
  const Vec2 reach{kFootprintReach * radius / cells_.dx(), kFootprintReach * radius / cells_.dy()};
  const Window window = map_.window_over(middle - reach, middle + reach);
  // Depths are rounded to within 2%, so that drops can share their tables.
  const double depth = waves_.bed.is_level()
                           ? water_.depth
                           : std::exp2(std::round(16 * std::log2(waves_.bed.depths.at(centre.x, centre.y))) / 16);
  return {radius, centre, window, !map_.is_open_water(window), depth};
}

const WaveModes& PatchMaker::modes(int count, double depth) const {
  const std::scoped_lock lock(mutex_);
  return modes_.try_emplace({count, depth}, with_depth(water_, depth), stencil_, waves_.excitation.band_edge(), count)
      .first->second;
}

PatchMaker::LevelSeries PatchMaker::fit_levels(const Drop& drop, const Seed& seed, double age) const {
  const double gap = plan_.level_gap();
  // The older level is stored with its step's viscous decay already applied, if that has a pass of its own.
  const double older_viscous_age = plan_.has_own_viscous_pass()             ? age + gap
                                   : plan_.recurrence == Recurrence::series ? age - gap
                                                                            : age;
  const double level_gain = std::pow(drop.radius / seed.radius, drop.shape == DropShape::crater ? 4 : 2);
  const double sharpening = (square(seed.radius) - square(drop.radius)) / 2;
  const double radius = std::min(seed.radius, std::max(cells_.size.x, cells_.size.y));  // as far as the weights go

  // Strong viscosity leaves only a drop's longest waves, which must then be right in their own terms.
  const double watched = std::min({end_ - drop.time, 7 / water_.damping, 1e9});
  const bool is_viscous = viscous_decay(water_, 1 / radius) * watched > 1;

  const int most_samples = most_useful_samples(cells_);
  const double resolving = std::min<double>(kPi / stencil_.angle(0.3 / radius), most_samples);
  for (int count = static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::max(resolving, 128.0))));; count *= 2) {
    const WaveModes& waves = modes(count, seed.depth);
    std::array<std::vector<double>, 2> targets{std::vector<double>(count), std::vector<double>(count)};
    std::array<std::vector<double>, 2> weights = targets;
    std::vector<double> lasting(count);
    double energy = 0;
    double lasting_energy = 0;
    for (int i = 0; i < count; ++i) {
      const double k = waves.k[i];
      const double gain = texel_filter(texel_, k) * std::exp(std::min(sharpening * k * k, 50.0));
      const double viscous = viscous_decay(water_, k);
      targets[0][i] = gain * std::exp(-viscous * age) * std::cos(waves.frequency[i] * age);
      const double frequency = waves.frequency[i];
      // On a river the older level is a pressure, which in the next step gives the drop the speed that it should have.
      const double older =
          plan_.rides_current
              ? std::sin(frequency * (age - gap / 2)) / (2 * std::sin(std::min(frequency * gap, kPi) / 2))
              : std::exp(std::min(-viscous * older_viscous_age, 1.0)) * std::cos(frequency * (age - gap));
      targets[1][i] = gain * older - targets[0][i];
      weights[0][i] = square(drop_spectrum(drop.shape, radius, k)) * k * waves.k_step(i);
      energy += weights[0][i] * square(gain);
      lasting[i] = is_viscous ? weights[0][i] * std::exp(-2 * viscous * watched) : 0;
      lasting_energy += lasting[i] * square(gain);
    }
    for (int i = 0; i < count; ++i) {
      const double kink = seed.meets_shore ? kink_share(radius, waves.k[i], waves.k_step(i)) : 0;
      weights[0][i] = std::sqrt(weights[0][i] / energy + lasting[i] / std::max(lasting_energy, 1e-6 * energy) + kink +
                                1e-7 / count);
      // An error in the difference between the levels is a velocity, which a slow wave turns into more height.
      weights[1][i] = plan_.rides_current ? weights[0][i] : weights[0][i] / std::min(waves.frequency[i] * gap, 0.7);
    }

    LevelSeries series;
    bool fitted = true;
    for (int level = 0; level < 2; ++level) {
      SeriesFit fit(waves.mu, weights[level], targets[level],
                    level == 0            ? 1
                    : plan_.rides_current ? age / gap - 1.5
                                          : 0);
      do fit.add_term();
      while (fit.error() > kTolerance && !fit.is_full());
      fitted = fitted && fit.error() <= kTolerance;
      series[level] = fit.series();
      series[level].constant *= level_gain;
      for (double& coefficient : series[level].coefficients) coefficient *= level_gain;
    }
    if (!fitted && count < most_samples) continue;
    // The second fit was of the older level's difference from the newer.
    series[1].constant += series[0].constant;
    series[1].coefficients.resize(std::max(series[0].coefficients.size(), series[1].coefficients.size()));
    for (std::size_t j = 0; j < series[0].coefficients.size(); ++j)
      series[1].coefficients[j] += series[0].coefficients[j];
    return series;
  }
}

void PatchMaker::sample_seed(const Drop& drop, const Seed& seed, double amplitude, const DropPatch& patch,
                             float* field) const {
  const Window& window = seed.window;
  const Vec2 centre = cells_.to_cells(drop.position);
  const auto half_square = [&](double cells, double side) { return square(cells * side / seed.radius) / 2; };
  std::vector<std::pair<float, float>> across;  // s and exp(-s), for each column
  for (int x = window.left; x < window.right; ++x) {
    const double s = half_square(x + 0.5 - centre.x, cells_.dx());
    across.emplace_back(s, std::exp(-s));
  }
  const Raster<std::uint8_t> joined = seed.meets_shore ? map_.joined_to({seed.centre}, window)
                                                       : Raster<std::uint8_t>(window.width(), window.height(), 1);
  const float hollow = drop.shape == DropShape::crater ? 1 : 0;
  for (int y = window.top; y < window.bottom; ++y) {
    const auto s = static_cast<float>(half_square(y + 0.5 - centre.y, cells_.dy()));
    const auto height = static_cast<float>(amplitude * std::exp(-s));
    float* row = field + element_index(patch.layout, window.left - patch.window.left, y - patch.window.top);
    const std::uint8_t* is_joined = joined.row(y - window.top);
    for (std::size_t x = 0; x < across.size(); ++x) {
      row[x] = static_cast<float>(is_joined[x]) * height * across[x].second * (1 - hollow * (s + across[x].first));
    }
  }
}

DropPatch PatchMaker::make(const Drop& drop, double age) const {
  const Seed seed = seed_of(drop);
  const LevelSeries series = fit_levels(drop, seed, age);

  // Each term reaches one cell further.
  const auto reach = static_cast<double>(series[1].coefficients.size());
  const Window window = map_.window_over({seed.window.left - reach, seed.window.top - reach},
                                         {seed.window.right + reach, seed.window.bottom + reach});
  const Layout layout = layout_for(window.width(), window.height());
  const std::size_t size = element_count(layout);
  DropPatch patch{window, layout, decltype(DropPatch::levels)(2 * size)};

  const std::size_t first = element_index(layout, 0, 0);
  std::vector<std::uint8_t> links(size);
  map_.copy(map_.links, window, &links[first], layout.pitch);
  const WetCells& wet = waves_.water;
  std::vector<float> openings(wet.is_cut() && !map_.is_open_water(window) ? 3 * size : 0);
  if (!openings.empty()) {
    map_.copy(wet.east_faces, window, &openings[first], layout.pitch);
    map_.copy(wet.south_faces, window, &openings[size + first], layout.pitch);
    map_.copy(wet.per_water, window, &openings[2 * size + first], layout.pitch);
  }
  const Basin basin{{.links = host_address(links.data()),
                     .openings = host_address(openings.data()),
                     .cells = layout,
                     .weights = stencil_.series_weights(),
                     .is_cut = static_cast<int>(!openings.empty())}};
  const bool is_broad = seed.radius > kBroadRadiusInCells * coarser_side(cells_);
  decltype(patch.levels) work((is_broad ? 7 : 5) * size);
  const auto field = [&](int index) { return host_address(&work[index * size]); };
  const SeriesScratch scratch{.sweeps = {Levels{field(1), field(2)}, Levels{field(3), field(4)}},
                              .laplacian = is_broad ? field(5) : 0,
                              .carried = is_broad ? field(6) : 0};
  sample_seed(drop, seed, drop.amplitude * std::exp(-water_.damping * age), patch, work.data());

  constexpr std::size_t kCellsWorthSharing = 200'000;
  const auto device = make_cpu_device(size > kCellsWorthSharing ? Threading::all_threads : Threading::calling_thread);
  for (int level = 0; level < 2; ++level) {
    // The leapfrog keeps its older level already damped by one sweep.
    const double scale = level == 1 && plan_.recurrence == Recurrence::series && !plan_.rides_current
                             ? std::exp(water_.damping * plan_.step)
                             : 1;
    const std::vector<float> coefficients = sweep_coefficients(series[level], scale);
    apply_series(*device, basin,
                 {.newer = field(0),
                  .older = host_address(&patch.levels[level * size]),
                  .terms = {host_address(coefficients.data()), static_cast<int>(coefficients.size())},
                  .gain = static_cast<float>(scale * series[level].constant)},
                 scratch);
  }
  return patch;
}

}  // namespace ripplebake
