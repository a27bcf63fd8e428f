#include "support/simulation.h"

#include <cstring>
#include <numeric>

namespace ripplebake::test {

Job solved_job(const json& scene, Device& device) {
  Job job = prepare_job(scene_of(scene));
  solve_flow(job, device);
  return job;
}

Simulation::Simulation(const json& scene, std::unique_ptr<Device> device)
    : device_(std::move(device)),
      job_(solved_job(scene, *device_)),
      maps_(*device_, job_.scene, job_.shore, job_.wet, job_.waves) {}

Simulation::Simulation(Job job, std::unique_ptr<Device> device)
    : device_(std::move(device)), job_(std::move(job)), maps_(*device_, job_.scene, job_.shore, job_.wet, job_.waves) {}

std::vector<Plane> Simulation::map(const std::string& name, int frame) {
  const MapKind& kind = map_kind(name);
  const int channels = kind.needs(job_.scene, job_.waves.grid).channels;
  const int pitch = frame_pitch(job_.scene);
  const Buffer samples = device_->allocate(sizeof(float) * channels * pitch * grid().height, Access::read_back);
  maps_.move_to(frame * job_.waves.instants_per_frame);
  maps_.draw(kind, {samples.address, pitch, channels, 0, 0});
  device_->read_back(samples);
  device_->submit()();

  std::vector<Plane> planes(channels, Plane(grid().width, grid().height));
  for (int y = 0; y < grid().height; ++y) {
    for (int c = 0; c < channels; ++c) {
      std::memcpy(planes[channels - 1 - c].row(y), samples.host + sizeof(float) * (y * channels + c) * pitch,
                  sizeof(float) * grid().width);
    }
  }
  return planes;
}

double Simulation::volume(int frame) {
  const WetCells& water = job_.waves.water;
  const Layout cells = layout_for(water.wet.width, water.wet.height);
  const Buffer copy = allocate_floats(*device_, cells, Access::read_back);
  maps_.move_to(frame * job_.waves.instants_per_frame);
  combine(*device_, cells, copy.address, {maps_.surface().cell_heights()});
  device_->read_back(copy);
  device_->submit()();
  double total = 0;
  for (int y = 0; y < cells.height; ++y) {
    for (int x = 0; x < cells.width; ++x)
      total += water.water_in(x, y) * reinterpret_cast<const float*>(copy.host)[element_index(cells, x, y)];
  }
  return total * water.cells.grid.dx() * water.cells.grid.dy();
}

Plane sampled(const Grid& grid, const std::function<double(Vec2)>& value_at) {
  Plane plane(grid.width, grid.height);
  for (int j = 0; j < grid.height; ++j) {
    for (int i = 0; i < grid.width; ++i) {
      const Vec2 centre{(i + 0.5) * grid.size.x / grid.width, grid.size.y - (j + 0.5) * grid.size.y / grid.height};
      plane.at(i, j) = static_cast<float>(value_at(grid.origin + centre));
    }
  }
  return plane;
}

double sum(const Plane& plane) { return std::accumulate(plane.values.begin(), plane.values.end(), 0.0); }

double rms(const Plane& plane) {
  double squares = 0;
  for (const float value : plane.values) squares += square(value);
  return std::sqrt(squares / static_cast<double>(plane.values.size()));
}

double largest_magnitude(const Plane& plane) {
  double largest = 0;
  for (const float value : plane.values)
    largest = std::isfinite(value) ? std::max<double>(largest, std::abs(value)) : INFINITY;
  return largest;
}

double relative_error(const Plane& actual, const Plane& expected) {
  Plane difference = actual;
  for (std::size_t i = 0; i < difference.values.size(); ++i) difference.values[i] -= expected.values.at(i);
  return rms(difference) / rms(expected);
}

json impulse(Vec2 position, double radius, double amplitude, const std::string& shape, double time) {
  return {{"type", "impulse"}, {"position", {position.x, position.y}},
          {"radius", radius},  {"amplitude", amplitude},
          {"shape", shape},    {"time", time}};
}

}  // namespace ripplebake::test
