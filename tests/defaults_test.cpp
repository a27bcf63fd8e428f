// The defaults that follow the scene, each tried on the shortest scene for its job.
#include "bake/estimate.h"
#include "support/wave_trains.h"

namespace ripplebake::test {
namespace {

double chosen(const Job& job, const char* pointer) { return job.scene.resolved->at(json::json_pointer(pointer)); }

bool notes_say(const Job& job, const std::string& text) {
  const std::vector<std::string> notes = job.notes();
  return std::any_of(notes.begin(), notes.end(), [&](const std::string& note) { return has(note, text); });
}

// Of a wave that passes a point, from frames that span one of its periods evenly.
double amplitude_over(const std::vector<Plane>& frames, const Grid& grid, Vec2 at) {
  double squares = 0;
  for (const Plane& heights : frames) squares += square(blend_at(heights, grid.to_cells(at)));
  return std::sqrt(2 * squares / static_cast<double>(frames.size()));
}

std::vector<Plane> all_heights(Simulation& water) {
  std::vector<Plane> frames(water.job().clip.frames);
  for (int frame = 0; frame < std::ssize(frames); ++frame) frames[frame] = water.height(frame);
  return frames;
}

}  // namespace

TEST_SUITE_BEGIN("defaults");

TEST_CASE("a pond keeps a pond's defaults, and says nothing of them") {
  const Job job = prepare_job(scene_of(json::parse(R"({"domain": {"size": [9, 4], "resolution": 64},
    "sources": [{"type": "impulse"}, {"type": "rain"}, {"type": "boat", "path": [[0, 2], [9, 2]]}]})")));
  CHECK((job.scene.water.depth == 0.5 && job.scene.water.damping == 0.5 && job.clip.start == 0));
  CHECK(chosen(job, "/sources/0/radius") == 0.03);
  CHECK(chosen(job, "/sources/0/amplitude") == 0.01);
  CHECK((*job.scene.resolved)["sources"][1]["radius"] == json{0.015, 0.03});
  CHECK((*job.scene.resolved)["sources"][1]["amplitude"] == json{0.001, 0.003});
  CHECK(chosen(job, "/sources/1/rate") == 2);
  CHECK(job.notes().empty());
}

TEST_CASE("a swell has crossed the picture by the first frame, at nearly its full height, at any scale") {
  for (const double size : {0.4, 40.0, 4000.0}) {
    CAPTURE(size);
    const double period = std::sqrt(2 * kPi * size / 8 / 9.81);
    Simulation water(
        {{"domain", {{"size", {size, size / 8}}, {"resolution", 128}, {"edges", {{"west", "open"}, {"east", "open"}}}}},
         {"water", {{"viscosity", 0}, {"surface_tension", 0}}},
         {"sources", {{{"type", "swell"}, {"edge", "west"}, {"period", period}, {"amplitude", size / 1000}}}},
         {"time", {{"frames", 4}, {"fps", 4 / period}}}});
    const double far = amplitude_over(all_heights(water), water.grid(), {0.97 * size, size / 16});
    CHECK(far > 0.9 * size / 1000);
    CHECK(far < 1.03 * size / 1000);
    for (const char* key : {"water.damping is", "time.start is"}) CHECK(notes_say(water.job(), key));
  }
}

TEST_CASE("a swell reaches the surf at its height, times shoaling") {
  Simulation water(json::parse(R"({"domain": {"size": [480, 40], "resolution": 128, "edges": {"west": "open"}},
    "terrain": {"rows": [[-10, 2], [-10, 2]]}, "time": {"loop": true, "fps": 1, "frames": 12},
    "sources": [{"type": "swell", "edge": "west", "period": 12, "amplitude": 0.7}]})"));
  const Water& sea = water.job().scene.water;
  const double shoaling = std::sqrt(true_group_speed(sea, 10, 12) / true_group_speed(sea, 4, 12));
  CHECK(amplitude_over(all_heights(water), water.grid(), {240, 20}) == within(0.7 * shoaling, 0.1));
}

TEST_CASE("a breakwater casts the shadow that it would with no damping at all") {
  json scene = json::parse(R"({"domain": {"size": [250, 250], "resolution": 96, "edges": "open"},
    "boundaries": [{"type": "box", "center": [100, 125], "size": [10, 150]}], "time": {"frames": 4, "fps": 1},
    "sources": [{"type": "gerstner", "waves": [{"wavelength": 25, "amplitude": 0.5}]}]})");
  Simulation water(scene);
  const std::vector<Plane> frames = all_heights(water);
  const double behind = amplitude_over(frames, water.grid(), {125, 125});
  CHECK(behind < 0.18);
  CHECK(amplitude_over(frames, water.grid(), {125, 240}) == within(0.5, 0.25));
  scene["water"]["damping"] = 0;
  scene["time"]["start"] = water.job().clip.start;
  Simulation undamped(scene);
  CHECK(std::abs(behind - amplitude_over(all_heights(undamped), water.grid(), {125, 125})) < 0.03);
}

TEST_CASE("a wake reaches the picture's edge, from a canal to a coast") {
  for (const double size : {12.0, 1200.0}) {
    const double speed = std::sqrt(9.81 * size / 8 / (2 * kPi));
    json scene = {{"domain", {{"size", {size, size / 2}}, {"resolution", 128}, {"edges", "open"}}},
                  {"sources",
                   {{{"type", "boat"},
                     {"path", {{-size, size / 4}, {2 * size, size / 4}}},
                     {"speed", speed},
                     {"length", size / 10}}}},
                  {"time", {{"start", 1.9 * size / speed}, {"frames", 1}}}};
    const auto at_far_edge = [&] {
      const Plane heights = Simulation(scene).height(0);
      return rms(tabulate<float>(16, heights.height, [&](int x, int y) { return heights.at(x, y); }));
    };
    const double by_default = at_far_edge();
    scene["water"]["damping"] = 0;
    CHECK_MESSAGE(by_default > 0.5 * at_far_edge(), size);
  }
}

TEST_CASE("a closed loop settles, however large") {
  const json scene = json::parse(R"({"domain": {"size": [3000, 2000], "resolution": 96}, "sources": [{"type": "rain"}],
    "boundaries": [{"type": "circle", "center": [900, 700], "radius": 300}], "time": {"loop": true, "frames": 4, "fps": 1}})");
  Simulation water(scene);
  const Plane first = water.height(0);
  CHECK(relative_error(water.height(4), first) < 1e-4);
  CHECK(notes_say(water.job(), "so that the loop settles"));
}

