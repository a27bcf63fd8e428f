#include "image/read_image.h"

#include <spng.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <span>

#include "core/error.h"
#include "core/platform.h"
#include "image/oiio_module.h"

namespace ripplebake {
namespace {

// The orientation tag of an EXIF block, which is a TIFF header and directory; 1 if it has none.
int exif_orientation(std::span<const unsigned char> exif) {
  constexpr std::size_t kOrientationTag = 0x112;
  constexpr std::size_t kEntryBytes = 12;
  const auto number = [&](std::size_t at, std::size_t bytes) {
    std::size_t value = 0;
    for (std::size_t i = 0; i < bytes && at + bytes <= exif.size(); ++i) {
      value = value << 8 | exif[exif[0] == 'M' ? at + i : at + bytes - 1 - i];
    }
    return value;
  };
  const std::size_t directory = number(4, 4);
  for (std::size_t entry = 0; entry < number(directory, 2); ++entry) {
    const std::size_t at = directory + 2 + entry * kEntryBytes;
    if (number(at, 2) == kOrientationTag) return static_cast<int>(number(at + 8, 2));
  }
  return 1;
}

Image read_png(const std::filesystem::path& path, std::FILE* file) {
  const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> png(spng_ctx_new(0), spng_ctx_free);
  const auto check = [&](int error) {
    if (error == 0) return;
    throw InputError("{}: cannot read this PNG: {}", path.string(),
                     error == SPNG_IO_EOF ? "it is truncated" : spng_strerror(error));
  };
  check(spng_set_png_file(png.get(), file));
  spng_ihdr header{};
  check(spng_get_ihdr(png.get(), &header));
  spng_trns transparency{};
  const int transparency_error = spng_get_trns(png.get(), &transparency);
  if (transparency_error != SPNG_ECHUNKAVAIL) check(transparency_error);

  const bool deep = header.bit_depth == 16;
  // With no transparency to expand, grey and colour keep their own channels.
  const bool opaque = transparency_error != 0 && (header.color_type & 4) == 0;
  const int channels = !opaque ? 4 : header.color_type == SPNG_COLOR_TYPE_GRAYSCALE ? 1 : 3;
  Image image(path, header.width, header.height, channels, deep ? SampleType::u16 : SampleType::u8);
  const int format = deep            ? (opaque ? SPNG_FMT_PNG : SPNG_FMT_RGBA16)
                     : channels == 1 ? SPNG_FMT_G8
                     : opaque        ? SPNG_FMT_RGB8
                                     : SPNG_FMT_RGBA8;
  check(spng_decode_image(png.get(), image.data(), image.bytes(), format, SPNG_DECODE_TRNS));
  check(spng_decode_chunks(png.get()));
  if (spng_exif exif{}; spng_get_exif(png.get(), &exif) == 0) {
    image.orient(exif_orientation({reinterpret_cast<const unsigned char*>(exif.data), exif.length}));
  }
  return image;
}

}  // namespace

Image read_image(const std::filesystem::path& file) {
  constexpr std::array<unsigned char, 4> kPngSignature = {0x89, 'P', 'N', 'G'};
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(file.c_str(), "rb"), std::fclose);
  std::array<unsigned char, 4> signature{};
  const std::size_t got = stream ? std::fread(signature.data(), 1, signature.size(), stream.get()) : 0;
  if (!stream || std::ferror(stream.get()) != 0) {
    const std::string reason = std::generic_category().message(errno);
    throw InputError("{}: cannot read: {}", file.string(), reason);
  }
  if (got == 0) throw InputError("{}: the file is empty", file.string());
  std::rewind(stream.get());
  if (signature == kPngSignature) return read_png(file, stream.get());

  static const auto read_other =
      reinterpret_cast<decltype(&ripplebake_read_with_oiio)>(load_module_function("oiio", "ripplebake_read_with_oiio"));
  std::optional<Image> image;
  std::string error;
  read_other(file, image, error);
  if (!image) throw InputError("{}", error);
  return *image;
}

}  // namespace ripplebake
