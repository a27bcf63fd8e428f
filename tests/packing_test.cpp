// Atlases, PNGs, packs and the like, against the plain EXR sequence of the same scene.
#include "support/bakes.h"

namespace ripplebake::test {
namespace {

const json kTile = json::parse(R"({
  "domain": {"size": [1.5, 1], "resolution": [48, 32], "edges": {"west": "wrap", "east": "wrap"}},
  "boundaries": [{"type": "circle", "center": [1, 0.5], "radius": 0.15}],
  "sources": [{"type": "impulse", "position": [0.1, 0.2], "radius": 0.1, "time": 0.05}],
  "time": {"frames": 6, "fps": 10},
  "output": {"maps": ["height", "normal", "caustics"]}})");

Plane cut(const Plane& sheet, Cell corner, Cell size) {
  return tabulate<float>(size.x, size.y, [&](int x, int y) { return sheet.at(corner.x + x, corner.y + y); });
}

}  // namespace

TEST_SUITE_BEGIN("packing");

TEST_CASE("an atlas holds exactly the sequence's pixels, and its gutters wrap where the domain does") {
  const Workspace folder;
  for (const char* format :
       {R"("exr")", R"("exr", "precision": "float")", R"("exr", "target": "godot")", R"("png")", R"("png16")"}) {
    const json scene = with(kTile, fmt::format(R"({{"output": {{"format": {}}}}})", format));
    const Bake sequence(folder, scene, "sequence");
    for (const int gutter : {0, 3}) {
      INFO(std::string(format), " with a gutter of ", gutter);
      const Bake atlas(folder, scene, "atlas",
                       fmt::format("--set output.layout=atlas --set output.grid=[3,2] --set output.gutter={}", gutter));
      for (const char* map : {"height", "normal", "caustics"}) {
        CHECK(atlas.entry(map)["decode"] == sequence.entry(map)["decode"]);
        CHECK(atlas.entry(map)["grid"] == json{3, 2});
        const std::vector<Plane> sheet = atlas.stored(map);
        const Cell cell{48 + 2 * gutter, 32 + 2 * gutter};
        REQUIRE(sheet[0].width == 3 * cell.x);
        for (int frame = 0; frame < 6; ++frame) {
          const std::vector<Plane> planes = sequence.stored(map, frame);
          for (std::size_t c = 0; c < planes.size(); ++c) {
            const Plane expected = tabulate<float>(cell.x, cell.y, [&](int x, int y) {
              return planes[c].at(wrapped(x - gutter, 48), std::clamp(y - gutter, 0, 31));
            });
            CHECK((cut(sheet[c], {frame % 3 * cell.x, frame / 3 * cell.y}, cell).values == expected.values));
          }
        }
      }
    }
  }
}

TEST_CASE("one range serves the clip, nothing is clipped, and still water decodes to exactly zero") {
  const Workspace folder;
  const Bake exact(folder, kTile, "exact", "--set output.precision=float");
  for (const auto& [arguments, levels] : {std::pair{"--set output.format=png", 255.0},
                                          {"--set output.format=png16", 65535.0},
                                          {"--target unity", 2048.0}}) {
    const std::string named = arguments;
    const double steps = levels;
    CAPTURE(named);
    const Bake bake(folder, kTile, "out", named);
    // In doubles, from the stored integer, as the manifest's numbers are.
    const json& decode = bake.entry("height")["decode"];
    CHECK(decode["offset"].get<double>() +
              decode["scale"].get<double>() * (std::round(steps * bake.stored("height")[0].at(0, 0)) / steps) ==
          0);
    for (const char* map : {"height", "normal", "caustics"}) {
      for (int frame = 0; frame < 6; ++frame) {
        const double step = std::abs(bake.entry(map)["decode"]["scale"].get<double>()) / steps;
        const Plane expected = exact.values(map, frame)[0];
        CHECK(largest_difference(bake.values(map, frame)[0], expected) <=
              0.51 * step * (steps == 2048 ? std::max(2 * largest_magnitude(expected), 1.0) : 1));
      }
    }
  }
}

TEST_CASE("a range that clips says so") {
  const Workspace folder;
  const Bake bake(folder, with(kTile, R"({"output": {"format": "png", "range": {"height": 0.001}}})"), "out");
  CHECK(has(bake.run().err, "/output/range/height"));
  CHECK(has(bake.run().err, "clipped at 0.001"));
  CHECK(largest_magnitude(bake.values("height", 1)[0]) < 0.00102);
}

