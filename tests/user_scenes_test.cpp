// What must hold of any scene that a user writes, tried on the seeded ones of support/user_scenes.h.
#include "support/user_scenes.h"

#include <fmt/core.h>

#include <chrono>

#include "support/wave_trains.h"

namespace ripplebake::test {
namespace {

// What two resolutions must agree on.
struct Summary {
  double height = 0;  // m, root-mean-square over the water and the clip
  double level = 0;   // m, of a river's surface, weighted by its discharge
  double speed = 0;   // m/s, likewise
};

Summary check_river(const Job& job) {
  const Stream& stream = *job.shore.stream;
  const Grid& grid = job.scene.texels;
  CHECK(job.convergence->discharge_error < 0.01);
  // From the maps themselves. A texel that a bank or a fall cuts counts whole, so a single column may be out.
  std::vector<double> columns;
  Summary summary;
  double weights = 0;
  for (int x = 0; x < grid.width; ++x) {
    double& discharge = columns.emplace_back();
    for (int y = 0; y < grid.height; ++y) {
      const double speed = std::hypot(stream.east.at(x, y), stream.north.at(x, y));
      const double weight = stream.depth.at(x, y) * speed;
      discharge += stream.depth.at(x, y) * stream.east.at(x, y) * grid.dy();
      weights += weight;
      summary.level += weight * stream.surface.at(x, y);
      summary.speed += weight * speed;
    }
  }
  std::sort(columns.begin(), columns.end());
  CHECK(columns[columns.size() / 2] == within(job.convergence->discharge, 0.02));
  CHECK(columns[columns.size() / 10] == within(job.convergence->discharge, 0.1));
  CHECK(columns[columns.size() * 9 / 10] == within(job.convergence->discharge, 0.1));
  return {0, summary.level / weights, summary.speed / weights};
}

// Out to the far edge, or on a beach to where it is a tenth of a wavelength deep.
void check_swell_arrives(const Job& job, const Swell& swell, const std::vector<Plane>& frames) {
  const Grid& grid = job.scene.texels;
  const int column = job.scene.terrain ? grid.width * 6 / 10 : grid.width - 1;
  double squares = 0;
  for (const Plane& heights : frames) {
    for (int y = 0; y < grid.height / 2; ++y) squares += square(heights.at(column, y));
  }
  const double amplitude = std::sqrt(4 * squares / grid.height / static_cast<double>(frames.size()));
  // Shoaling first lowers a wave by up to 9%, and a rock may shade a part of the edge.
  const bool is_plain = !job.scene.terrain && job.scene.boundaries.empty();
  CHECK(amplitude > (is_plain ? 0.9 : 0.75) * swell.amplitude);
}

Summary check_scene(UserScene user, int resolution) {
  user.scene["domain"]["resolution"] = resolution;
  CAPTURE(resolution);
  Job job = solved_job(user.scene);
  Summary summary = job.scene.flow ? check_river(job) : Summary{};
  if (!job.scene.has_waves()) return summary;

  CHECK(job.waves.solver().steps.predicted_error <= 0.1);
  Simulation water(std::move(job));
  const Scene& scene = water.job().scene;
  std::vector<Plane> frames;
  for (int frame = 0; frame < water.job().clip.frames; ++frame) {
    const Plane& heights = frames.emplace_back(water.height(frame));
    summary.height = std::hypot(summary.height, rms(heights) / std::sqrt(water.job().shore.water_share));
    CHECK(largest_magnitude(heights) < (scene.has_uneven_bed() ? INFINITY : scene.water.depth));
    // A drop begins at rest, so all the energy that there will ever be is in its first heights.
    if (std::holds_alternative<Drop>(scene.sources[0]) && !scene.time.loops && water.job().waves.standing.empty())
      CHECK(rms(heights) < 1.02 * rms(frames[0]));
  }
  CHECK(summary.height > 0);
  if (const Swell* swell = std::get_if<Swell>(scene.sources.data())) check_swell_arrives(water.job(), *swell, frames);
  return summary;
}

void check_seeds(int first, int end, int resolution, const fs::path& real_terrains) {
  for (int seed = first; seed < end; ++seed) {
    const Workspace folder;
    const UserScene user = user_scene(seed, folder, real_terrains);
    CAPTURE(seed);
    CAPTURE(user.scene.dump());
    const auto started = std::chrono::steady_clock::now();
    try {
      const Summary fine = check_scene(user, 2 * resolution);
      const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - started;
      const Summary draft = check_scene(user, resolution);
      // A default drop is under a texel wide at 64, and then mostly fades out.
      if (fine.height > 0 &&
          (resolution >= 128 || user.subject != Subject::pond || user.scene["sources"][0].contains("radius")))
        CHECK(draft.height == within(fine.height, 0.25));
      if (user.scene.contains("flow")) {
        // A stream that is narrower than a texel is spread over it, and is slower for that.
        CHECK(draft.speed == within(fine.speed, user.subject == Subject::valley ? 0.4 : 0.15));
        const double relief =
            user.scene.contains("terrain") ? user.scene["terrain"]["scale"] : user.scene["flow"]["river"]["depth"];
        CHECK(std::abs(draft.level - fine.level) < 0.15 * relief);
      }
      fmt::print("seed {}: {:.1f} s at {}\n", seed, taken.count(), 2 * resolution);
    } catch (const std::exception& error) {
      // Ground that rises above the whole inlet is the one thing here that may be refused.
      CHECK_MESSAGE(has(error.what(), "no way from this inlet"), std::string(error.what()));
      fmt::print("seed {}: refused\n", seed);
    }
  }
}

// RIPPLEBAKE_USER_SCENES=FIRST,END,TEXELS tries those seeds in place of the usual few, at TEXELS and twice as many.
TEST_CASE("scenes such as users write come out right" * doctest::test_suite("user-scenes")) {
  const fs::path assets = fs::path(RIPPLEBAKE_TEST_DATA) / "assets";
  const char* asked = std::getenv("RIPPLEBAKE_USER_SCENES");
  if (asked == nullptr) return check_seeds(0, 2 * kSubjects, 64, {});
  const json numbers = json::parse(fmt::format("[{}]", asked));
  check_seeds(numbers.at(0), numbers.at(1), numbers.at(2), fs::is_directory(assets) ? assets : fs::path());
}

}  // namespace
}  // namespace ripplebake::test
