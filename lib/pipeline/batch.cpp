#include "pipeline/batch.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <set>

#include "core/error.h"
#include "core/text.h"

namespace ripplebake {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr std::size_t kMostScenes = 100'000;

std::vector<std::string> scene_files(const std::vector<std::string>& scenes) {
  std::vector<std::string> files;
  for (const std::string& given : scenes) {
    if (std::error_code ignored; !fs::is_directory(given, ignored)) {
      files.push_back(given);
      continue;
    }
    std::set<std::string> found;
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(given, error)) {
      const char first = entry.path().filename().string()[0];
      if (lower_case(entry.path().extension().string()) == ".json" && first != '_' && first != '.')
        found.insert(entry.path().string());
    }
    if (found.empty())
      throw InputError("{}: {}", given,
                       error ? "cannot read: " + error.message() : "there is no .json scene in this folder");
    files.insert(files.end(), found.begin(), found.end());
  }
  return files;
}

// One combination of the sweeps' values.
struct Variant {
  std::vector<std::string> settings;
  std::string suffix;
};

// At the commas that are not within JSON.
std::vector<std::string> values_of(const std::string& list) {
  std::vector<std::string> values;
  if (const std::string wrapped = "[" + list + "]"; json::accept(wrapped)) {
    for (const json& value : json::parse(wrapped)) values.push_back(value.dump());
    return values;
  }
  return split_lines(replaced(list, ",", "\n"));
}

std::string fit_for_a_name(const std::string& text) {
  std::string kept;
  for (const unsigned char letter : text) {
    if (std::isalnum(letter) != 0 || letter > 127 || letter == '.' || letter == '-') kept += static_cast<char>(letter);
    if (letter == ',' || letter == '/' || letter == ':') kept += '-';
  }
  return kept;
}

std::vector<Variant> variants_of(const std::vector<std::string>& sweeps) {
  std::vector<Variant> variants(1);
  for (const std::string& sweep : sweeps) {
    const std::size_t equals = sweep.find('=');
    const std::vector<std::string> values =
        equals == std::string::npos ? std::vector<std::string>{} : values_of(sweep.substr(equals + 1));
    if (values.empty() || equals == 0)
      throw InputError("--sweep {}: expected KEY=VALUE,VALUE..., such as water.depth=0.2,0.5", sweep);
    if (variants.size() * values.size() > kMostScenes)
      throw InputError("--sweep {}: past the limit of 100,000 scenes in a batch", sweep);
    const std::string key = sweep.substr(0, equals);
    for (const Variant& earlier : std::exchange(variants, {})) {
      for (const std::string& value : values) {
        Variant& variant = variants.emplace_back(earlier);
        variant.settings.push_back(fmt::format("{}={}", key, value));
        variant.suffix += fmt::format("_{}-{}", fit_for_a_name(key.substr(key.rfind('.') + 1)), fit_for_a_name(value));
      }
    }
  }
  return variants;
}

BatchItem survey(const std::string& file, std::vector<std::string> settings, const Variant& variant) {
  settings.insert(settings.end(), variant.settings.begin(), variant.settings.end());
  BatchItem item{file, std::move(settings), fs::path(file).stem().string() + variant.suffix};
  try {
    const Scene scene = load_scene(file, item.settings);
    item.name = scene.name + variant.suffix;
    item.is_small = scene.texels.cells() <= 256 * 256;
    item.frames = scene.has_waves() ? scene.time.frames : 1;
    if (!variant.suffix.empty())
      item.settings.push_back("name=" + json(item.name).dump(-1, ' ', false, json::error_handler_t::replace));
  } catch (const InputError& error) {
    item.error = error.what();
  }
  return item;
}

Report bake_item(const BatchItem& item, const fs::path& folder, const BakeRequest& request, Backends& backends) {
  if (!item.error.empty()) return failed_report(item, kBadInputStatus, item.error);
  try {
    Report report = bake_scene(load_scene(item.scene, item.settings), folder / item.name, request, backends, {});
    report["scene"] = item.scene;
    return report;
  } catch (const std::exception& error) {
    return failed_report(item, status_of(error), message_of(error));
  }
}

