#include "bake/single_image.h"

#include "assets/baked.h"
#include "assets/canvas.h"
#include "core/platform.h"
#include "core/version.h"

namespace ripplebake {

MapTraits traits_of(const ShoreMapKind& kind, const Scene& scene, const Shore& shore) {
  return {kind.name, kind.unit, kind.channels, false, kind.is_signed, {}, kind.reach(scene, shore), kind.precision};
}

SingleMap make_single_map(const ShoreMapKind& kind, const Scene& scene, const Shore& shore) {
  const Grid& texels = scene.texels;
  SingleMap map{allocate_pages(texels.cells() * kind.channels * sizeof(float))};
  kind.fill(scene, shore, reinterpret_cast<float*>(map.samples.get()));
  map.view = {map.samples.get(), texels.width, texels.height, kind.channels, texels.width, false};
  const SampleRange range = range_of(map.view);
  require_finite(range, false, kind.name);
  map.range = {range.low, range.high};
  return map;
}

void encode_single(const Textures& plan, const Texture& texture, const std::vector<FrameView>& maps,
                   const std::vector<Range>& ranges, ExrCompression compression, const FileSink& sink) {
  const nlohmann::ordered_json entry = manifest_entry(plan, texture, {}, ranges);
  const std::string label = nlohmann::ordered_json{
      {"tool", kToolVersion},
      {"map", texture.name},
      {"unit", entry["unit"]},
      {"decode",
       entry["decode"]}}.dump();
  const FrameView& first = maps[texture.channels[0].map];
  if (texture.storage == Storage::single && plan.is_as_made(texture, {first.width, first.height}))
    return sink(ExrEncoder().encode(first, compression, label).file);
  Canvas canvas(plan, texture, plan.decodes(texture, ranges), {});
  canvas.draw(0, maps);
  sink(canvas.encode(compression, texture.name, label));
}

double single_map_memory(const ShoreMapKind& kind, const Scene& scene) {
  const Output& output = scene.output;
  const bool is_as_made = output.format == Format::exr &&
                          output.precision.value_or(kind.precision) == Precision::single &&
                          output.target == Target::generic;
  return static_cast<double>(scene.texels.cells()) * kind.channels *
         (is_as_made                     ? 10.4
          : output.format == Format::png ? 6.6
                                         : 9.2);
}

}  // namespace ripplebake
