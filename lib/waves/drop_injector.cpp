#include "waves/drop_injector.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "compute/field.h"
#include "core/platform.h"

namespace ripplebake {

DropInjector::DropInjector(const Scene& scene, const Grid& cells, const StepPlan& plan, double band_edge,
                           const WaterMask& wet, const Raster<std::uint8_t>& links)
    : texels_(scene.texels),
      layout_(layout_for(cells.width, cells.height)),
      slack_(1e-6 * std::min(plan.step, 1 / scene.time.fps)),
      wet_(wet),
      schedule_(scene),
      maker_(scene, cells, plan, band_edge, links),
      tile_index_(divide_up(cells.width, kTileSide), divide_up(cells.height, kTileSide), -1) {}

bool DropInjector::inject(Device& device, double until, double time, Levels state) {
  constexpr double kCellsPerBatch = 1 << 20;
  schedule_.take_until(until, slack_, [&](const Drop& drop) {
    const Cell texel = texels_.cell_at(drop.position);
    if (wet_.at(texel.x, texel.y) == 0) return;
    batch_.push_back(drop);
    batch_cells_ += maker_.patch_cells(drop);
    if (batch_cells_ >= kCellsPerBatch) sum_batch(time);
  });
  if (!batch_.empty()) sum_batch(time);
  if (tiles_.empty()) return false;

  constexpr std::size_t kTilesPerPass = 960;  // just under 2 MiB to lend
  const std::size_t count = tiles_.size() / kTileFloats;
  for (std::size_t first = 0; first < count; first += kTilesPerPass) {
    const std::size_t some = std::min(kTilesPerPass, count - first);
    const Address tiles =
        device.lend(std::as_bytes(std::span(tiles_).subspan(first * kTileFloats, some * kTileFloats)));
    device.run<Pass::add_tiles>({state.current, state.previous, tiles, layout_}, kTileSide,
                                static_cast<int>(some) * kTileSide);
  }
  for (std::size_t tile = 0; tile < count; ++tile) {
    const float* corner = &tiles_[tile * kTileFloats + 2 * kTileArea];
    tile_index_.at(static_cast<int>(corner[0]) / kTileSide, static_cast<int>(corner[1]) / kTileSide) = -1;
  }
  tiles_.clear();
  return true;
}

void DropInjector::sum_batch(double time) {
  std::vector<DropPatch> patches(batch_.size());
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(std::size_t{0}, batch_.size(), [&](std::size_t i) {
      const FlushDenormals flush;
      patches[i] = maker_.make(batch_[i], std::max(time - batch_[i].time, 0.0));
    });
  });
  const FlushDenormals flush;
  for (const DropPatch& patch : patches) add_to_tiles(patch);
  batch_.clear();
  batch_cells_ = 0;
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
  for (int y = 0; y < patch.layout.height; ++y) {
    const int row = patch.corner.y + y;
    for (int x = 0; x < patch.layout.width; x += kTileSide) {
      float* __restrict to = tile_at((patch.corner.x + x) / kTileSide, row / kTileSide) + row % kTileSide * kTileSide;
      const float* __restrict from = &patch.levels[element_index(patch.layout, x, y)];
      for (int i = 0; i < kTileSide; ++i) to[i] += from[i];
      for (int i = 0; i < kTileSide; ++i) to[kTileArea + i] += from[older + i];
    }
  }
}

}  // namespace ripplebake
