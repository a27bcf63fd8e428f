// The keys of `flow`.
#include "scene/key_types.h"

namespace ripplebake::key_types {
namespace {

Type port(Key amount) {
  return object(
      {{"edge", choice({"west", "east", "south", "north"}), kDerived, "An edge of the domain."},
       {"line", list(point(), 2, 2), kDerived, "In place of `edge`, the two ends of a line across the river."},
       std::move(amount)});
}

Type discharge() { return number(0, 1e7); }

std::vector<Key> spline() {
  const Type place = object({
      {"position", point(), kRequired, "Metres."},
      {"width", extent(), kDerived, "Metres from bank to bank. By default the river's."},
      {"depth", number(1e-3, 1e3), kDerived, "Metres in midstream. By default the river's."},
      {"level", elevation(), kDerived,
       "Elevation of the surface. By default on an even slope between its neighbours' levels, or else `water.level`. "
       "If no point has one, it follows the `terrain`."},
  });
  return {{"points", list(either(place, point()), 2, 100'000), kDerived,
           "From upstream to downstream: each a position, or an object. The river curves smoothly through them."},
          {"file", path(), kDerived, "In place of `points`, an OBJ polyline. Its heights are the surface's levels."},
          {"up", choice({"y", "z"}), kDerived, "The file's up axis. With `y`, the default, z points south."},
          {"units", number(1e-9, 1e6), kDerived, "Metres to the file's unit. By default 1."},
          {"width", extent(), "8", "Metres from bank to bank."},
          {"depth", number(1e-3, 1e3), "1", "Metres in midstream."},
          {"discharge", discharge(), kDerived, "m³/s. By default what fills it to that depth at its usual slope."}};
}

Type river() {
  std::vector<Key> keys = spline();
  keys.push_back({"branches", list(object(spline()), 0, 1000), "[]",
                  "More rivers. An end that lies within another river joins it; any other is an inlet or an outlet."});
  return object(std::move(keys));
}

}  // namespace

Type flow() {
  return object({
      {"inlets", list(port({"discharge", discharge(), kRequired, "m³/s, shared over its wet part."}), 0, 1000), "[]",
       "Where water enters."},
      {"outlets",
       list(port({"level", elevation(), kDerived,
                  "The surface's elevation there. By default the water runs out freely."}),
            0, 1000),
       "[]", "Where it leaves."},
      {"manning", number(0, 0.3), "0.035",
       "Roughness, in s/m^⅓: 0.015 for concrete, 0.05 for boulders. At 0 the banks are free-slip too."},
      {"eddy_viscosity", number(0, 20), "0.6",
       "Over the friction velocity times the depth. More makes eddies smaller and smoother."},
      {"max_steps", integer(1, 100'000'000), "2000000",
       "On the finest grid. A river that has not settled by then fails."},
      {"river", river(), kDerived, "A spline that cuts its own channel, and needs no inlet or outlet."},
      {"segments",
       object({{"count", integer(1, 1000), kRequired, "How many pieces."},
               {"form", choice({"rectangles", "ribbon"}), R"("rectangles")",
                "Rectangles of the world, or meshes along `river` with maps in their UV space."},
               {"levels", integer(1, 6), "1", "Of detail, each half as fine as the last."}}),
       kDerived, "Also cuts each single map into pieces."},
  });
}

}  // namespace ripplebake::key_types
