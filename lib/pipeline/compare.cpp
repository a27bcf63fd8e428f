#include "pipeline/compare.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <set>

#include "bake/checksum.h"
#include "bake/journal.h"
#include "core/error.h"
#include "core/text.h"
#include "image/read_image.h"
#include "preview/bake_reader.h"
#include "scene/document.h"
#include "scene/json_text.h"

namespace ripplebake {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

// "" for the folder itself, or else each name and a slash.
std::set<std::string> bakes_in(const fs::path& folder) {
  std::error_code ignored;
  if (fs::exists(folder / kManifestFile, ignored)) return {""};
  std::set<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    const std::string name = entry.path().filename().string();
    const bool is_finished = fs::exists(entry.path() / kManifestFile, ignored);
    if (is_finished) names.insert(name + "/");
    if (!is_finished && name[0] != '.' && !Journal(entry.path()).claimed().empty() &&
        !fs::exists(entry.path() / "index.html", ignored))
      throw InputError("{}: this bake is not finished; bake or merge it, or remove it", entry.path().string());
  }
  if (names.empty())
    throw InputError("{}: there is no finished bake in this folder, nor in those within it", folder.string());
  return names;
}

struct Difference {
  double size = 0;
  int frame = 0;
  Cell texel;
};

void note_differences(const MapFrame& first, const MapFrame& second, int frame,
                      std::map<std::string, Difference>& worst) {
  for (const auto& [name, map] : first) {
    Difference& most = worst[name];
    const std::vector<Vec3>& others = second.at(name).values.values;
    for (std::size_t i = 0; i < others.size(); ++i) {
      const Vec3 gap = map.values.values[i] - others[i];
      const double size = std::max({std::abs(gap.x), std::abs(gap.y), std::abs(gap.z)});
      if (size > most.size)
        most = {size, frame, {static_cast<int>(i % map.values.width), static_cast<int>(i / map.values.width)}};
    }
  }
}

// All but its values.
json outline_of(const Baked& baked) {
  json outline = {{"world", {baked.world.origin.x, baked.world.origin.y, baked.world.size.x, baked.world.size.y}}};
  if (baked.has_clip()) outline.update({{"frames", baked.frames}, {"fps", baked.fps}, {"loop", baked.loops}});
  for (const std::string& map : baked.maps()) {
    for (int channel = 0; channel < 3; ++channel) {
      if (const std::optional<BakedChannel> found = baked.find(map, channel))
        outline[map + " resolution"] = {found->texture->size.x, found->texture->size.y};
    }
  }
  return outline;
}

// False if they are not even of one shape.
bool compare_maps(const BakeReader& first, const BakeReader& second, double tolerance, const std::string& label,
                  std::vector<std::string>& lines) {
  const json ours = outline_of(first.baked());
  const json theirs = outline_of(second.baked());
  json both = ours;
  both.update(theirs);
  const auto shown = [](const json& outline, const std::string& key) {
    return outline.contains(key) ? outline[key].dump() : "none";
  };
  for (const auto& item : both.items()) {
    if (shown(ours, item.key()) != shown(theirs, item.key()))
      lines.push_back(
          fmt::format("{}{}: {} against {}", label, item.key(), shown(ours, item.key()), shown(theirs, item.key())));
  }
  if (ours != theirs) return false;

  std::vector<std::map<std::string, Difference>> by_frame(first.baked().has_clip() ? first.baked().frames : 1);
  note_differences(first.singles(), second.singles(), 0, by_frame[0]);
  tbb::parallel_for(0, static_cast<int>(by_frame.size()), [&](int frame) {
    tbb::this_task_arena::isolate(
        [&] { note_differences(first.frame(frame), second.frame(frame), frame, by_frame[frame]); });
  });
  for (auto [map, most] : by_frame[0]) {
    for (auto& of_frame : by_frame) {
      if (of_frame[map].size > most.size) most = of_frame[map];
    }
    const Range range = first.baked().range_of(map);
    const double share = most.size / std::max(range.high - range.low, 1e-30);
    if (share > tolerance) {
      lines.push_back(
          fmt::format("{}{}: differs by {:.3g}, which is {:.3g} of its range, at texel ({}, {}) of frame {}", label,
                      map, most.size, share, most.texel.x, most.texel.y, most.frame));
    }
  }
  return true;
}

void collect_files(const json& part, std::vector<std::string>& files) {
  for (const auto& item : part.items()) {
    const bool names_files =
        item.key() == "files" || item.key() == "mesh" || item.key() == "probes" || item.key() == "events";
    for (const json& value : names_files ? item.value() : json::array()) {
      if (value.is_string()) files.push_back(value);
    }
    if (item.value().is_structured()) collect_files(item.value(), files);
  }
}

