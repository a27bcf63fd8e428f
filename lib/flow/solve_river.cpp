// Each grid starts from the answer of one half as fine.
#include "flow/solve_river.h"

#include <deque>

#include "core/error.h"
#include "flow/refine.h"
#include "flow/residual.h"
#include "flow/route.h"
#include "flow/settling.h"
#include "flow/standing_water.h"
#include "flow/stream_of.h"
#include "waves/stencil_spectrum.h"

namespace ripplebake {
namespace {

RiverFields at_rest(Raster<float> depths) {
  const Raster<float> zeros(depths.width, depths.height);
  return {std::move(depths), zeros, zeros};
}

}  // namespace

SolvedRiver solve_river(Device& device, const Scene& scene, const Riverbed& by_texel,
                        const std::function<void(double)>& on_progress, RiverMethod method) {
  const Riverbed& riverbed = by_texel.solver();
  std::deque<Riverbed> coarser;
  const auto grid_at = [&](std::size_t level) -> const Riverbed& { return level == 0 ? riverbed : coarser[level - 1]; };
  while (method == RiverMethod::quickest && riverbed.discharge() > 0) {
    const Grid& grid = grid_at(coarser.size()).grid;
    if (5 * std::max(grid.dx(), grid.dy()) > riverbed.narrowest || grid.cells() < 2000) break;
    coarser.push_back(coarsened(grid_at(coarser.size())));
  }

  const auto first_water = [&](std::size_t level) {
    return at_rest(Routes(grid_at(level)).first_depths(riverbed.critical_depth));
  };
  RiverFields water = first_water(coarser.size());
  SettlingTask task{.most_steps = scene.flow->most_steps, .is_plain = method == RiverMethod::plain_march};
  for (std::size_t level = coarser.size();; --level) {
    // A grid has four times the cells of the one before it, and takes about as many steps.
    task.is_final = level == 0;
    task.on_progress = [&](double share) {
      if (on_progress) on_progress(std::pow(0.25, level) * (0.25 + 0.75 * std::min(share, 1.0)));
    };
    Marcher marcher(device, scene, grid_at(level), water);
    const auto [state, convergence, has_settled, slows_waves] = settle(marcher, task);
    task.slows_waves = slows_waves;
    if (level > 0) {
      water =
          has_settled ? refined(marcher.fields_of(state), grid_at(level), grid_at(level - 1)) : first_water(level - 1);
      continue;
    }
    if (!has_settled) {
      throw Failure(
          "{}: the river did not settle in {} steps: its discharge is still off by {:.2g}% and its speeds change by "
          "{:.2g}%. {}",
          scene.origins.place("/flow"), convergence.steps, 100 * convergence.discharge_error,
          100 * convergence.speed_change,
          convergence.steps >= scene.flow->most_steps
              ? "Raise flow.max_steps"
              : "That is a fault in ripplebake; please report it with this scene");
    }
    water = shown_water(marcher, state);
    if (by_texel.coarse) water = refined(water, riverbed, by_texel);
    add_standing_water(by_texel, water);
    SolvedRiver solved = stream_of(scene, by_texel, water);
    solved.convergence = convergence;
    solved.convergence.cell_size = coarser_side(riverbed.grid);
    return solved;
  }
}

SolvedRiver guess_river(const Scene& scene, const Riverbed& by_texel) {
  const double depth = scene.flow->rivers.empty() ? by_texel.critical_depth : by_texel.depth;
  RiverFields water = at_rest(Routes(by_texel).first_depths(depth));
  const double speed = by_texel.discharge() / (by_texel.width * std::max(by_texel.depth, depth) + 1e-30);
  std::fill(water.east.values.begin(), water.east.values.end(), single(speed));
  add_standing_water(by_texel, water);
  return stream_of(scene, by_texel, water);
}

double river_core_seconds(const Riverbed& riverbed) {
  constexpr double kCellStepsPerCoreSecond = 0.15e9;
  const Grid& grid = riverbed.grid;
  const double cells_across = riverbed.width / std::min(grid.dx(), grid.dy());
  const double open =
      static_cast<double>(std::count(riverbed.is_open.values.begin(), riverbed.is_open.values.end(), 1));
  return std::min(open, 4 * cells_across * (grid.width + grid.height)) * (1000 + 80 * cells_across) /
         kCellStepsPerCoreSecond;
}

}  // namespace ripplebake
