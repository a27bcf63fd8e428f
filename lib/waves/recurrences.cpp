#include "waves/recurrences.h"

#include <algorithm>

#include "core/geometry.h"

namespace ripplebake {
namespace {

// Batches are made even, since a short one costs as much traffic as a long one.
int next_batch(int left, int most) { return left == 0 ? 0 : divide_up(left, divide_up(left, most)); }

SweepParams sweep_between(const Basin& basin, Levels from, Levels to, int sweeps) {
  SweepParams params{};
  params.current = from.current;
  params.previous = from.previous;
  params.next_current = to.current;
  params.next_previous = to.previous;
  params.stencil = basin.stencil;
  params.sweeps = sweeps;
  return params;
}

}  // namespace

std::vector<float> sweep_coefficients(const Series& series, double scale) {
  std::vector<float> ordered(series.coefficients.size());
  std::transform(series.coefficients.rbegin(), series.coefficients.rend(), ordered.begin(),
                 [&](double coefficient) { return static_cast<float>(scale * coefficient); });
  return ordered;
}

Terms upload_terms(Device& device, BufferKeeper& keep, const Series& series, double scale) {
  if (series.coefficients.empty()) return {};
  return {keep(upload_values(device, sweep_coefficients(series, scale))), static_cast<int>(series.coefficients.size())};
}

void copy_ghosts(Device& device, const Basin& basin, Levels fields) {
  const auto [across, down] = basin.ghosts;
  const Layout& cells = basin.cells();
  if (across > 0)
    device.run<Pass::wrap>({fields.current, fields.previous, cells, across, down, 0}, 2 * across, cells.height);
  if (down > 0)
    device.run<Pass::wrap>({fields.current, fields.previous, cells, across, down, 1}, cells.width, 2 * down);
}

void add_laplacian(Device& device, const Basin& basin, Floats result, const LaplacianStep& step) {
  Stencil scaled = basin.stencil;
  scaled.weights.x *= step.scale;
  scaled.weights.y *= step.scale;
  device.run<Pass::step>({result, step.potential, step.newer != 0 ? step.newer : step.potential,
                          step.older != 0 ? step.older : step.potential, scaled, step.decay, step.gain, step.lag},
                         scaled.cells.width, scaled.cells.height);
}

Floats sum_series(Device& device, const Basin& basin, const SeriesSum& sum, std::array<Levels, 2> scratch) {
  const int sweeps = sum.terms.count - 1;
  for (int done = 0;; std::swap(scratch[0], scratch[1])) {
    const int batch = next_batch(sweeps - done, device.most_sweeps(Recurrence::series));
    SweepParams params = sweep_between(basin, scratch[0], scratch[1], batch);
    params.source = sum.source;
    params.coefficients = sum.terms.coefficients + done * sizeof(float);
    params.addend = sum.addend != 0 ? sum.addend : sum.source;
    params.scale = sum.scale;
    params.starts = static_cast<int>(done == 0);
    done += batch;
    params.ends = static_cast<int>(done == sweeps);
    if (done == sweeps && sum.result != 0) params.next_current = sum.result;
    device.sweep(Recurrence::series, params);
    copy_ghosts(device, basin, {params.next_current, params.next_previous});
    if (done == sweeps) return params.next_current;
  }
}

void apply_series(Device& device, const Basin& basin, const SeriesStep& step, const SeriesScratch& scratch) {
  const auto carry = [&](Floats result, Floats potential, float scale) {
    add_laplacian(device, basin, result, {potential, scale, step.newer, step.older, step.decay, step.gain, step.lag});
  };
  if (scratch.laplacian == 0) {
    carry(step.older, sum_series(device, basin, {step.newer, step.terms, step.older, step.blend}, scratch.sweeps), 1);
    return copy_ghosts(device, basin, {step.older, step.older});
  }
  add_laplacian(device, basin, scratch.laplacian, {.potential = step.newer});
  copy_ghosts(device, basin, {scratch.laplacian, scratch.laplacian});
  carry(scratch.carried, step.older, step.blend);
  sum_series(device, basin, {scratch.laplacian, step.terms, scratch.carried, 1, step.older}, scratch.sweeps);
}

void apply_leapfrog(Device& device, const Basin& basin, int sweeps, float decay, Levels& state, Levels& scratch) {
  while (sweeps > 0) {
    SweepParams params =
        sweep_between(basin, state, scratch, next_batch(sweeps, device.most_sweeps(Recurrence::leapfrog)));
    sweeps -= params.sweeps;
    params.scale = sweeps == 0 ? decay : 1;
    device.sweep(Recurrence::leapfrog, params);
    std::swap(state, scratch);
  }
}

}  // namespace ripplebake
