#include "waves/energy_guard.h"

#include <tbb/parallel_for.h>

#include <numeric>

#include "core/error.h"

namespace ripplebake {
namespace {

// Waves from outside can ring in a harbour, but not at this many times their own height all over the water.
constexpr double kMostResonance = 30;
// The scheme keeps an energy that differs a little from the true one, and a shore's cut cells count for more than they
// hold.
constexpr double kEnergyMargin = 3;
// What rounding may leave of the largest waves that there have been, when damping has taken the rest.
constexpr double kRounding = 1e-4;

}  // namespace

EnergyGuard::EnergyGuard(Device& device, const Scene& scene, const WavePlan& plan)
    : device_(device),
      scene_(scene),
      plan_(plan),
      cells_(layout_for(plan.water.wet.width, plan.water.wet.height)),
      of_ambient_(kMostResonance * plan.excitation.ambient_height() *
                  std::sqrt(plan.water.cells.grid.size.x * plan.water.cells.grid.size.y)) {}

void EnergyGuard::allow(const Footprint& shape, double times) {
  const Grid& cells = plan_.water.cells.grid;
  const double cell = std::max(cells.dx(), cells.dy());
  // A shape that is wider than a tile lies over itself.
  const auto extent = [&](double half_size, double spread) {
    const double metres = 2 * half_size + std::sqrt(kPi) * std::max(spread, cell);
    return metres * std::max(1.0, 2 * metres / std::min(scene_.texels.size.x, scene_.texels.size.y));
  };
  allowed_ += times * std::abs(shape.strength) *
              std::sqrt(extent(shape.half_size.x, shape.spread.x) * extent(shape.half_size.y, shape.spread.y));
  most_allowed_ = std::max(most_allowed_, allowed_);
}

void EnergyGuard::allow_earlier_laps() { allowed_ /= -std::expm1(-scene_.water.damping * scene_.time.length()); }

double EnergyGuard::size_of(Floats heights) {
  if (heights_.size == 0) heights_ = allocate_floats(device_, cells_, Access::read_back);
  combine(device_, cells_, heights_.address, {heights});
  device_.read_back(heights_);
  device_.submit()();
  std::vector<double> by_row(cells_.height);
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(0, cells_.height, [&](int y) {
      const float* row = reinterpret_cast<const float*>(heights_.host) + element_index(cells_, 0, y);
      by_row[y] = std::transform_reduce(row, row + cells_.width, 0.0, std::plus<>(), square);
    });
  });
  const Grid& cells = plan_.water.cells.grid;
  return std::sqrt(std::accumulate(by_row.begin(), by_row.end(), 0.0) * cells.dx() * cells.dy());
}

void EnergyGuard::after_step(Floats heights, bool is_last) {
  constexpr std::int64_t kStepsPerLook = 256;
  if (++steps_ % kStepsPerLook == 0 || is_last) {
    const double size = size_of(heights);
    const double most = kEnergyMargin * allowed_ + of_ambient_ + kRounding * most_allowed_;
    if (!(size <= most)) {
      throw Failure(
          "{}: after {} steps the waves hold more energy than the sources can have given them, so the solver is "
          "unstable here. That is a fault in ripplebake, not in the scene; please report it with this scene",
          scene_.origins.place(""), steps_);
    }
  }
  allowed_ *= std::exp(-scene_.water.damping * plan_.steps.step);
}

}  // namespace ripplebake
