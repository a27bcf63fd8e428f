// Prints the bytes that EXR files would take if OpenEXR itself had compressed them, at its default ZIP level.
//
//   bench-openexr-size FILE...
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <tbb/parallel_for_each.h>

#include <atomic>
#include <cstdio>
#include <vector>

namespace {

std::size_t rewritten_size(const char* path) {
  constexpr std::size_t kSampleBytes = 4;  // room for a half or a float
  Imf::InputFile input(path);
  const Imath::V2i size = input.header().dataWindow().size() + Imath::V2i(1, 1);
  Imf::Header header(size.x, size.y);
  header.compression() = Imf::ZIP_COMPRESSION;
  header.channels() = input.header().channels();

  std::vector<std::vector<char>> planes;
  Imf::FrameBuffer pixels;
  for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
    char* plane = planes.emplace_back(kSampleBytes * size.x * size.y).data();
    pixels.insert(channel.name(), Imf::Slice(channel.channel().type, plane, kSampleBytes, kSampleBytes * size.x));
  }
  input.setFrameBuffer(pixels);
  input.readPixels(0, size.y - 1);

  Imf::StdOSStream stream;
  Imf::OutputFile output(stream, header);
  output.setFrameBuffer(pixels);
  output.writePixels(size.y);
  return stream.tellp();
}

}  // namespace

int main(int argc, char** argv) {
  try {
    std::atomic<std::size_t> total = 0;
    tbb::parallel_for_each(argv + 1, argv + argc, [&](const char* path) { total += rewritten_size(path); });
    std::printf("%zu\n", total.load());
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
