#include "support/user_scenes.h"

#include "core/random.h"
#include "maps/noise.h"
#include "shore/terrain.h"
#include "support/wave_trains.h"

namespace ripplebake::test {
namespace {

constexpr double kGravity = 9.81;

class Author {
 public:
  Author(int seed, const Workspace& folder, const fs::path& real_terrains)
      : random_(seed), folder_(folder), real_terrains_(real_terrains) {}

  json pond() {
    choose_size(0.1, 5000);
    if (chance(0.5)) scene_["domain"]["edges"] = chance(0.5) ? "open" : "wrap";
    if (chance(0.3)) scene_["water"]["depth"] = size_.x * among(0.005, 0.3);
    if (chance(0.5)) add_rock();
    json source = {{"type", chance(0.5) ? "impulse" : "rain"}};
    // The default drop is for a pond of a few metres, or for a large domain.
    if (size_.x < 0.7 || (size_.x > 2.5 && size_.x < 10) || chance(0.2)) {
      const double radius = size_.x * between(0.015, 0.04);
      source.update({{"radius", radius}, {"amplitude", size_.x * between(0.0005, 0.001)}});
      if (source["type"] == "rain") source["rate"] = 8 / (size_.x * size_.y) / std::sqrt(size_.x);
    }
    scene_["sources"] = {source};
    choose_clip(std::sqrt(size_.x) * between(0.5, 1.5));
    if (source["type"] == "rain") scene_["time"]["start"] = std::sqrt(size_.x);
    return scene_;
  }

  json swell() {
    choose_size(2, 5000);
    const double wavelength = std::min(size_.x * between(0.15, 0.4), 500.0);
    const double period = std::sqrt(2 * kPi * wavelength / kGravity);
    const double amplitude = wavelength * between(0.002, 0.01);
    scene_["domain"]["edges"] = chance(0.5) ? json("open") : json{{"west", "open"}, {"east", "open"}};
    scene_["sources"] = {{{"type", "swell"}, {"edge", "west"}, {"period", period}, {"amplitude", amplitude}}};
    if (chance(0.4)) {
      const double deepest = wavelength * between(0.2, 0.5);
      for (int row = 0; row < 3; ++row)
        scene_["terrain"]["rows"].push_back(
            {-deepest, -deepest * between(0.6, 0.7), -deepest * between(0.25, 0.35), deepest / 10});
    } else if (chance(0.3)) {
      add_rock();
    }
    if (chance(0.3))
      scene_["sources"].push_back({{"type", "wind"}, {"speed", std::sqrt(size_.x) / 2}, {"height", amplitude / 4}});
    choose_clip(period);
    return scene_;
  }

  json ocean() {
    choose_size(1, 5000);
    scene_["domain"]["edges"] = chance(0.7) ? "wrap" : "open";
    if (chance(0.3)) add_rock();
    const double wavelength = size_.y * between(0.2, 0.5);
    scene_["sources"] = {
        chance(0.5)
            ? json{{"type", "wind"}, {"speed", std::sqrt(size_.x) * between(0.6, 1)}, {"direction", between(0, 360)}}
            : json{{"type", "gerstner"},
                   {"waves",
                    {{{"wavelength", wavelength}, {"amplitude", wavelength / 50}, {"direction", between(0, 360)}}}}}};
    choose_clip(3 * std::sqrt(wavelength));
    return scene_;
  }

  json lake() {
    choose_size(5, 3000);
    add_ground(size_.x * among(0.05, 0.2), 0, between(0.4, 0.7));
    // A fetch this long makes waves that a small picture can show.
    scene_["sources"] = {{{"type", "wind"},
                          {"speed", std::sqrt(size_.x) * between(0.6, 1)},
                          {"fetch", 40 * size_.x},
                          {"height", size_.x / 2000},
                          {"direction", between(0, 360)}}};
    choose_clip(2 * std::sqrt(size_.x));
    return scene_;
  }

  json boat() {
    choose_size(3, 3000);
    const double speed = std::sqrt(kGravity * size_.x * between(0.1, 0.2) / (2 * kPi));
    if (chance(0.7)) scene_["domain"]["edges"] = "open";
    scene_["sources"] = {{{"type", "boat"},
                          {"path", {{0, size_.y / 2}, {2 * size_.x, size_.y * between(0.3, 0.7)}}},
                          {"speed", speed},
                          {"length", size_.x * between(0.1, 0.16)}}};
    scene_["time"] = {{"start", 0.8 * size_.x / speed}, {"frames", 4}};
    return scene_;
  }

  json valley() {
    choose_size(2, 5000);
    add_ground(size_.x * among(0.005, 0.3), between(0.5, 1.5), -0.1);
    const double width = size_.x * among(0.003, 0.1);
    const double discharge = std::min({square(width / 4.8), 0.1 * std::pow(width, 2.5), 3000.0});
    scene_["flow"] = {{"inlets", {{{"edge", "west"}, {"discharge", discharge}}}}, {"outlets", {{{"edge", "east"}}}}};
    return scene_;
  }

