// The built program, as users run it.
#include <Imath/half.h>

#include "core/platform.h"
#include "scene/presets.h"
#include "support/exr_readers.h"
#include "support/known_answers.h"

namespace ripplebake::test {
namespace {

constexpr const char* kPond = R"({"domain": {"size": [2, 1], "resolution": 100, "origin": [10, 20]},
  "boundaries": [{"type": "circle", "center": [11.7, 20.8], "radius": 0.1}],
  "sources": [{"type": "impulse", "position": [10.6, 20.45], "radius": 0.06}],
  "time": {"frames": 6}, "output": {"maps": ["height", "normal", "caustics"]}})";

struct PondWorkspace : Workspace {
  PondWorkspace() { write("pond.json", kPond); }
  Run bake(const std::string& arguments = "", const std::string& before = "") const {
    return run("bake pond.json -o out " + arguments, before);
  }
};

TEST_SUITE_BEGIN("program");

TEST_CASE("a bake writes its frames and a manifest that describes them") {
  const PondWorkspace workspace;
  const Run run = workspace.run("bake pond.json");
  REQUIRE_MESSAGE(run.status == 0, run.err);
  CHECK(run.out == "baked/pond/manifest.json\n");
  CHECK(has(run.err, "back end: cpu"));
  CHECK_FALSE(has(run.err, "\r"));
  CHECK(workspace.files("baked/pond").size() == 18 + 2);

  const json manifest = json::parse(workspace.read("baked/pond/manifest.json"));
  CHECK(manifest["version"] == 1);
  CHECK(manifest["tool"] == "ripplebake " RIPPLEBAKE_VERSION);
  CHECK(manifest["backend"] == "cpu");
  CHECK((manifest["frames"] == 6 && manifest["fps"] == 30 && manifest["loop"] == false));
  CHECK(manifest["world"] == json::parse(R"({"origin": [10, 20], "size": [2, 1]})"));
  CHECK(manifest["scene"]["water"]["depth"] == 0.5);
  CHECK(manifest["maps"]["normal"]["decode"] == json::parse(R"({"scale": 2, "offset": -1})"));
  CHECK(manifest["maps"]["height"]["files"][5] == "height/pond_height_f0005.exr");

  for (const json& map : manifest["maps"]) {
    CHECK(map["resolution"] == json{100, 50});
    std::vector<double> decoded;
    for (const std::string file : map["files"]) {
      for (const Plane& plane : read_with_oiio(workspace / ("baked/pond/" + file))) {
        for (const float value : plane.values)
          decoded.push_back(map["decode"]["offset"].get<double>() + map["decode"]["scale"].get<double>() * value);
        CHECK(std::none_of(plane.values.begin(), plane.values.end(),
                           [](float value) { return value == 0 && std::signbit(value); }));
      }
    }
    const auto [low, high] = std::minmax_element(decoded.begin(), decoded.end());
    CHECK(map["range"] == json{*low, *high});
  }

  // The drop and the island are each off centre, so a flipped or turned file would show.
  const Scene scene = load_scene(workspace / "pond.json");
  const Plane heights = read_with_tinyexr(workspace / "baked/pond/height/pond_height_f0005.exr", 1)[0];
  CHECK(relative_error(heights, hankel_drop(scene, std::get<Drop>(scene.sources[0]), 5.0 / 30)) < 0.02);
  const Plane light = read_with_oiio(workspace / "baked/pond/caustics/pond_caustics_f0000.exr")[0];
  CHECK((light.at(85, 10) == 0 && light.at(85, 40) == 1));
  const std::vector<Plane> normal = read_with_oiio(workspace / "baked/pond/normal/pond_normal_f0000.exr");
  CHECK((normal[0].at(32, 27) > 0.55 && normal[1].at(30, 24) > 0.55 && normal[2].at(85, 10) == 1));
}

TEST_CASE("half floats are the nearest to the floats, in each compression") {
  const PondWorkspace workspace;
  REQUIRE(workspace.bake("--set output.precision=float --set output.compression=none").status == 0);
  Plane expected = read_with_oiio(workspace / "out/height/pond_height_f0003.exr")[0];
  for (float& value : expected.values) value = Imath::half(value);
  for (const char* compression : {"zip", "piz"}) {
    REQUIRE(workspace.bake(std::string("--set output.compression=") + compression).status == 0);
    CHECK(OIIO::ImageInput::open(workspace / "out/height/pond_height_f0003.exr")
              ->spec()
              .get_string_attribute("compression") == compression);
    CHECK((read_with_oiio(workspace / "out/height/pond_height_f0003.exr")[0].values == expected.values));
  }
}

