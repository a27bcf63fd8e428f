// Reading and validating scenes.
#include <doctest/doctest.h>

#include "bake/job.h"
#include "scene/presets.h"
#include "scene/schema.h"
#include "support/workspace.h"

namespace ripplebake::test {
namespace {

// What is said of a scene with this text, or "".
std::string refusal_of(const std::string& text, const std::vector<std::string>& settings = {}) {
  const Workspace workspace;
  const std::string file = workspace.write("scene.json", text);
  return refusal([&] { prepare_job(load_scene(file, settings)); });
}

std::string with_domain(const std::string& keys) { return R"({"domain": {"size": [4, 2]}, )" + keys + "}"; }

TEST_SUITE_BEGIN("scene");

TEST_CASE("everything but the size has a default") {
  const Scene scene = scene_of(json::parse(R"({"domain": {"size": [4, 2]}})"));
  CHECK(scene.name == "scene");
  CHECK(scene.seed == 0);
  CHECK(scene.texels.width == 512);
  CHECK(scene.texels.height == 256);
  CHECK(scene.water.model == WaveModel::dispersive);
  CHECK(scene.water.depth == 0.5);
  CHECK(scene.water.damping == 0.5);
  CHECK(scene.water.viscosity == 1e-6);
  CHECK(scene.water.surface_tension == 0.0728);
  CHECK(scene.time.fps == 30);
  CHECK(scene.time.frames == 64);
  CHECK(scene.light.elevation == 90);
  CHECK(scene.light.ior == 1.333);
  CHECK((scene.output.wave_maps == std::vector<std::string>{"height", "normal"}));
}

TEST_CASE("a resolved scene resolves to itself, with no warning") {
  for (const Preset& preset : presets()) {
    CAPTURE(preset.name);
    const Scene scene = load_scene(preset.name);
    CHECK(scene.warnings.empty());
    const Scene again = scene_of(*scene.resolved);
    CHECK(*again.resolved == *scene.resolved);
    CHECK(again.warnings.empty());
  }
}

TEST_CASE("a scene as people save it reads as the clean one") {
  const Workspace workspace;
  const std::string clean =
      R"({"domain": {"size": [4, 2], "resolution": 512, "edges": "wall"}, "water": {"model": "classic"},
      "boundaries": [{"type": "mask", "file": "art/pond.png"}], "output": {"maps": ["height"]}})";
  const std::string lived_in =
      "\xEF\xBB\xBF// mine\r\n{\"domain\": {\"size\": [4.0, 2e0], /* fine */ \"resolution\": 512.0, \"edges\": "
      "\"WALL\"},\r\n"
      "\t\"water\": {\"model\": \"Classic\"}, \"boundaries\": [{\"type\": \"Mask\", \"file\": "
      "\"art\\\\pond.png\"}],\r\n"
      "\"output\": {\"maps\": [\"Height\"]}} // the end";
  const json expected = *load_scene(workspace.write("a.json", clean)).resolved;
  CHECK(*load_scene(workspace.write("a.json", lived_in)).resolved == expected);
}

TEST_CASE("every problem is listed in one run, with its file, place and cause") {
  const std::string message = refusal_of(R"({"domain": {"size": [4, -2], "resolutoin": 64}, "seed": 1, "seed": 2,
      "water": {"depth": "deep", "model": "dispersve"}, "time": {"frames": 1.5},
      "sources": [{"type": "impluse"}, {"type": "impulse", "position": [1]}], "boundaries": [{"type": "circle"}]})");
  for (const char* line :
       {"scene.json: /domain/size/1: expected a number from 0.001", "not -2",
        "scene.json: /domain/resolutoin: unknown key; the nearest is \"resolution\"", "scene.json: /seed: repeated key",
        "/water/depth: expected a number", "not \"deep\"", "the nearest is \"dispersive\"",
        "/time/frames: expected a whole number", "/sources/0/type", "the nearest is \"impulse\"",
        "/sources/1/position: expected a pair", "/boundaries/0/center: missing", "/boundaries/0/radius: missing"}) {
    CHECK_MESSAGE(has(message, line), (message + "\nlacks " + line));
  }
}

