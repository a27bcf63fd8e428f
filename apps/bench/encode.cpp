// The floors of a bake, on all cores.
//   bench-encode ours|oiio FILE...   seconds to compress these EXRs or PNGs, from their samples in memory
//   bench-encode memory              bytes a second that are read or written, by a copy too large for the caches
#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imageio.h>
#include <fmt/core.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <chrono>
#include <cstring>

#include "image/exr_encoder.h"
#include "image/png_encoder.h"

namespace {

using namespace ripplebake;

struct Picture {
  std::string file;
  OIIO::ImageSpec spec;
  std::vector<std::byte> pixels;
  std::vector<std::byte> lines;  // as a FrameView has them
};

Picture load(const std::string& file) {
  const auto input = OIIO::ImageInput::open(file);
  if (!input) throw std::runtime_error(OIIO::geterror());
  const OIIO::ImageSpec& spec = input->spec();
  Picture picture{file,
                  {spec.width, spec.height, spec.nchannels, spec.format},
                  std::vector<std::byte>(spec.image_bytes()),
                  std::vector<std::byte>(spec.image_bytes())};
  input->read_image(0, 0, 0, spec.nchannels, spec.format, picture.pixels.data());
  const std::size_t size = spec.format.size();
  for (std::size_t i = 0; i < spec.image_pixels() * spec.nchannels; ++i) {
    const std::size_t pixel = i / spec.nchannels;
    const std::size_t line = (pixel / spec.width + 1) * spec.nchannels - 1 - i % spec.nchannels;
    std::memcpy(&picture.lines[(line * spec.width + pixel % spec.width) * size], &picture.pixels[i * size], size);
  }
  return picture;
}

void encode_ours(const Picture& picture) {
  const OIIO::ImageSpec& spec = picture.spec;
  thread_local ExrEncoder encoder;
  if (!spec.format.is_floating_point()) {
    encode_png({reinterpret_cast<const std::uint8_t*>(picture.lines.data()), spec.width, spec.height, spec.nchannels,
                static_cast<int>(spec.format.size())},
               "");
  } else {
    encoder.encode({picture.lines.data(), spec.width, spec.height, spec.nchannels, spec.width, spec.format.size() == 2},
                   ExrCompression::zip);
  }
}

void encode_oiio(const Picture& picture) {
  OIIO::Filesystem::IOVecOutput memory;
  const auto output = OIIO::ImageOutput::create(picture.file, &memory);
  if (!output || !output->open(picture.file, picture.spec) ||
      !output->write_image(picture.spec.format, picture.pixels.data()) || !output->close())
    throw std::runtime_error("OpenImageIO could not write " + picture.file);
}

// The second of two runs, once memory has been touched.
template <class Work>
double seconds_for(std::size_t count, const Work& work) {
  const auto run = [&] {
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) { tbb::this_task_arena::isolate([&] { work(i); }); });
  };
  run();
  const auto started = std::chrono::steady_clock::now();
  run();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
}

}  // namespace

int main(int count, char** words) try {
  const std::string mode = count > 1 ? words[1] : "";
  if (mode == "memory") {
    constexpr std::size_t kPiece = 1 << 22;
    const std::vector<char> from(128 * kPiece, 1);
    std::vector<char> to(from.size());
    fmt::print("{}\n", 2.0 * static_cast<double>(from.size()) / seconds_for(128, [&](std::size_t i) {
                         std::memcpy(&to[i * kPiece], &from[i * kPiece], kPiece);
                       }));
    return 0;
  }
  if (mode != "ours" && mode != "oiio")
    throw std::invalid_argument("usage: bench-encode ours|oiio FILE..., or bench-encode memory");
  std::vector<Picture> pictures(count - 2);
  tbb::parallel_for(2, count, [&](int i) { pictures[i - 2] = load(words[i]); });
  fmt::print("{}\n", seconds_for(pictures.size(),
                                 [&](std::size_t i) { (mode == "ours" ? encode_ours : encode_oiio)(pictures[i]); }));
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