  json brook() {
    choose_size(3, 1000);
    const double width = size_.y * between(0.15, 0.3);
    const double depth = width * between(0.05, 0.25);
    json points;
    for (int i = 0; i < 5; ++i) points.push_back({size_.x * (0.26 * i - 0.02), size_.y * between(0.35, 0.65)});
    scene_["flow"]["river"] = {{"width", width}, {"depth", depth}, {"points", points}};
    if (chance(0.5))
      scene_["flow"]["river"]["discharge"] = between(0.1, 0.4) * width * depth * std::sqrt(kGravity * depth);
    if (chance(0.3)) scene_["boundaries"] = {{{"type", "circle"}, {"center", points[3]}, {"radius", width / 8}}};
    scene_["sources"] = {
        {{"type", "impulse"}, {"position", points[1]}, {"radius", size_.x / 40}, {"amplitude", depth / 40}}};
    if (chance(0.5)) scene_["water"]["damping"] = 0;
    scene_["time"] = {{"fps", 1 / std::sqrt(size_.x)}, {"frames", 8}};
    return scene_;
  }

 private:
  double between(double low, double high) { return random_.uniform(low, high); }
  // As likely in any decade.
  double among(double low, double high) { return low * std::pow(high / low, random_.uniform()); }
  bool chance(double share) { return random_.uniform() < share; }

  void choose_size(double least, double most) {
    size_.x = among(least, most);
    size_.y = size_.x * (chance(0.5) ? 1 : 0.5);
    scene_["domain"]["size"] = {size_.x, size_.y};
  }

  void choose_clip(double seconds) { scene_["time"] = {{"frames", 4}, {"fps", 4 / seconds}, {"loop", chance(0.25)}}; }

  void add_rock() {
    scene_["boundaries"].push_back({{"type", "circle"},
                                    {"center", {size_.x * between(0.65, 0.8), size_.y * between(0, 0.3)}},
                                    {"radius", size_.y * between(0.03, 0.1)}});
  }

  // A window of a real terrain, or else octaves of noise.
  Plane ground_shape(const Grid& grid) {
    if (real_terrains_.empty() || chance(0.4)) {
      const Random noise = random_.branch(1);
      const double roughness = between(0.35, 0.6);
      return sampled(grid, [&](Vec2 at) {
        double height = 0;
        for (int octave = 0; octave < 6; ++octave)
          height += std::pow(roughness, octave) * noise_at(noise.branch(octave), (3 << octave) / size_.x * at);
        return height;
      });
    }
    const std::array names{"scrawk_Heights.raw", "terrain3d_terrain1.exr", "gz_dem_squared.tif"};
    const json keys = {{"file", (real_terrains_ / names[static_cast<int>(between(0, 3))]).string()}, {"scale", 1}};
    const Scene whole = scene_of({{"domain", {{"size", {1, 1}}, {"resolution", 1024}}}, {"terrain", keys}});
    const Plane heights = Terrain(*whole.terrain, whole.texels, 0).elevations(whole.texels);
    const double span = 1024 * between(0.25, 1);
    const Vec2 corner{between(0, 1024 - span), between(0, 1024 - span)};
    return sampled(grid, [&](Vec2 at) { return blend_at(heights, corner + span / size_.x * at); });
  }

  // It falls eastwards by `tilt` times its relief, and the water's level is `flooded` of the way up that.
  void add_ground(double relief, double tilt, double flooded) {
    const Grid grid{{}, size_, 256, static_cast<int>(std::lround(256 * size_.y / size_.x))};
    const Plane shape = ground_shape(grid);
    const auto [low, high] = std::ranges::minmax(shape.values);
    scene_["terrain"] = terrain_of(folder_, grid, [&, low = low, high = high](Vec2 at) {
      const double share = (blend_at(shape, grid.to_cells(at)) - low) / std::max(high - low, 1e-9f);
      return relief * (flooded - share - tilt * (1 - at.x / size_.x));
    });
  }

  Random random_;
  const Workspace& folder_;
  const fs::path& real_terrains_;
  Vec2 size_;  // m
  json scene_;
};

}  // namespace

UserScene user_scene(int seed, const Workspace& folder, const fs::path& real_terrains) {
  constexpr std::array kWriters{&Author::pond, &Author::swell,  &Author::ocean, &Author::lake,
                                &Author::boat, &Author::valley, &Author::brook};
  return {static_cast<Subject>(seed % kSubjects), (Author(seed, folder, real_terrains).*kWriters[seed % kSubjects])()};
}

}  // namespace ripplebake::test
