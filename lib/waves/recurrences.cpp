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
  params.links = basin.links;
  params.cells = basin.cells;
  params.weights = basin.weights;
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

void apply_series(Device& device, const Basin& basin, const SeriesStep& step, SeriesScratch scratch) {
  const auto combine = [&](Floats result, float decay, Floats potential, float scale) {
    const Weights weights{scale * basin.weights.x, scale * basin.weights.y, basin.weights.corner};
    device.run<Pass::step>(
        {result, potential, step.newer, step.older, basin.links, basin.cells, weights, decay, step.gain, step.lag},
        basin.cells.width, basin.cells.height);
  };
  const bool laplacian_first = scratch.laplacian != 0;
  if (laplacian_first) {
    combine(scratch.laplacian, 0, step.newer, 1);
    combine(scratch.carried, step.decay, step.older, step.blend);
  }

  const int sweeps = step.terms - 1;
  int done = 0;
  do {
    const int batch = next_batch(sweeps - done, device.most_sweeps(Recurrence::series));
    SweepParams params = sweep_between(basin, scratch.sweeps[0], scratch.sweeps[1], batch);
    params.source = laplacian_first ? scratch.laplacian : step.newer;
    params.coefficients = step.coefficients + done * sizeof(float);
    params.addend = laplacian_first ? scratch.carried : step.older;
    params.scale = laplacian_first ? 1 : step.blend;
    params.starts = static_cast<int>(done == 0);
    done += batch;
    params.ends = static_cast<int>(done == sweeps);
    if (laplacian_first && done == sweeps) params.next_current = step.older;
    device.sweep(Recurrence::series, params);
    std::swap(scratch.sweeps[0], scratch.sweeps[1]);
  } while (done < sweeps);

  if (!laplacian_first) combine(step.older, step.decay, scratch.sweeps[0].current, 1);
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
