#include "scene/read_output.h"

#include <fmt/core.h>

#include "scene/keys.h"
#include "scene/values.h"

namespace ripplebake {
namespace {

using nlohmann::json;

// The enumerator that is as far along as the value is among the names.
template <class Enum>
Enum to_choice(const json& value, std::initializer_list<const char*> names) {
  return static_cast<Enum>(std::find(names.begin(), names.end(), value) - names.begin());
}

bool is_wave_map(const std::string& map) {
  return std::count(wave_map_names().begin(), wave_map_names().end(), map) > 0;
}

class OutputReader {
 public:
  OutputReader(Document& document, const Grid& texels)
      : document_(document), keys_(document.root["output"]), texels_(texels) {}

  Output read() {
    output_.format = to_choice<Format>(keys_["format"], {"exr", "png", "png16"});
    if (keys_.contains("precision")) output_.precision = to_choice<Precision>(keys_["precision"], {"half", "float"});
    output_.compression = to_choice<ExrCompression>(keys_["compression"], {"zip", "none", "piz"});
    output_.target =
        to_choice<Target>(keys_["target"], {"generic", "unity", "unreal", "godot", "godot3", "blender", "three"});
    output_.flow_consumer =
        to_choice<FlowConsumer>(keys_.value("flow_for", output_.target == Target::unreal ? "unreal" : "shader"),
                                {"shader", "water2", "hdrp", "crest", "unreal", "waterways"});
    output_.events = keys_["events"];
    read_layout();
    read_maps();
    for (const json& pack : keys_["pack"]) read_pack(pack, fmt::format("pack/{}", output_.packs.size()));
    const json sizes = keys_.value("resolution", json::object());
    for (const auto& item : sizes.items()) {
      output_.sizes[item.key()] = to_size(item.value(), "resolution/" + item.key());
      if (std::count(output_.listed.begin(), output_.listed.end(), item.key()) == 0)
        refuse("resolution/" + item.key(), "output.maps does not list this map");
    }
    output_.reaches = keys_.value("range", output_.reaches);
    for (const auto& item : output_.reaches) {
      if (!output_.bakes(item.first)) refuse("range/" + item.first, "this map is not baked");
    }
    if (output_.listed.empty() && output_.packs.empty() && !output_.events && document_.root["probes"].empty())
      refuse("maps", "there are none, and nothing else to write");
    return std::move(output_);
  }

 private:
  void refuse(const std::string& key, const std::string& cause) {
    document_.problems.add(document_.origins.place("/output/" + key), cause);
  }

  void read_layout() {
    output_.arrangement = to_choice<Arrangement>(keys_["layout"], {"sequence", "atlas", "array"});
    output_.gutter = keys_["gutter"];
    output_.longest_side = keys_.value("max_size", output_.target == Target::three ? 4096 : 16'384);
    if (keys_.contains("grid")) output_.grid = {keys_["grid"][0], keys_["grid"][1]};
    if (output_.grid && output_.arrangement == Arrangement::sequence)
      refuse("grid", R"(is only for a sheet; set "layout" to "atlas" or "array")");
    if (output_.gutter > 0 && output_.arrangement != Arrangement::atlas)
      refuse("gutter", R"(is only for "layout": "atlas")");
  }

  void need(const std::string& map, const std::string& key) {
    if (!output_.bakes(map)) (is_wave_map(map) ? output_.wave_maps : output_.shore_maps).push_back(map);
    if ((map == "surface" || map.starts_with("flow")) && !document_.root.contains("flow"))
      refuse(key, fmt::format(R"("{}" is a river's, and the scene has no "flow")", map));
  }

  void read_maps() {
    for (const std::string map : keys_["maps"]) {
      const std::string key = fmt::format("maps/{}", output_.listed.size());
      if (std::count(output_.listed.begin(), output_.listed.end(), map) > 0)
        refuse(key, fmt::format("\"{}\" is listed twice", map));
      output_.listed.push_back(map);
      need(map, key);
    }
    if (output_.flow_consumer != FlowConsumer::waterways || !output_.bakes("flow")) return;
    for (const char* map : {"flow_foam", "flow_noise"}) need(map, "flow_for");
  }

  Cell to_size(const json& value, const std::string& key) {
    const double scale = value.is_array() ? 0 : value.get<double>() / std::max(texels_.width, texels_.height);
    const auto scaled = [&](int side) { return std::max(1, static_cast<int>(std::lround(side * scale))); };
    const Cell size = value.is_array() ? Cell{value[0], value[1]} : Cell{scaled(texels_.width), scaled(texels_.height)};
    if (size.x > texels_.width || size.y > texels_.height)
      refuse(key, fmt::format("expected no more than the domain's {} by {}; raise domain.resolution", texels_.width,
                              texels_.height));
    return size;
  }

  void read_pack(const json& keys, const std::string& key) {
    Pack pack{keys["name"],
              {},
              keys.contains("resolution") ? to_size(keys["resolution"], key + "/resolution")
                                          : Cell{texels_.width, texels_.height}};
    const auto has_name = [&](const Pack& other) { return other.name == pack.name; };
    // It becomes part of names in shaders.
    if (pack.name.empty() || pack.name.size() > 32 ||
        pack.name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos ||
        pack.name[0] < 'a' || pack.name.ends_with('_') || pack.name.find("__") != std::string::npos ||
        pack.name.starts_with("gl_")) {
      refuse(key + "/name",
             "expected a small letter, and then up to 31 more, digits, or single underscores between them");
    } else if (is_map_name(pack.name) || pack.name == "detail" || pack.name == "water" || pack.name == "segments" ||
               std::any_of(output_.packs.begin(), output_.packs.end(), has_name)) {
      refuse(key + "/name", "another of the bake's files has this name");
    }
    for (const std::string channel : keys["channels"]) {
      const std::size_t dot = channel.find('.');
      pack.channels.push_back(
          {channel.substr(0, dot),
           dot == std::string::npos ? -1 : static_cast<int>(std::string_view("rgb").find(channel.back()))});
      need(pack.channels.back().map, key + "/channels");
      if (is_wave_map(pack.channels.back().map) != is_wave_map(pack.channels[0].map))
        refuse(key + "/channels", fmt::format(R"("{}" and "{}" cannot share a texture, as only one is a sequence)",
                                              pack.channels[0].map, pack.channels.back().map));
    }
    output_.packs.push_back(std::move(pack));
  }

  static bool is_map_name(const std::string& name) {
    const std::vector<std::string>& names = map_names();
    return std::count(names.begin(), names.end(), name) > 0;
  }

  Document& document_;
  const json& keys_;
  const Grid& texels_;
  Output output_;
};

}  // namespace

Output read_output(Document& document, const Grid& texels) { return OutputReader(document, texels).read(); }

}  // namespace ripplebake
