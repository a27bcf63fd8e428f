// The keys of `output`.
#include "scene/key_types.h"

namespace ripplebake {

const std::vector<std::string>& wave_map_names() {
  static const std::vector<std::string> kNames = {"height", "normal", "caustics", "displacement",
                                                  "foam",   "drift",  "motion"};
  return kNames;
}

const std::vector<std::string>& map_names() {
  static const std::vector<std::string> kNames = [] {
    std::vector<std::string> names = wave_map_names();
    names.insert(names.end(), {"sdf", "shore_direction", "shore_foam", "mask", "depth", "flow", "surface", "flow_foam",
                               "flow_noise"});
    return names;
  }();
  return kNames;
}

namespace key_types {

Type output() {
  const std::vector<std::string>& maps = map_names();
  std::vector<std::string> channels = maps;
  for (const char* map : {"normal", "caustics", "displacement", "drift", "motion", "shore_direction", "flow"}) {
    for (const char* colour : {".r", ".g", ".b"}) channels.push_back(std::string(map) + colour);
  }
  const auto for_each_map = [&](const Type& value) {
    Type type = object({});
    type.is_by_map = true;
    for (const std::string& map : maps) type.keys.push_back({map, value, kDerived, ""});
    return type;
  };
  const Type size = one_or_pair(integer(1, limits::kTexelsPerSide));
  const Type pack = object({
      {"name", text(), kRequired, "Stands for the map's name in its files: small letters, digits and `_`."},
      {"channels", list(choice(channels), 1, 4), kRequired,
       "For red, green, blue and alpha. All must be sequences, or all single images. Importers may rewrite alpha."},
      {"resolution", size, kDerived, "By default the domain's."},
  });
  return object({
      {"maps", list(choice(maps), 0), R"(["height", "normal"])",
       "What to bake. With `flow` and no `sources`, the default is `[\"flow\"]`."},
      {"pack", list(pack, 0, 16), "[]",
       "More textures, each of channels from several maps, which need not be in `maps`."},
      {"resolution", for_each_map(size), kDerived,
       "For any map, fewer texels than the domain's: across and down, or on the longer side."},
      {"format", choice({"exr", "png", "png16"}), R"("exr")", "A PNG has 8 bits, or 16."},
      {"precision", choice({"half", "float"}), kDerived,
       "Of an EXR. By default `float` for `sdf` and `surface`, else `half`."},
      {"compression", choice({"zip", "none", "piz"}), R"("zip")", "Of an EXR. All are lossless."},
      {"range", for_each_map(number(1e-9, 1e9)), kDerived,
       "For any map that is scaled to 0 to 1, the size of value that is stored as 1. By default the largest in the "
       "clip."},
      {"layout", choice({"sequence", "atlas", "array"}), R"("sequence")",
       "A file for each frame; one sheet of them all; or that sheet, to be imported as a texture array."},
      {"grid", pair(integer(1, limits::kFrames)), kDerived,
       "A sheet's columns and rows, which the frames must fill. By default the squarest."},
      {"gutter", integer(0, 64), "0",
       "Texels round each frame of an atlas. They wrap where the domain does, and else repeat its edge."},
      {"max_size", integer(1, 32'768), kDerived,
       "The most texels on a sheet's side. By default 4096 for `three`, else 16384."},
      {"target", choice({"generic", "unity", "unreal", "godot", "godot3", "blender", "three"}), R"("generic")",
       "Whose conventions the files follow, and whose import settings and shaders are written beside them."},
      {"flow_for", choice({"shader", "water2", "hdrp", "crest", "unreal", "waterways"}), kDerived,
       "What will read `flow`, which decides its signs. By default `unreal` for that target, else the bake's own "
       "`shader`."},
      {"fade", number(0, 1e9), kDerived,
       "Metres within the picture's edge over which the waves fade to flat, for a decal. By default none, or an eighth "
       "of the shorter side when following a boat."},
      {"events", boolean(), "false", "Also lists each impact in a CSV file."},
  });
}

}  // namespace key_types
}  // namespace ripplebake
