// The baseline for a whole bake: the plain loop at 8 steps a frame, central-difference normals, and half ZIP EXRs
// written by OpenImageIO on all cores. It takes its land and its drops from the same scene as the product.
//
//   bench-plain-pipeline SCENE FOLDER
#include <OpenImageIO/imageio.h>
#include <tbb/parallel_for.h>

#include <cstdio>

#include "core/error.h"
#include "plain_loop.h"
#include "shore/shore.h"
#include "waves/drop_schedule.h"

namespace ripplebake {
namespace {

constexpr int kStepsPerFrame = 8;

void add_drop(const Drop& drop, const Grid& grid, PlainWater& water) {
  const Vec2 centre = grid.to_cells(drop.position);
  const Cell cell = grid.cell_at(drop.position);
  const double radius = drop.radius / grid.dx();
  const int reach = static_cast<int>(4 * radius) + 1;
  if (water.wet.at(cell.x, cell.y) == 0) return;
  for (int y = std::max(cell.y - reach, 1); y < std::min(cell.y + reach + 1, grid.height - 1); ++y) {
    for (int x = std::max(cell.x - reach, 1); x < std::min(cell.x + reach + 1, grid.width - 1); ++x) {
      const double s = (square(x + 0.5 - centre.x) + square(y + 0.5 - centre.y)) / (2 * square(radius));
      const auto height = static_cast<float>(water.wet.at(x, y) * drop.amplitude * (1 - s) * std::exp(-s));
      water.current.at(x, y) += height;
      water.previous.at(x, y) += height;
    }
  }
}

void derive_normals(const Raster<float>& heights, float cell, std::vector<float>& normals) {
  tbb::parallel_for(1, heights.height - 1, [&](int y) {
    const float* __restrict row = heights.row(y);
    const int width = heights.width;
    float* __restrict out = &normals[std::size_t{3} * y * width];
    const float per_span = 1 / (2 * cell);
    for (int x = 1; x < width - 1; ++x) {
      const float east = (row[x + 1] - row[x - 1]) * per_span;
      const float north = (row[x - width] - row[x + width]) * per_span;
      const float half_up = 0.5f / std::sqrt(1 + east * east + north * north);
      out[3 * x] = 0.5f - east * half_up;
      out[3 * x + 1] = 0.5f - north * half_up;
      out[3 * x + 2] = 0.5f + half_up;
    }
  });
}

void write_exr(const std::string& path, const Grid& grid, int channels, const float* samples) {
  OIIO::ImageSpec spec(grid.width, grid.height, channels, OIIO::TypeDesc::HALF);
  spec["compression"] = "zip";
  const auto output = OIIO::ImageOutput::create(path);
  if (!output || !output->open(path, spec) || !output->write_image(OIIO::TypeDesc::FLOAT, samples) ||
      !output->close()) {
    throw Failure("{}: cannot write", path);
  }
}

void bake_plainly(const Scene& scene, const std::string& folder) {
  const Grid& grid = scene.texels;
  const double step = 1 / scene.time.fps / kStepsPerFrame;
  PlainWater water(find_shore(scene).wet_centres);
  DropSchedule schedule(scene, 0, 0);
  std::vector<float> normals(3 * grid.cells(), 0.5f);
  std::filesystem::create_directories(folder);
  for (int frame = 0; frame < scene.time.frames; ++frame) {
    for (int i = 0; i < kStepsPerFrame; ++i) {
      water.step(static_cast<float>(square(scene.water.speed * step / grid.dx())),
                 static_cast<float>(std::exp(-scene.water.damping * step)));
    }
    schedule.take_until(scene.time.time_of(frame),
                        [&](const Drop& drop, std::size_t /*source*/) { add_drop(drop, grid, water); });
    derive_normals(water.current, static_cast<float>(grid.dx()), normals);
    write_exr(fmt::format("{}/height_{:04}.exr", folder, frame), grid, 1, water.current.values.data());
    write_exr(fmt::format("{}/normal_{:04}.exr", folder, frame), grid, 3, normals.data());
  }
}

}  // namespace
}  // namespace ripplebake

int main(int argc, char** argv) {
  try {
    if (argc != 3) throw std::runtime_error("usage: bench-plain-pipeline SCENE FOLDER");
    ripplebake::bake_plainly(ripplebake::load_scene(argv[1]), argv[2]);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
