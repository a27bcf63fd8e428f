// The product's solver and maps, with frames read into memory as floats.
#pragma once

#include <functional>

#include "bake/job.h"
#include "compute/cpu/cpu_device.h"
#include "maps/wave_maps.h"
#include "support/workspace.h"

namespace ripplebake::test {

using Plane = Raster<float>;

// With its river solved, if it has one.
Job solved_job(const json& scene, Device& device = *make_cpu_device());

class Simulation {
 public:
  explicit Simulation(const json& scene, std::unique_ptr<Device> device = make_cpu_device());
  explicit Simulation(Job job, std::unique_ptr<Device> device = make_cpu_device());

  const Job& job() const { return job_; }
  const Grid& grid() const { return job_.scene.texels; }
  // Y, or R, G and B. Frames must not go backwards.
  std::vector<Plane> map(const std::string& name, int frame);
  // m^3 above rest, in the solver's own cells.
  double volume(int frame);
  Plane height(int frame) { return map("height", frame)[0]; }

 private:
  std::unique_ptr<Device> device_;
  Job job_;
  WaveMaps maps_;
};

// A function of the world, at the centre of each texel.
Plane sampled(const Grid& grid, const std::function<double(Vec2)>& value_at);

double sum(const Plane& plane);
double rms(const Plane& plane);
double largest_magnitude(const Plane& plane);
// The L2 norm of the difference over that of `expected`.
double relative_error(const Plane& actual, const Plane& expected);

// An impulse's JSON.
json impulse(Vec2 position, double radius, double amplitude = 0.01, const std::string& shape = "crater",
             double time = 0);

}  // namespace ripplebake::test
