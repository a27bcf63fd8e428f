// A scene baked by the program, and its files read back by OpenImageIO as the manifest describes them.
#pragma once

#include <OpenImageIO/imageio.h>
#include <doctest/doctest.h>

#include "support/simulation.h"

namespace ripplebake::test {

// Each channel as it is stored, with integers from 0 to 1.
inline std::vector<Plane> read_stored(const fs::path& path) {
  OIIO::ImageSpec wishes;
  wishes["oiio:UnassociatedAlpha"] = 1;
  const auto input = OIIO::ImageInput::open(path.string(), &wishes);
  REQUIRE_MESSAGE(input, OIIO::geterror());
  const OIIO::ImageSpec spec = input->spec();
  std::vector<Plane> planes(spec.nchannels, Plane(spec.width, spec.height));
  for (int c = 0; c < spec.nchannels; ++c)
    REQUIRE(input->read_image(0, 0, c, c + 1, OIIO::TypeDesc::FLOAT, planes[c].values.data()));
  return planes;
}

class Bake {
 public:
  // The scene is saved as scene.json. `arguments` are shell text.
  Bake(const Workspace& workspace, const json& scene, const std::string& folder, const std::string& arguments = "")
      : folder_(workspace / folder) {
    workspace.write("scene.json", scene.dump());
    run_ = workspace.run(fmt::format("bake scene.json -o '{}' {}", folder, arguments));
    REQUIRE_MESSAGE(run_.status == 0, run_.err);
    manifest_ = json::parse(read_file(folder_ / "manifest.json"));
  }

  const Run& run() const { return run_; }
  const json& manifest() const { return manifest_; }
  const json& entry(const std::string& map) const { return manifest_.at("maps").at(map); }
  std::vector<Plane> stored(const std::string& map, int file = 0) const {
    return read_stored(folder_ / entry(map).at("files").at(file).get<std::string>());
  }
  std::vector<Plane> values(const std::string& map, int file = 0) const { return values_of(entry(map), file); }

  std::vector<Plane> values_of(const json& entry, int file = 0) const {
    std::vector<Plane> planes = read_stored(folder_ / entry.at("files").at(file).get<std::string>());
    for (std::size_t c = 0; c < planes.size(); ++c) {
      const auto own = [&](const json& value) -> double { return value.is_array() ? value.at(c) : value; };
      const double scale = own(entry["decode"]["scale"]);
      const double offset = own(entry["decode"]["offset"]);
      for (float& value : planes[c].values) value = static_cast<float>(offset + scale * value);
    }
    return planes;
  }

 private:
  fs::path folder_;
  Run run_;
  json manifest_;
};

inline double largest_difference(const Plane& actual, const Plane& expected) {
  REQUIRE(actual.values.size() == expected.values.size());
  Plane difference = actual;
  for (std::size_t i = 0; i < difference.values.size(); ++i) difference.values[i] -= expected.values[i];
  return largest_magnitude(difference);
}

// `scene` with `changes` merged into it.
inline json with(json scene, const std::string& changes) {
  scene.merge_patch(json::parse(changes));
  return scene;
}

}  // namespace ripplebake::test
