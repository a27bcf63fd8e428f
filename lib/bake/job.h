// A scene that has passed every check, with all that is decided before any work is done.
#pragma once

#include <string>
#include <vector>

#include "maps/map.h"
#include "maps/shore_maps.h"

namespace ripplebake {

struct PlannedMap {
  const MapKind* kind;
  MapNeeds needs;
  std::size_t frame_bytes;  // uncompressed
};

struct Job {
  Scene scene;
  Shore shore;
  std::vector<const ShoreMapKind*> shore_maps;
  // These three are empty if the scene has no waves.
  std::vector<PlannedMap> wave_maps;
  WaterMask wet;
  WavePlan waves;

  // A frame's path within the output folder, with forward slashes.
  std::string file_of(const PlannedMap& map, int frame) const;
  std::string file_of(const ShoreMapKind& map) const;
  std::string probes_file() const { return scene.name + "_probes.csv"; }
  std::string events_file() const { return scene.name + "_events.csv"; }
  // Every file that the bake makes, the manifest too.
  std::vector<std::string> files() const;
};

inline constexpr const char* kManifestFile = "manifest.json";

// Reads the scene's masks and plans its solver. Throws InputError if it cannot be baked on this machine.
Job prepare_job(Scene scene);

// Samples from one channel's row to the next in a frame on the device.
int frame_pitch(const Scene& scene);

}  // namespace ripplebake
