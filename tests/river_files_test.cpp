// A river's maps, segments and refusals, through the program.
#include "support/bakes.h"

namespace ripplebake::test {
namespace {

const json kRiver = json::parse(R"({
  "domain": {"size": [60, 30], "resolution": 240},
  "flow": {"river": {"width": 6, "depth": 0.6, "points": [{"position": [2, 8], "level": 0.1}, [20, 20], [40, 10], {"position": [58, 20], "level": 0}]}},
  "output": {"maps": ["flow", "depth", "sdf", "flow_noise"], "precision": "float"}})");

const json kChannel = json::parse(R"({
  "domain": {"size": [20, 10], "resolution": 80},
  "flow": {"inlets": [{"edge": "west", "discharge": 2}], "outlets": [{"edge": "east"}]}})");

std::string river_refusal(const json& scene) {
  const Workspace folder;
  folder.write("scene.json", scene.dump());
  const Run run = folder.run("bake scene.json -o out");
  CHECK(run.status == 2);
  CHECK(folder.files("out").empty());
  return run.err;
}

}  // namespace

TEST_SUITE_BEGIN("river-files");

TEST_CASE("the maps follow the solved water, and the manifest says how it settled") {
  const Workspace folder;
  const Bake bake(folder, kRiver, "out");
  CHECK(bake.manifest()["flow"]["converged"] == true);
  CHECK(bake.manifest()["flow"]["discharge_error"] < 0.01);
  const std::vector<Plane> flow = bake.values("flow");
  const Plane depth = bake.values("depth")[0];
  const Plane sdf = bake.values("sdf")[0];
  CHECK(largest_magnitude(flow[2]) == 0);
  int beside_the_bank = 0;
  for (int y = 0; y < depth.height; ++y) {
    for (int x = 40; x < 200; ++x) {
      if (std::abs(sdf.at(x, y)) > 0.3) CHECK((depth.at(x, y) > 0) == (sdf.at(x, y) > 0));
      if (sdf.at(x, y) < -1 || sdf.at(x, y) > -0.3) continue;
      ++beside_the_bank;
      CHECK(flow[0].at(x, y) > 0);
    }
  }
  CHECK(beside_the_bank > 500);
  const Plane noise = bake.values("flow_noise")[0];
  CHECK(*std::min_element(noise.values.begin(), noise.values.end()) >= 0);
  CHECK(largest_magnitude(noise) <= 1);
  CHECK(largest_magnitude(noise) > 0.8);
}

TEST_CASE("neighbouring ribbons share their border, and their vectors run up the picture") {
  const Workspace folder;
  const Bake bake(folder, with(kRiver, R"({"flow": {"segments": {"count": 5, "form": "ribbon", "levels": 2}},
                                           "output": {"format": "png16", "precision": null}})"),
                  "out");
  const json& segments = bake.manifest()["segments"];
  REQUIRE(segments.size() == 10);
  const auto corners = [&](const json& segment) {
    std::vector<std::string> lines;
    std::istringstream text(folder.read("out/" + segment["mesh"].get<std::string>()));
    for (std::string line; std::getline(text, line);) {
      if (line.starts_with("v ")) lines.push_back(line);
    }
    return lines;
  };
  for (std::size_t i = 0; i + 2 < segments.size(); ++i) {
    CAPTURE(i);
    CHECK(segments[i]["maps"]["flow"]["decode"] == segments[i + 2]["maps"]["flow"]["decode"]);
    const std::vector<Plane> upper = bake.values_of(segments[i]["maps"]["flow"]);
    const std::vector<Plane> lower = bake.values_of(segments[i + 2]["maps"]["flow"]);
    for (int c = 0; c < 2; ++c)
      CHECK(std::equal(upper[c].row(0), upper[c].row(0) + upper[c].width, lower[c].row(lower[c].height - 1)));
    const Cell middle{lower[0].width / 2, lower[0].height / 2};
    CHECK(lower[1].at(middle.x, middle.y) > 0.2);
    CHECK(std::abs(lower[0].at(middle.x, middle.y)) < 0.2 * lower[1].at(middle.x, middle.y));
    const std::vector<std::string> next = corners(segments[i + 2]);
    const std::vector<std::string> own = corners(segments[i]);
    const int across = i % 2 == 0 ? 9 : 5;
    CHECK(std::equal(own.end() - across, own.end(), next.begin()));
  }
}

