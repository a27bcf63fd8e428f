#include "image/oiio_module.h"

#include <OpenImageIO/imageio.h>
#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>
#include <vector>

#include "core/error.h"

namespace ripplebake {
namespace {

[[noreturn]] void refuse(const std::filesystem::path& file, const std::string& reason) {
  throw InputError("{}: cannot read this image; it is truncated, damaged or of a kind that is not supported: {}",
                   file.string(), reason.substr(0, reason.find('\n')));
}

// The file's channels that make up grey or RGB, then alpha if there is one.
std::vector<int> wanted_channels(const OIIO::ImageSpec& spec, std::string_view format) {
  // The GIF reader counts its alpha from 1, and others do not say that the second channel of a grey image is alpha.
  int alpha = std::min(spec.alpha_channel, spec.nchannels - 1);
  if (alpha < 0 && spec.nchannels == 2 && format != "openexr") alpha = 1;
  std::vector<int> channels;
  for (int channel = 0; channel < spec.nchannels && channels.size() < 3; ++channel) {
    if (channel != alpha) channels.push_back(channel);
  }
  if (channels.size() < 3) channels.resize(1);
  if (alpha >= 0) channels.push_back(alpha);
  return channels;
}

// The tags of a GeoTIFF, which OpenImageIO does not pass on.
class GeoTags {
 public:
  explicit GeoTags(const std::filesystem::path& file) : tiff_(TIFFOpen(file.c_str(), "r"), TIFFClose) {}

  // Whether it says where on the earth it lies, by a pixel's size, a tie point, a matrix or a coordinate system.
  bool is_georeferenced() const {
    const std::array<std::uint32_t, 4> tags{33550, 33922, 34264, 34735};
    return std::any_of(tags.begin(), tags.end(), [&](std::uint32_t tag) { return value_of(tag) != nullptr; });
  }

  std::optional<double> no_data() const {
    const char* text = value_of(TIFFTAG_GDAL_NODATA);
    return text == nullptr ? std::nullopt : std::optional(std::strtod(text, nullptr));
  }

  // Metres = offset + scale * the stored value, from the items of GDAL's metadata that have those roles.
  Image::Elevations elevations() const {
    constexpr double kFoot = 0.3048;
    const std::string unit = item("unittype", "m");
    const bool is_in_feet = unit == "ft" || unit.find("foot") != std::string::npos || unit == "feet";
    const double metres = is_in_feet ? kFoot : 1;
    return {metres * std::strtod(item("scale", "1").c_str(), nullptr),
            metres * std::strtod(item("offset", "0").c_str(), nullptr)};
  }

 private:
  const char* value_of(std::uint32_t tag) const {
    const TIFFField* field = tiff_ ? TIFFFindField(tiff_.get(), tag, TIFF_ANY) : nullptr;
    if (field == nullptr) return nullptr;
    std::uint32_t length = 0;
    const char* value = nullptr;
    const int found = TIFFFieldPassCount(field) != 0 ? TIFFGetField(tiff_.get(), tag, &length, &value)
                                                     : TIFFGetField(tiff_.get(), tag, &value);
    return found == 0 ? nullptr : value;
  }

