#include "preview/page.h"

#include "assets/detail.h"
#include "assets/shaders.h"
#include "assets/sheets.h"

namespace ripplebake {
namespace {

std::string as_data_address(std::span<const std::byte> png) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text = "data:image/png;base64,";
  text.reserve(text.size() + png.size() * 4 / 3 + 4);
  for (std::size_t i = 0; i < png.size(); i += 3) {
    unsigned bits = 0;
    for (std::size_t j = i; j < i + 3; ++j) bits = bits << 8 | (j < png.size() ? static_cast<unsigned>(png[j]) : 0);
    for (std::size_t j = 0; j < 4; ++j) text += i + j <= png.size() ? kDigits[bits >> (18 - 6 * j) & 63] : '=';
  }
  return text;
}

}  // namespace

Page::Page(const BakeReader& reader, const Landscape& landscape, int frames, int stride)
    : reader_(reader), frames_(frames), stride_(stride) {
  constexpr double kClipTexels = 2560.0 * 2560;
  constexpr double kSingleTexels = 1280.0 * 1280;
  constexpr std::size_t kMostTextures = 14;  // of the 16 that WebGL promises
  const Baked& baked = reader.baked();
  const auto add = [&](const std::string& name, int channels, bool is_clip, Cell size, Range range) {
    // Most of a normal's range is never used, and a rare focus would leave the rest of the caustics a few levels.
    std::optional<double> reach;
    if (name == "normal") reach = std::clamp(1.5 * -range.low, 1e-3, 1.0);
    if (name == "caustics") reach = std::min(range.high, 8.0);
    double shrink = std::min(1.0, std::sqrt((is_clip ? kClipTexels / frames : kSingleTexels) / size.x / size.y));
    const Cell grid = is_clip ? squarest_grid(frames, size) : Cell{1, 1};
    shrink = std::min({shrink, (4096.0 / grid.x - 4) / size.x, (4096.0 / grid.y - 4) / size.y});
    Texture texture{name,
                    {},
                    {std::max(static_cast<int>(size.x * shrink), 1), std::max(static_cast<int>(size.y * shrink), 1)},
                    Storage::byte,
                    is_clip,
                    false,
                    Arrangement::atlas,
                    grid,
                    is_clip ? 2 : 0};
    for (int i = 0; i < channels; ++i)
      texture.channels.push_back({static_cast<int>(plan_.maps.size()), name == "normal" ? i % 2 : i});
    plan_.maps.push_back({name, "", channels, is_clip, range.low < 0, {}, reach});
    plan_.textures.push_back(texture);
    ranges_.push_back(range);
  };
  for (const std::string& name : baked.maps()) {
    const std::optional<BakedChannel> found = baked.find(name);
    if (found && plan_.maps.size() < kMostTextures)
      add(name, baked.find(name, 1) ? 3 : 1, found->texture->is_clip, found->texture->size, baked.range_of(name));
  }
  const Raster<Vec3>& levels = landscape.levels.values;
  const bool adds_mask = landscape.has_land && !baked.find("mask") && plan_.maps.size() < kMostTextures;
  if (adds_mask) add("mask", 1, false, {levels.width, levels.height}, {0, 1});

  for (std::size_t i = 0; i < plan_.textures.size(); ++i) {
    const Texture& texture = plan_.textures[i];
    canvases_.push_back(std::make_unique<Canvas>(plan_, texture, plan_.decodes(texture, ranges_), baked.wraps));
    if (reader.singles().contains(texture.name)) draw(i, 0, reader.singles().at(texture.name));
  }
  if (adds_mask)
    draw(plan_.maps.size() - 1, 0,
         {tabulate<Vec3>(levels.width, levels.height, [&](int x, int y) { return Vec3{levels.at(x, y).z}; }), {}});
}

void Page::draw(std::size_t texture, int index, const MapPicture& map) {
  const int width = map.values.width;
  const int channels = plan_.maps[texture].channels;
  Raster<float> lines(width, map.values.height * channels);
  for (int line = 0; line < lines.height; ++line) {
    float Vec3::*const part = std::array{&Vec3::x, &Vec3::y, &Vec3::z}[channels - 1 - line % channels];
    std::transform(map.values.row(line / channels), map.values.row(line / channels) + width, lines.row(line),
                   [&](const Vec3& value) { return value.*part; });
  }
  canvases_[texture]->draw(
      index, std::vector<FrameView>(plan_.maps.size(), {reinterpret_cast<const std::byte*>(lines.values.data()), width,
                                                        map.values.height, channels, width, false}));
}

void Page::add_frame(int index, const MapFrame& frame) {
  for (std::size_t i = 0; i < plan_.textures.size(); ++i) {
    if (plan_.textures[i].is_clip) draw(i, index, frame.at(plan_.textures[i].name));
  }
}

std::string Page::html() {
  Baked shown = reader_.baked();
  shown.frames = frames_;
  shown.fps /= stride_;
  shown.textures.clear();
  nlohmann::json ranges = nlohmann::json::object();
  for (std::size_t i = 0; i < plan_.textures.size(); ++i) {
    const Texture& texture = plan_.textures[i];
    BakedTexture& own = shown.textures.emplace_back(BakedTexture{
        texture.name, {""}, texture.size, texture.is_clip, texture.arrangement, texture.grid, texture.gutter});
    own.decodes = plan_.decodes(texture, ranges_);
    own.ranges.assign(texture.channels.size(), ranges_[i]);
    for (const TextureChannel& channel : texture.channels) own.holds.push_back({texture.name, channel.channel});
    const double reach = plan_.maps[i].reach.value_or(std::max(-ranges_[i].low, ranges_[i].high));
    ranges[texture.name] = texture.name == "surface"
                               ? nlohmann::json{ranges_[i].low - shown.level, ranges_[i].high - shown.level}
                               : nlohmann::json{ranges_[i].low < 0 ? -reach : 0, reach};
  }
  nlohmann::json values = script_values(shown);
  values.update({{"ranges", ranges}, {"stride", stride_}});
  for (std::size_t i = 0; i < canvases_.size(); ++i)
    values["textures"][i]["files"] = {as_data_address(canvases_[i]->encode({}, ""))};
  values["textures"].back()["files"] = {as_data_address(detail_png())};
  return fill_template("page",
                       {{"web_bake", as_literal(values)}, {"web_shaders", as_literal(web_shaders(shown, {"water"}))}});
}

}  // namespace ripplebake
