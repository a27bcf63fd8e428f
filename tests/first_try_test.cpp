// What a newcomer's first files and first bakes show, through the program.
#include "bake/source_hash.h"
#include "core/random.h"
#include "core/text.h"
#include "support/bakes.h"
#include "support/images.h"
#include "support/shore_maps.h"
#include "support/wave_trains.h"

namespace ripplebake::test {

TEST_SUITE_BEGIN("first-try");

TEST_CASE("each chosen default is printed with its reason, and the manifest's scene bakes to the same files") {
  const Workspace folder;
  const Bake bake(folder, json::parse(R"({"domain": {"size": [60, 40], "resolution": 64}, "time": {"frames": 2},
    "sources": [{"type": "wind", "speed": 40, "height": 0.2}, {"type": "impulse"}]})"),
                  "out");
  const Run check = folder.run("check scene.json");
  for (const char* line : {"sources.0.fetch is 60 m by default: the longest stretch", "water.depth is ",
                           "water.damping is ", "sources.1.radius is 0.6 m by default: "}) {
    CHECK_MESSAGE(has(bake.run().err, line), bake.run().err);
    CHECK_MESSAGE(has(check.err, line), check.err);
  }
  CHECK(bake.manifest()["scene"]["sources"][0]["fetch"] == 60);
  const Bake again(folder, bake.manifest()["scene"], "again");
  CHECK_FALSE(has(again.run().err, "by default"));
  CHECK(again.values("height", 1)[0].values == bake.values("height", 1)[0].values);
}

TEST_CASE("a depth that follows the sources is baked again when they change") {
  const Workspace folder;
  const json scene =
      json::parse(R"({"domain": {"size": [100, 100], "resolution": 32, "edges": "wrap"}, "time": {"frames": 1},
    "sources": [{"type": "gerstner", "waves": [{"wavelength": 50, "amplitude": 1}]}], "output": {"maps": ["height", "depth"]}})");
  CHECK(Bake(folder, scene, "out").values("depth")[0].at(3, 3) == 25);
  CHECK(Bake(folder, scene, "out", "--set sources.0.waves.0.wavelength=100").values("depth")[0].at(3, 3) == 50);
}

TEST_CASE("another build of the program does not take a folder for up to date") {
  const Workspace folder;
  const Bake bake(folder, json::parse(R"({"extends": "drop", "domain": {"resolution": 32}, "time": {"frames": 2}})"),
                  "out");
  const std::string hash = source_hash();
  folder.write("rebuilt", replaced(read_file(RIPPLEBAKE_PROGRAM), hash, std::string(hash.rbegin(), hash.rend())));
  CHECK(json::parse(folder.run("bake scene.json -o out --json").out)["up_to_date"] == true);
  const Run rebuilt = folder.shell("chmod +x rebuilt && ./rebuilt bake scene.json -o out --json");
  CHECK(json::parse(rebuilt.out)["files"] == 6);
}

TEST_CASE("the source's hash follows its text, and not its folder, order or line ends") {
  const auto hash_of = [](const std::string& text, const char* files) {
    const Workspace folder;
    folder.write("a.cpp", text);
    folder.write("b.h", "int b;\n");
    REQUIRE(
        folder
            .shell(fmt::format("cmake -DOUTPUT=hash.cpp -DROOT=. '-DFILES={}' -P '{}/scripts/cmake/source_hash.cmake'",
                               files, RIPPLEBAKE_SOURCE))
            .status == 0);
    return folder.read("hash.cpp");
  };
  CHECK(hash_of("int a;\nint c;\n", "a.cpp;b.h") == hash_of("int a;\r\nint c;\r\n", "b.h;a.cpp"));
  CHECK(hash_of("int a;\nint c;\n", "a.cpp;b.h") != hash_of("int a;\nint d;\n", "a.cpp;b.h"));
}