TEST_CASE("files are the same bytes on any thread count, and from the manifest's own scene") {
  const PondWorkspace workspace;
  REQUIRE(workspace.bake("--threads 1").status == 0);
  workspace.write("again.json", json::parse(workspace.read("out/manifest.json"))["scene"].dump());
  REQUIRE(workspace.run("bake again.json -o other --threads 5").status == 0);
  for (const std::string& file : workspace.files("out")) {
    if (file[0] != '.') CHECK(workspace.read("out/" + file) == workspace.read("other/" + file));
  }
}

TEST_CASE("every preset and example bakes") {
  const Workspace workspace;
  std::vector<std::string> scenes{RIPPLEBAKE_SOURCE "/examples/pond/pond.json",
                                  RIPPLEBAKE_SOURCE "/examples/courtyard/courtyard.json"};
  for (const Preset& preset : presets()) {
    scenes.push_back(preset.name);
    CHECK(has(workspace.run("presets").out, preset.name));
  }
  for (const std::string& scene : scenes) {
    // The whole clip, coarsely.
    const Scene own = load_scene(scene);
    const Run run =
        workspace.run(fmt::format("bake '{}' --set domain.resolution={} --set time.fps={} --set time.frames=6 --json",
                                  scene, std::max(48, own.texels.width / 8), 6 / own.time.length()));
    REQUIRE_MESSAGE(run.status == 0, run.err);
    const json manifest = json::parse(workspace.read(json::parse(run.out)["manifest"]));
    for (const auto& map : manifest["maps"].items()) {
      // So few texels show no crest steep enough to foam.
      if (map.key() != "foam") CHECK_MESSAGE(map.value()["range"][1] > map.value()["range"][0], scene, " ", map.key());
    }
  }
}

TEST_CASE("init writes a scene that bakes as its preset does, and never replaces a file") {
  const Workspace workspace;
  CHECK(workspace.run("init drop").out == "drop.json\n");
  CHECK(*load_scene(workspace / "drop.json").resolved == *load_scene("drop").resolved);
  workspace.write("mine.json", "mine");
  CHECK(workspace.run("init drop -o mine.json").status == 2);
  CHECK(workspace.read("mine.json") == "mine");
  CHECK(has(workspace.run("init dorp").err, "\"drop\""));
}

TEST_CASE("--dry-run estimates, and it and check write nothing") {
  const PondWorkspace workspace;
  const json estimate = json::parse(workspace.bake("--dry-run --json").out)["estimate"];
  CHECK((estimate["seconds"] > 0 && estimate["memory_bytes"] > 0));
  CHECK(has(workspace.bake("--dry-run").out, "memory"));
  CHECK(workspace.run("check pond.json pool").status == 0);
  CHECK((workspace.files() == std::vector<std::string>{"pond.json"}));
  CHECK_FALSE(fs::exists(workspace / "out"));
  CHECK(json::parse(workspace.bake("--json --set output.compression=none").out)["bytes"] <=
        estimate["disk_bytes_at_most"]);
}

TEST_CASE("bad input and bad usage are status 2, and write nothing") {
  const PondWorkspace workspace;
  for (const char* arguments : {"--set water.dept=1", "--set sources.0.position=[11.7,20.8]", "--backend metal",
                                "--threads 0", "--backend cpu --device 0", "--frobnicate"}) {
    CAPTURE(std::string(arguments));
    const Run run = workspace.bake(arguments);
    CHECK((run.status == 2 && run.out.empty() && run.err.starts_with("error: ")));
  }
  CHECK_FALSE(fs::exists(workspace / "out"));
  CHECK(workspace.run("").status == 2);
  CHECK(has(workspace.run("bkae pond.json").err, "did you mean \"bake\""));
  CHECK(json::parse(workspace.run("bake absent.json --json").out)["ok"] == false);
  CHECK(json::parse(workspace.bake("--json --threads 0").out)["ok"] == false);
  CHECK(workspace.run("bake pond.json -o pond.json/below --dry-run").status == 2);

  const Run check = workspace.run("check absent.json pond.json --json");
  CHECK(check.status == 2);
  CHECK(json::parse(check.out)["scenes"][1]["ok"] == true);
}

