// What an engine needs beside the images: import settings, shaders, materials, scripts and a mesh.
#pragma once

#include <functional>

#include "assets/baked.h"

namespace ripplebake {

// An engine or an artist may change any of these, and it is then theirs.
struct EngineFile {
  std::string path;
  std::string bytes;
  // Text that one which has been changed must still hold, to suit this bake.
  std::vector<std::string> essentials;
};

// `read` gives the text of a file that is already in the folder, or none, so that identifiers in it can be kept.
std::vector<EngineFile> engine_files(const Baked& baked, Target target,
                                     const std::function<std::string(const std::string& path)>& read);

}  // namespace ripplebake
