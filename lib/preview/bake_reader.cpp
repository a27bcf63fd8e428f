#include "preview/bake_reader.h"

#include "core/error.h"
#include "image/read_image.h"

namespace ripplebake {

Vec3 MapPicture::at(float east, float north) const {
  struct Between {
    int first;
    int second;
    float share;
  };
  const auto between = [](float place, int count, bool repeats) -> Between {
    const auto size = static_cast<float>(count);
    // Counted from a whole period back, so that truncation is the floor.
    const float shifted =
        (repeats ? place - std::floor(place) : std::clamp(place, 0.5f / size, 1 - 0.5f / size)) * size + size - 0.5f;
    const int whole = static_cast<int>(shifted);
    const int first = std::min(whole >= count ? whole - count : whole, count - 1);
    return {first, first + 1 < count ? first + 1 : repeats ? 0 : first, shifted - static_cast<float>(whole)};
  };
  const Between x = between(east, values.width, wraps.east_west);
  const Between y = between(1 - north, values.height, wraps.north_south);
  const auto along = [&](const Vec3* row) { return mix(row[x.first], row[x.second], x.share); };
  return mix(along(values.row(y.first)), along(values.row(y.second)), y.share);
}

BakeReader::BakeReader(const std::filesystem::path& folder)
    : folder_(folder),
      manifest_(read_manifest(folder)),
      baked_(read_baked(manifest_, (folder / kManifestFile).string())) {
  for (const BakedTexture& texture : baked_.textures) {
    if (!texture.is_clip) unpack(texture, open(texture, 0), 0, singles_);
    if (texture.is_clip && !texture.is_sequence()) sheets_.emplace(texture.name, open(texture, 0));
  }
}

Image BakeReader::open(const BakedTexture& texture, int frame) const {
  const std::filesystem::path file = folder_ / texture.files[frame];
  Image image = read_image(file);
  if (image.width() != 1.0 * texture.grid.x * (texture.size.x + 2 * texture.gutter) ||
      image.height() != 1.0 * texture.grid.y * (texture.size.y + 2 * texture.gutter) ||
      image.colour_channels() + static_cast<int>(image.has_alpha()) < std::ssize(texture.holds))
    throw InputError("{}: it is not of the size or the channels that the manifest gives", file.string());
  return image;
}

void BakeReader::unpack(const BakedTexture& texture, const Image& image, int frame, MapFrame& maps) const {
  const Cell size = texture.size;
  const int cell = texture.is_sequence() ? 0 : frame;
  const Cell corner{cell % texture.grid.x * (size.x + 2 * texture.gutter) + texture.gutter,
                    cell / texture.grid.x * (size.y + 2 * texture.gutter) + texture.gutter};
  std::vector<float> row(size.x);
  for (int i = 0; i < std::ssize(texture.holds); ++i) {
    const PackedChannel& held = texture.holds[i];
    MapPicture& map = maps[held.map];
    if (map.is_empty()) map = {{size.x, size.y, {0, 0, held.map == "normal" ? 1.0f : 0.0f}}, baked_.wraps};
    const BakedChannel first = *baked_.find(held.map, held.channel);
    if (first.texture != &texture || first.channel != i || map.values.width != size.x || map.values.height != size.y)
      continue;
    const bool is_alone = !baked_.find(held.map, 1) && !baked_.find(held.map, 2);
    float Vec3::*const part = std::array{&Vec3::x, &Vec3::y, &Vec3::z}[held.channel];
    const auto scale = static_cast<float>(texture.decodes[i].scale);
    const auto offset = static_cast<float>(texture.decodes[i].offset);
    for (int y = 0; y < size.y; ++y) {
      image.read(corner.x, corner.y + y, i, row);
      Vec3* to = map.values.row(y);
      for (int x = 0; x < size.x; ++x) {
        const float value = std::abs(row[x]) < 1e30f ? offset + scale * row[x] : 0;
        if (is_alone) to[x] = {value, value, value};
        to[x].*part = value;
      }
    }
  }
}

MapFrame BakeReader::frame(int frame) const {
  MapFrame maps;
  for (const BakedTexture& texture : baked_.textures) {
    if (texture.is_clip)
      unpack(texture, texture.is_sequence() ? open(texture, frame) : sheets_.at(texture.name), frame, maps);
  }
  return maps;
}

}  // namespace ripplebake