TEST_CASE("each kind of bad scene is refused with its cause") {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "line 1, column 1"},
      {"{\n  \"domain\": {\"size\": [1, 1],}\n}", "line 2, column 29"},
      {"[1, 2]", "a scene is an object"},
      {"{}", "/domain: missing; expected an object with \"size\""},
      {with_domain(R"("seed": 1e999)"), "number overflow"},
      {with_domain(R"("version": 2)"), "/version: expected 1"},
      {with_domain(R"("name": "../up")"), "/name"},
      {with_domain(R"("water": null)"), "/water: expected an object, not null"},
      {with_domain(R"("tide": {})"), "/tide: unknown key"},
      {with_domain(R"("terrain": {"file": "a.png"})"), "/terrain/file"},
      {R"({"domain": {"size": [1, 1], "edges": {"west": "wrap"}}})", "only one of west and east wraps"},
      {R"({"domain": {"size": [1000, 1], "resolution": [64, 64]}})", "as long as wide"},
      {with_domain(R"("output": {"maps": ["sdf"]})"), "there is no shore"},
      {with_domain(R"("time": {"loop": true}, "water": {"damping": 0.001}, "sources": [{"type": "rain"}])"),
       "/water/damping: at 0.001 per second this loop would take"},
      {with_domain(R"("sources": [{"type": "swell", "edge": "west", "period": 1, "amplitude": 0.01}])"),
       "the west edge is closed"},
      {with_domain(R"("sources": [{"type": "boat", "path": [[1, 1]]}])"), "/sources/0/path: it has only one point"},
      {with_domain(R"("sources": [{"type": "footsteps", "path": [[1, 1], [1, 1]]}])"), "only one point"},
      {with_domain(R"("sources": [{"type": "boat", "path": [[1, 1], [2, 1]], "follow": true}])"), "/sources/0/follow"},
      {with_domain(
           R"("sources": [{"type": "body", "size": [1, 1, 1], "keyframes": [{"time": 0, "position": [1, 1, 0]}]}])"),
       "/sources/0/size: is not for a sphere"},
      {with_domain(R"("sources": [{"type": "gerstner", "waves": [{"wavelength": 1}]}])"), "/sources/0/waves/0"},
      {with_domain(R"("sources": [{"type": "wind", "mask": "absent.png"}])"), "/sources/0/mask"},
      {with_domain(R"("probes": [{"position": [9, 1]}])"), "/probes/0/position"},
      {with_domain(R"("probes": [{"position": [1, 1], "name": "=1+1"}])"), "/probes/0/name"},
      {with_domain(R"("output": {"format": "jpeg"})"), "/output/format"},
      {with_domain(R"("output": {"maps": ["height", "height"]})"), "listed twice"},
      {with_domain(R"("extends": "pol")"), "the nearest preset is \"pool\""},
      {with_domain(R"("extends": "scene.json")"), "a cycle"},
      {with_domain(R"("sources": [{"type": "impulse", "position": [4.5, 1]}])"),
       "/sources/0/position: (4.5, 1) is outside the domain"},
      {with_domain(
           R"("sources": [{"type": "impulse"}], "boundaries": [{"type": "circle", "center": [2, 1], "radius": 0.1}])"),
       "/sources/0/position: (2, 1) is on land"},
      {with_domain(R"("boundaries": [{"type": "circle", "center": [2, 1], "radius": 9}])"), "no water"},
      {with_domain(R"("boundaries": [{"type": "mask", "file": "absent.png"}])"), "/boundaries/0/file"},
      {with_domain(R"("sources": [{"type": "rain", "start": 1, "end": 1}])"), "/sources/0/end"},
  };
  for (const auto& each : cases) {
    const std::string message = refusal_of(each.first);
    CAPTURE(each.first);
    CHECK_MESSAGE((has(message, each.second) && has(message, "scene.json")), message);
  }
}

TEST_CASE("each limit is refused by name") {
  std::string points = "[0,0]";
  for (int i = 0; i < 500'000; ++i) points += ",[1,1]";
  const std::string wall = R"({"type": "wall", "points": [)" + points + "]}";
  std::string sources = "0";
  for (int i = 0; i < 1'000'000; ++i) sources += ",0";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"({"domain": {"size": [1, 1], "resolution": 16385}})", "16384"},
      {with_domain(R"("time": {"frames": 100001})"), "100000"},
      {with_domain(R"("sources": [{"type": "rain", "rate": 1e7}])"), "100,000,000"},
      {with_domain(R"("sources": [)" + sources + "]"), "1,000,000"},
      {with_domain(R"("boundaries": [)" + wall + "," + wall + "]"), "1,000,000"},
      {with_domain(R"("seed": )" + std::string(64, '[') + std::string(64, ']')), "deeper than the limit of 64"},
      {"{}" + std::string(std::size_t{64} << 20, ' '), "64 MiB"},
      {with_domain(R"("time": {"fps": 0.001, "frames": 100000}, "sources": [{"type": "impulse"}])"), "1,000,000,000"},
  };
  for (const auto& [text, limit] : cases) {
    const std::string message = refusal_of(text);
    CHECK_MESSAGE(has(message, limit), message);
  }
}

