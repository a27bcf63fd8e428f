#include "assets/texture.h"

#include "core/error.h"

namespace ripplebake {
namespace {

int index_of(const std::vector<MapTraits>& maps, const std::string& name) {
  return static_cast<int>(
      std::find_if(maps.begin(), maps.end(), [&](const MapTraits& map) { return map.name == name; }) - maps.begin());
}

// Green points up the picture, but for Unreal's normals and for the readers of flow maps that count down it.
bool has_green_down(const Output& output, const std::string& map) {
  const FlowConsumer reader = output.flow_consumer;
  if (map == "flow")
    return reader == FlowConsumer::water2 || reader == FlowConsumer::unreal || reader == FlowConsumer::waterways;
  return map == "normal" && output.target == Target::unreal;
}

Texture finished(Texture texture, const Output& output, const std::vector<MapTraits>& maps) {
  const Target target = output.target;
  // Unity and Unreal want three channels, and no format that they all read has two.
  if (texture.channels.size() == 1 && (target == Target::unity || target == Target::unreal))
    texture.channels.resize(2, texture.channels[0]);
  if (texture.channels.size() == 2) texture.channels.push_back(texture.channels[0]);
  bool needs_floats = false;
  for (TextureChannel& channel : texture.channels) {
    channel.is_flipped = channel.channel == 1 && has_green_down(output, maps[channel.map].name);
    needs_floats = needs_floats || output.precision.value_or(maps[channel.map].precision) == Precision::single;
  }
  texture.storage = output.format == Format::png     ? Storage::byte
                    : output.format == Format::png16 ? Storage::word
                    : needs_floats                   ? Storage::single
                                                     : Storage::half;
  texture.is_clip = maps[texture.channels[0].map].is_clip;
  // The usual compression of an HDR texture in a game loses the sign.
  texture.is_biased = !is_integer(texture.storage) &&
                      ((target != Target::generic && target != Target::blender && target != Target::three) ||
                       (texture.name == "flow" && output.flow_consumer != FlowConsumer::shader));
  texture.arrangement = output.arrangement;
  texture.gutter = texture.is_clip ? output.gutter : 0;
  return texture;
}

}  // namespace

std::string Texture::file(const std::string& scene_name, int frame) const {
  return is_sequence() ? fmt::format("{0}/{1}_{0}_f{2:04}.{3}", name, scene_name, frame, extension())
                       : fmt::format("{}_{}.{}", scene_name, name, extension());
}

bool Textures::is_scaled(const Texture& texture, const MapTraits& map) const {
  return is_integer(texture.storage) || (texture.is_biased && map.is_signed);
}

bool Textures::needs_range(const Texture& texture) const {
  return std::any_of(texture.channels.begin(), texture.channels.end(), [&](const TextureChannel& channel) {
    return is_scaled(texture, maps[channel.map]) && !maps[channel.map].reach;
  });
}

std::vector<Decode> Textures::decodes(const Texture& texture, const std::vector<Range>& ranges) const {
  std::vector<Decode> all;
  for (const TextureChannel& channel : texture.channels) {
    const MapTraits& map = maps[channel.map];
    const Range range = ranges[channel.map];
    Decode decode = map.as_made;
    if (is_scaled(texture, map) && map.name == "surface" && !map.reach) {
      decode = {range.high > range.low ? range.high - range.low : 1, range.low};  // an elevation has no zero to keep
    } else if (is_scaled(texture, map)) {
      const double largest = std::max(-range.low, range.high);
      const double reach = map.reach.value_or(largest > 0 ? largest : 1);
      // No integer is exactly half the range, so zero is put on the one above it.
      const double top = texture.storage == Storage::byte ? 255 : 65535;
      const double zero = !map.is_signed ? 0 : is_integer(texture.storage) ? (top + 1) / 2 / top : 0.5;
      decode.scale = reach / (1 - zero);
      decode.offset = zero == 0 ? 0 : -decode.scale * zero;
    }
    all.push_back(channel.is_flipped ? Decode{-decode.scale, 0 - decode.offset} : decode);
  }
  return all;
}

bool Textures::is_as_made(const Texture& texture, Cell size) const {
  const int first = texture.channels[0].map;
  const MapTraits& map = maps[first];
  bool is_same = !is_integer(texture.storage) &&
                 (!is_scaled(texture, map) || (map.as_made.scale == 2 && map.reach == 1)) && texture.size.x == size.x &&
                 texture.size.y == size.y && std::ssize(texture.channels) == map.channels;
  for (int i = 0; i < std::ssize(texture.channels); ++i)
    is_same = is_same && texture.channels[i].map == first && texture.channels[i].channel == i &&
              !texture.channels[i].is_flipped;
  return is_same;
}

Textures plan_textures(const Scene& scene, std::vector<MapTraits> maps) {
  const Output& output = scene.output;
  for (const auto& [name, reach] : output.reaches) maps[index_of(maps, name)].reach = reach;
  Textures plan{std::move(maps), {}};
  for (const std::string& name : output.listed) {
    const int map = index_of(plan.maps, name);
    Texture texture{
        name, {}, output.sizes.contains(name) ? output.sizes.at(name) : Cell{scene.texels.width, scene.texels.height}};
    for (int channel = 0; channel < plan.maps[map].channels; ++channel) texture.channels.push_back({map, channel});
    if (name == "flow" && output.flow_consumer == FlowConsumer::waterways)
      texture.channels = {{map, 0}, {map, 1}, {index_of(plan.maps, "flow_foam")}, {index_of(plan.maps, "flow_noise")}};
    plan.textures.push_back(finished(std::move(texture), output, plan.maps));
  }
  for (std::size_t i = 0; i < output.packs.size(); ++i) {
    Texture texture{output.packs[i].name, {}, output.packs[i].size};
    for (const PackedChannel& channel : output.packs[i].channels) {
      const int map = index_of(plan.maps, channel.map);
      if ((channel.channel < 0) != (plan.maps[map].channels == 1)) {
        throw InputError("{0}: {1} has {2} here; write \"{1}{3}\"",
                         scene.origins.place(fmt::format("/output/pack/{}/channels", i)), channel.map,
                         channel.channel < 0 ? "three channels" : "one channel",
                         channel.channel < 0 ? ".r\", \".g\" or \".b" : "");
      }
      texture.channels.push_back({map, std::max(channel.channel, 0)});
    }
    plan.textures.push_back(finished(std::move(texture), output, plan.maps));
  }
  return plan;
}

}  // namespace ripplebake
