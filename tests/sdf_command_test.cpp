// `ripplebake sdf`, and the files of shore maps.
#include "image/read_image.h"
#include "support/exr_readers.h"
#include "support/images.h"
#include "support/shore_maps.h"

namespace ripplebake::test {
namespace {

double to_painted_island(Vec2 at) { return length(at - Vec2{1.37, 1.81}) - 0.62; }

struct IslandWorkspace : Workspace {
  IslandWorkspace() {
    write_soft_mask(*this / "island.png", 800, 600, [](Vec2 at) { return to_painted_island(at) > 0; });
  }
};

// By OpenImageIO, whatever the format.
Plane decoded(const std::string& path, const json& decode, int channel = 0) {
  const auto input = OIIO::ImageInput::open(path);
  REQUIRE(input);
  Plane plane(input->spec().width, input->spec().height);
  REQUIRE(input->read_image(0, 0, channel, channel + 1, OIIO::TypeDesc::FLOAT, plane.values.data()));
  for (float& value : plane.values)
    value = static_cast<float>(decode["offset"].get<double>() + decode["scale"].get<double>() * value);
  return plane;
}

TEST_SUITE_BEGIN("sdf-command");

TEST_CASE("sdf writes metres at the mask's resolution, and says how it read the mask") {
  const IslandWorkspace workspace;
  const Run run = workspace.run("sdf island.png -o maps/a.exr --size 4");
  REQUIRE_MESSAGE(run.status == 0, run.err);
  CHECK((has(run.err, "brightness") && has(run.err, "89.9% water")));
  CHECK((workspace.files("maps") == std::vector<std::string>{"a.exr"}));
  const Plane expected = sampled({{}, {4, 3}, 800, 600}, to_painted_island);
  CHECK(worst_difference(read_with_tinyexr(workspace / "maps/a.exr", 1)[0], expected) < 0.25 * 4 / 800);
  CHECK(OIIO::ImageInput::open(workspace / "maps/a.exr")->spec().format == OIIO::TypeDesc::FLOAT);

  REQUIRE(workspace.run("sdf island.png -o maps/a.exr --size 8x6 --resolution 50x70 --invert --bits 16").status == 0);
  CHECK(worst_difference(read_with_oiio(workspace / "maps/a.exr")[0],
                         sampled({{}, {4, 3}, 50, 70}, [](Vec2 at) { return -2 * to_painted_island(at); })) < 0.005);
}

TEST_CASE("a PNG decodes as stated, with the shore exactly on an integer") {
  const IslandWorkspace workspace;
  for (const int bits : {8, 16}) {
    for (const double band : {0.25, 9.0}) {
      const std::string options = "--bits " + std::to_string(bits) + (band < 9 ? " --band 0.25" : "");
      const json decode =
          json::parse(workspace.run("sdf island.png -o a.png --size 4 --json " + options).out)["decode"];
      const double top = (1 << bits) - 1;
      const double step = decode["scale"].get<double>() / top;
      CHECK(decode["offset"].get<double>() / step == doctest::Approx(-(top + 1) / 2));
      const Plane expected =
          sampled({{}, {4, 3}, 800, 600}, [&](Vec2 at) { return std::clamp(to_painted_island(at), -band, band); });
      CHECK(worst_difference(decoded(workspace / "a.png", decode), expected) < step / 2 + 0.25 * 4 / 800);
      CHECK(read_image(workspace / "a.png").height() == 600);  // which checks every checksum
      CHECK(has(workspace.read("a.png"), "\"decode\""));
    }
  }
  CHECK(has(workspace.run("sdf island.png -o a.png --size 4").out, "decode: metres ="));
}

TEST_CASE("a bake of shore maps writes one image each, in every format, and runs no solver") {
  const IslandWorkspace workspace;
  workspace.write("lake.json", R"({"domain": {"size": [4, 3], "resolution": 100}, "water": {"depth": 3},
      "boundaries": [{"type": "mask", "file": "island.png"}],
      "output": {"maps": ["sdf", "shore_direction", "shore_foam", "mask", "depth"]}})");
  for (const std::string format : {"exr", "png", "png16"}) {
    const Run run = workspace.run("bake lake.json -o out --json --set output.format=" + format);
    REQUIRE_MESSAGE(run.status == 0, run.err);
    CHECK_FALSE(json::parse(run.out).contains("solver"));
    const json maps = json::parse(workspace.read("out/manifest.json"))["maps"];
    CHECK(maps["sdf"]["files"] == json{"lake_sdf." + format.substr(0, 3)});
    const auto values = [&](const char* map, int channel = 0) {
      return decoded(workspace / ("out/" + maps[map]["files"][0].get<std::string>()), maps[map]["decode"], channel);
    };
    CHECK(worst_difference(values("sdf"), sampled({{}, {4, 3}, 100, 75}, to_painted_island)) < 0.015);
    CHECK(largest_magnitude(values("sdf")) == doctest::Approx(maps["sdf"]["range"][1].get<double>()));
    CHECK(values("shore_direction", 0).at(90, 29) == doctest::Approx(-1).epsilon(0.01));
    CHECK(values("shore_direction", 1).at(34, 70) == doctest::Approx(1).epsilon(0.01));
    CHECK(largest_magnitude(values("shore_direction", 2)) < 1e-6);
    CHECK(values("depth").at(90, 29) == doctest::Approx(3));
    CHECK((values("depth").at(34, 29) == 0 && values("mask").at(90, 29) == 1 && values("shore_foam").at(34, 29) == 1));
  }
}

TEST_CASE("bad input to sdf is status 2 with its cause, and nothing is written or lost") {
  const IslandWorkspace workspace;
  write_soft_mask(workspace / "sea.png", 8, 6, [](Vec2) { return true; });
  write_soft_mask(workspace / "desert.png", 8, 6, [](Vec2) { return false; });
  const std::string island = workspace.read("island.png");
  workspace.write("cut.png", island.substr(0, island.size() / 2));
  workspace.write("mine.exr", "mine");
  const std::vector<std::string> before = workspace.files();
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"sea.png -o a.exr --size 4", "no shore, as it is all water"},
      {"desert.png -o a.exr --size 4", "no shore, as it is all land"},
      {"cut.png -o a.exr --size 4", "cut.png: cannot read this PNG: it is truncated"},
      {"absent.png -o a.exr --size 4", "absent.png"},
      {"island.png -o a.exr", "--size"},
      {"island.png -o a.exr --size 4,3", "W or WxH"},
      {"island.png -o a.exr --size nan", "W or WxH"},
      {"island.png -o a.exr --size 4 --band nan", "--band"},
      {"island.png -o a.exr --size 4 --resolution 20000", "16384"},
      {"island.png -o a.exr --size 4 --bits 8", "an EXR has"},
      {"island.png -o a.exr --size 4 --channel alpha", "no alpha"},
      {"island.png -o a.jpg --size 4", ".exr or .png"},
      {"island.png -o island.png --size 4", "the mask itself"},
      {"island.png -o mine.exr --size 4", "did not make"},
  };
  for (const auto& each : cases) {
    const Run run = workspace.run("sdf " + each.first);
    CAPTURE(each.first);
    CHECK_MESSAGE((run.status == 2 && has(run.err, each.second)), run.err);
  }
  CHECK((workspace.files() == before));
  CHECK((workspace.read("island.png") == island && workspace.read("mine.exr") == "mine"));
  CHECK(workspace.run("sdf sea.png -o a.exr --size 4 --border").status == 0);
}

TEST_SUITE_END();

}  // namespace
}  // namespace ripplebake::test
