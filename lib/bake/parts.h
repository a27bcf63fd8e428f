// What a bake of some of the frames leaves for `merge`, in the hidden folder .parts.
#pragma once

#include "bake/fingerprint.h"
#include "bake/measures.h"
#include "bake/output_folder.h"

namespace ripplebake {

inline constexpr const char* kPartsFolder = ".parts/";

// A frame's samples, just as they were made, of a map whose files need the whole clip.
std::string waiting_file(const std::string& map, int frame);
std::string record_file(FrameSpan frames);

// Written last.
struct PartRecord {
  FrameSpan frames;
  std::string key;  // of the whole bake
  std::string backend;
  Measured measured;
  nlohmann::json scene;
};

void write_record(OutputFolder& folder, const PartRecord& record);
// The newest first. Throws InputError if one is damaged.
std::vector<PartRecord> read_records(const OutputFolder& folder);

// Throws InputError, with the frames to bake, unless those of `key` cover the clip, all from one back end.
Measured join_records(const std::vector<PartRecord>& records, const std::string& key, const Scene& scene,
                      const std::filesystem::path& folder);

}  // namespace ripplebake