TEST_CASE("rectangles hold the whole map's texels, and so agree where they meet") {
  const Workspace folder;
  const Bake bake(folder, with(kRiver, R"({"flow": {"segments": {"count": 4}}})"), "out");
  const Plane whole = bake.values("flow")[0];
  const Plane depth = bake.values("depth")[0];
  Raster<int> covers(whole.width, whole.height);
  for (const json& segment : bake.manifest()["segments"]) {
    const Plane piece = bake.values_of(segment["maps"]["flow"])[0];
    const int left = static_cast<int>(std::lround(4 * segment["world"]["origin"][0].get<double>()));
    const int top =
        whole.height - piece.height - static_cast<int>(std::lround(4 * segment["world"]["origin"][1].get<double>()));
    for (int y = 0; y < piece.height; ++y) {
      CHECK(std::equal(piece.row(y), piece.row(y) + piece.width, whole.row(top + y) + left));
      for (int x = 0; x < piece.width; ++x) ++covers.at(left + x, top + y);
    }
  }
  for (std::size_t i = 0; i < depth.values.size(); ++i) REQUIRE((depth.values[i] == 0 || covers.values[i] > 0));
  CHECK(std::count(covers.values.begin(), covers.values.end(), 2) > 60);
}

TEST_CASE("an OBJ polyline gives the river that its points do, drawn from either end") {
  const Workspace folder;
  const json points = with(
      kRiver,
      R"({"flow": {"river": {"points": [{"position": [2, 8], "level": 0.125}, {"position": [30, 20], "level": 0.0625},
                                                                     {"position": [58, 10], "level": 0}]}}})");
  const Plane expected = Bake(folder, points, "points").values("flow")[0];
  for (const char* text :
       {"v 2 0.125 -8\nv 30 0.0625 -20\nv 58 0 -10\nl 1 2 3\n", "v 2 0.125 -8\rv 30 0.0625 -20\rv 58 0 -10\rl 1 2 3\r",
        "\xEF\xBB\xBF# Blender\r\no Curve\r\nv 58.0 0.0 -10.0\r\nv 2.0 0.125 -8.0\r\nv 30.0 0.0625 "
        "-20.0\r\nl 1 3\r\nl 3 2\r\n"}) {
    folder.write("river.obj", text);
    CHECK(Bake(folder, with(points, R"({"flow": {"river": {"points": null, "file": "river.obj"}}})"), "file")
              .values("flow")[0]
              .values == expected.values);
  }
}

TEST_CASE("a river that cannot run is refused, with the place") {
  const std::string on_land =
      river_refusal(with(kChannel, R"({"boundaries": [{"type": "box", "center": [0, 5], "size": [2, 12]}]})"));
  CHECK(has(on_land, "/flow/inlets/0"));
  CHECK(has(on_land, "dry land"));
  const std::string dammed =
      river_refusal(with(kChannel, R"({"boundaries": [{"type": "wall", "points": [[10, -1], [10, 11]]}]})"));
  CHECK(has(dammed, "no way from this inlet, at (0, "));
  const std::string ridge =
      river_refusal(with(kChannel, R"({"terrain": {"rows": [[-1, -1, 9, -1, -1], [-1, -1, 9, -1, -1]]}})"));
  CHECK(has(ridge, "over ground"));
  const std::string uphill = river_refusal(with(
      kRiver,
      R"({"flow": {"river": {"points": [{"position": [2, 8], "level": 1}, {"position": [30, 20], "level": 2}, [58, 10]]}}})"));
  CHECK(has(uphill, "/flow/river/points/1"));
  CHECK(has(uphill, "uphill on its way to (30, 20)"));
}

TEST_CASE("a solve that does not settle fails, and writes nothing") {
  const Workspace folder;
  folder.write("scene.json", with(kRiver, R"({"flow": {"max_steps": 40}})").dump());
  const Run run = folder.run("bake scene.json -o out");
  CHECK(run.status == 1);
  CHECK(has(run.err, "did not settle"));
  CHECK(folder.files("out").empty());
}

TEST_SUITE_END();

}  // namespace ripplebake::test
