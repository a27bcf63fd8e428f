// CSV files in and out, and what else a bake measures.
#include <doctest/doctest.h>

#include <sstream>

#include "support/simulation.h"

namespace ripplebake::test {
namespace {

json impulses_from(const Workspace& folder, const std::string& bytes) {
  return {{"domain", {{"size", {4, 2}}}},
          {"sources", {{{"type", "impulse"}, {"file", folder.write("drops.csv", bytes)}, {"radius", 0.07}}}}};
}

std::vector<std::vector<std::string>> cells_of(const std::string& text) {
  std::vector<std::vector<std::string>> rows;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream cells(line);
    rows.emplace_back();
    for (std::string cell; std::getline(cells, cell, ',');) rows.back().push_back(cell);
  }
  return rows;
}

}  // namespace

TEST_SUITE_BEGIN("tables");

TEST_CASE("a CSV file means the same however a spreadsheet saved it") {
  const Workspace folder;
  for (const char* bytes :
       {"x,y,time\n1.5,0.25,0\n3,1,2.125\n", "\xEF\xBB\xBFTime,X,Y\r\n,1.5,0.25\r\n2.125,3,1\r\n,,\r\n",
        "sep=;\nx;y;time\n1,5;0,25;0\n3;1;2,125", "x\ty\ttime\r1,5\t0,25\t0\r3\t1\t2,125\r",
        "\"x\", \"y\", \"time\",\n\n\"1.5\", 2.5E-01, +0,\n3, 1, \"2.125\",\n",
        "Drops, as measured; 5\" apart\n\nid;x;y;note;time\n1;1,5;0,25;\"a; \"\"b\"\"\nc\";0\n2;3;1;6\" deep;2,125\n",
        ",x,y,time,layer\n0,1.5,0.25,0,top\n1,3,1,2.125,\n"}) {
    CAPTURE(std::string(bytes));
    const Scene scene = scene_of(impulses_from(folder, bytes));
    const std::vector<Drop>& drops = std::get<DropList>(scene.sources[0]).drops;
    REQUIRE(drops.size() == 2);
    CHECK((drops[0].position.x == 1.5 && drops[0].position.y == 0.25 && drops[0].time == 0 && drops[0].radius == 0.07));
    CHECK((drops[1].position.x == 3 && drops[1].time == 2.125));
  }
}

TEST_CASE("a CSV file that is wrong or ambiguous is refused with its line and cause") {
  using namespace std::string_literals;
  const Workspace folder;
  for (const auto& each : std::vector<std::pair<std::string, std::string>>{
           {"", "no rows"},
           {"1,2\n", "line 1: there is no column named \"x\""},
           {"x,y,raduis\n1,1,1\n", "may be meant as \"radius\""},
           {"x;y;time\n1;1;1.250\n1;1;750,5\n",
            "line 2: time: the point in \"1.250\" may mark decimals or thousands, as line 3"},
           {"x,time\n1,2\n", "no column named \"y\""},
           {"x,y,x\n1,1,1\n", "two columns"},
           {"x,y\n1,1\n1,one\n", "line 3: y: expected a number"},
           {"x,y\n1,nan\n", "line 2: y"},
           {"x,y\n1,5,0,5\n", "4 cells, under 2 names"},
           {"x,y,time\n1,1,\"1,250\"\n", "decimals or thousands"},
           {"x,y\n9,1\n", "line 2: (9, 1) is outside the domain"},
           {"\xFF\xFEx\0,\0y\0"s, "CSV UTF-8"}}) {
    const std::string message = refusal([&] { scene_of(impulses_from(folder, each.first)); });
    CHECK_MESSAGE((has(message, each.second) && has(message, "drops.csv") && has(message, "/sources/0/file")), message);
  }
}

TEST_CASE("paths and keyframes come from CSV files") {
  const Workspace folder;
  const Scene scene =
      scene_of({{"domain", {{"size", {4, 2}}}},
                {"sources",
                 {{{"type", "boat"}, {"path", folder.write("path.csv", "x,y\n0,0\n3,0\n3,4\n")}},
                  {{"type", "body"}, {"keyframes", folder.write("keys.csv", "time,x,y,z\n0,1,1,2\n1,1,1,-1\n")}}}}});
  CHECK(std::get<Boat>(scene.sources[0]).path.length() == 7);
  CHECK(std::get<Body>(scene.sources[1]).keyframes[1].height == -1);
}

