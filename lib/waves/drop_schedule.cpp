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

double first_motion(const Scene& scene, double lead, bool has_standing_waves) {
  constexpr double kForgottenAfter = 16.2;  // lifetimes
  double first = has_source<Body, Swell, Wind, Gerstner>(scene.sources) ? 0 : scene.time.end();
  // A river has been running for ever.
  if (has_standing_waves) first = std::min(first, scene.time.start - lead - std::min(7 / scene.water.damping, 60.0));
  const auto starting = [&](const auto& source, std::size_t /*index*/) { first = std::min(first, source.start); };
  for_each_source<Rain>(scene.sources, starting);
  for_each_source<Boat>(scene.sources, starting);
  for_each_source<Oscillator>(scene.sources, starting);
  for_each_listed_drop(scene.sources,
                       [&](const Drop& drop, std::size_t /*index*/) { first = std::min(first, drop.time); });
  return std::max(std::min(first, scene.time.end()), scene.time.start - lead - kForgottenAfter / scene.water.damping);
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

DropSchedule::DropSchedule(const Scene& scene, double from, double slack) : slack_(slack) {
  const Timing& timing = scene.time;
  if (timing.loops) from = 0;
  const auto list = [&](const Drop& drop, std::size_t source) {
    if (drop.time >= from) listed_.push_back({drop, source});
  };
  for_each_listed_drop(scene.sources, list);
  // Counted among showers, so that adding an impulse does not change the rain.
  for_each_source<Rain>(scene.sources, [&](const Rain& rain, std::size_t source) {
    showers_.emplace_back(Shower(rain, scene.texels, Random(scene.seed).branch(showers_.size()), from), source);
  });
  if (timing.loops) {
    for (auto& [shower, source] : showers_) {
      for (; std::isfinite(shower.next().time); shower.advance()) list(shower.next(), source);
    }
    for (Listed& each : listed_)
      each.drop.time = timing.start + slack / 2 + wrapped(each.drop.time - timing.start - slack / 2, timing.length());
  }
  std::stable_sort(listed_.begin(), listed_.end(),
                   [](const Listed& a, const Listed& b) { return a.drop.time < b.drop.time; });
}

void DropSchedule::take_until(double time, const Visit& visit) {
  for (; taken_ < listed_.size() && listed_[taken_].drop.time <= time + slack_; ++taken_)
    visit(listed_[taken_].drop, listed_[taken_].source);
  for (auto& [shower, source] : showers_) {
    for (; shower.next().time <= time; shower.advance()) visit(shower.next(), source);
  }
}

void DropSchedule::rewind_to(double time) {
  taken_ =
      std::partition_point(listed_.begin(), listed_.end(), [&](const Listed& each) { return each.drop.time <= time; }) -
      listed_.begin();
}

}  // namespace ripplebake
