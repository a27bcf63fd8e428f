#include "bake/fingerprint.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "bake/checksum.h"
#include "bake/source_hash.h"
#include "core/text.h"
#include "mesh/mesh.h"

namespace ripplebake {
namespace {

using nlohmann::json;

std::string text_of(const json& value) { return value.dump(-1, ' ', false, json::error_handler_t::replace); }

// A setting that is not named here bears on every map. The output's are in the textures' own keys.
bool bears_on(const std::string& pointer, const std::string& map, bool is_wave) {
  const auto is_under = [&](std::initializer_list<const char*> starts) {
    return std::any_of(starts.begin(), starts.end(), [&](const char* start) { return pointer.starts_with(start); });
  };
  if (is_under({"/sources", "/time", "/output/fade", "/water/damping", "/water/viscosity", "/water/choppiness"}))
    return is_wave;
  if (is_under({"/light"})) return map == "caustics";
  if (is_under({"/foam"})) return map == "foam" || map == "flow_foam";
  if (is_under({"/shore/band"})) return map == "sdf";
  if (is_under({"/shore/foam_width"})) return map == "shore_foam";
  if (is_under({"/output/flow_for"})) return map == "flow";
  if (is_under({"/probes"})) return map.empty();
  return !is_under({"/output", "/name", "/flow/segments"});
}

}  // namespace

std::vector<std::filesystem::path> input_files(const Scene& scene) {
  std::vector<std::filesystem::path> files = scene.inputs;
  for (const std::filesystem::path& input : scene.inputs) {
    for (std::filesystem::path& buffer : buffers_of_mesh(input)) files.push_back(std::move(buffer));
  }
  return files;
}

SceneKeys::SceneKeys(const Scene& scene) {
  std::vector<std::pair<std::string, std::string>> contents;  // by each path as JSON has it
  std::string paths;
  for (const std::filesystem::path& input : scene.inputs) {
    std::string content = checksum_of_file(input);
    for (const std::filesystem::path& buffer : buffers_of_mesh(input)) content += checksum_of_file(buffer);
    paths += contents.emplace_back(text_of(input.string()), content).first;
  }
  const auto add = [&](const std::string& pointer, const json& value) {
    std::string text = text_of(value);
    for (const auto& [path, content] : contents) text = replaced(text, path, content);
    whole_ += pointer + (settings_[pointer] = checksum_of_text(text));
  };
  for (const auto& section : scene.loaded->items()) {
    if (!section.value().is_object()) {
      add("/" + section.key(), section.value());
      continue;
    }
    for (const auto& setting : section.value().items())
      add(fmt::format("/{}/{}", section.key(), setting.key()), setting.value());
  }
  whole_ = checksum_of_text(source_hash() + whole_);
  manifest_ = checksum_of_text(whole_ + paths);
}

std::string SceneKeys::of_map(const std::string& map, bool is_wave) const {
  std::string text = source_hash() + map;
  for (const auto& [pointer, checksum] : settings_) {
    if (bears_on(pointer, map, is_wave)) text += pointer + checksum;
  }
  return checksum_of_text(text);
}

// The maps that are asked for bear on the solver's steps, and so on each other's last bits.
JobKeys::JobKeys(const SceneKeys& scene, const Job& job, std::string backend)
    : scene_(scene), job_(job), backend_(std::move(backend)) {
  const WavePlan& waves = job.waves.solver();
  solver_ = fmt::format("{} {} {}", backend_, waves.instants_per_frame, job.exposure_reach);
  if (waves.is_still()) return;
  solver_ += fmt::format(" {} {} {} {} {} {}", waves.grid.cells().cells(), waves.first_time, waves.first_step,
                         waves.steps.step, waves.steps.sweeps_per_step(), static_cast<int>(waves.steps.recurrence));
}

std::string JobKeys::of_map(int map) const {
  const MapTraits& traits = job_.textures.maps[map];
  // The default depth follows the sources, which bear on no single image otherwise.
  const std::string settings =
      scene_.of_map(traits.name, traits.is_clip) + (*job_.scene.resolved)["water"]["depth"].dump();
  if (!traits.is_clip) return checksum_of_text(settings + (job_.scene.flow ? backend_ : ""));
  const bool is_displaced = traits.name == "normal" && job_.scene.output.bakes("displacement");
  return checksum_of_text(fmt::format("{} {} {} {}", settings, solver_, is_displaced, job_.wave_maps[map].is_half));
}

std::string JobKeys::of_texture(const Texture& texture) const {
  std::string text = fmt::format("{} {} {} {} {} {} {} {}", texture.size.x, texture.size.y,
                                 static_cast<int>(texture.storage), texture.is_biased, texture.grid.x, texture.grid.y,
                                 texture.gutter, static_cast<int>(job_.scene.output.compression));
  for (const TextureChannel& channel : texture.channels)
    text += fmt::format(" {} {} {} {}", of_map(channel.map), channel.channel, channel.is_flipped,
                        job_.textures.maps[channel.map].reach.value_or(0));
  return checksum_of_text(text);
}

std::string JobKeys::of_measures() const { return checksum_of_text(scene_.of_map("", true) + solver_); }

}  // namespace ripplebake