TEST_CASE("probes give the height and slope at their points, on either back end") {
  const Workspace folder;
  folder.write("sea.json", R"({"domain": {"size": [20, 10], "resolution": 100, "edges": "open"},
    "water": {"depth": 99, "surface_tension": 0}, "time": {"frames": 9, "start": 1}, "output": {"maps": ["height"]},
    "sources": [{"type": "gerstner", "waves": [{"wavelength": 6, "amplitude": 0.1, "direction": 60}]}],
    "probes": [{"name": "buoy", "position": [7.13, 4.4]}, {"position": [0, 10]}]})");
  for (const std::string backend : {"cpu", "vulkan"}) {
    REQUIRE(folder.run("bake sea.json -o out --backend " + backend).status == 0);
    const auto rows =
        cells_of(folder.read("out/" + json::parse(folder.read("out/manifest.json"))["probes"].get<std::string>()));
    REQUIRE(rows.size() == 10);
    CHECK((rows[0] == std::vector<std::string>{"frame", "time", "buoy_height", "buoy_slope_east", "buoy_slope_north",
                                               "probe1_height", "probe1_slope_east", "probe1_slope_north"}));
    const Vec2 k = 2 * kPi / 6 * towards(radians(60));
    for (int frame = 0; frame < 9; ++frame) {
      for (const int probe : {0, 1}) {
        const double phase =
            dot(k, probe == 0 ? Vec2{7.13, 4.4} : Vec2{0, 10}) - std::sqrt(9.81 * length(k)) * (1 + frame / 30.0);
        const std::array expected{0.1 * std::cos(phase), -0.1 * k.x * std::sin(phase), -0.1 * k.y * std::sin(phase)};
        for (int i = 0; i < 3; ++i) CHECK(std::abs(std::stod(rows[frame + 1][2 + 3 * probe + i]) - expected[i]) < 1e-4);
      }
    }
  }
}

TEST_CASE("events list each impact in the clip, and a loop's manifest its seam") {
  const Workspace folder;
  folder.write("pond.json", R"({"domain": {"size": [2, 2], "resolution": 48}, "water": {"damping": 3},
    "time": {"frames": 20, "fps": 10, "loop": true}, "output": {"events": true},
    "boundaries": [{"type": "box", "center": [0, 1], "size": [1, 9]}],
    "sources": [{"type": "impulse", "position": [1, 1], "time": 4, "radius": 0.1, "amplitude": 0.01},
                {"type": "body", "keyframes": [{"time": 0, "position": [1.5, 1, 0.6]}, {"time": 1, "position": [1.5, 1, -0.4]}]},
                {"type": "footsteps", "path": [[0.2, 1], [1, 1]], "start": 0.25, "speed": 1, "radius": 0.1}]})");
  REQUIRE(folder.run("bake pond.json -o out").status == 0);
  const json manifest = json::parse(folder.read("out/manifest.json"));
  CHECK((manifest["loop"] == true && manifest["seam"] > 0 && manifest["seam"] < 1e-4));
  const auto rows = cells_of(folder.read("out/pond_events.csv"));
  REQUIRE(rows.size() == 5);  // the first footstep is on land
  CHECK((rows[1][0] == "0" && rows[1][3] == "impulse"));
  CHECK(std::stod(rows[1][7]) == doctest::Approx(9810 * kPi * 1e-6 / 4).epsilon(1e-4).scale(0));
  CHECK((rows[2][0] == "0.5" && rows[2][1] == "5.000" && rows[2][3] == "body" && rows[2][4] == "1.5"));
  CHECK((rows[3][0] == "0.95" && rows[3][2] == "2"));
}

TEST_CASE("waves too steep for linear theory are reported with their slope") {
  const Workspace folder;
  folder.write("sea.json", R"({"domain": {"size": [20, 10], "resolution": 200, "edges": "open"}, "time": {"frames": 1},
    "sources": [{"type": "gerstner", "waves": [{"wavelength": 6.2832, "amplitude": 0.9}]}]})");
  CHECK(has(folder.run("bake sea.json -q").err, "a slope of 0.90"));
  CHECK(folder.run("bake sea.json -q --set sources.0.waves.0.amplitude=0.3").err.empty());
}

TEST_SUITE_END();

}  // namespace ripplebake::test
