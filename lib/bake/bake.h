// The order in which a bake's files are made. Any river must have been solved.
#pragma once

#include <functional>

#include "bake/fingerprint.h"
#include "bake/measures.h"
#include "bake/output_folder.h"

namespace ripplebake {

using Report = nlohmann::ordered_json;

struct Progress {
  double share = 0;  // of the estimated work
  int frames_written = 0;
  int frames = 0;  // 0 while a river is being solved
};

// Called often, from any thread, but from one at a time.
using ProgressListener = std::function<void(Progress)>;

// The single images, the clips, the engine's files and then the manifest; and of those, only what an earlier bake has
// not left. `report` gains its warnings, and is kept for `finished_report`.
void bake_whole(const Job& job, const JobKeys& keys, Device& device, OutputFolder& folder,
                const ProgressListener& on_progress, Report& report);

// Some frames, and what `merge_parts` will need of them.
void bake_part(const Job& job, const JobKeys& keys, FrameSpan frames, Device& device, OutputFolder& folder,
               const ProgressListener& on_progress);
std::vector<std::string> files_of_part(const Job& job, FrameSpan frames);

// As `bake_whole`, with the parts in place of the solver. The folder must be open.
void merge_parts(const Job& job, const JobKeys& keys, Measured measured, OutputFolder& folder, Report& report);

// The report of the bake in the folder, if that is of this very scene and all its files are as it left them.
std::optional<Report> finished_report(const SceneKeys& keys, OutputFolder& folder);

}  // namespace ripplebake