// The numbers of an image by channel, or of a table or a mesh by their place in a line.
std::vector<std::vector<float>> columns_in(const fs::path& file) {
  std::vector<std::vector<float>> columns;
  if (file.extension() == ".exr" || file.extension() == ".png") {
    const Image image = read_image(file);
    for (int channel = 0; channel < image.colour_channels() + static_cast<int>(image.has_alpha()); ++channel) {
      Raster<float> plane(image.width(), image.height());
      for (int y = 0; y < plane.height; ++y) image.read(0, y, channel, std::span(plane.row(y), plane.width));
      columns.push_back(std::move(plane.values));
    }
    return columns;
  }
  for (const std::string& line : split_lines(read_text(file))) {
    const std::vector<std::string> cells = split_lines(replaced(replaced(line, ",", "\n"), " ", "\n"));
    columns.resize(std::max(columns.size(), cells.size()));
    for (std::size_t i = 0; i < cells.size(); ++i) columns[i].push_back(std::strtof(cells[i].c_str(), nullptr));
  }
  return columns;
}

// The segments and the tables, as they are stored.
void compare_other_files(const fs::path& first, const fs::path& second, double tolerance, const std::string& label,
                         std::vector<std::string>& lines) {
  const auto files_in = [](const fs::path& folder) {
    json manifest = read_manifest(folder);
    for (const char* key : {"scene", "maps"}) manifest.erase(key);
    std::vector<std::string> files;
    collect_files(manifest, files);
    return files;
  };
  const std::vector<std::string> ours = files_in(first);
  const std::vector<std::string> theirs = files_in(second);
  if (ours.size() != theirs.size())
    return lines.push_back(
        fmt::format("{}segments and tables: {} files against {}", label, ours.size(), theirs.size()));
  const auto agree = [&](const std::vector<float>& a, const std::vector<float>& b) {
    const auto ends = std::minmax_element(a.begin(), a.end());
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [&](float x, float y) { return std::abs(x - y) <= tolerance * (*ends.second - *ends.first); });
  };
  for (std::size_t i = 0; i < ours.size(); ++i) {
    const std::vector a = columns_in(first / ours[i]);
    const std::vector b = columns_in(second / theirs[i]);
    if (!std::equal(a.begin(), a.end(), b.begin(), b.end(), agree))
      lines.push_back(fmt::format("{}{}: differs", label, ours[i]));
  }
}

json checksums_in(const fs::path& folder) {
  json checksums = json::object();
  for (const std::string& bake : bakes_in(folder)) {
    json manifest = read_manifest(folder / bake);
    for (const char* key : {"scene", "tool", "backend"}) manifest.erase(key);
    checksums[bake + kManifestFile] = checksum_of_text(manifest.dump());
    std::vector<std::string> files;
    collect_files(manifest, files);
    std::vector<std::string> sums(files.size());
    tbb::parallel_for(std::size_t{0}, files.size(),
                      [&](std::size_t i) { sums[i] = checksum_of_file(folder / bake / files[i]); });
    for (std::size_t i = 0; i < files.size(); ++i) {
      checksums[bake + files[i]] = fs::exists(folder / bake / files[i]) ? sums[i] : "missing";
    }
  }
  return checksums;
}

}  // namespace

std::vector<std::string> compare_bakes(const fs::path& first, const fs::path& second, double tolerance) {
  const std::set<std::string> ours = bakes_in(first);
  const std::set<std::string> theirs = bakes_in(second);
  std::set<std::string> all = ours;
  all.insert(theirs.begin(), theirs.end());
  std::vector<std::string> lines;
  for (const std::string& bake : all) {
    if (ours.contains(bake) && theirs.contains(bake)) {
      // Reading the pictures takes a hundred times as long as finding that the files are the same.
      const json sums = checksums_in(first / bake);
      if (sums == checksums_in(second / bake) && std::find(sums.begin(), sums.end(), "missing") == sums.end()) continue;
      if (compare_maps(BakeReader(first / bake), BakeReader(second / bake), tolerance, bake, lines))
        compare_other_files(first / bake, second / bake, tolerance, bake, lines);
    } else {
      lines.push_back(
          fmt::format("{}{}: only in {}", bake, kManifestFile, (ours.contains(bake) ? first : second).string()));
    }
  }
  return lines;
}

std::string lock_text(const fs::path& folder) {
  const json checksums = checksums_in(folder);
  for (const auto& item : checksums.items()) {
    if (item.value() == "missing")
      throw InputError("{}: missing, though its manifest lists it; bake again", (folder / item.key()).string());
  }
  return nlohmann::ordered_json{{"ripplebake_lock", 1}, {"files", checksums}}.dump(2, ' ', false,
                                                                                   json::error_handler_t::replace) +
         "\n";
}

std::vector<std::string> compare_with_lock(const fs::path& folder, const fs::path& lock) {
  Problems problems;
  const json locked = parse_json(read_text(lock), lock.string(), problems);
  problems.throw_if_any();
  if (!locked.is_object() || locked.value("ripplebake_lock", json()) != 1 || !locked.value("files", json()).is_object())
    throw InputError("{}: not a lock file that this version can read", lock.string());
  const json found = checksums_in(folder);
  json all = found;
  all.update(locked["files"]);
  std::vector<std::string> lines;
  for (const auto& item : all.items()) {
    const json now = found.value(item.key(), "missing");
    if (now == locked["files"].value(item.key(), json())) continue;
    lines.push_back(fmt::format("{}: {}", item.key(),
                                now == "missing"                       ? "missing"
                                : locked["files"].contains(item.key()) ? "changed"
                                                                       : "new"));
  }
  return lines;
}

}  // namespace ripplebake
