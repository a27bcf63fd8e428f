#include <charconv>
#include <fstream>

#include "assets/baked.h"
#include "bake/estimate.h"
#include "bake/single_image.h"
#include "bake/whole_file.h"
#include "commands.h"
#include "console.h"
#include "core/error.h"
#include "core/limits.h"
#include "core/text.h"
#include "core/threads.h"
#include "image/read_image.h"
#include "scene/values.h"
#include "shore/distance.h"
#include "shore/image_mask.h"

namespace ripplebake {
namespace {

namespace fs = std::filesystem;

// "4" or "4x2.5". The second is 0 if it is not given.
Vec2 parse_pair(const char* option, const std::string& text, Range allowed, bool whole) {
  Vec2 pair;
  const char* end = text.data() + text.size();
  std::from_chars_result read = std::from_chars(text.data(), end, pair.x);
  const bool has_second = read.ec == std::errc() && read.ptr != end && (*read.ptr == 'x' || *read.ptr == 'X');
  if (has_second) read = std::from_chars(read.ptr + 1, end, pair.y);
  const auto is_allowed = [&](double value) {
    return value >= allowed.low && value <= allowed.high && (!whole || value == std::floor(value));
  };
  if (read.ec != std::errc() || read.ptr != end || !is_allowed(pair.x) || (has_second && !is_allowed(pair.y))) {
    throw InputError("{} {}: expected W or WxH, in {} from {} to the limit of {}", option, text,
                     whole ? "whole numbers" : "metres", allowed.low, allowed.high);
  }
  return pair;
}

Output output_for(const SdfOptions& options) {
  const std::string extension = lower_case(fs::path(options.output).extension().string());
  if (extension != ".exr" && extension != ".png")
    throw InputError("-o {}: expected a file ending in .exr or .png", options.output);
  const bool is_png = extension == ".png";
  if (options.bits == (is_png ? 32 : 8))
    throw InputError("--bits {}: {}", *options.bits, is_png ? "a PNG has 8 or 16" : "an EXR has 16 or 32");
  Output output;
  output.listed = {options.map};
  if (is_png) output.format = options.bits == 16 ? Format::png16 : Format::png;
  if (!is_png && options.bits) output.precision = options.bits == 16 ? Precision::half : Precision::single;
  return output;
}

// A file may be replaced if it is empty or carries the label that this tool writes.
void refuse_foreign_output(const SdfOptions& options) {
  std::error_code error;
  const fs::file_status status = fs::symlink_status(options.output, error);
  if (!fs::exists(status)) return;
  if (fs::equivalent(options.output, options.mask, error))
    throw InputError("-o {}: that is the mask itself", options.output);
  if (fs::is_regular_file(status)) {
    std::string start(1024, '\0');
    std::ifstream(options.output, std::ios::binary).read(start.data(), std::ssize(start));
    if (fs::file_size(options.output) == 0 || start.find(std::string(kLabelKey) + '\0') != std::string::npos) return;
  }
  throw InputError("{}: ripplebake did not make this file, so it will not replace it; move it away or name another",
                   options.output);
}

Grid grid_for(const SdfOptions& options, Vec2 size, Vec2 resolution, const Image& mask) {
  if (size.y == 0) size.y = size.x * mask.height() / mask.width();
  if (resolution.x == 0) resolution = {1.0 * mask.width(), 1.0 * mask.height()};
  if (resolution.y == 0) resolution = resolution.x / std::max(size.x, size.y) * size;
  if (std::round(std::max(resolution.x, resolution.y)) > limits::kTexelsPerSide) {
    throw InputError("{}: it is larger than the limit of {} texels a side for a map; give --resolution", options.mask,
                     limits::kTexelsPerSide);
  }
  return {{},
          size,
          static_cast<int>(std::max(1L, std::lround(resolution.x))),
          static_cast<int>(std::max(1L, std::lround(resolution.y)))};
}

// The scene that these options stand for, and its shore. The mask's pixels are freed before the map is made.
Shore read_shore(const SdfOptions& options, const ShoreMapKind& kind, Scene& scene) {
  const Vec2 size = parse_pair("--size", options.size, {1e-3, 1e9}, false);
  const Vec2 resolution =
      options.resolution ? parse_pair("--resolution", *options.resolution, {1, limits::kTexelsPerSide}, true) : Vec2{};
  const Image mask = read_image(options.mask);
  scene.texels = grid_for(options, size, resolution, mask);
  scene.wraps = {options.wrap == "both" || options.wrap == "x", options.wrap == "both" || options.wrap == "y"};
  scene.shore = {options.band, options.border, options.min_area,
                 options.band.value_or(std::max(scene.texels.size.x, scene.texels.size.y) / 50)};
  require_memory(single_map_memory(kind, scene) + static_cast<double>(scene.texels.cells()), options.mask);

  std::vector<std::string> notes;
  Shoreline line =
      trace_mask(mask, {options.mask, to_channel(options.channel), options.threshold}, options.invert, scene, notes);
  return shore_within(std::move(line), scene, std::move(notes));
}

void make_sdf(const SdfOptions& options) {
  const ShoreMapKind& kind = shore_map_kind(options.map);
  if (options.band && options.map != "sdf" && options.map != "shore_foam")
    throw InputError("--band is only for sdf and shore_foam");
  if (options.border && (options.wrap == "both" || !kind.needs_shoreline))
    throw InputError("--border would have no effect with these options");
  Scene scene;
  scene.output = output_for(options);
  refuse_foreign_output(options);
  const Shore shore = read_shore(options, kind, scene);
  if (kind.needs_shoreline && !has_shoreline(scene, shore)) {
    throw InputError("{}: there is no shore, as it is all {}{}. White or opaque is water; see --channel, --threshold{}",
                     options.mask, shore.line.empty() ? "land" : "water", shore.notes_as_clauses(),
                     shore.line.empty() ? " and --invert" : " and --border");
  }
  if (!options.quiet)
    print_message("", fmt::format("{:.3g}% water{}", 100 * shore.water_share, shore.notes_as_clauses()));

  const Textures plan = plan_textures(scene, {traits_of(kind, scene, shore)});
  const SingleMap map = make_single_map(kind, scene, shore);
  encode_single(plan, plan.textures[0], {map.view}, {map.range}, scene.output.compression,
                [&](std::span<const std::byte> bytes) { write_whole_file(options.output, bytes); });

  const Report entry = manifest_entry(plan, plan.textures[0], {}, {map.range});
  const Decode decode = plan.decodes(plan.textures[0], {map.range})[0];
  if (options.json) {
    print_report({{"ok", true},
                  {"file", options.output},
                  {"map", kind.name},
                  {"unit", kind.unit},
                  {"size", {scene.texels.size.x, scene.texels.size.y}},
                  {"resolution", {scene.texels.width, scene.texels.height}},
                  {"water_share", shore.water_share},
                  {"notes", shore.notes},
                  {"decode", entry["decode"]},
                  {"range", entry["range"]}});
  } else if (!options.quiet) {
    const char* value = kind.unit == std::string_view("m") ? "metres" : "value";
    print_result(scene.output.format == Format::exr
                     ? fmt::format("{}\n", options.output)
                     : fmt::format("{}\ndecode: {} = {:.9g} + {:.9g} * stored, with stored from 0 to 1\n",
                                   options.output, value, decode.offset, decode.scale));
  }
}

}  // namespace

void run_sdf(const SdfOptions& options) {
  with_threads(options.threads, [&] { make_sdf(options); });
}

}  // namespace ripplebake