  std::string item(const std::string& role, const char* fallback) const {
    const char* metadata = value_of(TIFFTAG_GDAL_METADATA);
    const std::string_view text = metadata == nullptr ? "" : metadata;
    const std::size_t start = text.find('>', text.find("role=\"" + role + '"'));
    if (start == std::string_view::npos) return fallback;
    return std::string(text.substr(start + 1, text.find('<', start) - start - 1));
  }

  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_;
};

// OpenImageIO reads such a PSD as all zeros, and does not give its colour mode. The header's numbers are big-endian.
bool is_cmyk_with_alpha(const std::filesystem::path& psd) {
  constexpr int kChannelsAt = 13;
  constexpr int kModeAt = 25;
  constexpr char kCmyk = 4;
  std::array<char, kModeAt + 1> header{};
  std::ifstream(psd, std::ios::binary).read(header.data(), header.size());
  return header[kModeAt] == kCmyk && header[kChannelsAt] > 4;
}

// The stored integer that counts as 1, or 1 for floats.
float full_scale_of(const OIIO::TypeDesc& type) {
  return type.is_floating_point()
             ? 1
             : std::ldexp(1.0f, static_cast<int>(8 * type.size()) - (type.is_signed() ? 1 : 0)) - 1;
}

// The picture is the display window. An EXR's data may cover more of the plane, or less, which leaves black.
void copy_row(const OIIO::ImageSpec& spec, int y, const std::byte* row, const std::vector<int>& channels,
              std::size_t size, Image& image) {
  const std::int64_t picture_y = std::int64_t{y} - spec.full_y;
  const std::int64_t shift = std::int64_t{spec.x} - spec.full_x;
  if (picture_y < 0 || picture_y >= spec.full_height) return;
  std::byte* to = image.data() + picture_y * spec.full_width * channels.size() * size;
  if (shift == 0 && spec.width == spec.full_width && std::ssize(channels) == spec.nchannels &&
      std::is_sorted(channels.begin(), channels.end())) {
    std::memcpy(to, row, spec.width * channels.size() * size);
    return;
  }
  for (std::int64_t x = std::max<std::int64_t>(-shift, 0);
       x < std::min<std::int64_t>(spec.width, spec.full_width - shift); ++x) {
    for (std::size_t c = 0; c < channels.size(); ++c) {
      std::memcpy(to + ((x + shift) * channels.size() + c) * size, row + (x * spec.nchannels + channels[c]) * size,
                  size);
    }
  }
}

Image read(const std::filesystem::path& file) {
  OIIO::ImageSpec hints;
  hints["oiio:UnassociatedAlpha"] = 1;
  const auto input = OIIO::ImageInput::open(file.string(), &hints);
  if (!input) refuse(file, OIIO::geterror());
  const OIIO::ImageSpec spec = input->spec();
  const std::string_view kind = input->format_name();
  if (spec.deep || spec.depth > 1 || spec.nchannels < 1) throw InputError("{}: not a flat image", file.string());
  if (kind == "psd" && is_cmyk_with_alpha(file)) {
    throw InputError("{}: the transparency of a CMYK PSD cannot be read; save it as RGB", file.string());
  }

  const bool narrow = spec.format == OIIO::TypeDesc::UINT8;
  const bool kept = narrow || spec.format == OIIO::TypeDesc::UINT16;
  const OIIO::TypeDesc format = kept ? spec.format : OIIO::TypeDesc::FLOAT;
  const std::vector<int> channels = wanted_channels(spec, kind);
  Image::check_size(file, spec.width, spec.height);
  Image::check_size(file, std::max(spec.tile_width, 1), std::max(spec.tile_height, 1));
  Image image(file, spec.full_width, spec.full_height, static_cast<int>(channels.size()),
              narrow ? SampleType::u8
              : kept ? SampleType::u16
                     : SampleType::f32);
  image.full_scale = full_scale_of(spec.format);
  if (spec.format.is_signed() && !spec.format.is_floating_point()) image.elevations = {image.full_scale, 0};
  if (kind == "tiff") {
    const GeoTags tags(file);
    if (const std::optional<double> stored = tags.no_data()) image.no_data = image.sample_of(*stored);
    if (image.elevations || tags.is_georeferenced())
      image.elevations = {tags.elevations().scale * image.full_scale, tags.elevations().offset};
  }

  // A band at a time, so that a truncated file is found out before all its claimed size is filled. A truncated
  // JPEG reads as a success, padded with grey, and leaves only a message.
  const int band = std::min(spec.tile_height > 0 ? spec.tile_height : 256, spec.height);
  const std::size_t row_bytes = format.size() * spec.nchannels * spec.width;
  std::vector<std::byte> rows(row_bytes * band);
  for (int y = spec.y; y < spec.y + spec.height; y += band) {
    const int end = std::min(y + band, spec.y + spec.height);
    const bool is_read =
        spec.tile_height > 0
            ? input->read_tiles(0, 0, spec.x, spec.x + spec.width, y, end, 0, 1, 0, spec.nchannels, format, rows.data())
            : input->read_scanlines(0, 0, y, end, 0, 0, spec.nchannels, format, rows.data());
    if (!is_read || input->has_error()) refuse(file, input->geterror());
    if (!kept && image.full_scale != 1) {
      // Rounded as Image::sample_of rounds, so that the mark for missing data is found again.
      for (float& value : std::span(reinterpret_cast<float*>(rows.data()), rows.size() / sizeof(float))) {
        value = image.sample_of(std::rint(value * image.full_scale));
      }
    }
    for (int row = y; row < end; ++row)
      copy_row(spec, row, &rows[(row - y) * row_bytes], channels, format.size(), image);
  }
  image.orient(spec.get_int_attribute("Orientation", 1));
  return image;
}

}  // namespace
}  // namespace ripplebake

void ripplebake_read_with_oiio(const std::filesystem::path& file, std::optional<ripplebake::Image>& image,
                               std::string& error) {
  try {
    image = ripplebake::read(file);
  } catch (const ripplebake::InputError& refusal) {
    error = refusal.what();
  } catch (const std::exception& failure) {
    error = file.string() + ": cannot read this image: " + failure.what();
  }
}
