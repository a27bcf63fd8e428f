#include "image/exr_encoder.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfOutputFile.h>
#include <ImfStringAttribute.h>
#include <openexr.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "core/error.h"
#include "core/geometry.h"
#include "image/zip_block.h"

namespace ripplebake {
namespace {

constexpr int kZipRows = 16;  // fixed by the format
// They may share Huffman codes. It is fixed, so that the bytes do not depend on the threads.
constexpr int kBlocksInTurn = 8;

const char* channel_name(const FrameView& frame, int channel) {
  constexpr std::array kColours = {"A", "B", "G", "R"};
  return frame.channels == 1 ? "Y" : kColours[channel + 4 - frame.channels];
}

void write_at(std::vector<std::byte>& file, std::size_t offset, const void* bytes, std::size_t count) {
  const auto* first = static_cast<const std::byte*>(bytes);
  if (offset == file.size()) {
    file.insert(file.end(), first, first + count);
  } else {
    file.resize(std::max(file.size(), offset + count));
    std::memcpy(file.data() + offset, first, count);
  }
}

class MemoryStream final : public Imf::OStream {
 public:
  explicit MemoryStream(std::vector<std::byte>& file) : Imf::OStream("memory"), file_(file) {}

  void write(const char* bytes, int count) override {
    write_at(file_, position_, bytes, count);
    position_ += count;
  }
  std::uint64_t tellp() override { return position_; }
  void seekp(std::uint64_t position) override { position_ = position; }

 private:
  std::vector<std::byte>& file_;
  std::uint64_t position_ = 0;
};

void check(exr_result_t result) {
  if (result != EXR_ERR_SUCCESS) throw Failure("OpenEXR failed: {}", exr_get_default_error_message(result));
}

// OpenEXR's C interface is the one that takes chunks compressed elsewhere.
void assemble_zip(const FrameView& frame, const std::string& label, const std::vector<std::vector<std::byte>>& blocks,
                  std::vector<std::byte>& file) {
  // With room for everything, nothing can throw through the C library.
  std::size_t room = 4096;
  for (const auto& block : blocks) room += block.size() + 16;
  if (room > file.capacity()) file.reserve(room + std::min<std::size_t>(room / 4, 1 << 20));

  exr_context_initializer_t settings{};
  settings.size = sizeof settings;
  settings.zip_level = -2;  // the library's mark for "not set"
  settings.user_data = &file;
  settings.write_fn = [](exr_const_context_t, void* user_data, const void* bytes, std::uint64_t count,
                         std::uint64_t offset, exr_stream_error_func_ptr_t) {
    write_at(*static_cast<std::vector<std::byte>*>(user_data), offset, bytes, count);
    return static_cast<std::int64_t>(count);
  };
  exr_context_t context = nullptr;
  check(exr_start_write(&context, "memory", EXR_WRITE_FILE_DIRECTLY, &settings));
  const std::unique_ptr<exr_context_t, decltype(&exr_finish)> finish(&context, exr_finish);

  int part = 0;
  check(exr_add_part(context, nullptr, EXR_STORAGE_SCANLINE, &part));
  check(exr_initialize_required_attr_simple(context, part, frame.width, frame.height, EXR_COMPRESSION_ZIP));
  for (int channel = 0; channel < frame.channels; ++channel) {
    check(exr_add_channel(context, part, channel_name(frame, channel), frame.is_half ? EXR_PIXEL_HALF : EXR_PIXEL_FLOAT,
                          EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1));
  }
  if (!label.empty()) check(exr_attr_set_string(context, part, kLabelKey, label.c_str()));
  check(exr_write_header(context));
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    check(exr_write_scanline_chunk(context, part, static_cast<int>(block) * kZipRows, blocks[block].data(),
                                   blocks[block].size()));
  }
}

}  // namespace

ExrEncoder::Result ExrEncoder::encode(const FrameView& frame, ExrCompression compression, const std::string& label) {
  file_.clear();
  if (compression == ExrCompression::zip) {
    const SampleRange range = encode_zip(frame, label);
    return {file_, range};
  }
  encode_with_openexr(frame, compression, label);
  return {file_, sample_range(frame, 0, frame.height * frame.channels)};
}

SampleRange ExrEncoder::encode_zip(const FrameView& frame, const std::string& label) {
  const int count = divide_up(frame.height, kZipRows);
  blocks_.resize(count);
  std::vector<SampleRange> ranges(count);
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(0, count, kBlocksInTurn, [&](int first) {
      BlockZipper zipper;
      for (int block = first; block < std::min(first + kBlocksInTurn, count); ++block) {
        const int first_line = block * kZipRows * frame.channels;
        const int end_line = std::min((block + 1) * kZipRows, frame.height) * frame.channels;
        ranges[block] = sample_range(frame, first_line, end_line);
        zipper.zip(frame, first_line, end_line, blocks_[block]);
      }
    });
  });
  assemble_zip(frame, label, blocks_, file_);
  SampleRange range;
  for (const SampleRange& part : ranges) range.include(part);
  return range;
}

void ExrEncoder::encode_with_openexr(const FrameView& frame, ExrCompression compression, const std::string& label) {
  const Imf::PixelType type = frame.is_half ? Imf::HALF : Imf::FLOAT;
  Imf::Header header(frame.width, frame.height);
  header.compression() = compression == ExrCompression::piz ? Imf::PIZ_COMPRESSION : Imf::NO_COMPRESSION;
  if (!label.empty()) header.insert(kLabelKey, Imf::StringAttribute(label));
  Imf::FrameBuffer pixels;
  for (int channel = 0; channel < frame.channels; ++channel) {
    header.channels().insert(channel_name(frame, channel), Imf::Channel(type));
    char* first = const_cast<char*>(reinterpret_cast<const char*>(frame.line(channel)));  // a Slice is only read here
    pixels.insert(channel_name(frame, channel),
                  Imf::Slice(type, first, frame.sample_bytes(), frame.line(frame.channels) - frame.line(0)));
  }
  MemoryStream stream(file_);
  Imf::OutputFile output(stream, header);
  output.setFrameBuffer(pixels);
  output.writePixels(frame.height);
}

}  // namespace ripplebake