TEST_CASE("a sea with no depth given is deep for its waves, and one that is given is kept") {
  json scene = json::parse(R"({"domain": {"size": [250, 250], "resolution": 64, "edges": "wrap"},
    "sources": [{"type": "gerstner", "waves": [{"wavelength": 50, "amplitude": 1}]}], "output": {"maps": ["displacement"]}})");
  Simulation deep(scene);
  CHECK(largest_magnitude(deep.map("displacement", 0)[0]) == within(1, 0.02));
  CHECK(chosen(deep.job(), "/water/depth") == 25);
  scene["water"]["depth"] = 0.5;
  CHECK(largest_magnitude(Simulation(scene).map("displacement", 0)[0]) == within(1 / std::tanh(kPi / 50), 0.02));
}

TEST_CASE("enclosed water has its own fetch") {
  json scene =
      json::parse(R"({"domain": {"size": [100, 80], "resolution": 128, "edges": "open"}, "sources": [{"type": "wind"}],
    "boundaries": [{"type": "box", "center": [50, 40], "size": [60, 20], "invert": true}]})");
  const auto fetch = [&] { return chosen(prepare_job(scene_of(scene)), "/sources/0/fetch"); };
  CHECK(fetch() == within(60, 0.03));
  scene["sources"][0]["direction"] = 90;
  CHECK(fetch() == within(20, 0.03));
  // A coast with the sea to its south: a wind from the sea has come far, and one from the land has not.
  scene["boundaries"] = {{{"type", "box"}, {"center", {50, 80}}, {"size", {200, 60}}}};
  CHECK(fetch() == 5000);
  scene["sources"][0]["direction"] = -90;
  CHECK(fetch() == within(50, 0.03));
}

TEST_CASE("a drop's default radius follows the domain, never the resolution") {
  for (const double size : {20.0, 2000.0}) {
    for (const int resolution : {128, 512}) {
      const Scene scene = scene_of({{"domain", {{"size", {size, size}}, {"resolution", resolution}}},
                                    {"sources", {{{"type", "impulse"}}, {{"type", "rain"}}}}});
      CHECK(std::get<Drop>(scene.sources[0]).radius == within(size / 100, 1e-9));
      CHECK(std::get<Rain>(scene.sources[1]).radius.high == within(size / 100, 1e-9));
      CHECK(scene.warnings.empty());
    }
  }
}

TEST_CASE("whitecaps cover as much of a draft as of a finer picture") {
  json scene = json::parse(R"({"domain": {"size": [500, 500], "edges": "wrap"}, "output": {"maps": ["foam"]},
    "sources": [{"type": "wind", "speed": 15, "fetch": 100000}], "time": {"fps": 2, "frames": 1, "start": 4}})");
  const auto cover_at = [&](int resolution) {
    scene["domain"]["resolution"] = resolution;
    const Plane foam = Simulation(scene).map("foam", 0)[0];
    return static_cast<double>(std::ranges::count_if(foam.values, [](float cover) { return cover > 0.2; })) /
           square(resolution);
  };
  const double draft = cover_at(256);
  CHECK(draft > 0.002);
  CHECK(cover_at(768) == within(draft, 0.25));
}

TEST_CASE("the estimate for waves on a river counts the waves") {
  const json scene = json::parse(R"({"extends": "stream", "domain": {"resolution": 192}, "output": {"maps": ["height"]},
    "sources": [{"type": "rain", "radius": 0.6, "rate": 0.1}], "time": {"loop": true}})");
  const Job unsolved = prepare_job(scene_of(scene));
  const double guessed =
      estimate(with_guessed_river(unsolved)).device_core_seconds - estimate(unsolved).device_core_seconds;
  const double planned = estimate(solved_job(scene)).device_core_seconds;
  CHECK((guessed > planned / 2 && guessed < 2 * planned));
}

TEST_SUITE_END();

}  // namespace ripplebake::test