#ifndef __SANITIZE_ADDRESS__  // which needs terabytes of address space
TEST_CASE("a bake that cannot fit in memory is refused") {
  const Run run = PondWorkspace().bake("--set domain.resolution=16384", "ulimit -v 2000000;");
  CHECK(run.status == 2);
  CHECK(has(run.err, "memory"));
}
#endif

TEST_CASE("a bake replaces and removes only what it made") {
  const PondWorkspace workspace;
  SUBCASE("a stranger's file in the way stops it before it writes") {
    for (const char* file : {"out/manifest.json", "out/normal/pond_normal_f0004.exr", "out/height"}) {
      fs::remove_all(workspace / "out");
      workspace.write(file, "mine");
      const Run run = workspace.bake();
      CHECK((run.status == 2 && has(run.err, file)));
      CHECK(workspace.files("out").size() == 1);
      CHECK(workspace.read(file) == "mine");
    }
  }
  SUBCASE("a shorter bake removes its own old frames, and then no longer claims their names") {
    REQUIRE(workspace.bake().status == 0);
    workspace.write("out/height/pond_height_f0009.exr", "mine");
    workspace.write("out/notes.txt", "mine");
    REQUIRE(workspace.bake("--set time.frames=2 --set 'output.maps=[\"height\"]'").status == 0);
    CHECK((workspace.files("out/height") ==
           std::vector<std::string>{"pond_height_f0000.exr", "pond_height_f0001.exr", "pond_height_f0009.exr"}));
    CHECK(workspace.files("out/normal").size() == 6);
    CHECK(workspace.read("out/notes.txt") == "mine");
    workspace.write("out/height/pond_height_f0003.exr", "mine");
    CHECK(workspace.bake().status == 2);
  }
  SUBCASE("another file under a name that it once used is a stranger's") {
    REQUIRE(workspace.bake().status == 0);
    // After the tick of the clock in which it was made: not every file system can tell two such files apart.
    REQUIRE(workspace.shell("sleep 0.02 && rm out/height/pond_height_f0004.exr").status == 0);
    workspace.write("out/height/pond_height_f0004.exr", "mine");
    CHECK(workspace.bake().status == 2);
    CHECK(workspace.bake("--set time.frames=2").status == 0);
    CHECK(workspace.read("out/height/pond_height_f0004.exr") == "mine");
  }
  SUBCASE("its own files are known when damaged, or copied with their folder, however often it bakes") {
    for (int i = 0; i < 10; ++i) REQUIRE(workspace.bake("--force").status == 0);
    REQUIRE(workspace.shell("cp -r out copy").status == 0);
    CHECK(workspace.run("bake pond.json -o copy --force").status == 0);
    fs::resize_file(workspace / "out/height/pond_height_f0004.exr", 10);
    CHECK(workspace.bake().status == 0);
    CHECK(workspace.read("out/height/pond_height_f0004.exr") == workspace.read("copy/height/pond_height_f0004.exr"));
  }
  SUBCASE("a second bake into the folder is turned away") {
    REQUIRE(workspace.bake().status == 0);
    OutputFile journal(workspace / "out/.ripplebake-journal", OutputFile::Mode::append);
    REQUIRE(journal.try_lock());
    const Run run = workspace.bake("--force");
    CHECK((run.status == 1 && has(run.err, "another bake")));
    CHECK(fs::exists(workspace / "out/manifest.json"));
  }
}

TEST_CASE("a failed write is status 1, and leaves no manifest and no partial file") {
  const PondWorkspace workspace;
  REQUIRE(workspace.bake().status == 0);
  const Run run = workspace.bake("--set output.compression=none", "ulimit -f 30;");
  CHECK((run.status == 1 && has(run.err, "cannot write")));
  for (const std::string& file : workspace.files("out")) {
    if (file != ".ripplebake-journal") CHECK(read_with_oiio(workspace / ("out/" + file))[0].height == 50);
  }
  CHECK(workspace.bake().status == 0);
  CHECK(workspace.run("schema >/dev/full").status == 1);
}

