// The keys by which a later bake knows what it need not make again. Each changes with all that its file depends on:
// the tool's own source, the settings that bear on it, and the content of the input files.
#pragma once

#include "bake/job.h"

namespace ripplebake {

// All that a scene reads beside itself, a glTF file's buffers too.
std::vector<std::filesystem::path> input_files(const Scene& scene);

class SceneKeys {
 public:
  // Reads every input file.
  explicit SceneKeys(const Scene& scene);

  // Of the whole bake, wherever its inputs lie.
  const std::string& whole() const { return whole_; }
  // The same, but with the inputs' paths, which a manifest holds.
  const std::string& manifest() const { return manifest_; }
  // Of the settings that a map depends on, or the bare surface if that is "".
  std::string of_map(const std::string& map, bool is_wave) const;

 private:
  std::map<std::string, std::string> settings_;  // a checksum for each JSON pointer
  std::string whole_;
  std::string manifest_;
};

// For a job whose river, if any, is solved. Back ends differ in their last bits, so one clip is never from two.
class JobKeys {
 public:
  // `scene` and `job` must outlive it.
  JobKeys(const SceneKeys& scene, const Job& job, std::string backend);

  const SceneKeys& scene() const { return scene_; }
  const std::string& backend() const { return backend_; }
  // By the job's textures' maps.
  std::string of_map(int map) const;
  std::string of_texture(const Texture& texture) const;
  // Of the slope, the seam and the probes.
  std::string of_measures() const;

 private:
  const SceneKeys& scene_;
  const Job& job_;
  std::string backend_;
  std::string solver_;
};

}  // namespace ripplebake
