#include "image/oiio_module.h"

#include <OpenImageIO/imageio.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "core/error.h"

namespace ripplebake {
namespace {

[[noreturn]] void refuse(const std::filesystem::path& file, const std::string& reason) {
  throw InputError("{}: cannot read this image, which may be truncated: {}", file.string(),
                   reason.substr(0, reason.find('\n')));
}

// The file's channels that make up grey or RGB, then alpha if there is one.
std::vector<int> wanted_channels(const OIIO::ImageSpec& spec) {
  // The second channel of a grey TIFF or TGA is alpha even where the reader does not say so.
  const int alpha =
      spec.alpha_channel < 0 && spec.nchannels == 2 && spec.channelnames[0] != "R" ? 1 : spec.alpha_channel;
  std::vector<int> channels;
  for (int channel = 0; channel < spec.nchannels && channels.size() < 3; ++channel) {
    if (channel != alpha) channels.push_back(channel);
  }
  if (channels.size() < 3) channels.resize(1);
  if (alpha >= 0) channels.push_back(alpha);
  return channels;
}

Image read(const std::filesystem::path& file) {
  OIIO::ImageSpec hints;
  hints["oiio:UnassociatedAlpha"] = 1;
  const auto input = OIIO::ImageInput::open(file.string(), &hints);
  if (!input) refuse(file, OIIO::geterror());
  const OIIO::ImageSpec spec = input->spec();
  if (spec.deep || spec.depth > 1 || spec.nchannels < 1) throw InputError("{}: not a flat image", file.string());

  const bool narrow = spec.format == OIIO::TypeDesc::UINT8;
  const bool integers = narrow || spec.format == OIIO::TypeDesc::UINT16;
  const SampleType type = narrow ? SampleType::u8 : integers ? SampleType::u16 : SampleType::f32;
  const OIIO::TypeDesc format = integers ? spec.format : OIIO::TypeDesc::FLOAT;
  const std::vector<int> channels = wanted_channels(spec);
  const int count = static_cast<int>(channels.size());

  Image stored(file, spec.width, spec.height, spec.nchannels, type);
  // A truncated JPEG reads as a success, padded with grey, and leaves only a message.
  if (!input->read_image(0, 0, 0, spec.nchannels, format, stored.data()) || input->has_error())
    refuse(file, input->geterror());

  // The picture is the display window. An EXR's data may cover more of the plane, or less, which leaves black.
  Image image(file, spec.full_width, spec.full_height, count, type);
  const std::size_t size = format.size();
  for (int y = std::max(spec.y, spec.full_y); y < std::min(spec.y + spec.height, spec.full_y + spec.full_height); ++y) {
    for (int x = std::max(spec.x, spec.full_x); x < std::min(spec.x + spec.width, spec.full_x + spec.full_width); ++x) {
      const std::size_t from = (static_cast<std::size_t>(y - spec.y) * spec.width + (x - spec.x)) * spec.nchannels;
      const std::size_t to = (static_cast<std::size_t>(y - spec.full_y) * spec.full_width + (x - spec.full_x)) * count;
      for (int c = 0; c < count; ++c)
        std::memcpy(image.data() + (to + c) * size, stored.data() + (from + channels[c]) * size, size);
    }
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
