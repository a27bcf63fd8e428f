#include "waves/lap_sum.h"

#include <tbb/task_arena.h>

#include <complex>
#include <cstring>

#include "compute/cpu/cpu_device.h"
#include "compute/fourier.h"

namespace ripplebake {
namespace {

// Cells after which the surface repeats. Between walls it does so as its own mirror image.
Cell period_of(const SolverGrid& grid) {
  const Grid cells = grid.picture_cells();
  return {(grid.wraps.east_west ? 1 : 2) * cells.width, (grid.wraps.north_south ? 1 : 2) * cells.height};
}

// Acts on a wave's two levels, the current one first.
struct LevelMatrix {
  double a, b, c, d;

  LevelMatrix operator*(const LevelMatrix& by) const {
    return {a * by.a + b * by.c, a * by.b + b * by.d, c * by.a + d * by.c, c * by.b + d * by.d};
  }
};

// (1 - step^steps)^-1
LevelMatrix sum_over_laps(LevelMatrix step, std::int64_t steps) {
  LevelMatrix lap{1, 0, 0, 1};
  for (; steps > 0; steps /= 2, step = step * step) {
    if (steps % 2 == 1) lap = lap * step;
  }
  const double scale = 1 / ((1 - lap.a) * (1 - lap.d) - lap.b * lap.c);
  return {scale * (1 - lap.d), scale * lap.b, scale * lap.c, scale * (1 - lap.a)};
}

// Rounded as the device has it, or each wave's phase would be a little out after a lap.
Series as_applied(const Series& series, double scale) {
  const std::vector<float> rounded = sweep_coefficients(series, scale);
  return {scale * series.constant, {rounded.rbegin(), rounded.rend()}};
}

// The current level is the real part of a field, and the previous one its imaginary part. Both spectra have a row for
// each number of crests east, and a column for each number south.
void sum_each_wave(const WavePlan& plan, double decay, const Layout& bins, const float* from, float* to) {
  using Complex = std::complex<double>;
  const StepPlan& steps = plan.steps;
  const Cell period = period_of(plan.grid);
  const Series advance = as_applied(steps.advance, decay);
  const Series viscous = as_applied(steps.viscous, 1);
  const auto bend = [](int crests, int cells) { return square(2 * std::sin(kPi * crests / cells)); };
  std::vector<double> down(period.y / 2 + 1);
  for (int south = 0; south < std::ssize(down); ++south) down[south] = bend(south, period.y);
  const std::size_t plane = element_count(bins);
  const double scale = 0.5 / period.x / period.y;

  tbb::parallel_for(0, period.x / 2 + 1, [&](int east) {
    const double across = steps.weights.x * bend(east, period.x);
    std::vector<double> mu(down.size());
    for (std::size_t i = 0; i < mu.size(); ++i)
      mu[i] = (across * (1 - steps.weights.corner * down[i]) + steps.weights.y * down[i]) / 4;
    const std::vector<double> turns = advance.at(mu);
    const std::vector<double> kept = viscous.at(mu);
    const auto opposite = [](int crests, int cells) { return crests == 0 ? 0 : cells - crests; };
    for (int south = 0; south < std::ssize(mu); ++south) {
      const LevelMatrix sum =
          sum_over_laps(steps.has_own_viscous_pass() ? LevelMatrix{turns[south], -square(decay), kept[south], 0}
                                                     : LevelMatrix{turns[south], -square(decay) * kept[south], 1, 0},
                        plan.steps_per_loop);
      for (const int column : {south, opposite(south, period.y)}) {
        const std::size_t own = element_index(bins, column, east);
        const std::size_t other = element_index(bins, opposite(column, period.y), opposite(east, period.x));
        const Complex current{1.0 * from[own] + from[other], 1.0 * from[plane + own] - from[plane + other]};
        const Complex previous{1.0 * from[plane + own] + from[plane + other], 1.0 * from[other] - from[own]};
        const Complex real = scale * (sum.a * current + sum.b * previous);
        const Complex imaginary = scale * (sum.c * current + sum.d * previous);
        to[own] = single(real.real() - imaginary.imag());
        to[plane + own] = single(real.imag() + imaginary.real());
        to[other] = single(real.real() + imaginary.imag());
        to[plane + other] = single(imaginary.real() - real.imag());
      }
    }
  });
}

// `levels` are two planes of the solver's cells.
void sum_on_host(const WavePlan& plan, float decay, const Layout& cells, std::span<float> levels) {
  const Cell period = period_of(plan.grid);
  const Grid picture = plan.grid.picture_cells();
  const Cell corner = plan.grid.corner(plan.grid.refinement);
  const auto row_of = [&](int level, int y) {
    return &levels[level * element_count(cells) + element_index(cells, corner.x, corner.y + y)];
  };
  const auto host = make_cpu_device();
  const auto floats = [](Floats address) { return reinterpret_cast<float*>(address); };
  InverseFourier to_waves(*host, period.y, period.x);
  InverseFourier to_cells(*host, period.x, period.y);
  const Layout& field = to_waves.spectrum_layout();

  tbb::parallel_for(0, 2 * period.y, [&](int line) {
    const int y = line / 2;
    const float* from = row_of(line % 2, y < picture.height ? y : period.y - 1 - y);
    float* to = floats(plane_at(to_waves.spectrum(), field, line % 2)) + element_index(field, 0, y);
    std::copy_n(from, picture.width, to);
    std::reverse_copy(from, from + period.x - picture.width, to + picture.width);
  });
  sum_each_wave(plan, decay, to_cells.spectrum_layout(), floats(to_waves.transform()), floats(to_cells.spectrum()));
  // The same transform twice turns a field half round, about its first cell.
  const Floats turned = to_cells.transform();
  tbb::parallel_for(0, 2 * picture.height, [&](int line) {
    const float* from =
        floats(plane_at(turned, field, line % 2)) + element_index(field, 0, wrapped(-(line / 2), period.y));
    float* to = row_of(line % 2, line / 2);
    to[0] = from[0];
    std::reverse_copy(from + period.x - picture.width + 1, from + period.x, to + 1);
  });
}

}  // namespace

bool lap_sum_wins(const Scene& scene, const WavePlan& plan, double run_in_steps) {
  constexpr double kMostBytes = 1e9;
  // For each cell of the period, in sweeps' time.
  constexpr double kSweepsPerTerm = 8;
  constexpr double kSweepsOnHost = 100;
  if (plan.water.cells.has_land || !plan.bed.is_level() || scene.has_open_side() || !plan.losses.is_none() ||
      plan.stream || scene.followed_boat() != nullptr || plan.steps.recurrence != Recurrence::series ||
      lap_sum_bytes(plan.grid) > kMostBytes)
    return false;
  const Cell period = period_of(plan.grid);
  const double sweeps = kSweepsOnHost + kSweepsPerTerm * (fourier_terms(period.x) + fourier_terms(period.y));
  return sweeps * period.x * period.y < (run_in_steps - scene.time.length() / plan.steps.step) *
                                            plan.steps.sweeps_per_step() *
                                            static_cast<double>(plan.grid.cells().cells());
}

double lap_sum_bytes(const SolverGrid& grid) {
  const Cell period = period_of(grid);
  return 32.0 * period.x * period.y + 16.0 * static_cast<double>(grid.cells().cells());
}

void sum_laps(Device& device, const WavePlan& plan, float decay, Levels state) {
  const Layout cells = layout_for(plan.grid.cells().width, plan.grid.cells().height);
  std::vector<float> levels(2 * element_count(cells));
  const Buffer both = device.allocate(levels.size() * sizeof(float), Access::read_back);
  const Levels copy{both.address, plane_at(both.address, cells, 1)};
  const auto copy_levels = [&](Levels from, Levels to) {
    combine(device, cells, to.current, {from.current});
    combine(device, cells, to.previous, {from.previous});
  };
  copy_levels(state, copy);
  device.read_back(both);
  device.submit()();
  std::memcpy(levels.data(), both.host, both.size);
  tbb::this_task_arena::isolate([&] { sum_on_host(plan, decay, cells, levels); });
  device.upload(both, std::as_bytes(std::span(levels)));
  copy_levels(copy, state);
  device.submit()();  // before the buffer goes
}

}  // namespace ripplebake
