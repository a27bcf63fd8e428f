// The few numbers that a bake takes from the surface besides its maps: probes, the steepest slope, and a loop's seam.
#pragma once

#include <optional>

#include "bake/job.h"
#include "waves/field_change.h"

namespace ripplebake {

struct Measured {
  double steepest = 0;         // the greatest slope in any frame
  std::optional<double> seam;  // of a loop: how the heights after it differ from the first frame's, over their size
  // For each frame and then each probe: the height, and the slopes east and north.
  std::vector<float> probes;
};

// What the user should know of them.
std::vector<std::string> warnings_of(const Scene& scene, const Measured& measured);

class Measures {
 public:
  // All must outlive it.
  Measures(Device& device, const Job& job, Surface& surface);

  // Takes the surface as it stands, without waiting for the device.
  void take_frame(int frame);
  // In a loop, the surface must stand one frame past the last. It waits for the device.
  Measured finish();

 private:
  Device& device_;
  const Scene& scene_;
  int frames_;
  Surface& surface_;
  Buffer steepest_;
  std::optional<FieldChange> seam_;
  int sums_;  // for a frame, rounded up to whole vectors
  Buffer terms_;
  Buffer probes_;
};

}  // namespace ripplebake
