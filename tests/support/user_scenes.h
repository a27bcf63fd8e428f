// Seeded scenes such as people really write: from 0.1 m to 5 km, with few keys, on rough and real ground.
#pragma once

#include "support/workspace.h"

namespace ripplebake::test {

enum class Subject { pond, swell, ocean, lake, boat, valley, brook };
inline constexpr int kSubjects = 7;

struct UserScene {
  Subject subject;
  json scene;  // with no resolution
};

// Seeds take the subjects in turn. A heightmap is written into `folder`, from a real terrain in `real_terrains` if that
// is not empty and the seed so chooses.
UserScene user_scene(int seed, const Workspace& folder, const fs::path& real_terrains);

}  // namespace ripplebake::test
