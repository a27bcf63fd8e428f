// A scene that has passed every check, with all that is decided before any work is done.
#pragma once

#include <string>
#include <vector>

#include "assets/baked.h"
#include "flow/solve_river.h"
#include "maps/map.h"
#include "maps/shore_maps.h"

namespace ripplebake {

struct PlannedMap {
  const MapKind* kind;
  MapNeeds needs;
  // Whether the device's samples go straight into one texture's files. Else the host packs them.
  bool is_as_made = false;
  bool is_half = false;  // only where they are stored unchanged
  std::size_t frame_bytes = 0;

  FrameView view_of(const std::byte* samples, const Scene& scene) const;
};

struct Job {
  // The solver may take several instants to each frame, for the maps that would depend on the frame rate. Its timing
  // is then the scene's, and `clip` is what was asked for.
  Scene scene;
  Timing clip;
  int exposure_reach = 0;  // instants before and after each frame that the shutter is open
  Textures textures;       // its maps are the wave maps, and then the others
  Shore shore;
  // With `flow`: the first until the river is solved, and the second after.
  std::optional<Riverbed> riverbed;
  std::optional<Convergence> convergence;
  std::vector<const ShoreMapKind*> shore_maps;
  // These three are empty if the scene has no waves.
  std::vector<PlannedMap> wave_maps;
  WaterMask wet;
  WavePlan waves;

  // Paths are within the output folder, with forward slashes.
  std::vector<std::string> files_of(const Texture& texture) const;
  std::string probes_file() const { return scene.name + "_probes.csv"; }
  std::string events_file() const { return scene.name + "_events.csv"; }
  // How its files were read, the defaults that were chosen, and how its river settled.
  std::vector<std::string> notes() const;
  // Every file that the bake makes, the manifest too, but for an engine's own.
  std::vector<std::string> files() const;
};

// Reads the scene's masks and plans its solver. Throws InputError if it cannot be baked on this machine.
Job prepare_job(Scene scene);

// Solves its river, if it has one, and then plans all that depends on where that runs.
// `on_progress` hears the share of that which is done.
void solve_flow(Job& job, Device& device, const std::function<void(double)>& on_progress = {});

// A copy of a job whose river is not yet solved, with its waves planned on a guess at the river, for estimates.
Job with_guessed_river(const Job& job);

// Samples from one channel's row to the next in a frame on the device.
int frame_pitch(const Scene& scene);

}  // namespace ripplebake