TEST_CASE("8-bit caustics use their codes, and the manifest gives the share that is clipped") {
  const Workspace folder;
  const json scene =
      json::parse(R"({"extends": "pool-tile", "domain": {"resolution": 192}, "time": {"frames": 3, "loop": false},
    "light": {"chromatic": false}, "output": {"maps": ["caustics"], "format": "png"}})");
  const Bake bytes(folder, scene, "bytes");
  const Bake exact(folder, with(scene, R"({"output": {"format": "exr", "precision": "float"}})"), "exact");
  Plane stored = bytes.stored("caustics")[0];
  std::sort(stored.values.begin(), stored.values.end());
  CHECK(255 * stored.values[stored.values.size() / 2] > 20);
  double above = 0;
  for (int frame = 0; frame < 3; ++frame) {
    const Plane light = exact.values("caustics", frame)[0];
    above += static_cast<double>(std::ranges::count_if(
        light.values, [&](float value) { return value > bytes.entry("caustics")["decode"]["scale"].get<double>(); }));
  }
  const json& clipped = bytes.entry("caustics")["clipped"];
  CHECK(clipped.get<double>() == within(above / 3 / 192 / 192, 1e-6));
  CHECK((clipped > 0.001 && clipped <= 0.01));
  CHECK_FALSE(has(bytes.run().err, "warning"));

  fs::remove(folder / "bytes" / bytes.entry("caustics")["files"][1].get<std::string>());
  CHECK(Bake(folder, scene, "bytes").entry("caustics") == bytes.entry("caustics"));
  for (const char* shard : {"0/2", "1/2"})
    REQUIRE(folder.run(fmt::format("bake scene.json -o parts --shard {}", shard)).status == 0);
  REQUIRE(folder.run("merge parts").status == 0);
  CHECK(json::parse(folder.read("parts/manifest.json"))["maps"]["caustics"] == bytes.entry("caustics"));
}

TEST_CASE("a map that comes out flat is reported with its cause") {
  const json pond = json::parse(R"({"domain": {"size": [2, 2], "resolution": 48}, "time": {"frames": 2},
    "sources": [{"type": "impulse", "radius": 0.15}], "output": {"maps": ["height"]}})");
  const Workspace folder;
  CHECK_FALSE(has(Bake(folder, pond, "out").run().err, "warning"));
  for (
      const auto& [changes, cause] : std::vector<std::pair<const char*, const char*>>{
          {R"({"time": {"start": 60}})", "/time/start: height came out flat: the waves have died away"},
          {R"({"output": {"maps": ["foam"]}})", "/foam/threshold: foam came out flat: no wave is steep enough"},
          {R"({"output": {"maps": ["height", "mask"]}})", "mask came out flat: there is no land"},
          {R"({"terrain": {"rows": [[0, 0], [0, 0]]}, "domain": {"edges": "open"},
                "sources": [{"type": "swell", "edge": "west", "period": 1, "amplitude": 0.01}]})",
           "/terrain: height came out flat: the water has no depth"},
          {R"({"domain": {"edges": "wrap"}, "sources": [{"type": "gerstner", "waves": [{"wavelength": 0.02, "steepness": 0.1}]}]})",
           "height came out flat: the waves are too fine"}}) {
    const std::string said = Bake(folder, with(pond, changes), "out").run().err;
    CHECK_MESSAGE(has(said, cause), said);
  }
}

TEST_CASE("a shape that crosses a wrapped edge comes back on the far side") {
  const json scene = json::parse(R"({"domain": {"size": [4, 3], "edges": "wrap"},
    "boundaries": [{"type": "circle", "center": [0.2, 2.9], "radius": 0.7}]})");
  CHECK(worst_error_in_texels(shore_job(scene), [](Vec2 at) {
          return std::hypot(std::remainder(at.x - 0.2, 4), std::remainder(at.y - 2.9, 3)) - 0.7;
        }) < 0.05);
}

TEST_CASE("a hole with no area is skipped") {
  json scene = json::parse(
      R"({"boundaries": [{"type": "polygon", "invert": true, "points": [[1, 1], [3, 1], [3, 2], [1, 2]]}]})");
  const double share = shore_job(scene).shore.water_share;
  scene["boundaries"][0]["holes"] =
      json::parse("[[], [[2, 1.5]], [[1.5, 1.2], [2, 1.7]], [[1.5, 1.5], [2, 1.5], [2.5, 1.5]]]");
  const Job job = shore_job(scene);
  CHECK(job.shore.water_share == within(share, 1e-5));
  CHECK(job.shore.line.size() == 1);
}

TEST_CASE("a wall of thousands of jittered points is all that lies within its reach of them") {
  Random random(2);
  std::vector<Vec2> points;
  json scene = {{"boundaries", {{{"type", "wall"}, {"width", 0.1}}}}};
  for (int i = 0; i < 2000; ++i) {
    points.push_back(Vec2{1.5 + i / 2000.0, 1.5} + 0.002 * Vec2{random.uniform(-1, 1), random.uniform(-1, 1)});
    scene["boundaries"][0]["points"].push_back({points.back().x, points.back().y});
  }
  const Job job = shore_job(scene);
  CHECK(job.shore.line.size() == 2);
  CHECK(worst_error_in_texels(job, [&](Vec2 at) {
          double nearest = INFINITY;
          for (const Vec2 point : points) nearest = std::min(nearest, dot(at - point, at - point));
          return std::sqrt(nearest) - 0.05;
        }) < 0.1);
}

