// The command line, and the one place where an error becomes an exit status.
#include <CLI/CLI.hpp>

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
  bake->add_flag("--dry-run", options.dry_run, "Check everything and estimate time, memory and disk; write nothing");
  bake->add_flag("--json", options.json, "Print the result as JSON");
  bake->add_flag("-q,--quiet", options.quiet, "Print only warnings and errors");
  bake->footer(R"(Examples:
  ripplebake bake pool
  ripplebake bake pond.json -o assets/pond --set domain.resolution=1024
  ripplebake bake pool --set sources.0.rate=10 --set 'output.maps=["caustics"]' --dry-run)");
  return bake;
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

void explain(const CLI::ParseError& error, const CLI::App& app) {
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  const std::vector<std::string> unknown = app.remaining();
  std::string message = error.what();
  if (chosen.empty() && !unknown.empty()) {
    std::vector<std::string> names{"--help", "--version"};
    for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
    message = fmt::format("{}: no such command; did you mean \"{}\"?", unknown[0], nearest_name(unknown[0], names));
  }
  print_message("error: ", message);
  print_message("", fmt::format("See `ripplebake {}--help`.", chosen.empty() ? "" : chosen[0]->get_name() + " "));
}

// `wants_report` is set once it is known that the result, even of a failure, is wanted as JSON.
int run(int argc, char** argv, bool& wants_report) {
  CLI::App app("Bakes physically right water into flipbooks for engines that cannot afford to simulate it.",
               "ripplebake");
  app.set_version_flag("--version", kToolVersion);
  app.require_subcommand(1);
  app.footer(R"(Examples:
  ripplebake bake pool                     bake a preset into baked/pool
  ripplebake init pool -o courtyard.json   start a scene of your own
  ripplebake bake courtyard.json --dry-run see what it will take

Exit status: 0 done, 2 bad input or usage, 1 any other failure.)");

  BakeOptions bake_options;
  CheckOptions check_options;
  InitOptions init_options;
  bool as_json = false;
  bool as_markdown = false;
  const CLI::App* bake = add_bake(app, bake_options);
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
    explain(error, app);
    return kBadInput;
  }

  wants_report = bake_options.json;
  if (*bake) run_bake(bake_options);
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
  bool wants_report = false;
  try {
    return run(argc, argv, wants_report);
  } catch (const InputError& error) {
    return fail(kBadInput, error.what(), wants_report);
  } catch (const std::bad_alloc&) {
    return fail(kFailed, "out of memory", wants_report);
  } catch (const std::exception& error) {
    return fail(kFailed, error.what(), wants_report);
  }
}
