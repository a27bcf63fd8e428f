#include "assets/baked.h"

#include "core/error.h"
#include "core/limits.h"
#include "scene/document.h"
#include "scene/json_text.h"
#include "scene/keys.h"

namespace ripplebake {
namespace {

using nlohmann::json;
using Ordered = nlohmann::ordered_json;

// One value if all are the same, else a list.
Ordered one_or_each(const std::vector<Ordered>& values) {
  return std::count(values.begin(), values.end(), values[0]) == std::ssize(values) ? values[0] : Ordered(values);
}

BakedTexture read_texture(const std::string& name, const json& entry, int frames) {
  const std::string layout = entry.at("layout");
  BakedTexture texture{
      name, entry.at("files"), {entry.at("resolution").at(0), entry.at("resolution").at(1)}, layout != "single"};
  if (layout == "atlas" || layout == "array") {
    texture.arrangement = layout == "atlas" ? Arrangement::atlas : Arrangement::array;
    texture.grid = {entry.at("grid").at(0), entry.at("grid").at(1)};
    texture.gutter = entry.at("gutter");
  }
  for (std::size_t i = 0; i < entry.at("channels").size(); ++i) {
    const auto own = [&](const json& value) -> const json& { return value.is_array() ? value.at(i) : value; };
    const std::string held = entry.contains("holds") ? entry["holds"].at(i).get<std::string>()
                                                     : name + (i < 3 ? std::array{".r", ".g", ".b"}[i] : "");
    const std::size_t dot = held.find('.');
    texture.holds.push_back({held.substr(0, dot), dot == std::string::npos
                                                      ? 0
                                                      : static_cast<int>(std::string_view("rgb").find(held.back()))});
    texture.decodes.push_back({own(entry.at("decode").at("scale")), own(entry["decode"].at("offset"))});
    const json& range = entry.contains("ranges") ? entry["ranges"].at(i) : entry.at("range");
    texture.ranges.push_back({range.at(0), range.at(1)});
  }

  const auto leaves_folder = [](const std::filesystem::path& file) {
    return file.has_root_path() || std::count(file.begin(), file.end(), "..") > 0;
  };
  const auto is_unknown = [](const PackedChannel& held) {
    return std::count(map_names().begin(), map_names().end(), held.map) == 0 || held.channel < 0;
  };
  const auto is_side = [](int side) { return side >= 1 && side <= limits::kImagePixelsPerSide; };
  if (std::any_of(texture.files.begin(), texture.files.end(), leaves_folder))
    throw std::out_of_range("a file lies outside the folder");
  if (std::any_of(texture.holds.begin(), texture.holds.end(), is_unknown))
    throw std::out_of_range("it holds a map that this version does not know");
  if (std::ssize(texture.files) != (texture.is_sequence() ? frames : 1) || texture.holds.empty() ||
      texture.holds.size() > 4 || !is_side(texture.size.x) || !is_side(texture.size.y) || !is_side(texture.grid.x) ||
      texture.gutter < 0 || texture.gutter > 64 ||
      (texture.is_clip && !texture.is_sequence() && 1.0 * texture.grid.x * texture.grid.y != frames))
    throw std::out_of_range("its sizes do not agree");
  return texture;
}

}  // namespace

std::optional<BakedChannel> Baked::find(const std::string& map, int channel) const {
  for (const BakedTexture& texture : textures) {
    for (int i = 0; i < std::ssize(texture.holds); ++i) {
      if (texture.holds[i].map == map && texture.holds[i].channel == channel) return BakedChannel{&texture, i};
    }
  }
  return std::nullopt;
}

std::vector<std::string> Baked::maps() const {
  std::vector<std::string> names;
  for (const std::string& map : map_names()) {
    if (find(map, 0) || find(map, 1) || find(map, 2)) names.push_back(map);
  }
  return names;
}

Range Baked::range_of(const std::string& map) const {
  for (int channel = 0; channel < 3; ++channel) {
    if (const std::optional<BakedChannel> found = find(map, channel)) return found->texture->ranges[found->channel];
  }
  return {};
}

bool Baked::has_clip() const {
  return std::any_of(textures.begin(), textures.end(), [](const BakedTexture& texture) { return texture.is_clip; });
}

Ordered manifest_entry(const Textures& plan, const Texture& texture, const std::vector<std::string>& files,
                       const std::vector<Range>& ranges) {
  const std::vector<Decode> decodes = plan.decodes(texture, ranges);
  std::vector<Ordered> holds, units, scales, offsets, spans;
  Range whole{INFINITY, -INFINITY};
  bool is_one_map = true;
  for (int i = 0; i < std::ssize(texture.channels); ++i) {
    const TextureChannel& channel = texture.channels[i];
    const MapTraits& map = plan.maps[channel.map];
    // As it is stored: clipped to what the file can hold, and on its steps.
    const auto stored = [&](double value) {
      if (!is_integer(texture.storage)) return value;
      const double top = texture.storage == Storage::byte ? 255 : 65535;
      const double zero = std::round(-decodes[i].offset / decodes[i].scale * top);
      const double level = std::clamp(std::round((value - decodes[i].offset) / decodes[i].scale * top), 0.0, top);
      return map.is_signed && map.name != "surface" ? (level - zero) * decodes[i].scale / top + 0.0
                                                    : decodes[i].offset + level * decodes[i].scale / top;
    };
    const Range range{stored(ranges[channel.map].low), stored(ranges[channel.map].high)};
    whole = {std::min(whole.low, range.low), std::max(whole.high, range.high)};
    is_one_map = is_one_map && map.name == texture.name && channel.channel == i;
    holds.emplace_back(map.name + (map.channels == 1 ? "" : std::array{".r", ".g", ".b"}[channel.channel]));
    units.emplace_back(map.unit);
    scales.emplace_back(decodes[i].scale);
    offsets.emplace_back(decodes[i].offset);
    spans.push_back(Ordered{range.low, range.high});
  }
  const std::size_t count = texture.channels.size();
  Ordered entry{
      {"files", files},
      {"resolution", {texture.size.x, texture.size.y}},
      {"layout",
       !texture.is_clip ? "single" : std::array{"sequence", "atlas", "array"}[static_cast<int>(texture.arrangement)]},
      {"channels", count == 1   ? Ordered{"Y"}
                   : count == 3 ? Ordered{"R", "G", "B"}
                                : Ordered{"R", "G", "B", "A"}},
      {"unit", one_or_each(units)},
      {"decode", {{"scale", one_or_each(scales)}, {"offset", one_or_each(offsets)}}},
      {"range", {whole.low, whole.high}}};
  if (texture.is_clip && !texture.is_sequence())
    entry.update({{"grid", {texture.grid.x, texture.grid.y}}, {"gutter", texture.gutter}});
  if (!is_one_map) entry.update({{"holds", holds}, {"ranges", spans}});
  return entry;
}

json read_manifest(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / kManifestFile;
  if (std::error_code ignored; !std::filesystem::exists(file, ignored))
    throw InputError("{}: there is no {}, so it is not a finished bake", folder.string(), kManifestFile);
  Problems problems;
  json manifest = parse_json(read_text(file), file.string(), problems);
  problems.throw_if_any();
  if (!manifest.is_object()) throw InputError("{}: not a manifest", file.string());
  return manifest;
}

Baked read_baked(const json& manifest, const std::string& place) {
  std::string part = "/version";
  try {
    if (manifest.at("version") != 1) throw std::out_of_range("expected 1");
    part = "/scene";
    const json& scene = manifest.at("scene");
    const json& domain = scene.at("domain");
    const auto wraps = [&](const char* side) {
      return (domain.at("edges").is_string() ? domain["edges"] : domain["edges"].at(side)) == "wrap";
    };
    const auto pair = [](const json& values) { return Vec2{values.at(0), values.at(1)}; };
    Baked baked{
        scene.at("name"),
        manifest.at("frames"),
        manifest.at("fps"),
        manifest.at("loop"),
        {pair(domain.at("origin")), pair(domain.at("size")), domain.at("resolution").at(0), domain["resolution"].at(1)},
        {wraps("west"), wraps("south")},
        scene.at("water").at("depth"),
        scene["water"].at("level"),
        scene.at("output").at("format") != "png"};
    if (baked.frames < 1 || !(baked.fps > 0 && baked.world.size.x > 0 && baked.world.size.y > 0) ||
        std::min(baked.world.width, baked.world.height) < 1)
      throw std::out_of_range("a size or a rate is not positive");
    for (const auto& item : manifest.at("maps").items()) {
      part = "/maps/" + item.key();
      baked.textures.push_back(read_texture(item.key(), item.value(), baked.frames));
    }
    return baked;
  } catch (const std::exception& error) {
    throw InputError("{}: {}: not a manifest that this version can read: {}", place, part, error.what());
  }
}

}  // namespace ripplebake