TEST_CASE("extends merges objects, replaces lists, and keeps each path with its own file") {
  const Workspace workspace;
  workspace.write("common/base.json", R"({"extends": "pool", "name": "base", "water": {"damping": 2},
      "boundaries": [{"type": "mask", "file": "shore.png"}], "output": {"maps": ["height", "normal"]}})");
  const Scene scene = load_scene(workspace.write("levels/one.json", R"({"extends": "..\\common\\base.json",
      "water": {"viscosity": 0}, "output": {"maps": ["caustics"]}})"));
  CHECK(scene.name == "one");
  CHECK(scene.water.depth == load_scene("pool").water.depth);
  CHECK(scene.water.damping == 2);
  CHECK(scene.water.viscosity == 0);
  CHECK((scene.output.wave_maps == std::vector<std::string>{"caustics"}));
  CHECK(std::get<MaskBoundary>(scene.boundaries.at(0).form).file.lexically_normal() == workspace / "common/shore.png");

  workspace.write("common/base.json", R"({"extends": "pool", "water": {"dampin": 2}})");
  CHECK(has(refusal([&] { load_scene(workspace / "levels/one.json"); }), "base.json: /water/dampin"));
}

TEST_CASE("--set changes one key, and is named when it is at fault") {
  const Scene scene = load_scene("drop", {"sources.0.radius=0.05", "water.model=classic", "domain.size=[2,1]",
                                          "name=a=b", R"(sources.1={"type":"rain"})", "light.chromatic=true"});
  CHECK(std::get<Drop>(scene.sources.at(0)).radius == 0.05);
  CHECK(std::holds_alternative<Rain>(scene.sources.at(1)));
  CHECK(scene.water.model == WaveModel::classic);
  CHECK(scene.texels.height == 256);
  CHECK(scene.name == "a=b");
  CHECK(scene.light.chromatic == 1);

  for (const char* setting : {"water.dept=1", "water.depth=deep", "sources.5.radius=1", "sources.first=1", "seed",
                              "water.depth.x=1", "extends=pool"}) {
    CHECK(has(refusal([&] { load_scene("drop", {setting}); }), std::string("--set ") + setting));
  }
}

TEST_CASE("a setting that has no effect is reported") {
  const auto warning = [](const std::string& setting, const std::string& preset) {
    return load_scene(preset, {setting}).warnings.at(0);
  };
  CHECK(has(warning("water.speed=2", "drop"), "/water/speed: has no effect"));
  CHECK(has(warning("water.surface_tension=0", "arcade"), "/water/surface_tension: has no effect"));
  CHECK(has(warning("water.level=3", "drop"), "/water/level: has no effect"));
  CHECK(has(warning("light.elevation=30", "arcade"), "/light: has no effect"));
  CHECK(has(warning("sources.0.radius=0.0001", "drop"), "too fine to show"));
  CHECK(has(warning("sources.0.time=60", "drop"), "after the last frame"));
}

TEST_CASE("the reference page holds the tables that the program prints") {
  CHECK(has(read_file(RIPPLEBAKE_SOURCE "/docs/scene.md"), scene_reference_markdown()));
}

TEST_CASE("a JSON Schema validator accepts the presets and examples, and refuses a typo") {
  const Workspace workspace;
  workspace.write("schema.json", scene_json_schema());
  const auto validates = [&](const json& scene) {
    workspace.write("scene.json", scene.dump());
    return workspace.shell("/usr/bin/python3 -m jsonschema -i scene.json schema.json").status == 0;
  };
  for (const Preset& preset : presets()) CHECK(validates(json::parse(preset.text, nullptr, true, true)));
  CHECK(validates(json::parse(read_file(RIPPLEBAKE_SOURCE "/examples/courtyard/courtyard.json"), nullptr, true, true)));
  CHECK(validates(*load_scene(RIPPLEBAKE_SOURCE "/examples/pond/pond.json").resolved));
  CHECK_FALSE(validates(json::parse(with_domain(R"("water": {"dept": 1})"))));
  CHECK_FALSE(validates(json::object()));
}

TEST_SUITE_END();

}  // namespace
}  // namespace ripplebake::test
