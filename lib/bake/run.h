// From a scene to its report: what the commands and the library's interface share.
#pragma once

#include "bake/backend.h"
#include "bake/bake.h"

namespace ripplebake {

struct Shard {
  int index = 0;
  int count = 1;
};

struct BakeRequest {
  std::optional<FrameSpan> frames;
  std::optional<Shard> shard;  // of those frames, or of all
  Reuse reuse = Reuse::by_time;
  bool is_dry_run = false;
};

struct BakeListener {
  std::function<void(const std::string&)> on_note = [](const std::string& /*note*/) {};
  std::function<void(const std::string&)> on_warning = on_note;
  ProgressListener on_progress = [](Progress /*progress*/) {};
};

inline std::string default_output(const Scene& scene) { return "baked/" + scene.name; }

// docs/commands.md lists the report's keys.
Report bake_scene(Scene scene, const std::filesystem::path& path, const BakeRequest& request, Backends& backends,
                  const BakeListener& listener);
Report merge_folder(const std::filesystem::path& path, const BakeListener& listener);

}  // namespace ripplebake
