#include "shore/terrain.h"

#include <algorithm>
#include <array>
#include <limits>

#include "core/error.h"
#include "image/read_image.h"
#include "image/read_raw.h"
#include "shore/channels.h"
#include "shore/contour.h"
#include "shore/mesh_bed.h"

namespace ripplebake {
namespace {

Image read_samples(const TerrainSource& source, const Grid& texels, std::string& note) {
  if (source.format == TerrainFormat::mesh) return top_of_mesh(source.file, source.placement, texels, note);
  Image image = source.format == TerrainFormat::raw ? read_raw(source.file, source.raw_size, source.is_big_endian)
                                                    : read_image(source.file);
  constexpr int kUpsideDown = 4;
  if (source.is_south_first) image.orient(kUpsideDown);
  note =
      fmt::format("{} ({} by {}, {} row first, on {})", source.file.filename().string(), image.width(), image.height(),
                  source.is_south_first ? "south" : "north", source.on_vertices ? "vertices" : "texel centres");
  return image;
}

// The two samples either side of a texel's centre.
struct Between {
  int first;
  int second;
  float share;  // the second's
};

Between between(int texel, int texels, int samples, bool on_vertices) {
  const double across = (texel + 0.5) / texels;
  const double at = std::clamp<double>(on_vertices ? across * (samples - 1) : across * samples - 0.5, 0, samples - 1);
  const int first = static_cast<int>(at);
  return {first, std::min(first + 1, samples - 1), static_cast<float>(at - first)};
}

float blend(float first, float second, float share) {
  return std::isnan(first) ? second : std::isnan(second) ? first : first + share * (second - first);
}

}  // namespace

Terrain::Terrain(const TerrainSource& source, const Grid& texels)
    : source_(source), image_(read_samples(source, texels, note_)) {
  no_data_ = source.no_data ? image_.sample_of(*source.no_data) : image_.no_data;
  choose_channel();
  survey();
}

void Terrain::choose_channel() {
  require_channel(image_, source_.channel, source_.file);
  if (source_.channel != Channel::automatic) return;
  for (int channel = 1; channel < image_.colour_channels(); ++channel) {
    if (!are_equal(image_, channel, 0) && varies(image_, channel)) {
      throw InputError(
          "{}: its red, green and blue differ, so it may not be a heightmap; if it is, say which in terrain.channel",
          source_.file.string());
    }
  }
  source_.channel = Channel::red;
}

// Marks near the largest float are printed, and so written down, with all sorts of rounding.
bool Terrain::is_missing(float sample) const {
  if (!no_data_) return false;
  return sample == *no_data_ || (std::isnan(sample) && std::isnan(*no_data_)) ||
         (sample < -3.4e38f && *no_data_ <= -3.4e38f);
}

void Terrain::survey() {
  // Unless they are declared, the marks for no data that are in common use would pass for ground far below the sea.
  const auto is_mark = [&](float sample) {
    const float stored = std::round(sample * image_.full_scale);
    return stored == -32768 || stored == -32767 || stored == -9999;
  };
  float lowest = std::numeric_limits<float>::infinity();
  float highest = -lowest;
  std::size_t missing = 0;
  std::vector<float> row(image_.width());
  for (int y = 0; y < image_.height(); ++y) {
    read_channel(image_, source_.channel, 0, y, row);
    for (const float& sample : row) {
      if (is_missing(sample)) {
        ++missing;
      } else if (!(sample >= lowest && sample <= highest)) {
        if (!(std::abs(sample) < 1e30f) || is_mark(sample)) {
          const std::string stored =
              std::isnan(sample) ? "\"nan\"" : fmt::format("{}", std::round(sample * image_.full_scale));
          throw InputError(
              "{0}: the sample in column {1}, row {2} is {3}; if that marks missing data, set terrain.nodata to {3}",
              source_.file.string(), &sample - row.data(), y, stored);
        }
        lowest = std::min(lowest, sample);
        highest = std::max(highest, sample);
      }
    }
  }
  if (lowest > highest) throw InputError("{}: no part of it has data within the domain", source_.file.string());

  const std::array ends = {source_.offset + source_.scale * lowest, source_.offset + source_.scale * highest};
  note_ = fmt::format("terrain {} spans {:g} to {:g} m", note_, std::min(ends[0], ends[1]), std::max(ends[0], ends[1]));
  if (image_.full_scale != 1)
    note_ += fmt::format(", its samples counted as shares of {:.0f}",
                         std::exp2(std::round(std::log2(image_.full_scale + 1.0))) - 1);
  if (missing == 0) return;
  note_ += fmt::format("; {:.3g}% has no data, and is {}",
                       100.0 * static_cast<double>(missing) / image_.width() / image_.height(),
                       source_.no_data_elevation ? fmt::format("put at {:g} m", *source_.no_data_elevation) : "land");
}

void Terrain::read(int x, int y, double datum, std::span<float> values) const {
  read_channel(image_, source_.channel, x, y, values);
  const auto missing = static_cast<float>(source_.no_data_elevation.value_or(NAN) - datum);
  const double offset = source_.offset - datum;
  for (float& value : values) {
    // A lake that the file holds at exactly the datum must not fall to either side by the sample's rounding.
    const double scaled = source_.scale * value;
    value = is_missing(value)                                             ? missing
            : std::abs(offset + scaled) <= FLT_EPSILON * std::abs(scaled) ? 0
                                                                          : static_cast<float>(offset + scaled);
  }
}

Shoreline Terrain::water_below(double level, const Grid& texels, Wraps wraps) const {
  const auto depths = [&](int x, int y, std::span<float> values) {
    read(x, y, level, values);
    constexpr float kWetAtTheLevel = 1e-6f;  // m; only what stands above the level is land
    for (float& value : values) value = value == 0 ? kWetAtTheLevel : -value;
  };
  return trace_contour({image_.width(), image_.height(), source_.on_vertices, depths}, texels, wraps);
}

void Terrain::read_texel_row(const Grid& texels, int y, std::span<float> elevations) const {
  const Between rows = between(y, texels.height, image_.height(), source_.on_vertices);
  std::vector<float> north(image_.width());
  std::vector<float> south(image_.width());
  read(0, rows.first, 0, north);
  read(0, rows.second, 0, south);
  for (std::size_t x = 0; x < north.size(); ++x) north[x] = blend(north[x], south[x], rows.share);
  for (int x = 0; x < texels.width; ++x) {
    const Between columns = between(x, texels.width, image_.width(), source_.on_vertices);
    elevations[x] = blend(north[columns.first], north[columns.second], columns.share);
  }
}

}  // namespace ripplebake
