#include "bake/parts.h"

#include "core/error.h"

namespace ripplebake {

namespace fs = std::filesystem;
using nlohmann::json;

std::string waiting_file(const std::string& map, int frame) {
  return fmt::format("{}{}_f{:04}.samples", kPartsFolder, map, frame);
}
std::string record_file(FrameSpan frames) {
  return fmt::format("{}{}-{}.json", kPartsFolder, frames.first, frames.end - 1);
}

void write_record(OutputFolder& folder, const PartRecord& record) {
  const std::string text = json{{"first", record.frames.first}, {"end", record.frames.end},    {"key", record.key},
                                {"backend", record.backend},    {"measured", record.measured}, {"scene", record.scene}}
                               .dump(-1, ' ', false, json::error_handler_t::replace);
  folder.write(record_file(record.frames), std::as_bytes(std::span(text)), record.key + record.backend, true);
}

std::vector<PartRecord> read_records(const OutputFolder& folder) {
  std::multimap<fs::file_time_type, PartRecord, std::greater<>> by_time;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder.path() / kPartsFolder, ignored)) {
    if (entry.path().extension() != ".json") continue;
    const std::string file = kPartsFolder + entry.path().filename().string();
    if (!folder.facts_of(file)) {
      throw InputError(
          "{}: not as a bake left it. Bake those frames again; or, if the part was copied here, copy its hidden "
          "journal too",
          entry.path().string());
    }
    const json record = json::parse(folder.text_of(file));
    by_time.emplace(entry.last_write_time(), PartRecord{{record.at("first"), record.at("end")},
                                                        record.at("key"),
                                                        record.at("backend"),
                                                        record.at("measured"),
                                                        record.at("scene")});
  }
  std::vector<PartRecord> records;
  records.reserve(by_time.size());
  for (auto& timed : by_time) records.push_back(std::move(timed.second));
  return records;
}

Measured join_records(const std::vector<PartRecord>& records, const std::string& key, const Scene& scene,
                      const fs::path& folder) {
  const std::size_t per_frame = 3 * scene.probes.size();
  Measured all{.probes = std::vector<float>(per_frame * scene.time.frames)};
  std::vector<bool> is_baked(scene.time.frames);
  std::string others;
  for (const PartRecord& record : records) {
    if (record.key != key) {
      others = ". Some parts here are from another scene, other input files or another version of ripplebake";
    } else if (record.backend != records[0].backend) {
      others = ". Some parts here are from another back end; give them all the same --backend";
    } else {
      std::fill(is_baked.begin() + record.frames.first, is_baked.begin() + record.frames.end, true);
      std::copy(record.measured.probes.begin(), record.measured.probes.end(),
                all.probes.begin() + static_cast<std::ptrdiff_t>(per_frame) * record.frames.first);
      all.steepest = std::max(all.steepest, record.measured.steepest);
      if (record.measured.seam) all.seam = record.measured.seam;
    }
  }
  std::string gaps;
  for (auto gap = std::find(is_baked.begin(), is_baked.end(), false); gap != is_baked.end() && gaps.size() < 200;) {
    const auto end = std::find(gap, is_baked.end(), true);
    gaps += fmt::format("{}{}-{}", gaps.empty() ? "" : ", ", gap - is_baked.begin(), end - is_baked.begin() - 1);
    gap = std::find(end, is_baked.end(), false);
  }
  if (!gaps.empty())
    throw InputError("{}: frames {} are missing; bake them with --frames{}", folder.string(), gaps, others);
  return all;
}

}  // namespace ripplebake
