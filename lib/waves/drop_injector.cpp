#include "waves/drop_injector.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "compute/field.h"
#include "core/platform.h"

namespace ripplebake {

DropInjector::DropInjector(Device& device, const Scene& scene, const WavePlan& plan, Stepper& stepper,
                           EnergyGuard& guard)
    : device_(device),
      wet_(plan.water),
      guard_(guard),
      schedule_(scene, plan.first_time, 1e-6 * std::min(plan.steps.step, 1 / scene.time.fps)),
      maker_(scene, plan),
      downpour_(device, scene, plan, stepper),
      tile_index_(divide_up(wet_.wet.width, kTileSide), divide_up(wet_.wet.height, kTileSide), -1) {}

bool DropInjector::inject(double until, double time, Levels state) {
  constexpr std::size_t kMostHeld = 4096;
  std::vector<Drop> alone;
  std::vector<Drop> undecided;
  double undecided_seconds = 0;
  schedule_.take_until(until, [&](const Drop& drop, std::size_t /*source*/) {
    const Cell texel = wet_.texels.grid.cell_at(drop.position);
    if (wet_.wet_texels.at(texel.x, texel.y) == 0) return;
    guard_.allow_drop(drop);
    if (!downpour_.can_take(drop)) {
      alone.push_back(drop);
      if (alone.size() == kMostHeld) make_patches(std::exchange(alone, {}), time);
      return;
    }
    undecided.push_back(drop);
    undecided_seconds += patch_core_seconds(drop.radius, wet_.cells.grid);
    if (undecided_seconds < downpour_.core_seconds()) return;
    for (const Drop& each : undecided) downpour_.add(each, std::max(time - each.time, 0.0));
    undecided.clear();
  });
  alone.insert(alone.end(), undecided.begin(), undecided.end());
  make_patches(alone, time);
  const bool has_patches = !tiles_.empty();
  send_tiles(state);
  return downpour_.pour(state) || has_patches;
}

void DropInjector::send_tiles(Levels state) {
  constexpr std::size_t kTilesPerPass = 960;  // just under 2 MiB to lend
  const std::size_t count = tiles_.size() / kTileFloats;
  for (std::size_t first = 0; first < count; first += kTilesPerPass) {
    const std::size_t some = std::min(kTilesPerPass, count - first);
    const Address tiles =
        device_.lend(std::as_bytes(std::span(tiles_).subspan(first * kTileFloats, some * kTileFloats)));
    device_.run<Pass::add_tiles>({state.current, state.previous, tiles, layout_for(wet_.wet.width, wet_.wet.height)},
                                 kTileSide, static_cast<int>(some) * kTileSide);
  }
  for (std::size_t tile = 0; tile < count; ++tile) {
    const float* corner = &tiles_[tile * kTileFloats + 2 * kTileArea];
    tile_index_.at(static_cast<int>(corner[0]) / kTileSide, static_cast<int>(corner[1]) / kTileSide) = -1;
  }
  tiles_.clear();
}

void DropInjector::make_patches(const std::vector<Drop>& drops, double time) {
  constexpr double kCellsPerBatch = 1 << 20;
  for (std::size_t first = 0, end = 0; first < drops.size(); first = end) {
    for (double cells = 0; end < drops.size() && cells < kCellsPerBatch; ++end)
      cells += patch_cells(drops[end].radius, wet_.cells.grid);
    std::vector<DropPatch> patches(end - first);
    tbb::this_task_arena::isolate([&] {
      tbb::parallel_for(first, end, [&](std::size_t i) {
        const FlushDenormals flush;
        patches[i - first] = maker_.make(drops[i], std::max(time - drops[i].time, 0.0));
      });
    });
    const FlushDenormals flush;
    for (const DropPatch& patch : patches) add_to_tiles(patch);
  }
}

float* DropInjector::tile_at(int column, int row) {
  std::int32_t& index = tile_index_.at(column, row);
  if (index < 0) {
    index = static_cast<std::int32_t>(tiles_.size() / kTileFloats);
    tiles_.resize(tiles_.size() + kTileFloats);
    tiles_[tiles_.size() - kTileSide] = static_cast<float>(column * kTileSide);
    tiles_[tiles_.size() - kTileSide + 1] = static_cast<float>(row * kTileSide);
  }
  return &tiles_[static_cast<std::size_t>(index) * kTileFloats];
}

void DropInjector::add_to_tiles(const DropPatch& patch) {
  const std::size_t older = element_count(patch.layout);
  wet_.cells.for_each_piece(patch.window, [&](const Window& piece, Cell corner) {
    for (int y = 0; y < piece.height(); ++y) {
      const int row = corner.y + y;
      const float* first =
          &patch.levels[element_index(patch.layout, piece.left - patch.window.left, piece.top - patch.window.top + y)];
      for (int x = 0; x < piece.width();) {
        const int column = corner.x + x;
        const int count = std::min(piece.width() - x, kTileSide - column % kTileSide);
        float* __restrict to =
            tile_at(column / kTileSide, row / kTileSide) + row % kTileSide * kTileSide + column % kTileSide;
        const float* __restrict from = first + x;
        for (int i = 0; i < count; ++i) to[i] += from[i];
        for (int i = 0; i < count; ++i) to[kTileArea + i] += from[older + i];
        x += count;
      }
    }
  });
}

}  // namespace ripplebake
