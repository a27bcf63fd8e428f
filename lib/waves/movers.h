// Boats, bodies and oscillators, as patches of pressure on the surface. A footprint's strength is that pressure in
// metres of water: the depth of the hollow that it would make if it stood still.
#pragma once

#include <optional>

#include "waves/bed.h"
#include "waves/stamper.h"

namespace ripplebake {

struct Contact {
  Footprint pressure;
  double churn = 0;  // the foam that it makes, where 1 is full cover
};

struct Mover {
  std::function<std::optional<Contact>(double time)> at;
  double top_speed = 0;  // m/s
  double narrowest = 0;  // m, of its spreads along the way that it may move

  // Enough instants in `seconds` for its footprints to run together.
  int samples_in(double seconds) const;
};

// `scene` must outlive them.
std::vector<Mover> find_movers(const Scene& scene, const Bed& bed, const Grid& cells);

// How far the picture has moved with a followed boat.
Vec2 followed_travel(const Scene& scene, double time);

// The footprints' spreads, in metres, on texels `texel` metres wide.
Vec2 hull_spread(const Boat& boat, double texel);
double body_spread(const Body& body, double texel);
double oscillator_spread(double k, double texel);

}  // namespace ripplebake