TEST_CASE("the limits on probes and on Gerstner waves are named") {
  json scene = {{"domain", {{"size", {1, 1}}}}, {"probes", std::vector(1001, json{{"position", {0.5, 0.5}}})}};
  CHECK(has(refusal([&] { scene_of(scene); }), "/probes: there are 1001 of them, more than the limit of 1000"));
  scene.erase("probes");
  scene["sources"] = {{{"type", "gerstner"}, {"waves", std::vector(257, json{{"wavelength", 1}, {"amplitude", 0}})}}};
  CHECK(has(refusal([&] { scene_of(scene); }), "/sources/0/waves: there are 257 of them, more than the limit of 256"));
}

TEST_CASE("a picture with no scale is refused under water that stands far above it") {
  const Workspace folder;
  write_image(folder / "a.png", {40, 30, 1, OIIO::TypeDesc::UINT16},
              [](Vec2 at) { return std::vector{static_cast<float>(at.x / 4)}; });
  json scene = {{"terrain", {{"file", folder / "a.png"}}}, {"water", {{"level", 0.25}}}};
  CHECK(shore_job(scene).shore.water_share == within(0.25, 0.01));
  scene["water"]["level"] = 160;
  CHECK(has(refusal([&] { shore_job(scene); }), "give terrain.scale"));
  scene["terrain"]["scale"] = 320;
  CHECK(shore_job(scene).shore.water_share == within(0.5, 0.01));
}

TEST_CASE("an 8-bit valley loses its terraces, within half a code, and its river runs as on the true slope") {
  const Workspace folder;
  const auto codes_at = [](Vec2 at) { return 8.2 - 1.3 * at.x + 5 * square(at.y - 1.5); };
  const auto river_on = [&](const OIIO::TypeDesc& type) {
    write_image(folder / "a.png", {256, 64, 1, type},
                [&](Vec2 at) { return std::vector{static_cast<float>(codes_at(at) / 255)}; });
    return solved_job(
        {{"domain", {{"size", {256, 64}}, {"resolution", 256}}},
         {"terrain", {{"file", folder / "a.png"}, {"scale", 100}}},
         {"flow", {{"inlets", {{{"edge", "west"}, {"discharge", 8}}}}, {"outlets", {{{"edge", "east"}}}}}}});
  };
  const Job rounded = river_on(OIIO::TypeDesc::UINT8);
  const Plane stored = read_stored(folder / "a.png")[0];
  const Plane ground = rounded.shore.terrain->elevations(rounded.scene.texels);
  CHECK(largest_difference(tabulate<float>(256, 64, [&](int x, int y) { return 100 * stored.at(x, y); }), ground) <
        0.501 * 100 / 255);
  const Job exact = river_on(OIIO::TypeDesc::UINT16);
  for (int x = 40; x < 216; x += 4)
    CHECK_MESSAGE(rounded.shore.stream->east.at(x, 32) == within(exact.shore.stream->east.at(x, 32), 0.05), x);
}

TEST_CASE("meshes are cut at the river's own surface, above a fall and below it") {
  const Workspace folder;
  std::string rocks;
  // Each is a pyramid, whose half width at any level is as much as its apex is above that.
  for (const auto& [east, apex] : {std::pair{10.0, 11.0}, {48.0, 1.7}}) {
    rocks += fmt::format("v {} 10 {}\n", east, apex);
    for (const Vec2 corner : {Vec2{2, 2}, {-2, 2}, {-2, -2}, {2, -2}})
      rocks += fmt::format("v {} {} {}\n", east + corner.x, 10 + corner.y, apex - 2);
    rocks += "f -5 -4 -3\nf -5 -3 -2\nf -5 -2 -1\nf -5 -1 -4\n";
  }
  json scene =
      json::parse(R"({"domain": {"size": [60, 20], "resolution": 240}, "flow": {"river": {"width": 7, "depth": 0.6,
    "discharge": 1, "points": [{"position": [-2, 10], "level": 10.1}, {"position": [28, 10], "level": 10},
                               {"position": [29, 10], "level": 0.6}, {"position": [62, 10], "level": 0.5}]}}})");
  scene["boundaries"] = {{{"type", "mesh"}, {"file", folder.write("rocks.obj", rocks)}, {"up", "z"}, {"units", 1}}};
  const Job job = solved_job(scene);
  for (const auto& [east, apex] : {std::pair{10.0, 11.0}, {48.0, 1.7}}) {
    const Cell centre = job.scene.texels.cell_at({east, 10});
    const std::uint8_t* row = job.shore.wet_centres.row(centre.y) + centre.x;
    const double width = static_cast<double>(std::count(row - 10, row + 10, 0)) / 4;
    CHECK_MESSAGE(std::abs(width - 2 * (apex - job.shore.stream->surface.at(centre.x, centre.y))) < 0.3, centre.x);
  }
}

TEST_SUITE_END();

}  // namespace ripplebake::test
