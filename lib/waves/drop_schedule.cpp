#include "waves/drop_schedule.h"

#include <algorithm>
#include <limits>

namespace ripplebake {
namespace {

// Time is cut into slabs that each expect this many drops and have their own random numbers, so that a late clip
// can begin at its own slab.
constexpr double kDropsPerSlab = 64;
constexpr std::uint64_t kGustLabel = ~std::uint64_t{0};

}  // namespace

double first_drop_time(const Scene& scene) {
  constexpr double kForgottenAfter = 16.2;  // lifetimes
  double first = scene.time.end();
  for (const Source& source : scene.sources) {
    const Drop* impulse = std::get_if<Drop>(&source);
    first = std::min(first, impulse != nullptr ? impulse->time : std::get<Rain>(source).start);
  }
  return std::max(first, scene.time.start - kForgottenAfter / scene.water.damping);
}

Shower::Shower(const Rain& rain, const Grid& domain, Random random, double from)
    : rain_(rain),
      domain_(domain),
      random_(random),
      from_(from),
      drops_per_second_(rain.rate.high * domain.size.x * domain.size.y),
      slab_random_(random) {
  open_slab(static_cast<std::uint64_t>(std::max(std::min(from, rain.end) - rain.start, 0.0) * drops_per_second_ /
                                       kDropsPerSlab));
  advance();
}

void Shower::open_slab(std::uint64_t slab) {
  slab_ = slab;
  slab_random_ = random_.branch(slab);
  within_slab_ = 0;
}

// Straight lines between a random rate for each whole second.
double Shower::rate_at(double age) const {
  const auto second = static_cast<std::uint64_t>(std::min(age, 1e15));
  const auto gust = [&](std::uint64_t at) {
    return random_.branch(kGustLabel).branch(at).uniform(rain_.rate.low, rain_.rate.high);
  };
  return std::lerp(gust(second), gust(second + 1), age - std::floor(age));
}

void Shower::advance() {
  while (true) {
    within_slab_ -= std::log1p(-slab_random_.uniform());
    if (within_slab_ >= kDropsPerSlab) {
      open_slab(slab_ + 1);
      continue;
    }
    const double age = (static_cast<double>(slab_) * kDropsPerSlab + within_slab_) / drops_per_second_;
    next_.time = rain_.start + age;
    if (!(next_.time < rain_.end)) {
      next_.time = std::numeric_limits<double>::infinity();
      return;
    }
    next_.position.x = domain_.origin.x + slab_random_.uniform(0, domain_.size.x);
    next_.position.y = domain_.origin.y + slab_random_.uniform(0, domain_.size.y);
    next_.radius = slab_random_.uniform(rain_.radius.low, rain_.radius.high);
    next_.amplitude = slab_random_.uniform(rain_.amplitude.low, rain_.amplitude.high);
    next_.shape = rain_.shape;
    const double chance = slab_random_.uniform(0, rain_.rate.high);
    if (next_.time >= from_ && (chance < rain_.rate.low || chance < rate_at(age))) return;
  }
}

DropSchedule::DropSchedule(const Scene& scene) {
  const double from = first_drop_time(scene);
  for (const Source& source : scene.sources) {
    if (const Rain* rain = std::get_if<Rain>(&source)) {
      // Counted among showers, so that adding an impulse does not change the rain.
      showers_.emplace_back(*rain, scene.texels, Random(scene.seed).branch(showers_.size()), from);
    } else if (std::get<Drop>(source).time >= from) {
      impulses_.push_back(std::get<Drop>(source));
    }
  }
  std::stable_sort(impulses_.begin(), impulses_.end(), [](const Drop& a, const Drop& b) { return a.time < b.time; });
}

void DropSchedule::take_until(double time, double slack, const std::function<void(const Drop&)>& visit) {
  for (; taken_ < impulses_.size() && impulses_[taken_].time <= time + slack; ++taken_) visit(impulses_[taken_]);
  for (Shower& shower : showers_) {
    for (; shower.next().time <= time; shower.advance()) visit(shower.next());
  }
}

}  // namespace ripplebake
