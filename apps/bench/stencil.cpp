// Times one stencil on a square of water with an island, and prints its rate in 10^9 cell updates a second.
//
//   bench-stencil plain|cpu|vulkan leapfrog|series SIDE
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>

#include "compute/cpu/cpu_device.h"
#include "compute/field.h"
#include "compute/vulkan/vulkan_device.h"
#include "core/random.h"
#include "plain_loop.h"
#include "shore/neighbours.h"
#include "waves/recurrences.h"
#include "waves/stencil_spectrum.h"

namespace ripplebake {
namespace {

constexpr float kCourantSquared = 0.4375f;
constexpr int kSweepsPerRound = 96;

WaterMask water_with_island(int side) {
  WaterMask wet(side, side);
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x)
      wet.at(x, y) = static_cast<std::uint8_t>(std::hypot(x - 0.6 * side, y - 0.45 * side) > 0.125 * side);
  }
  return wet;
}

// Zeros could run faster than real data.
Raster<float> noise_on(const WaterMask& wet) {
  Raster<float> heights(wet.width, wet.height);
  Random random(1);
  for (std::size_t i = 0; i < wet.values.size(); ++i)
    heights.values[i] = static_cast<float>(wet.values[i] * random.uniform(-1, 1));
  return heights;
}

// The median over runs of at least a tenth of a second. `run` does a number of rounds and waits for them.
double updates_per_second(const WaterMask& wet, const std::function<void(int)>& run) {
  const auto seconds = [&](int rounds) {
    const auto started = std::chrono::steady_clock::now();
    run(rounds);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
  };
  run(1);
  int rounds = 1;
  while (seconds(rounds) < 0.1) rounds *= 2;
  std::array<double, 5> times{};
  for (double& time : times) time = seconds(rounds);
  std::sort(times.begin(), times.end());
  return static_cast<double>(wet.values.size()) * kSweepsPerRound * rounds / times[times.size() / 2];
}

double time_plain(const WaterMask& wet) {
  PlainWater water(wet);
  water.current = water.previous = noise_on(wet);
  return updates_per_second(wet, [&](int rounds) {
    for (int i = 0; i < rounds * kSweepsPerRound; ++i) water.step(kCourantSquared, 0.99999f);
  });
}

double time_product(Device& device, Recurrence recurrence, const WaterMask& wet) {
  BufferKeeper keep;
  const Layout cells = layout_for(wet.width, wet.height);
  const auto blank = [&] { return Levels{keep(allocate_floats(device, cells)), keep(allocate_floats(device, cells))}; };
  const Raster<float> noise = noise_on(wet);
  Levels state{keep(upload_field(device, noise)), keep(upload_field(device, noise))};
  SeriesScratch scratch{{blank(), blank()}};
  const Floats coefficients = keep(upload_values(device, std::vector<float>(kSweepsPerRound, 1e-3f)));
  const Basin basin{{.links = keep(upload_field(device, links_of(wet))),
                     .cells = cells,
                     .weights = recurrence == Recurrence::series
                                    ? StencilSpectrum({{}, {1, 1}, wet.width, wet.height}).series_weights()
                                    : Weights{kCourantSquared, kCourantSquared, 0}}};
  return updates_per_second(wet, [&](int rounds) {
    for (int i = 0; i < rounds; ++i) {
      if (recurrence == Recurrence::leapfrog) {
        apply_leapfrog(device, basin, kSweepsPerRound, 0.999f, state, scratch.sweeps[0]);
      } else {
        apply_series(device, basin,
                     {.newer = state.current, .older = state.previous, .terms = {coefficients, kSweepsPerRound}},
                     scratch);
      }
    }
    device.submit()();
  });
}

std::unique_ptr<Device> open_gpu() {
  const VulkanAdapters adapters;
  for (std::size_t i = 0; i < adapters.list().size(); ++i) {
    if (adapters.list()[i].kind != VulkanAdapter::Kind::software) return adapters.open(i);
  }
  throw std::runtime_error("there is no hardware GPU");
}

}  // namespace
}  // namespace ripplebake

int main(int argc, char** argv) {
  using namespace ripplebake;
  try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (words.size() != 3) throw std::runtime_error("usage: bench-stencil plain|cpu|vulkan leapfrog|series SIDE");
    const WaterMask wet = water_with_island(std::stoi(words[2]));
    const Recurrence recurrence = words[1] == "series" ? Recurrence::series : Recurrence::leapfrog;
    const double rate = words[0] == "plain"
                            ? time_plain(wet)
                            : time_product(*(words[0] == "cpu" ? make_cpu_device() : open_gpu()), recurrence, wet);
    fmt::print("{:.2f}\n", rate / 1e9);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