TEST_CASE("a PNG has no chunk that would make an importer convert its colours") {
  const Workspace folder;
  const Bake bake(folder, kTile, "out", "--set output.format=png");
  const std::string bytes = folder.read("out/" + bake.entry("normal")["files"][3].get<std::string>());
  for (const char* chunk : {"gAMA", "sRGB", "iCCP", "cHRM"}) CHECK(!has(bytes, chunk));
}

TEST_CASE("a pack holds its maps' channels, and a smaller map the mean of its texels") {
  const Workspace folder;
  const Bake plain(folder, kTile, "plain", "--set output.precision=float");
  const Bake packed(
      folder, with(kTile, R"({"output": {"maps": ["caustics"], "resolution": {"caustics": 24}, "precision": "float",
                                            "pack": [{"name": "all", "channels": ["normal.r", "normal.g", "height", "caustics"]}]}})"),
      "packed");
  CHECK(packed.manifest()["maps"].size() == 2);
  const std::vector<Plane> all = packed.values("all", 4);
  REQUIRE(all.size() == 4);
  CHECK(largest_difference(all[0], plain.values("normal", 4)[0]) < 1e-6);
  CHECK(largest_difference(all[1], plain.values("normal", 4)[1]) < 1e-6);
  CHECK(all[2].values == plain.values("height", 4)[0].values);
  const Plane full = plain.values("caustics", 4)[0];
  CHECK(all[3].values == full.values);
  CHECK(largest_difference(packed.values("caustics", 4)[0], tabulate<float>(24, 16, [&](int x, int y) {
                             return sum(cut(full, {2 * x, 2 * y}, {2, 2})) / 4;
                           })) < 1e-5);
}

TEST_CASE("motion vectors go at the crests' speed, and a shutter averages as a sinc") {
  const Workspace folder;
  const json scene = json::parse(R"({
    "domain": {"size": [8, 4], "resolution": 128, "edges": "wrap"}, "water": {"depth": 50},
    "sources": [{"type": "gerstner", "waves": [{"wavelength": 2, "steepness": 0.01, "direction": 90}]}],
    "time": {"frames": 3, "fps": 5, "start": 1}, "output": {"maps": ["height", "motion"], "precision": "float"}})");
  const Bake sharp(folder, scene, "sharp");
  const double frequency = std::sqrt(9.81 * kPi);
  const std::vector<Plane> motion = sharp.values("motion", 1);
  CHECK(sum(motion[1]) / 128 / 64 == doctest::Approx(frequency / kPi / 5).epsilon(0.05).scale(0));
  CHECK(largest_magnitude(motion[0]) < 0.005);
  const double turn = frequency / 5 / 2;
  const Bake blurred(folder, scene, "blurred", "--set time.shutter=1");
  CHECK(rms(blurred.values("height", 1)[0]) / rms(sharp.values("height", 1)[0]) ==
        doctest::Approx(std::sin(turn) / turn).epsilon(0.015).scale(0));
}

TEST_CASE("each layout that a budget lists fits it, and bakes") {
  const Workspace folder;
  const json scene = with(kTile, R"({"domain": {"resolution": [96, 64]}, "time": {"frames": 10}})");
  folder.write("scene.json", scene.dump());
  const Run run = folder.run("bake scene.json --dry-run --budget 64KiB --texture-format bc7 --json");
  REQUIRE_MESSAGE(run.status == 0, run.err);
  const json layouts = json::parse(run.out)["layouts"];
  CHECK(layouts.size() >= 3);
  for (const json& layout : layouts) {
    const Bake bake(
        folder, scene, "out",
        fmt::format("--set output.layout=atlas --set time.frames={} --set domain.resolution={} --set output.grid={}",
                    layout["frames"].dump(), layout["resolution"].dump(), layout["grid"].dump()));
    const std::size_t bytes = 3 * bake.stored("height")[0].values.size();
    CHECK(bytes == layout["bytes"]);
    CHECK(bytes <= 65536);
  }
}

TEST_CASE("a sheet that cannot be made is refused before solving, with layouts that would fit") {
  const Workspace folder;
  folder.write("scene.json", with(kTile, R"({"output": {"layout": "atlas"}})").dump());
  for (const char* arguments :
       {"--set output.grid=[4,2]", "--target three --set domain.resolution=1024 --set time.frames=64"}) {
    const Run run = folder.run(std::string("bake scene.json -o out ") + arguments);
    CHECK(run.status == 2);
    CHECK(has(run.err, "These would fit: "));
    CHECK(!fs::exists(folder / "out"));
  }
}

TEST_SUITE_END();

}  // namespace ripplebake::test
