// Kills, and surroundings that fail. Each ends in a clear message or a right result, and the same command then
// finishes.
#include <unistd.h>

#include <chrono>

#include "core/random.h"
#include "core/text.h"
#include "support/folders.h"

namespace ripplebake::test {
namespace {

using Contents = std::map<std::string, std::string>;

// Every file under a final name is whole, and a manifest is there only with all of its own bake.
void check_whole(const Contents& found, const std::vector<Contents>& bakes) {
  for (const auto& named : found) {
    const auto has_it = [&](const Contents& bake) {
      return bake.contains(named.first) && bake.at(named.first) == named.second;
    };
    const auto bake = std::find_if(bakes.begin(), bakes.end(), has_it);
    REQUIRE_MESSAGE(bake != bakes.end(), named.first);
    if (named.first == "manifest.json") REQUIRE(std::includes(found.begin(), found.end(), bake->begin(), bake->end()));
  }
}

std::string with_faulty_loader(const Workspace& folder) {
  fs::create_directory(folder / "loader");
  fs::copy_file(RIPPLEBAKE_FAULTS, folder / "loader/libvulkan.so.1");
  return "VK_INSTANCE_LAYERS= LD_LIBRARY_PATH=loader ";
}

TEST_SUITE_BEGIN("faults");

TEST_CASE("killed at 50 random moments, it finishes to the same files without redoing any") {
  const PondFolder folder;
  const std::string common = "--set time.frames=30 --set domain.resolution=96 ";
  const std::vector<std::string> settings{common, common + "--set water.damping=2", common + "--set output.format=png"};
  std::vector<Contents> bakes;
  bakes.reserve(settings.size());
  const auto started = std::chrono::steady_clock::now();
  for (const std::string& each : settings) bakes.push_back(folder.fresh(each));
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count() / 3;
  folder.write("out/height/notes.txt", "mine");
  for (Contents& bake : bakes) bake["height/notes.txt"] = "mine";

  Random random(7);
  for (int kills = 0, round = 0; kills < 50; ++round) {
    REQUIRE(round < 1000);
    const std::size_t scene = round % settings.size();
    if (scene == 2) REQUIRE(folder.shell("rm -f out/manifest.json out/*/*.png").status == 0);
    const Run run = folder.bake(settings[scene],
                                fmt::format("timeout --foreground -s KILL {:.4f}", 1e-3 + seconds * random.uniform()));
    REQUIRE_MESSAGE((run.status == 0 || run.status == 137 || run.status == 124), run.err);
    kills += run.status == 0 ? 0 : 1;
    const Contents left = folder.contents("out");
    check_whole(left, bakes);
    if (random.uniform() < 0.3) continue;
    for (const std::string& file : folder.written_by("bake pond.json -o out " + settings[scene])) {
      // Only PNGs are sure to be this scene's: another's first frames may be the very same.
      if (file.ends_with(".png")) CHECK_MESSAGE(!left.contains(file), file);
    }
    const Contents finished = folder.contents("out");
    REQUIRE(std::includes(finished.begin(), finished.end(), bakes[scene].begin(), bakes[scene].end()));
  }
}

TEST_CASE("Ctrl-C ends it, and what it had finished is kept") {
  const PondFolder folder;
  const std::string settings = "--set time.frames=200 --set water.damping=0.1 --set output.compression=piz";
  folder.write("bake.sh", "echo $$ >pid; exec env --default-signal=INT '" RIPPLEBAKE_PROGRAM
                          "' bake pond.json -o out " +
                              settings);
  const Run run = folder.shell(
      "sh bake.sh & while kill -0 $! && [ ! -e out/height/pond_height_f0009.exr ]; do :; done; kill -INT $(cat pid); "
      "wait $!");
  CHECK(run.status == 130);
  const Contents left = folder.contents("out");
  CHECK(!left.contains("manifest.json"));
  for (const std::string& file : folder.written_by("bake pond.json -o out " + settings)) CHECK(!left.contains(file));
  CHECK((folder.contents("out") == folder.fresh(settings)));
}

TEST_CASE("two bakes into one folder leave one of them, whole") {
  const PondFolder folder;
  const std::vector bakes{folder.fresh(), folder.fresh("--set water.damping=2")};
  for (int round = 0; round < 10; ++round) {
    const Run run = folder.bake("-q --force --set water.damping=2; wait",
                                "'" RIPPLEBAKE_PROGRAM "' bake pond.json -o out -q --force &");
    CHECK_MESSAGE((run.err.empty() || has(run.err, "another bake")), run.err);
    CHECK(std::count(bakes.begin(), bakes.end(), folder.contents("out")) == 1);
  }
}

TEST_CASE("a full disk") {
  const PondFolder folder;
  for (const std::string settings : {"", "--set output.format=png"}) {
    const Contents whole = folder.fresh(settings);
    for (const int room : {0, 10, 3000, 20'000, 45'000}) {
      fs::remove_all(folder / "out");
      const Run run =
          folder.bake(settings, fmt::format("ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD='{}' FAULT_DISK_BYTES={}",
                                            RIPPLEBAKE_FAULTS, room));
      CHECK(run.status == 1);
      CHECK_MESSAGE(has(run.err, "No space left on device"), run.err);
      check_whole(folder.contents("out"), {whole});
      CHECK(folder.bake(settings).status == 0);
      CHECK((folder.contents("out") == whole));
    }
  }
}

TEST_CASE("a read-only folder") {
  const PondFolder folder;
  const std::string as_a_user = geteuid() == 0 ? "setpriv --bounding-set=-dac_override --inh-caps=-dac_override" : "";
  const Contents whole = folder.fresh();
  REQUIRE(folder.bake().status == 0);
  REQUIRE(folder.shell("chmod -R a-w out").status == 0);
  CHECK(folder.bake("", as_a_user).status == 0);
  const Run run = folder.bake("--set water.damping=2", as_a_user);
  CHECK(run.status == 1);
  CHECK_MESSAGE(has(run.err, "cannot write: Permission denied"), run.err);
  CHECK((folder.contents("out") == whole));
  REQUIRE(folder.shell("chmod -R u+w out").status == 0);
}

TEST_CASE("a Vulkan device that is lost, or out of memory") {
  const PondFolder folder;
  const std::string loader = with_faulty_loader(folder);
  const Contents whole = folder.fresh("--backend vulkan");
  for (const auto& fault : std::vector<std::pair<std::string, std::string>>{{"FAULT_SUBMITS=0", "lost"},
                                                                            {"FAULT_SUBMITS=7", "lost"},
                                                                            {"FAULT_ALLOCATIONS=0", "memory"},
                                                                            {"FAULT_ALLOCATIONS=9", "memory"}}) {
    fs::remove_all(folder / "out");
    const Run run = folder.bake("--backend vulkan", loader + fault.first);
    CHECK(run.status == 1);
    CHECK_MESSAGE((has(run.err, "error: Vulkan could not") && has(run.err, fault.second)), run.err);
    check_whole(folder.contents("out"), {whole});
  }
  CHECK(folder.bake("--backend vulkan").status == 0);
  CHECK((folder.contents("out") == whole));
  CHECK(folder.rebaked("--backend cpu").contains("height"));
}

TEST_CASE("no Vulkan loader") {
  const PondFolder folder;
  for (const char* name : {"none/libvulkan.so", "none/libvulkan.so.1"}) folder.write(name, "");
  const Run named = folder.bake("--backend vulkan", "LD_LIBRARY_PATH=none");
  CHECK(named.status == 1);
  CHECK(has(named.err, "no Vulkan loader"));
  CHECK(has(folder.run("bake ocean --dry-run", "LD_LIBRARY_PATH=none").err, "back end: cpu"));
  CHECK(folder.bake("", "LD_LIBRARY_PATH=none").status == 0);
}

#ifndef __SANITIZE_ADDRESS__  // which needs terabytes of address space
TEST_CASE("every limit is refused within 2 GB of memory") {
  const PondFolder folder;
  const auto repeated = [](const std::string& part, int count) {
    std::string all = part;
    for (int i = 1; i < count; ++i) all += "," + part;
    return all;
  };
  const auto scene = [&](const std::string& name, const std::string& keys) {
    return folder.write(name, R"({"extends": "pond.json", )" + keys + "}");
  };
  folder.write("huge.pgm", "P5 40000 40000 255\n" + std::string(99, 'x'));
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"pond.json --set domain.resolution=16385", "16384"},
      {scene("image.json", R"("boundaries": [{"type": "mask", "file": "huge.pgm"}])"), "32768"},
      {"pond.json --set time.frames=100001", "100000"},
      {scene("sources.json", R"("sources": [)" + repeated(R"({"type": "rain"})", 1'000'001) + "]"), "1000000"},
      {scene("points.json", R"("boundaries": [{"type": "polygon", "points": [)" + repeated("[1,2]", 1'000'001) + "]}]"),
       "1000000"},
      {R"(pond.json --set 'sources=[{"type": "rain", "rate": 1e6}]' --set time.frames=9000)", "100000000"},
      {folder.write("large.json", std::string((64 << 20) + 1, ' ')), "64 MiB"},
      {scene("deep.json", R"("seed": )" + std::string(99, '[') + std::string(99, ']')), "limit of 64"},
      {folder.write("cycle.json", R"({"extends": "cycle.json"})"), "cycle"},
      {"pond.json --set time.loop=true --set water.damping=0.001", "1000 clip"},
      {"pond.json --set domain.resolution=16384", "memory"}};
  for (const auto& each : cases) {
    const Run run = folder.run("bake -o out " + each.first, "ulimit -v 2000000;");
    CHECK(run.status == 2);
    CHECK_MESSAGE(has(replaced(run.err, ",", ""), each.second), run.err);
  }
  CHECK(!fs::exists(folder / "out"));
}
#endif

TEST_SUITE_END();

}  // namespace
}  // namespace ripplebake::test
