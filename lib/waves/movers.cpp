#include "waves/movers.h"

#include "waves/dispersion.h"
#include "waves/stencil_spectrum.h"

namespace ripplebake {
namespace {

constexpr double kNarrowestSpread = 1.3;  // texels; a narrower footprint would alias
constexpr double kRootTwoPi = 2.5066282746310002;

double area_of(const Footprint& print) {
  return (2 * print.half_size.x + kRootTwoPi * print.spread.x) * (2 * print.half_size.y + kRootTwoPi * print.spread.y);
}

// A Gaussian hull displaces 0.39 of length * beam * draft, as a small boat does.
Contact hull_at(const Boat& boat, double distance, double share, const Scene& scene) {
  Footprint print{.centre = boat.path.at(distance),
                  .heading = boat.path.heading(distance, boat.length / 2),
                  .spread = hull_spread(boat, coarser_side(scene.texels))};
  print.strength = share * 2 * kPi * boat.length * boat.beam * boat.draft / 16 / area_of(print);
  return {print, 3.5 * share * std::min(boat.speed / std::sqrt(scene.water.gravity * boat.length), 0.6)};
}

// A boat settles into the water as it sets out, and lifts from it as it arrives, so that neither makes a splash.
void add_boat(const Boat& boat, const Scene& scene, std::vector<Mover>& movers) {
  const Timing& timing = scene.time;
  const double route = boat.path.length();
  const bool is_endless = boat.path.repeats() || boat.is_followed;
  const double easing = is_endless ? 2 * boat.length : std::min(2 * boat.length, route / 3);
  const bool in_convoy = timing.loops && !boat.is_followed;
  const int boats = in_convoy ? static_cast<int>(std::ceil(route / boat.speed / timing.length() - 1e-6)) : 1;
  for (int i = 0; i < boats; ++i) {
    const auto at = [=, &boat, &scene](double time) -> std::optional<Contact> {
      const double under_way =
          in_convoy ? wrapped(time - boat.start, timing.length()) + i * timing.length() : time - boat.start;
      const double distance = boat.speed * under_way;
      const double share = (is_endless && timing.loops ? 1 : eased(distance / easing)) *
                           (is_endless ? 1 : eased((route - distance) / easing));
      if (share == 0) return std::nullopt;
      return hull_at(boat, distance, share, scene);
    };
    movers.push_back({at, boat.speed, hull_spread(boat, coarser_side(scene.texels)).x});
  }
}

struct Pose {
  Keyframe place;
  double speed;  // m/s
};

Pose pose_at(const std::vector<Keyframe>& keys, double time) {
  const auto next =
      std::upper_bound(keys.begin(), keys.end(), time, [](double at, const Keyframe& key) { return at < key.time; });
  if (next == keys.begin() || next == keys.end()) return {next == keys.end() ? keys.back() : *next, 0};
  const Keyframe& from = next[-1];
  const double share = (time - from.time) / (next->time - from.time);
  return {{time, from.position + share * (next->position - from.position), std::lerp(from.height, next->height, share),
           std::lerp(from.heading, next->heading, share)},
          std::hypot(length(next->position - from.position), next->height - from.height) / (next->time - from.time)};
}

// Waves feel what lies at a depth z by exp(-k z), so the volume under water is weighed so, with the footprint's own k.
double felt_volume(const Body& body, double centre_height, double felt_depth) {
  constexpr int kSlices = 24;
  const double half = body.half_height + body.radius;
  const double top = std::min(centre_height + half, 0.0);
  const double slice = std::clamp(top - (centre_height - half), 0.0, 8 * felt_depth) / kSlices;
  double volume = 0;
  for (int i = 0; i < kSlices; ++i) {
    const double z = top - (i + 0.5) * slice;
    const double round = std::sqrt(
        std::max(square(body.radius) - square(std::max(std::abs(z - centre_height) - body.half_height, 0.0)), 0.0));
    const Vec2 core = body.half_size;
    volume +=
        slice * std::exp(z / felt_depth) * (4 * core.x * core.y + 4 * (core.x + core.y) * round + kPi * square(round));
  }
  return volume;
}

void add_body(const Body& body, const Scene& scene, std::vector<Mover>& movers) {
  const double spread = body_spread(body, coarser_side(scene.texels));
  const double felt_depth = body_spread(body, 0);
  const double settling =
      4 * kPi * std::sqrt(spread / scene.water.gravity);  // s, for one that is in the water at time 0
  const double inset = std::max(kRootTwoPi / 2 * spread - body.radius, 0.0);
  const bool starts_wet = felt_volume(body, body.keyframes[0].height, felt_depth) > 0;
  const auto at = [=, &body, &scene](double time) -> std::optional<Contact> {
    const double first = body.keyframes[0].time;
    const Pose pose =
        pose_at(body.keyframes, scene.time.loops ? first + wrapped(time - first, scene.time.length()) : time);
    const double volume = felt_volume(body, pose.place.height, felt_depth) *
                          (starts_wet && !scene.time.loops ? eased(time / settling) : 1);
    if (volume < 1e-6 * std::pow(felt_depth, 3)) return std::nullopt;
    Footprint print{pose.place.position,
                    pose.place.heading,
                    {std::max(body.half_size.x - inset, 0.0), std::max(body.half_size.y - inset, 0.0)},
                    {spread, spread}};
    print.strength = volume / area_of(print);
    return Contact{print, 2 * std::min(4 * print.strength / spread, 1.0) *
                              std::min(pose.speed / std::sqrt(scene.water.gravity * felt_depth), 1.0)};
  };
  double top_speed = 0;
  for (std::size_t i = 1; i < body.keyframes.size(); ++i) {
    const Keyframe& from = body.keyframes[i - 1];
    const double turning = std::abs(body.keyframes[i].heading - from.heading) * length(body.half_size) /
                           (body.keyframes[i].time - from.time);
    top_speed = std::max(top_speed, pose_at(body.keyframes, from.time).speed + turning);
  }
  movers.push_back({at, top_speed, spread});
}

// A pressure whose transform is P at its waves' wavenumber sends out P frequency / (2 group speed) from each metre of a
// line, and that times k |H0(k r)| / 2 from a point (Lamb, Hydrodynamics, articles 242 and 255).
void add_oscillator(const Oscillator& oscillator, const Scene& scene, const Water& water, std::vector<Mover>& movers) {
  constexpr double kHankelAtOneWavelength = 0.3178;
  const double texel = coarser_side(scene.texels);
  const double frequency = 2 * kPi / oscillator.period;
  const double k = wavenumber_of(water, frequency);
  const double spread = oscillator_spread(k, texel);
  const Vec2 line = oscillator.to - oscillator.from;
  Footprint print{oscillator.from + 0.5 * line, std::atan2(line.y, line.x), {length(line) / 2, 0}, {spread, spread}};
  const double reach = std::min(kRootTwoPi * spread, area_of(print) * k * kHankelAtOneWavelength / 2);
  const double gain =
      reach * std::exp(-std::min(square(k * spread) / 2, 2.0)) * frequency / (2 * group_speed(water, k));
  print.strength = oscillator.amplitude * texel_filter(texel, k) / gain;
  const auto at = [=, loops = scene.time.loops](double time) -> std::optional<Contact> {
    const double share = loops ? 1 : eased((time - oscillator.start) / (2 * oscillator.period));
    if (share == 0) return std::nullopt;
    Contact contact{print, 6 * share * k * std::abs(oscillator.amplitude)};
    contact.pressure.strength *= -share * std::sin(frequency * (time - oscillator.start) - oscillator.phase);
    return contact;
  };
  movers.push_back({at, 0, spread});
}

}  // namespace

int Mover::samples_in(double seconds) const {
  return static_cast<int>(std::clamp(std::ceil(1.5 * top_speed * seconds / narrowest), 4.0, 4096.0));
}

Vec2 hull_spread(const Boat& boat, double texel) {
  return {std::max(boat.length / 4, kNarrowestSpread * texel), std::max(boat.beam / 4, kNarrowestSpread * texel)};
}

double body_spread(const Body& body, double texel) {
  return std::max(0.75 * body.radius + 0.5 * std::min(body.half_size.x, body.half_size.y), kNarrowestSpread * texel);
}

double oscillator_spread(double k, double texel) { return std::max(1 / k, kNarrowestSpread * texel); }

std::vector<Mover> find_movers(const Scene& scene, const Bed& bed, const Grid& cells) {
  std::vector<Mover> movers;
  for_each_source<Boat>(scene.sources,
                        [&](const Boat& boat, std::size_t /*source*/) { add_boat(boat, scene, movers); });
  for_each_source<Body>(scene.sources,
                        [&](const Body& body, std::size_t /*source*/) { add_body(body, scene, movers); });
  for_each_source<Oscillator>(scene.sources, [&](const Oscillator& oscillator, std::size_t /*source*/) {
    const Cell middle = cells.cell_at(0.5 * (oscillator.from + oscillator.to));
    const double depth =
        bed.is_level() ? scene.water.depth : std::max<double>(bed.depths.at(middle.x, middle.y), bed.shallowest);
    add_oscillator(oscillator, scene, with_depth(scene.water, depth), movers);
  });
  return movers;
}

Vec2 followed_travel(const Scene& scene, double time) {
  const Boat* boat = scene.followed_boat();
  if (boat == nullptr || (!scene.time.loops && time < boat->start)) return {};
  return boat->path.at(boat->speed * (time - boat->start)) - boat->path.at(0);
}

}  // namespace ripplebake
