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
#include "shore/resample.h"
#include "shore/terraces.h"

namespace ripplebake {
namespace {

// Of `count` values at 0, 1, 2 and so on. They go straight on past their ends.
template <class ValueAt>
double spline_at(double position, int count, const ValueAt& value_at) {
  const int i = std::min(static_cast<int>(position), count - 2);
  const double first = value_at(i);
  const double second = value_at(i + 1);
  return catmull_rom(i > 0 ? value_at(i - 1) : 2 * first - second, first, second,
                     i + 2 < count ? value_at(i + 2) : 2 * second - first, position - i);
}

// Finely enough that straight lines between the samples do not show, and the same at any resolution.
Image curve_through(const std::vector<std::vector<double>>& rows) {
  const Cell given{static_cast<int>(rows[0].size()), static_cast<int>(rows.size())};
  const int cuts = std::clamp(1024 / std::max(given.x, given.y), 2, 64);
  Image image("terrain.rows", (given.x - 1) * cuts + 1, (given.y - 1) * cuts + 1, 1, SampleType::f32);
  auto* sample = reinterpret_cast<float*>(image.data());
  std::vector<double> across(given.x);
  for (int y = 0; y < image.height(); ++y) {
    for (int i = 0; i < given.x; ++i) across[i] = spline_at(1.0 * y / cuts, given.y, [&](int j) { return rows[j][i]; });
    for (int x = 0; x < image.width(); ++x)
      *sample++ = static_cast<float>(spline_at(1.0 * x / cuts, given.x, [&](int i) { return across[i]; }));
  }
  return image;
}

Image read_samples(const TerrainSource& source, const Grid& texels, std::string& note) {
  if (source.format == TerrainFormat::rows) {
    note = source.file.string();
    return curve_through(source.rows);
  }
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

}  // namespace

Terrain::Terrain(const TerrainSource& source, const Grid& texels, double water_level)
    : source_(source), image_(read_samples(source, texels, note_)) {
  no_data_ = source.no_data ? image_.sample_of(*source.no_data) : image_.no_data;
  choose_channel();
  choose_units(water_level);
  survey();
  if (image_.type() != SampleType::u8 || level_) return;
  image_ = without_terraces(image_, source_.channel, no_data_, (water_level - source_.offset) / source_.scale);
  source_.channel = Channel::red;
  note_ += "; the steps between its 256 codes were smoothed away";
}

// A plain picture spans 1 m. That is a fair bed for a pond, but no one means it for water that stands far above it.
void Terrain::choose_units(double water_level) {
  constexpr double kHighestPondLevel = 4;  // m
  if (source_.names_scale) return;
  has_own_units_ = image_.elevations.has_value();
  if (has_own_units_) {
    source_.scale = image_.elevations->scale;
    source_.offset += image_.elevations->offset;
  } else if (image_.full_scale != 1 && (std::min(water_level, water_level - source_.offset) > kHighestPondLevel ||
                                        water_level < std::min(source_.offset, 0.0) - kHighestPondLevel)) {
    throw InputError(
        "{}: the file does not say how high its samples are, so it would span only {:g} to {:g} m, for water at {:g} "
        "m; "
        "give terrain.scale, the metres from black to white",
        source_.file.string(), source_.offset, source_.offset + 1, water_level);
  }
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
  if (lowest == highest && missing == 0) level_ = ends[0];
  if (image_.full_scale != 1 && !has_own_units_)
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

Raster<float> Terrain::elevations(const Grid& texels) const {
  Raster<float> all(texels.width, texels.height);
  tbb::parallel_for(0, all.height, [&](int y) { read_texel_row(texels, y, std::span(all.row(y), all.width)); });
  return all;
}

void Terrain::read_texel_row(const Grid& texels, int y, std::span<float> elevations) const {
  resample_row(
      {image_.width(), image_.height()}, source_.on_vertices,
      [&](int row, std::span<float> values) { read(0, row, 0, values); }, y, texels.height, elevations);
}

}  // namespace ripplebake
