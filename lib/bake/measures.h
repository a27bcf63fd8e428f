// The few numbers that a bake takes from the surface besides its maps: probes, the steepest slope, and a loop's seam.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>

#include "bake/frame_span.h"
#include "bake/job.h"
#include "compute/weighted_sums.h"
#include "waves/field_change.h"

namespace ripplebake {

struct Measured {
  double steepest = 0;         // the greatest slope in any frame
  std::optional<double> seam;  // of a loop: how the heights after it differ from the first frame's, over their size
  // For each frame and then each probe: the height, and the slopes east and north.
  std::vector<float> probes;
};

void to_json(nlohmann::json& json, const Measured& measured);
void from_json(const nlohmann::json& json, Measured& measured);

// What the user should know of them.
std::vector<std::string> warnings_of(const Scene& scene, const Measured& measured);

class Measures {
 public:
  // All must outlive it.
  Measures(Device& device, const Job& job, FrameSpan frames, Surface& surface);

  // Each takes the surface as it stands, without waiting for the device. Frames count from the span's first.
  void take_frame(int frame);
  void mark_start();
  // If a loop's start was marked, the surface must stand one frame past the last. It waits for the device.
  Measured finish();

 private:
  Device& device_;
  const Scene& scene_;
  int frames_;
  Surface& surface_;
  Buffer steepest_;
  std::optional<FieldChange> seam_;
  WeightedSums sums_;
  Buffer probes_;
};

}  // namespace ripplebake
