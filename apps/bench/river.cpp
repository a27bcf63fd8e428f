// Prints the seconds that a scene's river takes to settle: bench-river quickest|plain SCENE [KEY=VALUE]...
#include <fmt/core.h>

#include <chrono>

#include "compute/cpu/cpu_device.h"
#include "flow/solve_river.h"

int main(int count, char** words) try {
  using namespace ripplebake;
  if (count < 3) throw std::invalid_argument("usage: bench-river quickest|plain SCENE [KEY=VALUE]...");
  const Scene scene = load_scene(words[2], {words + 3, words + count});
  const Riverbed riverbed = find_riverbed(scene, find_shore(scene));
  const auto started = std::chrono::steady_clock::now();
  solve_river(*make_cpu_device(), scene, riverbed, {},
              words[1] == std::string_view("plain") ? RiverMethod::plain_march : RiverMethod::quickest);
  fmt::print("{}\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count());
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
