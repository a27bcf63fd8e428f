// The keys of each kind of source.
#include "scene/key_types.h"

namespace ripplebake::key_types {
namespace {

Key shape() {
  return {"shape", choice({"crater", "gaussian"}), R"("crater")",
          "With s = r² / (2 radius²): amplitude (1 - s) exp(-s), which has no net volume, or amplitude exp(-s)."};
}

Key route() {
  return {"path", either(list(point(), 1), path()), kRequired,
          "Two or more points in metres, or a CSV file with columns `x` and `y`."};
}

Key departure() { return {"start", seconds(), "0", "When it leaves the first point, in seconds."}; }
Key phase() { return {"phase", degrees(), "0", "Degrees by which it lags."}; }
Type period() { return number(1e-3, 1e5); }
Type speed() { return number(1e-3, 1e3); }

std::vector<Key> impulse() {
  return {{"position", point(), kDerived, "Metres. By default the domain's centre."},
          {"time", seconds(), "0", "When the surface is displaced, at rest, in seconds. It need not fall on a frame."},
          {"radius", extent(), kDerived, "Metres. By default 0.03, or [more on a large domain](defaults.md#drops)."},
          {"amplitude", amplitude(), kDerived,
           "Metres at the centre; negative is a dent. By default 0.01, or more with that larger radius."},
          shape(),
          {"file", path(), kDerived,
           "In place of `position`, a CSV file with an impulse in each row: columns `x` and `y`, and any of `time`, "
           "`radius` and `amplitude`."}};
}

std::vector<Key> rain() {
  return {
      {"rate", one_or_pair(number(0, 1e9)), kDerived,
       "Drops per m² per second. Given a range, the rate wanders within it from second to second. By default 2, or "
       "fewer with a larger default radius."},
      {"radius", one_or_pair(extent()), kDerived,
       "Metres, or a range from which each drop draws. By default [0.015, 0.03], or [more on a large "
       "domain](defaults.md#drops)."},
      {"amplitude", one_or_pair(amplitude()), kDerived,
       "Metres, or a range from which each drop draws. By default [0.001, 0.003], or more with that larger radius."},
      shape(),
      {"start", seconds(), "0", "When the rain begins, in seconds."},
      {"end", seconds(), kDerived, "When it stops. By default it does not."}};
}

std::vector<Key> boat() {
  return {route(),
          {"speed", speed(), "3", "m/s."},
          departure(),
          {"length", extent(), "4", "Of the hull, in metres."},
          {"beam", extent(), kDerived, "Metres. By default a third of the length."},
          {"draft", extent(), kDerived, "Metres. By default a twentieth of the length."},
          {"follow", boolean(), "false",
           "Moves the picture with the boat, which stays at the path's first point: a wake decal."}};
}

std::vector<Key> footsteps() {
  return {route(),
          {"speed", speed(), "1.2", "m/s."},
          departure(),
          {"stride", extent(), "0.7", "Metres from one footfall to the next."},
          {"width", number(0, 1e3), "0.2", "Metres between the left foot's track and the right's."},
          {"radius", extent(), "0.05", "Of a footfall, in metres."},
          {"amplitude", amplitude(), "-0.015", "Metres. Lifting the foot makes half as much, the other way."}};
}

std::vector<Key> body() {
  const Type keyframe = object({
      {"time", seconds(), kRequired, "Seconds, in rising order."},
      {"position", list(number(-1e9, 1e9), 3, 3), kRequired,
       "The centre: metres east, north, and above the surface at rest."},
      {"angle", degrees(), "0", "Degrees counter-clockwise."},
  });
  return {
      {"shape", choice({"sphere", "box", "capsule"}), R"("sphere")", "Its form."},
      {"radius", extent(), kDerived, "Of a sphere or capsule, in metres. By default 0.1."},
      {"length", extent(), kDerived, "Of a capsule, from tip to tip, in metres. By default four radii."},
      {"upright", boolean(), kDerived, "Stands a capsule on its end. By default it lies along its angle."},
      {"size", list(extent(), 3, 3), kDerived, "A box's length, width and height, in metres. By default 0.2 each."},
      {"keyframes", either(list(keyframe, 1), path()), kRequired,
       "It moves straight from each to the next. A CSV file has columns `time`, `x`, `y`, `z` and perhaps `angle`."}};
}

std::vector<Key> oscillator() {
  return {{"position", point(), kDerived, "Metres. By default the domain's centre."},
          {"line", list(point(), 2, 2), kDerived, "In place of `position`, the two ends of a line."},
          {"period", period(), "0.5", "Seconds."},
          {"amplitude", amplitude(), "0.005", "Metres: of a line's waves, or a point's one wavelength from it."},
          phase(),
          {"start", seconds(), "0", "When it begins, in seconds. It takes two periods to reach full strength."}};
}

std::vector<Key> swell() {
  return {
      {"edge", choice({"west", "east", "south", "north"}), kRequired, "Where it enters, which must be `open`."},
      {"period", period(), kRequired, "Seconds."},
      {"amplitude", amplitude(), kRequired, "Metres at that edge: half the height from trough to crest."},
      {"direction", degrees(), kDerived, "Where it travels, within 75 degrees of straight in, which is the default."},
      phase()};
}

std::vector<Key> wind() {
  return {
      {"speed", number(0.1, 100), "5", "m/s, 10 m above the water."},
      {"direction", degrees(), "0", "Where it blows towards, in degrees counter-clockwise from east."},
      {"spectrum", choice({"jonswap", "phillips"}), R"("jonswap")", "Of the waves that it raises."},
      {"fetch", extent(), kDerived,
       "For `jonswap`, metres of water that it has crossed. By default [the water's own](defaults.md#fetch) where it "
       "is enclosed, else 50 times the domain's longer side."},
      {"peakedness", number(1, 20), kDerived, "For `jonswap`, its gamma. By default 3.3."},
      {"spread", number(1, 81), "35", "Degrees by which waves typically stray from the wind. 81 is every way alike."},
      {"height", number(0, 1e4), kDerived, "Significant height in metres, in place of the spectrum's own."},
      {"shortest", number(0, 1e9), "0", "Metres. Shorter waves are faded out."},
      {"mask", path(), kDerived, "An image that covers the domain. The wind is full on white and still on black."}};
}

std::vector<Key> gerstner() {
  const Type wave = object({
      {"wavelength", extent(), kRequired, "Metres."},
      {"amplitude", number(0, 1e4), kDerived, "Metres up and down. By default steepness × wavelength / 2π."},
      {"steepness", number(0, 1), kDerived,
       "It moves sideways by steepness × wavelength / 2π, so 1 is a cusp. By default as real water would."},
      {"direction", degrees(), "0", "Where it travels, in degrees counter-clockwise from east."},
      {"phase", degrees(), "0", "At 0, a crest is on the world's origin at time 0."},
  });
  return {
      {"waves", list(wave, 1, limits::kGerstnerWaves), kRequired, "Each needs an `amplitude`, a `steepness` or both."}};
}

}  // namespace

Type source() {
  return tagged({{"impulse", impulse()},
                 {"rain", rain()},
                 {"boat", boat()},
                 {"footsteps", footsteps()},
                 {"body", body()},
                 {"oscillator", oscillator()},
                 {"swell", swell()},
                 {"wind", wind()},
                 {"gerstner", gerstner()},
                 {"calibration", {}}});
}

}  // namespace ripplebake::key_types