TEST_CASE("a value that is not finite is status 1") {
  const PondWorkspace workspace;
  json scene = json::parse(kPond);
  scene["sources"] = std::vector(8, impulse({10.5, 20.5}, 0.1, 1e4));
  workspace.write("pond.json", scene.dump());
  const Run run = workspace.bake();
  CHECK((run.status == 1 && has(run.err, "not finite")));
  CHECK_FALSE(fs::exists(workspace / "out/manifest.json"));
}

TEST_CASE("Vulkan bakes when asked for by name, and only then on a software driver") {
  const PondWorkspace workspace;
  REQUIRE(workspace.run("bake pond.json -o cpu --backend cpu --set output.precision=float").status == 0);
  const Run run = workspace.bake("--backend vulkan --set output.precision=float -q");
  REQUIRE_MESSAGE(run.status == 0, run.err);
  CHECK(run.out + run.err == "");  // the validation layer would print here
  CHECK(json::parse(workspace.read("out/manifest.json"))["backend"] == "vulkan");
  for (const std::string& file : workspace.files("cpu")) {
    if (file.ends_with(".exr"))
      CHECK(relative_error(read_with_oiio(workspace / ("out/" + file))[0],
                           read_with_oiio(workspace / ("cpu/" + file))[0]) < 1e-3);
  }

  const json devices = json::parse(workspace.run("devices --json").out)["devices"];
  const bool has_gpu = std::any_of(devices.begin(), devices.end(),
                                   [](const json& device) { return device.value("kind", "software") != "software"; });
  CHECK(json::parse(workspace.run("bake pool --set domain.resolution=2048 --dry-run --json").out)["backend"] ==
        (has_gpu ? "vulkan" : "cpu"));
}

TEST_CASE("with no Vulkan driver, auto takes the CPU and vulkan fails") {
  const PondWorkspace workspace;
  const std::string no_driver = "VK_ICD_FILENAMES=absent.json VK_DRIVER_FILES=absent.json";
  CHECK(has(workspace.run("devices", no_driver).out, "none"));
  CHECK(has(workspace.run("bake pool --dry-run", no_driver).err, "back end: cpu"));
  CHECK(workspace.bake("--backend vulkan", no_driver).status == 1);
  CHECK_FALSE(fs::exists(workspace / "out"));
}

TEST_CASE("the program links neither Vulkan nor OpenImageIO, and loads that only for an image that needs it") {
  const Workspace workspace;
  const std::string loaded = workspace.run("check " RIPPLEBAKE_SOURCE "/examples/pond/pond.json", "LD_DEBUG=files").err;
  CHECK(has(loaded, "libspng"));
  CHECK_FALSE(has(loaded, "libOpenImageIO"));
  CHECK_FALSE(has(loaded, "libvulkan"));
  CHECK_FALSE(has(loaded, "libassimp"));
}

TEST_CASE("on a terminal, progress is a bar with the time left") {
  // A bake that would take hours, stopped as soon as the bar has been drawn.
  const Workspace workspace;
  workspace.write("bake.sh", "echo $$ >pid; exec timeout 60 '" RIPPLEBAKE_PROGRAM
                             "' bake drop --backend cpu --set time.start=9000 --set water.damping=0");
  const Run run = workspace.shell(
      "script -qfc 'sh bake.sh' /dev/null </dev/null >screen & "
      "while kill -0 $! && ! grep -q left screen; do sleep 0.05; done; kill $(cat pid); wait; cat screen");
  CHECK(has(run.out, "\r\x1b[K[...."));
  CHECK(has(run.out, " left"));
}

TEST_CASE("--help has examples, and --version the version") {
  const Workspace workspace;
  for (const char* command : {"", "bake", "sdf", "preview", "batch", "merge", "compare", "lock", "check", "presets",
                              "init", "schema", "devices"}) {
    const Run run = workspace.run(std::string(command) + " --help");
    CHECK((run.status == 0 && has(run.out, "Example")));
  }
  CHECK(workspace.run("--version").out == "ripplebake " RIPPLEBAKE_VERSION "\n");
}

TEST_SUITE_END();

}  // namespace
}  // namespace ripplebake::test
