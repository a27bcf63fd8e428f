// Parts, batches, and the commands that tell whether a bake has changed.
#include "support/folders.h"

namespace ripplebake::test {
namespace {

void bake_shards(const Workspace& folder, const std::string& bake, int count) {
  const Run run = folder.shell(fmt::format("seq 0 {} | xargs -P {} -I @ '{}' {} -q --shard @/{}", count - 1, count,
                                           RIPPLEBAKE_PROGRAM, bake, count));
  REQUIRE_MESSAGE(run.status == 0, run.err);
}

TEST_SUITE_BEGIN("farm");

TEST_CASE("shards that run at once, and then merge, give the very files of one run") {
  const PondFolder folder;
  const std::string small = " --set domain.resolution=40 --set time.frames=8 --set time.fps=5";
  for (
      const std::string& scene : std::vector<std::string>{
          "pond.json", "pond.json --set output.format=png --set output.events=true",
          "pond.json --set output.layout=atlas --target godot",
          R"(pond.json --set time.shutter=0.6 --set time.loop=true --set water.damping=5 --set 'output.maps=["motion", "drift", "displacement"]')",
          "ocean" + small, "beach" + small, "wake" + small, "rain-loop" + small, "pool-tile" + small, "island" + small,
          R"(stream --set domain.resolution=96 --set time.frames=4 --set 'output.maps=["flow", "foam", "height"]')"}) {
    CAPTURE(scene);
    REQUIRE(folder.shell("rm -rf one parts").status == 0);
    REQUIRE(folder.run("bake -o one " + scene).status == 0);
    bake_shards(folder, "bake -o parts " + scene, 5);
    CHECK(!fs::exists(folder / "parts/manifest.json"));
    const Run merged = folder.run("merge parts");
    REQUIRE_MESSAGE(merged.status == 0, merged.err);
    CHECK(folder.files("parts") == folder.files("one"));
    for (const auto& named : folder.contents("one"))
      CHECK_MESSAGE((folder.read("parts/" + named.first) == named.second), named.first);
    CHECK(json::parse(folder.run("bake --json -o parts " + scene).out)["up_to_date"] == true);
    CHECK(folder.run("merge parts").status == 0);
  }
}

TEST_CASE("parts from other machines are copied together") {
  const PondFolder folder;
  const std::string png = " --set output.format=png16";
  REQUIRE(folder.run("bake pond.json -o here --frames 0-4" + png).status == 0);
  REQUIRE(folder.run("bake pond.json -o there --frames 3-11" + png).status == 0);
  REQUIRE(folder.shell("cp -r here out && cp -r there/. out").status == 0);
  CHECK(folder.run("merge out").status == 0);
  CHECK((folder.contents("out") == folder.fresh(png)));
}

TEST_CASE("merge names the frames that are missing, changed, or of another scene") {
  const PondFolder folder;
  const auto refusal_of_merge = [&] {
    const Run run = folder.run("merge out");
    CHECK(run.status == 2);
    CHECK(!fs::exists(folder / "out/manifest.json"));
    return run.err;
  };
  CHECK(has(refusal_of_merge(), "no parts"));
  CHECK(folder.written_by("bake pond.json -o out --frames 2-2") ==
        Names{"caustics/pond_caustics_f0002.exr", "height/pond_height_f0002.exr"});
  CHECK(has(refusal_of_merge(), "frames 0-1, 3-11 are missing"));
  REQUIRE(folder.bake("--frames 3-11 --set water.damping=2").status == 0);
  REQUIRE(folder.shell("sleep 0.02").status == 0);
  REQUIRE(folder.bake("--frames 0-1").status == 0);
  CHECK(has(refusal_of_merge(),
            "frames 3-11 are missing; bake them with --frames. Some parts here are from another scene"));
  REQUIRE(folder.bake("--frames 3-11").status == 0);
  fs::resize_file(folder / "out/height/pond_height_f0005.exr", 500);
  CHECK(has(refusal_of_merge(), "pond_height_f0005.exr: missing, or changed"));
  CHECK(folder.written_by("bake pond.json -o out --frames 3-11") == Names{"height/pond_height_f0005.exr"});
  CHECK(folder.run("merge out").status == 0);
  CHECK((folder.contents("out") == folder.fresh()));

  for (const char* arguments :
       {"--frames 5-4", "--frames 0-12", "--frames 3", "--frames -1-3", "--shard 4/4", "--shard 0/0", "--shard half"})
    CHECK_MESSAGE(folder.bake(arguments).status == 2, std::string(arguments));
}

TEST_CASE("a batch bakes folders and sweeps, past a bad scene, as separate runs would") {
  const PondFolder folder;
  folder.write("scenes/_base.json", R"({"extends": "../pond.json"})");
  folder.write("scenes/calm.json", R"({"extends": "_base.json"})");
  folder.write("scenes/bad <&>.JSON", R"({"extends": "_base.json", "sead": 1})");
  const std::string batch =
      "batch scenes pond.json -o all --sweep water.depth=0.25,1 --sweep output.format=exr,png --report report.json "
      "--junit report.xml";
  const Run run = folder.run(batch + " --json");
  CHECK(run.status == 2);
  CHECK(has(run.err, "/sead"));
  const json report = json::parse(run.out);
  CHECK(report == json::parse(folder.read("report.json")));
  CHECK((report["scenes"].size() == 12 && report["failed"] == 4));
  CHECK((folder.contents("all/pond_depth-1_format-png") ==
         folder.fresh("--set water.depth=1 --set output.format=png --set name=pond_depth-1_format-png")));
  CHECK(fs::exists(folder / "all/calm_depth-0.25_format-exr/manifest.json"));
  CHECK(folder
            .shell(R"(/usr/bin/python3 -c 'import xml.etree.ElementTree as xml
cases = xml.parse("report.xml").findall(".//testcase")
print(len(cases), sum(case.find("failure") is not None for case in cases), cases[0].get("name"))')")
            .out == "12 4 bad <&>_depth-0.25_format-exr\n");

  fs::remove(folder / "scenes/bad <&>.JSON");
  const Run again = folder.run(batch + " --json");
  CHECK(again.status == 0);
  const json second = json::parse(again.out);
  for (const json& scene : second["scenes"]) CHECK(scene["up_to_date"] == true);
}

TEST_CASE("two scenes of one name are refused before any is baked") {
  const PondFolder folder;
  folder.write("other.json", R"({"extends": "pond.json", "name": "Pond"})");
  const Run run = folder.run("batch drop pond.json other.json -o all");
  CHECK(run.status == 2);
  CHECK(has(run.err, "pond.json and other.json"));
  CHECK(folder.run("batch pond.json -o all --report pond.json").status == 2);
  CHECK(!fs::exists(folder / "all"));
}

TEST_CASE("a batch on Vulkan starts one device") {
  const PondFolder folder;
  const Run run = folder.run("batch pond.json -o all --sweep seed=1,2,3 --backend vulkan", "VK_LOADER_DEBUG=layer");
  CHECK(run.status == 0);
  const std::size_t first = run.err.find("vkCreateDevice layer callstack");
  CHECK((first != std::string::npos && first == run.err.rfind("vkCreateDevice layer callstack")));
  CHECK((folder.contents("all/pond_seed-3") == folder.fresh("--backend vulkan --set seed=3 --set name=pond_seed-3")));
}

TEST_CASE("a lock file notices a changed asset, and nothing else") {
  const PondFolder folder;
  REQUIRE(folder.run("batch pond.json -o all").status == 0);
  REQUIRE(folder.run("lock all -o water.lock").status == 0);
  REQUIRE(folder.shell("mkdir moved && cp pond.json drops.csv moved").status == 0);
  REQUIRE(folder.run("batch moved -o again").status == 0);
  CHECK(folder.run("lock again --check water.lock").status == 0);
  REQUIRE(folder.run("batch moved -o again --set domain.origin=[0.0,0e0]").status == 0);
  CHECK(folder.run("lock again --check water.lock").status == 0);
  REQUIRE(folder.run("batch moved -o again --set shore.band=0.3").status == 0);
  fs::remove(folder / "again/pond/pond_probes.csv");
  const Run run = folder.run("lock again --check water.lock");
  CHECK(run.status == 1);
  CHECK(run.out == "pond/manifest.json: changed\npond/pond_probes.csv: missing\npond/pond_sdf.exr: changed\n");
  CHECK(folder.run("lock all --check pond.json").status == 2);
  CHECK(folder.run("lock all -o pond.json").status == 2);
  REQUIRE(folder.run("bake pond.json -o all/half --shard 0/2").status == 0);
  CHECK(has(folder.run("lock all").err, "all/half: this bake is not finished"));
}

TEST_CASE("a comparison is of values, within a tolerance") {
  const PondFolder folder;
  REQUIRE(folder.bake().status == 0);
  const auto compared_with = [&](const std::string& settings, const std::string& tolerance) {
    folder.fresh(settings);
    return folder.run("compare out fresh " + tolerance);
  };
  CHECK(compared_with("--set output.layout=atlas", "").status == 0);
  CHECK(compared_with("--set output.format=png16", "").status == 1);
  CHECK(compared_with("--set output.format=png16", "--tolerance 0.001").status == 0);
  const Run lit = compared_with("--set light.elevation=50", "--tolerance 0.001");
  CHECK((lit.status == 1 && lit.out.starts_with("caustics: differs by") && !has(lit.out, "height")));
  CHECK(compared_with("--set time.frames=4", "--tolerance 1").out == "frames: 12 against 4\n");
  CHECK(compared_with("--set probes.0.position=[1.2,0.4]", "--tolerance 0.01").out == "pond_probes.csv: differs\n");
  CHECK(folder.run("compare out nowhere").status == 2);
}

TEST_SUITE_END();

}  // namespace
}  // namespace ripplebake::test
