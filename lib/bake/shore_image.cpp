#include "bake/shore_image.h"

#include <Imath/half.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>

#include "core/error.h"
#include "core/platform.h"
#include "core/version.h"

namespace ripplebake {
namespace {

int sample_bits(const ShoreMapKind& kind, const Output& output) {
  if (output.format != Format::exr) return output.format == Format::png ? 8 : 16;
  return output.precision.value_or(kind.precision) == Precision::half ? 16 : 32;
}

std::string label_for(const ShoreMapKind& kind, Decode decode) {
  return fmt::format(R"({{"tool": "{}", "map": "{}", "unit": "{}", "decode": {{"scale": {}, "offset": {}}}}})",
                     kToolVersion, kind.name, kind.unit, decode.scale, decode.offset);
}

// Each line is narrowed where it lies, which leaves the lines twice as far apart as they are long.
FrameView narrow_to_half(FrameView frame, std::byte* samples) {
  tbb::parallel_for(0, frame.height * frame.channels, [&](int line) {
    std::byte* at = samples + line * frame.line_bytes();
    std::vector<Imath::half> halves(frame.width);
    const auto* values = reinterpret_cast<const float*>(at);
    for (int x = 0; x < frame.width; ++x) {
      halves[x] = values[x];
      if (halves[x].isZero()) halves[x].setBits(0);  // never negative zero
    }
    std::memcpy(at, halves.data(), halves.size() * sizeof(Imath::half));
  });
  frame.is_half = true;
  frame.pitch *= 2;
  return frame;
}

ShoreImage as_png(const ShoreMapKind& kind, const Scene& scene, const FrameView& frame) {
  const SampleRange range = tbb::parallel_reduce(
      tbb::blocked_range(0, frame.height * frame.channels), SampleRange{},
      [&](const tbb::blocked_range<int>& lines, SampleRange so_far) {
        so_far.include(sample_range(frame, lines.begin(), lines.end()));
        return so_far;
      },
      [](SampleRange a, const SampleRange& b) {
        a.include(b);
        return a;
      });
  require_finite(range, false, kind.name);

  const int bits = sample_bits(kind, scene.output);
  const double top = (1 << bits) - 1;
  const double largest = std::max(-range.low, range.high);
  const double reach = kind.reach(scene).value_or(largest > 0 ? largest : 1);
  // No integer is exactly half the range, so zero is put on the one above it: 128, or 32768.
  const double zero = kind.is_signed ? (top + 1) / 2 : 0;
  const double step = reach / (top - zero);
  const Decode decode{step * top, zero == 0 ? 0 : -step * zero};
  const auto rounded = [&](double value) { return step * std::round(value / step); };
  return {encode_png(frame, bits, decode, label_for(kind, decode)),
          {decode, {rounded(range.low), rounded(range.high)}}};
}

}  // namespace

ShoreImage make_shore_image(const ShoreMapKind& kind, const Scene& scene, const Shore& shore) {
  const Grid& texels = scene.texels;
  const std::shared_ptr<std::byte> samples = allocate_pages(texels.cells() * kind.channels * sizeof(float));
  kind.fill(scene, shore, reinterpret_cast<float*>(samples.get()));
  FrameView frame{samples.get(), texels.width, texels.height, kind.channels, texels.width, false};
  if (scene.output.format != Format::exr) return as_png(kind, scene, frame);

  if (sample_bits(kind, scene.output) == 16) frame = narrow_to_half(frame, samples.get());
  ExrEncoder encoder;
  const SampleRange range = encoder.encode(frame, exr_compression(scene.output.compression), label_for(kind, {})).range;
  require_finite(range, frame.is_half, kind.name);
  return {encoder.take_file(), {{}, {range.low, range.high}}};
}

double shore_image_raw_bytes(const ShoreMapKind& kind, const Scene& scene) {
  return static_cast<double>(scene.texels.cells()) * kind.channels * sample_bits(kind, scene.output) / 8;
}

double shore_image_memory(const ShoreMapKind& kind, const Scene& scene) {
  return 4.0 * static_cast<double>(scene.texels.cells()) * kind.channels + 1.6 * shore_image_raw_bytes(kind, scene);
}

ExrCompression exr_compression(Compression compression) {
  return compression == Compression::zip   ? ExrCompression::zip
         : compression == Compression::piz ? ExrCompression::piz
                                           : ExrCompression::none;
}

void require_finite(const SampleRange& range, bool is_half, const std::string& what) {
  if (range.finite) return;
  throw Failure("{}: a value is not finite{}", what,
                is_half ? R"(; half floats end at 65504, and precision "float" goes further)" : "");
}

}  // namespace ripplebake