std::string as_xml(const std::string& text) {
  std::string xml;
  // By way of JSON, which mends any bytes that are not UTF-8.
  for (const unsigned char letter :
       json::parse(json(text).dump(-1, ' ', false, json::error_handler_t::replace)).get<std::string>()) {
    const bool is_plain =
        letter >= ' ' && std::string_view("<>&\"").find(static_cast<char>(letter)) == std::string_view::npos;
    xml += is_plain ? std::string(1, static_cast<char>(letter))
                    : fmt::format("&#{};", letter >= ' ' || letter == '\n' ? letter : 0xfffd);
  }
  return xml;
}

}  // namespace

std::vector<BatchItem> list_batch(const std::vector<std::string>& scenes, const std::vector<std::string>& settings,
                                  const std::vector<std::string>& sweeps) {
  const std::vector<std::string> files = scene_files(scenes);
  const std::vector<Variant> variants = variants_of(sweeps);
  if (files.size() * variants.size() > kMostScenes) throw InputError("past the limit of 100,000 scenes in a batch");
  std::vector<BatchItem> items(files.size() * variants.size());
  tbb::parallel_for(std::size_t{0}, items.size(), [&](std::size_t i) {
    items[i] = survey(files[i / variants.size()], settings, variants[i % variants.size()]);
  });

  // Whatever their letters' case, as on Windows and macOS those would share a folder.
  std::map<std::string, const BatchItem*> by_name;
  for (const BatchItem& item : items) {
    if (!item.error.empty()) continue;
    const auto [named, is_new] = by_name.emplace(lower_case(item.name), &item);
    if (!is_new)
      throw InputError("{} and {}: both are named \"{}\", so they would share a folder; give one another \"name\"",
                       named->second->scene, item.scene, item.name);
  }
  return items;
}

Report failed_report(const BatchItem& item, int status, const std::string& message) {
  return {
      {"ok", false}, {"name", item.name}, {"scene", item.scene}, {"status", status}, {"errors", split_lines(message)}};
}

std::vector<Report> bake_batch(const std::vector<BatchItem>& items, const fs::path& folder, const BakeRequest& request,
                               Backends& backends, const std::function<void(const Report&)>& on_done) {
  std::vector<Report> reports(items.size());
  std::mutex mutex;
  const auto bake = [&](std::size_t i) {
    reports[i] = tbb::this_task_arena::isolate([&] { return bake_item(items[i], folder, request, backends); });
    const std::scoped_lock lock(mutex);
    on_done(reports[i]);
  };
  const auto is_beside_others = [&](std::size_t i) { return items[i].is_small && backends.wish().named() != "vulkan"; };
  tbb::parallel_for(
      std::size_t{0}, items.size(), std::size_t{1},
      [&](std::size_t i) {
        if (is_beside_others(i)) bake(i);
      },
      tbb::simple_partitioner());
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (!is_beside_others(i)) bake(i);
  }
  return reports;
}

std::string junit_report(const std::vector<Report>& reports) {
  std::string cases;
  int failures = 0;
  for (const Report& report : reports) {
    const auto lines = [&](const char* key) {
      std::string text;
      for (const std::string line : report.value(key, Report::array())) text += line + "\n";
      return as_xml(text);
    };
    failures += report["ok"] ? 0 : 1;
    cases += fmt::format("    <testcase classname=\"{}\" name=\"{}\" time=\"{:.3f}\">{}</testcase>\n",
                         as_xml(report["scene"]), as_xml(report["name"]), report.value("seconds", 0.0),
                         report["ok"] ? fmt::format("<system-err>{}</system-err>", lines("warnings"))
                                      : fmt::format("<failure message=\"{}\">{}</failure>",
                                                    as_xml(report["errors"].at(0)), lines("errors")));
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  {} tests=\"{}\" failures=\"{}\" errors=\"0\">\n{}  "
      "</testsuite>\n</testsuites>\n",
      kJunitMark, reports.size(), failures, cases);
}

}  // namespace ripplebake
