// The command line, and the one place where an error becomes an exit status.
#include <CLI/CLI.hpp>

#include "assets/sheets.h"
#include "commands.h"
#include "console.h"
#include "core/error.h"
#include "core/platform.h"
#include "core/text.h"
#include "core/version.h"
#include "manual.h"
#include "scene/schema.h"

namespace ripplebake {
namespace {

CLI::Validator one_of(std::vector<std::string> names) { return CLI::IsMember(std::move(names), CLI::ignore_case); }

// CLI::Range lets NaN through.
CLI::Validator within(double low, double high) {
  const auto problem = [=](const std::string& text) {
    const double value = std::strtod(text.c_str(), nullptr);
    return value >= low && value <= high ? "" : fmt::format("expected a number from {} to {}, not {}", low, high, text);
  };
  return {problem, ""};
}

CLI::Option* add_folder(CLI::App& command, const std::string& name, std::optional<std::string>& folder,
                        const std::string& description) {
  return command.add_option(name, folder, description)->type_name("DIR")->check([](const std::string& text) {
    return text.empty() ? "expected a folder, not empty text" : "";
  });
}

void add_settings(CLI::App& command, std::vector<std::string>& settings) {
  command.add_option("--set", settings, "Change one key, by its dotted path, to JSON or a bare word; repeatable")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

template <class Options>
void add_threads_and_printing(CLI::App& command, Options& options) {
  command.add_option("--threads", options.threads, "All cores by default")->check(CLI::Range(1, 1024));
  command.add_flag("--json", options.json, "Print the result as JSON");
  command.add_flag("-q,--quiet", options.quiet, "Print only warnings and errors");
}

// Those that `bake` and `batch` share.
void add_baking(CLI::App& command, BakeOptions& options) {
  command
      .add_option("--backend", options.backend, "auto takes a hardware GPU when the bake is large enough to repay it")
      ->transform(one_of({"auto", "cpu", "vulkan"}));
  command.add_option("--device", options.device, "Which Vulkan device, as `devices` numbers them")
      ->check(CLI::Range(0, 255));
  add_settings(command, options.settings);
  command.add_option("--target", options.target, "The engine whose conventions and files to write")
      ->transform(one_of({"generic", "unity", "unreal", "godot", "godot3", "blender", "three"}));
  command.add_option("--frames", options.frames, "Only these frames, counted from 0, for `merge` to join")
      ->type_name("A-B");
  command.add_option("--shard", options.shard, "Only part I of N, counted from 0, for `merge` to join")
      ->type_name("I/N");
  command.add_flag("--force", options.force, "Make every file again");
  command.add_flag("--verify", options.verify, "Judge earlier files by their content, not by their size and time");
  command.add_flag("--dry-run", options.dry_run, "Check everything and estimate time, memory and disk; write nothing");
  add_threads_and_printing(command, options);
}

CLI::App* add_bake(CLI::App& app, BakeOptions& options) {
  CLI::App* bake = app.add_subcommand("bake", "Bake every map that a scene asks for");
  bake->add_option("SCENE", options.scene, "A scene file, or a preset's name")->required();
  add_folder(*bake, "-o,--output", options.output, "The output folder; baked/<name> by default");
  add_baking(*bake, options);
  bake->add_flag("--watch", options.watch, "Bake again whenever the scene or one of its files is saved")
      ->excludes("--dry-run");
  bake->add_option("--depfile", options.depfile, "Also write what the manifest depends on, for Make or Ninja")
      ->type_name("FILE")
      ->excludes("--dry-run", "--frames", "--shard");
  bake->add_option("--budget", options.budget, "List the layouts that fit so many bytes on a GPU, such as 2MiB")
      ->transform(CLI::AsSizeValue(true))
      ->type_name("BYTES")
      ->needs("--dry-run");
  std::vector<std::string> formats;
  for (const auto& format : texture_formats()) formats.push_back(format.first);
  bake->add_option("--texture-format", options.texture_format, "That the engine will keep them in; rgba8 by default")
      ->transform(one_of(formats))
      ->needs("--budget");
  bake->footer(R"(Examples:
  ripplebake bake pool
  ripplebake bake pond.json -o assets/pond --set domain.resolution=1024
  ripplebake bake pool --set sources.0.rate=10 --set 'output.maps=["caustics"]' --dry-run)");
  return bake;
}

CLI::App* add_batch(CLI::App& app, BatchOptions& options) {
  CLI::App* batch = app.add_subcommand("batch", "Bake many scenes, here or on Slurm");
  batch->add_option("SCENE", options.scenes, "Scene files, presets' names, or folders of scenes")->required();
  add_folder(*batch, "-o,--output", options.bake.output, "Each scene goes into a folder of its name within this")
      ->required();
  batch->add_option("--sweep", options.sweeps, "Bake each scene with each of these values; repeatable")
      ->type_name("KEY=VALUE,VALUE...")
      ->allow_extra_args(false);
  add_baking(*batch, options.bake);
  batch->add_option("--report", options.report, "Also write the results as JSON")
      ->type_name("FILE")
      ->excludes("--dry-run");
  batch->add_option("--junit", options.junit, "Also write the results as JUnit XML")
      ->type_name("FILE")
      ->excludes("--dry-run");
  batch->add_flag("--slurm", options.slurm, "Submit a job array, and a job that merges it")
      ->excludes("--frames", "--shard", "--report", "--junit");
  batch->add_option("--parts", options.parts, "Tasks for each scene; 1 by default")
      ->check(CLI::Range(1, 100'000))
      ->needs("--slurm");
  batch->add_option("--retries", options.retries, "Of a task that fails; 2 by default")
      ->check(CLI::Range(0, 100))
      ->needs("--slurm");
  batch->add_option("--sbatch", options.sbatch, "An option for sbatch, as in --sbatch=--partition=gpu; repeatable")
      ->type_name("OPTION")
      ->allow_extra_args(false)
      ->needs("--slurm");
  batch->add_flag("--wait", options.wait, "Return only when the jobs have ended, with their status")->needs("--slurm");
  batch->footer(R"(Examples:
  ripplebake batch scenes -o baked --junit bakes.xml
  ripplebake batch pool -o trials --sweep water.depth=0.5,1,2 --sweep seed=1,2
  ripplebake batch scenes -o baked --slurm --parts 8 --threads 16)");
  return batch;
}

CLI::App* add_merge(CLI::App& app, BakeOptions& options) {
  CLI::App* merge = app.add_subcommand("merge", "Check the parts that --frames or --shard baked, and finish the bake");
  add_folder(*merge, "DIR", options.output, "The folder that holds them all")->required();
  add_threads_and_printing(*merge, options);
  merge->footer("Example:\n  ripplebake merge baked/ocean");
  return merge;
}

CLI::App* add_compare(CLI::App& app, CompareOptions& options) {
  CLI::App* compare = app.add_subcommand("compare", "List where two bakes differ, with status 1 if they do");
  compare->add_option("FIRST", options.first, "A bake's folder, or a batch's")->required();
  compare->add_option("SECOND", options.second, "Another")->required();
  compare
      ->add_option("--tolerance", options.tolerance,
                   "The share of a map's range by which a texel may differ; 0 by default")
      ->check(within(0, 1));
  compare->add_flag("--json", options.json, "Print the result as JSON");
  compare->footer("Example:\n  ripplebake compare approved/pool baked/pool --tolerance 0.002");
  return compare;
}

CLI::App* add_lock(CLI::App& app, LockOptions& options) {
  CLI::App* lock = app.add_subcommand("lock", "List a bake's checksums, or check it against such a list");
  lock->add_option("DIR", options.folder, "A bake's folder, or a batch's")->required();
  lock->add_option("-o,--output", options.output, "The lock file to write; standard output by default")
      ->type_name("FILE");
  lock->add_option("--check", options.check,
                   "List the files that differ from this lock file, with status 1 if any does")
      ->type_name("FILE")
      ->excludes("--output");
  lock->add_flag("--json", options.json, "Print the result as JSON")->needs("--check");
  lock->footer("Examples:\n  ripplebake lock baked -o water.lock\n  ripplebake lock baked --check water.lock");
  return lock;
}

CLI::App* add_sdf(CLI::App& app, SdfOptions& options) {
  CLI::App* sdf = app.add_subcommand("sdf", "Make a shore distance field straight from a mask");
  sdf->add_option("MASK", options.mask, "An image in which white or opaque is water")->required();
  sdf->add_option("-o,--output", options.output, "An .exr or a .png")->type_name("FILE")->required();
  sdf->add_option("--size", options.size, "Metres that the mask covers; without H, its pixels are square")
      ->type_name("W[xH]")
      ->required();
  sdf->add_option("--resolution", options.resolution, "Texels, or those on the longer side; the mask's by default")
      ->type_name("W[xH]");
  sdf->add_option("--map", options.map, "What to make; sdf by default")
      ->transform(one_of({"sdf", "shore_direction", "shore_foam", "mask"}));
  sdf->add_option("--channel", options.channel, "auto is alpha where alpha varies, else brightness")
      ->transform(one_of({"auto", "alpha", "brightness", "red", "green", "blue", "a", "r", "g", "b"}));
  sdf->add_option("--threshold", options.threshold, "Values above this are water; 0.5 by default")->check(within(0, 1));
  sdf->add_flag("--invert", options.invert, "Swap land and water");
  sdf->add_option("--band", options.band, "Metres at which distance is clamped, or over which foam fades")
      ->check(within(1e-5, 1e9));
  sdf->add_flag("--border", options.border, "Count the image's border as a shore");
  sdf->add_option("--wrap", options.wrap, "The axes on which the mask tiles")
      ->transform(one_of({"none", "x", "y", "both"}));
  sdf->add_option("--min-area", options.min_area, "Remove islands and puddles of up to this many square metres")
      ->check(within(0, 1e18));
  sdf->add_option("--bits", options.bits, "A PNG has 8, the default, or 16; an EXR 16 or 32")
      ->check(CLI::IsMember({8, 16, 32}));
  add_threads_and_printing(*sdf, options);
  sdf->footer(R"(Examples:
  ripplebake sdf lake.png -o lake_sdf.exr --size 200
  ripplebake sdf lake.png -o lake_sdf.png --size 200x150 --resolution 512 --band 8)");
  return sdf;
}

CLI::App* add_preview(CLI::App& app, PreviewOptions& options) {
  CLI::App* preview = app.add_subcommand("preview", "Make pictures and a page from a finished bake");
  preview->add_option("DIR", options.folder, "A bake's folder")->required();
  add_folder(*preview, "-o,--output", options.output, "The output folder; DIR/preview by default");
  add_threads_and_printing(*preview, options);
  preview->footer("Example:\n  ripplebake preview baked/pool");
  return preview;
}

CLI::App* add_check(CLI::App& app, CheckOptions& options) {
  CLI::App* check = app.add_subcommand("check", "Validate scenes and their images without baking");
  check->add_option("SCENE", options.scenes, "Scene files, or presets' names")->required();
  add_settings(*check, options.settings);
  check->add_flag("--json", options.json, "Print the result as JSON");
  check->add_flag("-q,--quiet", options.quiet, "Print only warnings and errors");
  check->footer("Example:\n  ripplebake check scenes/*.json");
  return check;
}

CLI::App* add_init(CLI::App& app, InitOptions& options) {
  CLI::App* init = app.add_subcommand("init", "Write a preset out as a scene to edit");
  init->add_option("PRESET", options.preset, "One that `presets` lists")->required();
  init->add_option("-o,--output", options.output, "<preset>.json by default, or - for standard output")
      ->type_name("FILE");
  init->footer("Example:\n  ripplebake init pool -o courtyard.json");
  return init;
}

std::string explain(const CLI::ParseError& error, const CLI::App& app) {
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  const std::vector<std::string> unknown = app.remaining();
  std::string message = error.what();
  if (chosen.empty() && !unknown.empty()) {
    std::vector<std::string> names{"--help", "--version"};
    for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
    message = fmt::format("{}: no such command; did you mean \"{}\"?", unknown[0], nearest_name(unknown[0], names));
  }
  return fmt::format("{}; see `ripplebake {}--help`", message, chosen.empty() ? "" : chosen[0]->get_name() + " ");
}

int run(int argc, char** argv) {
  CLI::App app("Bakes physically right water into flipbooks for engines that cannot afford to simulate it.",
               "ripplebake");
  app.set_version_flag("--version", kToolVersion);
  app.require_subcommand(1);
  app.footer(R"(Examples:
  ripplebake bake pool                     bake a preset into baked/pool
  ripplebake init pool -o courtyard.json   start a scene of your own
  ripplebake bake courtyard.json --dry-run see what it will take
  ripplebake sdf lake.png -o lake.exr --size 200

Exit status: 0 done, 2 bad input or usage, 1 any other failure.)");

  BakeOptions bake_options;
  BatchOptions batch_options;
  CompareOptions compare_options;
  LockOptions lock_options;
  std::string shell;
  SdfOptions sdf_options;
  PreviewOptions preview_options;
  CheckOptions check_options;
  InitOptions init_options;
  bool as_json = false;
  bool as_markdown = false;
  const CLI::App* bake = add_bake(app, bake_options);
  const CLI::App* sdf = add_sdf(app, sdf_options);
  const CLI::App* preview = add_preview(app, preview_options);
  const CLI::App* batch = add_batch(app, batch_options);
  const CLI::App* merge = add_merge(app, bake_options);
  const CLI::App* compare = add_compare(app, compare_options);
  const CLI::App* lock = add_lock(app, lock_options);
  const CLI::App* check = add_check(app, check_options);
  CLI::App* presets = app.add_subcommand("presets", "List the built-in scenes");
  presets->add_flag("--json", as_json, "Print the list as JSON");
  presets->footer("Example:\n  ripplebake presets");
  const CLI::App* init = add_init(app, init_options);
  CLI::App* schema = app.add_subcommand("schema", "Print the JSON Schema of a scene");
  schema->add_flag("--markdown", as_markdown, "Print tables for people instead");
  schema->footer("Example:\n  ripplebake schema > scene.schema.json");
  CLI::App* devices = app.add_subcommand("devices", "List the back ends on this machine");
  devices->add_flag("--json", as_json, "Print the list as JSON");
  devices->footer("Example:\n  ripplebake devices");
  CLI::App* completion = app.add_subcommand("completion", "Print a script that completes commands in a shell");
  completion->add_option("SHELL", shell, "bash, zsh or fish")->transform(one_of({"bash", "zsh", "fish"}))->required();
  completion->footer("Example:\n  source <(ripplebake completion bash)");
  CLI::App* manual = app.add_subcommand("manual", "Print the man page");
  manual->footer("Example:\n  ripplebake manual | man -l -");

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw InputError("{}", explain(error, app));
  }

  if (*bake) run_bake(bake_options);
  if (*sdf) run_sdf(sdf_options);
  if (*preview) run_preview(preview_options);
  if (*batch) return run_batch(batch_options);
  if (*merge) run_merge(bake_options);
  if (*compare) return run_compare(compare_options);
  if (*lock) return run_lock(lock_options);
  if (*completion) print_result(completion_script(app, shell));
  if (*manual) print_result(man_page(app));
  if (*check && !run_check(check_options)) return kBadInputStatus;
  if (*presets) run_presets(as_json);
  if (*init) run_init(init_options);
  if (*schema) print_result(as_markdown ? scene_reference_markdown() : scene_json_schema());
  if (*devices) run_devices(as_json);
  return 0;
}

}  // namespace
}  // namespace ripplebake

int main(int argc, char** argv) {
  using namespace ripplebake;
  survive_failed_writes();
  // Known before parsing, so that bad usage is reported as JSON too.
  const bool wants_report = std::find(argv + 1, argv + argc, std::string_view("--json")) != argv + argc;
  try {
    return run(argc, argv);
  } catch (const std::exception& error) {
    print_failure(message_of(error), wants_report);
    return status_of(error);
  }
}
