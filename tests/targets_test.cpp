// Each target's conventions and files, and the preview's. tests/integration loads them in real engines.
#include "support/bakes.h"

namespace ripplebake::test {
namespace {

const json kCalibration =
    json::parse(R"({"extends": "calibration", "domain": {"resolution": 64}, "time": {"frames": 4}})");
// It runs north at 0.5 m/s.
const json kCurrent = json::parse(R"({"domain": {"size": [4, 4], "resolution": 16}, "water": {"depth": 1},
  "flow": {"inlets": [{"edge": "south", "discharge": 2}], "outlets": [{"edge": "north"}], "manning": 0}, "output": {"format": "png"}})");

TEST_SUITE_BEGIN("targets");

TEST_CASE("every target decodes to the same values, and only Unreal's green points down") {
  const Workspace folder;
  const Bake plain(folder, kCalibration, "generic");
  for (const std::string target : {"unity", "unreal", "godot", "godot3", "blender", "three"}) {
    CAPTURE(target);
    const Bake bake(folder, kCalibration, target, "--target " + target);
    CHECK(largest_difference(bake.values("height", 2)[0], plain.values("height", 2)[0]) < 3e-5);
    CHECK(largest_difference(bake.values("normal", 2)[1], plain.values("normal", 2)[1]) < 1e-3);
    CHECK(bake.stored("height").size() == (target == "unity" || target == "unreal" ? 3 : 1));
    // On the bump's northern side.
    CHECK((bake.stored("normal")[1].at(45, 12) > 0.5) == (target != "unreal"));
    const Plane heights = bake.stored("height")[0];
    CHECK((*std::min_element(heights.values.begin(), heights.values.end()) >= 0) ==
          (target != "blender" && target != "three"));
  }
}

TEST_CASE("flow has each reader's signs") {
  const Workspace folder;
  for (const auto& reader : std::map<std::string, bool>{{"shader", true},
                                                        {"hdrp", true},
                                                        {"crest", true},
                                                        {"water2", false},
                                                        {"unreal", false},
                                                        {"waterways", false}}) {
    CAPTURE(reader.first);
    const Bake bake(folder, kCurrent, reader.first, "--set output.flow_for=" + reader.first);
    const std::vector<Plane> stored = bake.stored("flow");
    CHECK(std::abs(stored[0].at(8, 8) - 0.5) < 0.01);
    CHECK((reader.second ? stored[1].at(8, 8) - 0.5 : 0.5 - stored[1].at(8, 8)) > 0.4);
    CHECK(stored.size() == (reader.first == "waterways" ? 4 : 3));
    CHECK(bake.values("flow")[1].at(8, 8) == doctest::Approx(reader.first == "hdrp" ? 1 : 0.5).epsilon(0.01));
    if (reader.first == "hdrp") CHECK(stored[2].at(8, 8) == 1);
  }
}

TEST_CASE("a new bake keeps identifiers and what the artist has changed") {
  const Workspace folder;
  const std::string meta = "unity/scene_height.exr.meta";
  const std::string edited_meta = "unity/scene_normal.exr.meta";
  const std::string sheets = " --set output.layout=atlas ";
  const Bake for_unity(folder, kCalibration, "unity", "--target unity" + sheets);
  const std::string guid = folder.read(meta).substr(folder.read(meta).find("guid: "), 38);
  CHECK(has(folder.read("unity/scene_water.mat"), guid));
  CHECK(has(folder.read(meta), "sRGBTexture: 0"));
  // As an editor saves: to a new file.
  REQUIRE(folder.shell("sed -i 's/filterMode: 2/filterMode: 0/' " + edited_meta).status == 0);
  const std::string edited = folder.read(edited_meta);
  CHECK(!has(Bake(folder, kCalibration, "unity", "--target unity --force --set time.fps=3" + sheets).run().err,
             "warning"));
  const Bake as_array(folder, kCalibration, "unity", "--target unity --set output.layout=array");
  CHECK((has(folder.read(meta), guid) && has(folder.read(meta), "textureShape: 4")));
  CHECK(folder.read(edited_meta) == edited);
  CHECK(has(as_array.run().err, "scene_normal.exr.meta: changed since the last bake"));

  const std::string import = "godot/scene_height.exr.import";
  const Bake for_godot(folder, kCalibration, "godot", "--target godot" + sheets);
  REQUIRE(folder.shell(R"(sed -i 's|^\[remap\]|&\nuid="uid://b1x"|' )" + import).status == 0);
  const Bake forced(folder, kCalibration, "godot", "--target godot --force" + sheets);
  CHECK(has(folder.read(import), "uid://b1x"));
  REQUIRE(folder.shell("echo ';' >>godot/scene.tscn").status == 0);
  CHECK(has(Bake(folder, kCalibration, "godot", "--target godot --set domain.size=[2,2]" + sheets).run().err,
            "scene.tscn: changed since"));
  CHECK(has(Bake(folder, kCalibration, "godot", sheets).run().err, "from a bake for another target"));
}

TEST_CASE("a name stays text, and within the folder") {
  const Workspace folder;
  json scene = kCalibration;
  scene["name"] = R"(x";#include <y> --> */ ''' {{z}})";
  folder.write("scene.json", scene.dump());
  CHECK(folder.run("bake scene.json -o out").status == 2);
  const std::string name = R"(x";<script> ''' {{z}})";
  scene["name"] = name;
  for (const std::string target : {"unity", "unreal", "godot", "blender", "three"}) {
    const Bake named(folder, scene, target, "--target " + target);
    const Run previewed = folder.run("preview " + target);
    REQUIRE_MESSAGE(previewed.status == 0, previewed.err);
    for (const std::string& file : folder.files(target)) {
      if (file != "manifest.json" && !has(file, ".ripplebake"))
        CHECK_MESSAGE(!has(folder.read(fmt::format("{}/{}", target, file)), ";<script>"), file);
    }
  }
  CHECK(folder.run("bake scene.json -o out --set name=../up").status == 2);
}

TEST_CASE("a preview has a picture of each kind that the bake calls for") {
  const Workspace folder;
  const Bake tile(
      folder,
      with(
          kCalibration,
          R"({"domain": {"edges": "wrap"}, "output": {"maps": ["height", "normal"], "layout": "atlas", "format": "png"}})"),
      "tile");
  REQUIRE(folder.run("preview tile").status == 0);
  CHECK(folder.files("tile/preview") == std::vector<std::string>{".ripplebake-journal", "animation.png", "height.png",
                                                                 "index.html", "normal.png", "still.png", "tiles.png"});
  CHECK(has(folder.read("tile/preview/animation.png"), "acTL"));
  CHECK(!has(folder.read("tile/preview/index.html"), "http://"));
  const Plane tiles = read_stored(folder / "tile/preview/tiles.png")[1];
  const auto third = [&](int i) {
    return tabulate<float>(360, 360, [&](int x, int y) { return tiles.at(360 * i + x, 360 + y); });
  };
  CHECK(relative_error(third(0), third(2)) < 0.01);

  const Bake river(
      folder,
      with(
          kCurrent,
          R"({"boundaries": [{"type": "circle", "center": [1, 1], "radius": 0.6}], "flow": {"manning": 0.05}, "output": {"maps": ["flow", "sdf"]}})"),
      "river");
  REQUIRE(folder.run("preview river -o pictures").status == 0);
  for (const char* picture : {"contours.png", "streamlines.png"}) {
    const std::vector<Plane> colours = read_stored(folder / "pictures" / picture);
    // The rock in the south-west is earthy, and the water blue.
    CHECK(colours[0].at(320, 960) > colours[2].at(320, 960));
    CHECK(colours[0].at(320, 640) < colours[2].at(320, 640));
  }

  CHECK(folder.run("preview pictures").status == 2);
  fs::resize_file(folder / "river/scene_flow.png", 60);
  const Run damaged = folder.run("preview river");
  CHECK((damaged.status == 2 && has(damaged.err, "scene_flow.png")));
}

TEST_SUITE_END();

}  // namespace
}  // namespace ripplebake::test
