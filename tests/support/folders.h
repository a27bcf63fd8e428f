// A small scene with a file of every kind, and ways to tell what a command did to a folder.
#pragma once

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <map>
#include <set>

#include "support/workspace.h"

namespace ripplebake::test {

using Names = std::set<std::string>;

struct PondFolder : Workspace {
  PondFolder() {
    write("drops.csv", "x,y,time\n0.5,0.5,0\n1.2,0.3,0.1\n");
    write("pond.json", R"({"domain": {"size": [2, 1], "resolution": 64},
      "boundaries": [{"type": "circle", "center": [1.7, 0.8], "radius": 0.1}],
      "sources": [{"type": "impulse", "file": "drops.csv", "radius": 0.08}], "probes": [{"position": [1, 0.5]}],
      "time": {"frames": 12}, "output": {"maps": ["height", "caustics", "sdf"]}})");
  }

  Run bake(const std::string& arguments = "", const std::string& before = "") const {
    return run("bake pond.json -o out " + arguments, before);
  }

  // Of the files that are not hidden.
  std::map<std::string, std::string> contents(const std::string& folder) const {
    std::map<std::string, std::string> all;
    for (const std::string& file : files(folder)) {
      if (file[0] != '.' && !has(file, "/.")) all[file] = read(fmt::format("{}/{}", folder, file));
    }
    return all;
  }

  // What a bake into an empty folder gives.
  std::map<std::string, std::string> fresh(const std::string& arguments = "") const {
    fs::remove_all(*this / "fresh");
    const Run done = run("bake pond.json -o fresh " + arguments);
    REQUIRE_MESSAGE(done.status == 0, done.err);
    return contents("fresh");
  }

  // The files in `out` that a command writes. Each earlier one is held open by a link, so none can take its number.
  Names written_by(const std::string& arguments) const {
    REQUIRE(shell("rm -rf earlier && mkdir -p out && cp -al out earlier").status == 0);
    const Run done = run(arguments);
    REQUIRE_MESSAGE(done.status == 0, done.err);
    Names written;
    for (const auto& named : contents("out")) {
      if (std::error_code ignored;
          !fs::equivalent(*this / "out" / named.first, *this / "earlier" / named.first, ignored))
        written.insert(named.first);
    }
    return written;
  }

  // The same, of a bake, with a sequence's files as their folder's name.
  Names rebaked(const std::string& arguments = "") const {
    Names kinds;
    for (const std::string& file : written_by("bake pond.json -o out " + arguments))
      kinds.insert(file.substr(0, file.find('/')));
    return kinds;
  }
};

}  // namespace ripplebake::test
