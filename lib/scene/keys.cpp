#include "scene/keys.h"

#include <fmt/core.h>

#include "core/text.h"
#include "scene/key_types.h"

namespace ripplebake {
namespace {

using namespace key_types;

Type channel() { return choice({"auto", "alpha", "brightness", "red", "green", "blue", "a", "r", "g", "b"}); }

// `keys`, and those that put a mesh in the world.
std::vector<Key> with_placement(std::vector<Key> keys) {
  keys.insert(keys.end(),
              {{"up", choice({"y", "z"}), kDerived,
                "A mesh's up axis. With `y`, z points south. glTF and FBX say; OBJ needs it."},
               {"units", number(1e-9, 1e6), kDerived, "Metres to a mesh's unit. glTF and FBX say; OBJ needs it."},
               {"position", point(), kDerived, "Where a mesh's origin goes, in metres. By default [0, 0]."},
               {"angle", degrees(), kDerived, "Degrees to turn a mesh, counter-clockwise. By default 0."}});
  return keys;
}

Type terrain() {
  return object(with_placement({
      {"rows", list(list(elevation(), 2, 1024), 2, 1024), kDerived,
       "In place of `file`, a few samples written out, north row first, from corner to corner of the domain. The "
       "ground "
       "curves smoothly through them."},
      {"file", path(), kDerived,
       "An image, a 16-bit `.raw` or `.r16` heightmap, or an `.obj`, `.gltf`, `.glb` or `.fbx` mesh. An image or "
       "heightmap covers the domain."},
      {"scale", number(-1e10, 1e10), kDerived,
       "Elevation is offset + scale × sample, with integer samples counted from 0 to 1. By default 1, but a signed or "
       "georeferenced file is in metres."},
      {"offset", elevation(), "0", "Metres."},
      {"engine", choice({"unity", "unreal"}), kDerived,
       "Reads the file as that engine does. `scale` must then be Unity's terrain height in metres, or Unreal's Z "
       "scale."},
      {"align", choice({"center", "vertex"}), kDerived,
       "Whether the outermost samples lie half a sample within the domain's edge, or on it. `vertex` with an `engine`, "
       "else `center`."},
      {"first_row", choice({"north", "south"}), kDerived,
       "By default `south` for Unity's RAW and for any `.raw` file without an `engine`, else `north`."},
      {"channel", channel(), kDerived, "Needed only if red, green and blue differ."},
      {"nodata", either(number(-1e308, 1e308), choice({"nan"})), kDerived,
       "The stored value that marks missing data. A GeoTIFF's own tag is used without it."},
      {"nodata_elevation", elevation(), kDerived,
       "Metres, where data is missing or a mesh does not reach. By default that is land."},
      {"samples", pair(integer(1, limits::kImagePixelsPerSide)), kDerived,
       "Across and down, for a RAW file that is not square."},
      {"byte_order", choice({"little", "big"}), kDerived, "Of a RAW file. By default `little`."},
  }));
}

Type shore() {
  return object({
      {"band", extent(), kDerived, "Metres either side of the shore at which `sdf` is clamped. By default it is not."},
      {"border", boolean(), "false", "Counts the domain's edge as a shore, where it does not wrap."},
      {"min_area", number(0, 1e18), "0", "m². Islands and puddles no larger are removed, for the waves too."},
      {"foam_width", extent(), kDerived,
       "Metres of water that `shore_foam` fades over. By default a fiftieth of the domain's longer side."},
  });
}

Type domain() {
  const Type edge = choice({"wall", "open", "wrap"});
  const auto side = [&](const char* name) { return Key{name, edge, R"("wall")", "This side of the domain."}; };
  return object({
      {"size", pair(number(1e-3, 1e9)), kRequired, "Metres east and north."},
      {"resolution", one_or_pair(integer(1, limits::kTexelsPerSide)), "512",
       "Texels across and down, or on the longer side."},
      {"origin", point(), "[0, 0]", "The south-west corner, in metres."},
      {"edges", either(edge, object({side("west"), side("east"), side("south"), side("north")})), R"("wall")",
       "On all sides, or on each of `west`, `east`, `south` and `north`. A `wall` reflects, waves leave by an `open` "
       "edge, and `wrap` makes a tile. With `flow`, those that the river crosses are `open` by default."},
  });
}

Type water() {
  return object({
      {"model", choice({"dispersive", "classic"}), R"("dispersive")",
       "`dispersive` is real water, whose waves travel at speeds set by their length. `classic` has one speed."},
      {"speed", number(1e-4, 1e4), kDerived,
       "Of the classic model, in m/s. By default the square root of gravity times depth."},
      {"depth", number(1e-4, 2e4), kDerived,
       "Metres from the surface to the level bed, where there is no terrain. By default 0.5, or [deep for the "
       "waves](defaults.md#depth)."},
      {"level", elevation(), "0", "Elevation of the surface at rest, in metres. Terrain and meshes above it are land."},
      {"damping", number(0, 1e3), kDerived,
       "Per second. All motion is multiplied by exp(-damping × age). By default 0.5, or [less for longer "
       "waves](defaults.md#damping)."},
      {"viscosity", number(0, 10), "1e-6",
       "Kinematic, in m²/s. A wave of wavenumber k also decays at 2 × viscosity × k²."},
      {"surface_tension", number(0, 100), "0.0728", "N/m. It speeds up ripples shorter than a few centimetres."},
      {"density", number(1, 1e5), "1000", "kg/m³."},
      {"gravity", number(1e-3, 1e3), "9.81", "m/s²."},
      {"choppiness", number(0, 10), "1", "Multiplies the sideways part of `displacement`. 1 is real water."},
  });
}

Type boundary() {
  const std::vector<Key> shared = {
      {"invert", boolean(), "false", "Swaps land and water."},
      {"absorb", number(0, 1), "0",
       "The share of a wave's height that it does not reflect, as reeds or rubble would."}};
  return tagged(
      {
          {"mask",
           {{"file", path(), kRequired, "An image that covers the domain. White or opaque is water."},
            {"channel", channel(), R"("auto")",
             "`auto` is alpha where alpha varies, else brightness. Values are read as stored."},
            {"threshold", number(0, 1), "0.5", "Values above this are water."}}},
          {"circle", {{"center", point(), kRequired, "Metres."}, {"radius", extent(), kRequired, "Metres."}}},
          {"box",
           {{"center", point(), kRequired, "Metres."},
            {"size", pair(extent()), kRequired, "Metres, before turning."},
            {"angle", degrees(), "0", "Degrees counter-clockwise."}}},
          {"polygon",
           {{"points", list(point(), 3), kRequired, "The outline, in either direction."},
            {"holes", list(list(point(), 0), 0), "[]",
             "Outlines that are cut out of it. One with no area is skipped."}}},
          {"wall",
           {{"points", list(point(), 2), kRequired, "The centre line. Ends and joints are round."},
            {"width", number(0, 1e7), "0", "Metres. No wave crosses a wall, however thin."}}},
          {"mesh",
           with_placement({{"file", path(), kRequired, "An OBJ, glTF or FBX file, which is cut at the water's level."},
                           {"elevation", elevation(), "0", "Metres to raise it."}})},
      },
      shared);
}

Type foam() {
  return object({
      {"half_life", number(0.01, 1e3), "1.5", "Seconds in which foam fades to half."},
      {"threshold", number(0.01, 10), "0.35",
       "The share by which a crest must squeeze the surface before it foams. Lower makes more."},
      {"crests", number(0, 100), "1", "Multiplies the foam from steep crests, and from a river's drops."},
      {"shores", number(0, 100), "1",
       "Multiplies the foam from waves that break on a beach or slap a wall, and from a river's shear."},
      {"contact", number(0, 100), "1",
       "Multiplies the foam from boats, bodies and oscillators, and from a river's rocks."},
  });
}

Type probe() {
  return object(
      {{"position", point(), kRequired, "Metres."},
       {"name", text(), kDerived, "Begins the names of its columns. By default `probe0`, `probe1` and so on."}});
}

Type timing() {
  return object({
      {"fps", number(1e-3, 1e5), "30", "Frames per second. Frame k is the instant start + k / fps."},
      {"frames", integer(1, limits::kFrames), "64", "How many to bake."},
      {"start", number(-1e7, 1e7), "0",
       "The first frame's time, in seconds. The water is still until time 0. When following a boat, the default is "
       "late enough for a whole wake, and for a swell, [for it to have arrived](defaults.md#start)."},
      {"loop", boolean(), "false",
       "Repeats every source with the clip's length, and bakes the state that they settle to."},
      {"shutter", number(0, 1), "0", "The share of a frame's time over which each map is averaged, against strobing."},
  });
}

Type light() {
  return object({
      {"azimuth", degrees(), "0", "Where the sun stands, in degrees counter-clockwise from east."},
      {"elevation", number(1, 90), "90", "Degrees above the horizon."},
      {"sun_size", number(0, 45), "0.53", "The sun's diameter in degrees. Larger softens the caustics."},
      {"ior", number(1, 3), "1.333", "The water's index of refraction."},
      {"chromatic", either(boolean(), number(0, 20)), "false",
       "Colour fringes, which make the caustics RGB. `true` or 1 is real water; more exaggerates."},
      {"absorption", either(number(0, 1e3), list(number(0, 1e3), 3, 3)), "0",
       "Per metre of water that the light crosses. Three numbers, for red, green and blue, make the caustics RGB."},
  });
}

// "2", "100000", "1e-05"
std::string plain(double value) { return fmt::format("{}", value); }

std::string describe_many(const Type& type) {
  switch (type.kind) {
    case Kind::number:
      return fmt::format("numbers from {} to {}", plain(type.low), plain(type.high));
    case Kind::integer:
      return fmt::format("whole numbers from {} to {}", plain(type.low), plain(type.high));
    case Kind::list:
      return type.high == 2 ? "pairs [x, y]" : "lists of " + describe_many(type.parts[0]);
    case Kind::choice:
    case Kind::either:
      return describe(type);
    default:
      return "objects";
  }
}

}  // namespace

const Type& scene_type() {
  static const Type kScene = object({
      {"$schema", text(), kDerived, "For editors: where the output of `ripplebake schema` is saved."},
      {"version", integer(1, 1), "1", "Of the scene format."},
      {"extends", text(), kDerived, "A preset or a file to start from. Objects merge; lists replace."},
      {"name", text(), kDerived, "Begins every file's name. By default the scene file's stem; never inherited."},
      {"seed", integer(0, 0x1p53), "0", "Chooses the drops of rain and the waves of a wind."},
      {"domain", domain(), kRequired, "The rectangle of the world that is baked."},
      {"water", water(), "{}", "How the water moves."},
      {"terrain", terrain(), kDerived, "The bed and the ground. What stands above the water's level is land."},
      {"boundaries", list(boundary(), 0), "[]", "Land. Water is what every boundary leaves as water."},
      {"shore", shore(), "{}", "How the shoreline is measured."},
      {"sources", list(source(), 0), "[]", "What disturbs the water."},
      {"flow", flow(), kDerived, "A river, solved for its steady state."},
      {"time", timing(), "{}", "The frames."},
      {"light", light(), "{}", "The sun, for caustics."},
      {"foam", foam(), "{}", "How foam is made and fades."},
      {"probes", list(probe(), 0, limits::kProbes), "[]", "Points whose height and slope are listed in a CSV file."},
      {"output", output(), "{}", "The files."},
  });
  return kScene;
}

std::string describe(const Type& type) {
  switch (type.kind) {
    case Kind::number:
      return fmt::format("a number from {} to {}", plain(type.low), plain(type.high));
    case Kind::integer:
      if (type.low == type.high) return plain(type.low);
      return fmt::format("a whole number from {} to {}", plain(type.low), plain(type.high));
    case Kind::boolean:
      return "true or false";
    case Kind::text:
      return "text";
    case Kind::path:
      return "a path";
    case Kind::choice: {
      std::vector<std::string> quoted;
      quoted.reserve(type.names.size());
      for (const std::string& name : type.names) quoted.push_back('"' + name + '"');
      return list_choices(quoted);
    }
    case Kind::list:
      if (type.high == 2) return "a pair of " + describe_many(type.parts[0]);
      if (type.low == type.high) return fmt::format("a list of {} {}", type.low, describe_many(type.parts[0]));
      if (type.high < limits::kSources && type.low > 0)
        return fmt::format("a list of {} to {} of: {}", type.low, type.high, describe_many(type.parts[0]));
      if (type.high < limits::kSources)
        return fmt::format("a list of up to {} {}", type.high, describe_many(type.parts[0]));
      if (type.low > 0) return fmt::format("a list of {} or more of: {}", type.low, describe_many(type.parts[0]));
      return "a list of " + describe_many(type.parts[0]);
    case Kind::either: {
      const Type& second = type.parts[1];
      return describe(type.parts[0]) + ", or " +
             (second.kind == Kind::list && second.high == 2 && type.parts[0].kind != Kind::object ? "a pair of them"
                                                                                                  : describe(second));
    }
    default:
      return type.is_by_map ? "an object that gives, by a map's name, " + describe(type.keys[0].type) : "an object";
  }
}

}  // namespace ripplebake
