// A second bake does only what it must, and ends with what a first would have.
#include "support/folders.h"
#include "support/images.h"

namespace ripplebake::test {
namespace {

TEST_SUITE_BEGIN("rebake");

TEST_CASE("an unchanged bake writes nothing, and still gives its warnings") {
  const PondFolder folder;
  const std::string unused = "--set shore.foam_width=3 ";
  const Run first = folder.bake(unused + "-q");
  CHECK(has(first.err, "no effect"));
  CHECK(folder.rebaked(unused).empty());
  const Run again = folder.bake(unused + "--json -q");
  CHECK(again.err == first.err);
  CHECK(json::parse(again.out)["up_to_date"] == true);
  CHECK(json::parse(again.out)["files"] == 0);
  REQUIRE(folder.shell("touch drops.csv && echo '// saved again' >>pond.json").status == 0);
  CHECK(folder.rebaked(unused).empty());
  CHECK(folder.written_by("bake pond.json -o out --force " + unused).size() == folder.contents("out").size());
}

TEST_CASE("a change redoes only what depends on it") {
  const PondFolder folder;
  const std::string manifest = "manifest.json";
  const std::vector<std::pair<std::string, Names>> steps = {
      {"light.elevation=60", {"caustics", manifest}},
      {"shore.band=0.2", {"pond_sdf.exr", manifest}},
      {"probes.0.position=[1.1,0.5]", {"pond_probes.csv", manifest}},
      {"output.maps.3=normal", {"normal", manifest}},
      {"output.resolution.height=32", {"height", manifest}},
      {"water.damping=1", {"height", "normal", "caustics", "pond_probes.csv", manifest}},
      {"output.format=png", {"height", "normal", "caustics", "pond_sdf.png", manifest}},
      {"output.range.caustics=4", {"caustics", manifest}},
      {"boundaries.0.radius=0.15", {"height", "normal", "caustics", "pond_sdf.png", "pond_probes.csv", manifest}}};
  std::string settings;
  REQUIRE(folder.bake().status == 0);
  for (const auto& step : steps) {
    settings += fmt::format(" --set '{}'", step.first);
    CAPTURE(settings);
    CHECK(folder.rebaked(settings) == step.second);
    for (const auto& named : folder.fresh(settings))
      CHECK_MESSAGE((folder.read("out/" + named.first) == named.second), named.first);
  }
}

TEST_CASE("an input counts by its content, whatever its size and time") {
  const PondFolder folder;
  REQUIRE(folder.bake().status == 0);
  REQUIRE(folder.shell("cp -p drops.csv old && sed -i s/1.2/1.3/ drops.csv && touch -r old drops.csv").status == 0);
  CHECK(folder.rebaked() == Names{"height", "caustics", "pond_probes.csv", "manifest.json"});

  const std::string mask = R"(--set 'boundaries=[{"type": "mask", "file": "mask.png"}]')";
  for (const double shore : {3.2, 3.6}) {
    write_soft_mask(folder / "mask.png", 64, 32, [&](Vec2 at) { return at.x < shore; });
    CHECK(folder.rebaked(mask).contains("pond_sdf.exr"));
  }
}

TEST_CASE("a missing or changed file is made again, and only that") {
  const PondFolder folder;
  for (const std::string format : {"exr", "png"}) {
    const std::string settings = "--set output.format=" + format;
    const std::string file = "height/pond_height_f0007." + format;
    const std::string bake = "bake pond.json -o out " + settings;
    const auto spoil = [&](const std::string& how) {
      REQUIRE(folder.shell(fmt::format("f=out/{}; {}", file, how)).status == 0);
    };
    fs::remove_all(folder / "out");
    REQUIRE(folder.run(bake).status == 0);
    for (const char* how :
         {"rm $f", "truncate -s 9 $f", "sleep 0.02; printf x | dd of=$f bs=1 seek=400 conv=notrunc"}) {
      spoil(how);
      CHECK(folder.written_by(bake) == Names{file, "manifest.json"});
    }
    spoil("cp -p $f old; printf xy | dd of=$f bs=1 seek=400 conv=notrunc; touch -r old $f");
    CHECK(folder.written_by(bake).empty());
    CHECK(folder.written_by(bake + " --verify") == Names{file, "manifest.json"});
    CHECK((folder.contents("out") == folder.fresh(settings)));
  }
}

TEST_CASE("a copy of the project and its bake needs only a new manifest") {
  const PondFolder folder;
  REQUIRE(folder.bake().status == 0);
  REQUIRE(folder.shell("mkdir moved && cp pond.json drops.csv moved && mv out gone && cp -r gone out").status == 0);
  CHECK(folder.written_by("bake moved/pond.json -o out") == Names{"manifest.json"});
}

TEST_CASE("a folder of the first release is baked over, and previewed") {
  const PondFolder folder;
  fs::copy(RIPPLEBAKE_SOURCE "/tests/released/0.1.0", folder / "old", fs::copy_options::recursive);
  CHECK(folder.run("preview old/baked -o pictures").status == 0);
  REQUIRE(folder.shell("cp -r old/baked kept").status == 0);
  const Run run = folder.run("bake old/scene.json -o old/baked");
  CHECK_MESSAGE(run.status == 0, run.err);
  const Run compared = folder.run("compare kept old/baked --tolerance 0.01");
  CHECK_MESSAGE(compared.status == 0, compared.out, compared.err);
}

TEST_CASE("Make and Ninja bake again when an input changes, and only then") {
  const PondFolder folder;
  folder.write("odd $name #1.json", R"({"extends": "pond.json"})");
  const std::string command = "'" RIPPLEBAKE_PROGRAM "' bake odd*.json -o out --depfile out.d -q && echo >>runs";
  folder.write("Makefile", fmt::format("out/manifest.json:\n\t{}\n-include out.d\n", command));
  folder.write("build.ninja",
               fmt::format("rule bake\n  command = {}\n  depfile = out.d\nbuild out/manifest.json: bake\n", command));
  for (const char* tool : {"make", "ninja"}) {
    const auto runs_after = [&](const std::string& change) {
      const Run run = folder.shell(fmt::format("sleep 0.02; {}; : >runs; {} && {}", change, tool, tool));
      REQUIRE_MESSAGE(run.status == 0, run.out, run.err);
      return folder.read("runs").size();
    };
    CHECK(runs_after("rm -rf out out.d") == 1);
    CHECK(runs_after("true") == 0);
    for (const char* file : {"drops.csv", "pond.json", "odd*.json"})
      CHECK(runs_after(std::string("touch ") + file) == 1);
  }
  const Run mistaken = folder.bake("--depfile drops.csv");
  CHECK(mistaken.status == 2);
  CHECK(folder.read("drops.csv").starts_with("x,y"));
}

TEST_CASE("--watch bakes on each save, and outlives a bad one") {
  const PondFolder folder;
  const Run run =
      folder.shell(": >log; timeout 60 '" RIPPLEBAKE_PROGRAM R"(' bake pond.json -o out --watch 2>log & job=$!
    await() { while kill -0 $job && [ $(grep -c "$1" log) -lt $2 ]; do sleep 0.02; done; }
    await watching 1; cp pond.json good; echo } >>pond.json
    await error: 1; sed s/12/5/ good >pond.json
    await watching 2; echo 1,0.5,0 >>drops.csv
    await watching 3; kill $job)");
  CHECK_MESSAGE(run.status == 0, folder.read("log"));
  CHECK(folder.files("out/height").size() == 5);
  CHECK((folder.contents("out") == folder.fresh()));
}

TEST_SUITE_END();

}  // namespace
}  // namespace ripplebake::test
