// The command line, and the one place where an error becomes an exit status.
#include <CLI/CLI.hpp>

#include "assets/sheets.h"
#include "commands.h"
#include "console.h"
#include "core/error.h"
#include "core/platform.h"
#include "core/text.h"
#include "core/version.h"
#include "scene/schema.h"

namespace ripplebake {
namespace {

constexpr int kFailed = 1;
constexpr int kBadInput = 2;

void add_settings(CLI::App& command, std::vector<std::string>& settings) {
  command.add_option("--set", settings, "Change one key, by its dotted path, to JSON or a bare word; repeatable")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

CLI::App* add_bake(CLI::App& app, BakeOptions& options) {
  CLI::App* bake = app.add_subcommand("bake", "Bake every map that a scene asks for");
  bake->add_option("SCENE", options.scene, "A scene file, or a preset's name")->required();
  bake->add_option("-o,--output", options.output, "The output folder; baked/<name> by default")->type_name("DIR");
  bake->add_option("--backend", options.backend, "auto takes a hardware GPU when the bake is large enough to repay it")
      ->transform(CLI::IsMember({"auto", "cpu", "vulkan"}, CLI::ignore_case));
  bake->add_option("--device", options.device, "Which Vulkan device, as `devices` numbers them")
      ->check(CLI::Range(0, 255));
  bake->add_option("--threads", options.threads, "Threads for solving and encoding; all cores by default")
      ->check(CLI::Range(1, 1024));
  add_settings(*bake, options.settings);
  bake->add_option("--target", options.target, "generic, unity, unreal, godot, godot3, blender or three")
      ->type_name("NAME");
  CLI::Option* dry_run = bake->add_flag("--dry-run", options.dry_run,
                                        "Check everything and estimate time, memory and disk; write nothing");
  CLI::Option* budget =
      bake->add_option("--budget", options.budget, "List the layouts that fit so many bytes on a GPU, such as 2MiB")
          ->transform(CLI::AsSizeValue(true))
          ->type_name("BYTES")
          ->needs(dry_run);
  bake->add_option("--texture-format", options.texture_format, "That the engine will keep them in; rgba8 by default")
      ->transform(CLI::IsMember(texture_formats(), CLI::ignore_case))
      ->needs(budget);
  bake->add_flag("--json", options.json, "Print the result as JSON");
  bake->add_flag("-q,--quiet", options.quiet, "Print only warnings and errors");
  bake->footer(R"(Examples:
  ripplebake bake pool
  ripplebake bake pond.json -o assets/pond --set domain.resolution=1024
  ripplebake bake pool --set sources.0.rate=10 --set 'output.maps=["caustics"]' --dry-run)");
  return bake;
}

CLI::App* add_sdf(CLI::App& app, SdfOptions& options) {
  const auto one_of = [](std::vector<std::string> names) { return CLI::IsMember(std::move(names), CLI::ignore_case); };
  // CLI::Range lets NaN through.
  const auto within = [](double low, double high) {
    const std::string range = fmt::format("a number from {} to {}", low, high);
    return CLI::Validator(
        [=](const std::string& text) {
          const double value = std::strtod(text.c_str(), nullptr);
          return value >= low && value <= high ? "" : fmt::format("expected {}, not {}", range, text);
        },
        "");
  };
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
  sdf->add_option("--threads", options.threads, "All cores by default")->check(CLI::Range(1, 1024));
  sdf->add_flag("--json", options.json, "Print the result as JSON");
  sdf->add_flag("-q,--quiet", options.quiet, "Print only errors");
  sdf->footer(R"(Examples:
  ripplebake sdf lake.png -o lake_sdf.exr --size 200
  ripplebake sdf lake.png -o lake_sdf.png --size 200x150 --resolution 512 --band 8)");
  return sdf;
}

CLI::App* add_preview(CLI::App& app, PreviewOptions& options) {
  CLI::App* preview = app.add_subcommand("preview", "Make pictures and a page from a finished bake");
  preview->add_option("DIR", options.folder, "A bake's folder")->required();
  preview->add_option("-o,--output", options.output, "The output folder; DIR/preview by default")->type_name("DIR");
  preview->add_option("--threads", options.threads, "All cores by default")->check(CLI::Range(1, 1024));
  preview->add_flag("--json", options.json, "Print the result as JSON");
  preview->add_flag("-q,--quiet", options.quiet, "Print only warnings and errors");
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
  SdfOptions sdf_options;
  PreviewOptions preview_options;
  CheckOptions check_options;
  InitOptions init_options;
  bool as_json = false;
  bool as_markdown = false;
  const CLI::App* bake = add_bake(app, bake_options);
  const CLI::App* sdf = add_sdf(app, sdf_options);
  const CLI::App* preview = add_preview(app, preview_options);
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
  if (*check && !run_check(check_options)) return kBadInput;
  if (*presets) run_presets(as_json);
  if (*init) run_init(init_options);
  if (*schema) print_result(as_markdown ? scene_reference_markdown() : scene_json_schema());
  if (*devices) run_devices(as_json);
  return 0;
}

int fail(int status, const std::string& message, bool wants_report) {
  print_message("error: ", message);
  try {
    if (wants_report) print_report({{"ok", false}, {"errors", split_lines(message)}});
  } catch (const Failure& failure) {
    print_message("error: ", failure.what());
  }
  return status;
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
  } catch (const InputError& error) {
    return fail(kBadInput, error.what(), wants_report);
  } catch (const std::bad_alloc&) {
    return fail(kFailed, "out of memory", wants_report);
  } catch (const std::exception& error) {
    return fail(kFailed, error.what(), wants_report);
  }
}
