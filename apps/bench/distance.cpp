// Times the signed distance transform of a mask that is already in memory, from its pixels to the finished field,
// and prints the median in seconds.
//
//   bench-distance MASK
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>

#include "core/platform.h"
#include "image/read_image.h"
#include "shore/distance.h"
#include "shore/image_mask.h"

int main(int argc, char** argv) {
  using namespace ripplebake;
  try {
    if (argc != 2) throw std::runtime_error("usage: bench-distance MASK");
    const Image image = read_image(argv[1]);
    Scene scene;
    scene.texels = {{}, {1.0 * image.width(), 1.0 * image.height()}, image.width(), image.height()};
    std::array<double, 5> times{};
    for (double& time : times) {
      const auto started = std::chrono::steady_clock::now();
      std::vector<std::string> notes;
      const Shore shore =
          shore_within(trace_mask(image, {argv[1], Channel::automatic, 0.5}, false, scene, notes), scene, {});
      const std::shared_ptr<std::byte> field = allocate_pages(scene.texels.cells() * sizeof(float));
      measure_distances(scene, shore, FLT_MAX, reinterpret_cast<float*>(field.get()));
      time = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
    }
    std::sort(times.begin(), times.end());
    fmt::print("{:.5f}\n", times[times.size() / 2]);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
