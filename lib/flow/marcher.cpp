#include "flow/marcher.h"

#include <cstring>

#include "flow/route.h"

namespace ripplebake {
namespace {

// Cells round the water that are stepped too, so that its edge can move between one look and the next.
constexpr int kRim = 3;

}  // namespace

Marcher::Marcher(Device& device, const Scene& scene, const Riverbed& riverbed, const RiverFields& first)
    : device_(device),
      riverbed_(riverbed),
      cells_(layout_for(riverbed.grid.width, riverbed.grid.height)),
      cell_area_(riverbed.grid.dx() * riverbed.grid.dy()),
      run_index_(divide_up(cells_.width, kRunCells), cells_.height, -1),
      ports_(2 * element_count(cells_)),
      is_filled_(cells_.width, cells_.height),
      ground_(upload_values(device, as_planes({&riverbed.bed, &riverbed.east, &riverbed.south, &riverbed.walls}))),
      depths_(allocate_planes(device, cells_, 3)),
      faces_{allocate_planes(device, cells_, 4), allocate_planes(device, cells_, 4)},
      pushes_(allocate_planes(device, cells_, 2)),
      ports_buffer_(allocate_planes(device, cells_, 2)) {
  const double gravity = scene.water.gravity;
  params_ = {.ground = ground_.address,
             .depths = depths_.address,
             .pushes = pushes_.address,
             .ports = ports_buffer_.address,
             .cells = cells_,
             .per_dx = single(1 / riverbed.grid.dx()),
             .per_dy = single(1 / riverbed.grid.dy()),
             .gravity = single(gravity),
             .friction = single(gravity * square(scene.flow->manning)),
             .mixing = single(scene.flow->eddy_viscosity * std::sqrt(gravity) * scene.flow->manning),
             .dry_depth = single(riverbed.dry_depth)};
  for (const OutletCell& outlet : riverbed.outlets) {
    float& port = ports_[element_count(cells_) + element_index(cells_, outlet.cell.x, outlet.cell.y)];
    if (outlet.level) {
      port = -1 - std::max(*outlet.level - riverbed.bed.at(outlet.cell.x, outlet.cell.y), 0.0f);
    } else if (port >= 0) {
      port += single(riverbed.free_froude * std::sqrt(gravity) * outlet.width / cell_area_);
    }
  }

  for (int y = 0; y < cells_.height; ++y) {
    for (int x = 0; x < cells_.width; ++x) {
      if (first.depth.at(x, y) > 0) add_runs_round({x, y});
    }
  }
  for (const Inlet& inlet : riverbed.inlets) {
    for (const Cell cell : inlet.cells) add_runs_round(cell);
  }
  add_runs_round(riverbed.outlets[0].cell);
  // Rows in order suit the processor's prefetching.
  std::sort(runs_.begin(), runs_.end(), [](Cell a, Cell b) { return std::pair(a.y, a.x) < std::pair(b.y, b.x); });
  for (std::size_t i = 0; i < runs_.size(); ++i)
    run_index_.at(runs_[i].x / kRunCells, runs_[i].y) = static_cast<std::int32_t>(i);

  RiverState state{std::vector<float>(runs_.size() * kRunCells * RiverState::parts)};
  for (std::size_t i = 0; i < state.cells(); ++i) {
    const Cell cell = cell_at(i);
    if (cell.x >= cells_.width) continue;
    const auto face = [&](const Raster<float>& opening, const Raster<float>& speed, Cell next, RiverState::Part part,
                          RiverState::Part section) {
      if (opening.at(cell.x, cell.y) == 0) return;
      const float depth = std::min(first.depth.at(cell.x, cell.y), first.depth.at(next.x, next.y));
      state.values[RiverState::place(i, part)] =
          depth > 0 ? (speed.at(cell.x, cell.y) + speed.at(next.x, next.y)) / 2 : 0;
      state.values[RiverState::place(i, section)] = depth * opening.at(cell.x, cell.y);
    };
    state.values[RiverState::place(i, RiverState::depth)] = first.depth.at(cell.x, cell.y);
    face(riverbed.east, first.east, {cell.x + 1, cell.y}, RiverState::east, RiverState::east_section);
    face(riverbed.south, first.south, {cell.x, cell.y + 1}, RiverState::south, RiverState::south_section);
  }
  set_state(std::move(state));
  follow_water();
  share_inflow();
}

bool Marcher::add_runs_round(Cell cell) {
  const std::size_t before = runs_.size();
  for (int y = std::max(cell.y - kRim, 0); y <= std::min(cell.y + kRim, cells_.height - 1); ++y) {
    for (const int x : {std::max(cell.x - kRim, 0), std::min(cell.x + kRim, cells_.width - 1)}) {
      std::int32_t& index = run_index_.at(x / kRunCells, y);
      if (index >= 0) continue;
      index = static_cast<std::int32_t>(runs_.size());
      runs_.push_back({x / kRunCells * kRunCells, y});
    }
  }
  return runs_.size() > before;
}

// As Manning's formula would share it across a section that is as high as the water in its lowest cell. Any
// other part of it counts as no higher above its own brim than that is.
void Marcher::share_inflow() {
  std::fill_n(ports_.begin(), element_count(cells_), 0);
  for (const Inlet& inlet : riverbed_.inlets) {
    const Cell lowest = lowest_cell(inlet, riverbed_.brims, riverbed_.bed);
    const float brim = riverbed_.brims.at(lowest.x, lowest.y);
    const double level =
        std::max(riverbed_.bed.at(lowest.x, lowest.y) + state_.at(place_of(lowest), RiverState::depth), brim) +
        10 * riverbed_.dry_depth;
    std::vector<double> shares;
    double total = 0;
    for (const Cell cell : inlet.cells) {
      // A sliver that a wall leaves gets only what it can pass on.
      const double opening =
          std::max(riverbed_.east.at(cell.x, cell.y) + riverbed_.east.at(std::max(cell.x - 1, 0), cell.y),
                   riverbed_.south.at(cell.x, cell.y) + riverbed_.south.at(cell.x, std::max(cell.y - 1, 0)));
      const double own_brim = riverbed_.brims.at(cell.x, cell.y);
      const double depth =
          own_brim < level ? std::min(level, level - brim + own_brim) - riverbed_.bed.at(cell.x, cell.y) : 0;
      total += shares.emplace_back((std::min(opening, 1.0) + 1e-6) * std::pow(depth, 5.0 / 3));
    }
    for (std::size_t i = 0; i < shares.size(); ++i)
      ports_[element_index(cells_, inlet.cells[i].x, inlet.cells[i].y)] +=
          single(inlet.discharge * shares[i] / total / cell_area_);
  }
  device_.upload(ports_buffer_, std::as_bytes(std::span(ports_)));
}

// Water that runs into a hollow has nowhere to go until it stands at the brim, so it need not be waited for.
void Marcher::fill_hollow(Cell start) {
  const float brim = riverbed_.brims.at(start.x, start.y);
  std::vector<Cell> open{start};
  is_filled_.at(start.x, start.y) = 1;
  while (!open.empty()) {
    const Cell cell = open.back();
    open.pop_back();
    add_runs_round(cell);
    state_.values.resize(runs_.size() * kRunCells * RiverState::parts);
    float& depth = state_.at(place_of(cell), RiverState::depth);
    depth = std::max(depth, brim - riverbed_.bed.at(cell.x, cell.y));
    riverbed_.for_each_way_from(cell, [&](Cell next) {
      if (riverbed_.is_in_hollow(next) && std::exchange(is_filled_.at(next.x, next.y), 1) == 0) open.push_back(next);
    });
  }
}

bool Marcher::follow_water() {
  const auto wet_depth = single(2 * riverbed_.dry_depth);
  const std::size_t count = runs_.size();
  bool has_filled = false;
  for (std::size_t run = 0; run < count; ++run) {
    std::optional<Cell> last;
    for (int x = 0; x < kRunCells; ++x) {
      if (state_.at(run * kRunCells + x, RiverState::depth) <= wet_depth) continue;
      const Cell cell{runs_[run].x + x, runs_[run].y};
      if (!std::exchange(last, cell)) add_runs_round(cell);
      if (!riverbed_.is_in_hollow(cell) || is_filled_.at(cell.x, cell.y) != 0) continue;
      fill_hollow(cell);
      has_filled = true;
    }
    if (last) add_runs_round(*last);
  }
  if (has_filled || runs_.size() > count) set_state(std::move(state_));
  return runs_.size() > count;
}

void Marcher::set_state(RiverState state) {
  state_ = std::move(state);
  state_.values.resize(runs_.size() * kRunCells * RiverState::parts);
  if (uploaded_runs_ != runs_.size()) {
    Raster<std::uint8_t> has_port(run_index_.width, run_index_.height);
    for (const OutletCell& outlet : riverbed_.outlets) has_port.at(outlet.cell.x / kRunCells, outlet.cell.y) = 1;
    for (const Inlet& inlet : riverbed_.inlets) {
      for (const Cell cell : inlet.cells) has_port.at(cell.x / kRunCells, cell.y) = 1;
    }
    std::vector<float> table;
    for (const Cell run : runs_)
      table.insert(table.end(), {single(run.x), single(run.y), single(has_port.at(run.x / kRunCells, run.y))});
    runs_buffer_ = upload_values(device_, table);
    state_buffer_ = device_.allocate(state_.values.size() * sizeof(float), Access::read_back);
    params_.runs = runs_buffer_.address;
    uploaded_runs_ = runs_.size();
  }
  device_.upload(state_buffer_, std::as_bytes(std::span(state_.values)));
  params_.faces = faces_[0].address;
  device_.run<Pass::river_copy>({params_, state_buffer_.address, kStateToFields}, kRunCells,
                                static_cast<int>(runs_.size()));
}

void Marcher::march(int steps, double least_rate, double slowing, double weight_in_mean) {
  const bool counts_in_mean = weight_in_mean > 0;
  // An odd number, so that a flow which swings from one step to the next is seen both ways.
  constexpr int kStepsPerSample = 5;
  const int runs = static_cast<int>(runs_.size());
  params_.least_rate = single(least_rate);
  params_.slowing = single(slowing);
  const Buffer sampled = counts_in_mean ? device_.allocate(state_buffer_.size, Access::read_back) : Buffer{};
  for (int step = 0; step < steps; ++step, std::swap(faces_[0], faces_[1])) {
    params_.faces = faces_[0].address;
    params_.next_faces = faces_[1].address;
    params_.keeps_pushes = static_cast<int>(step + 1 == steps);
    if (counts_in_mean && step % kStepsPerSample == 0) {
      device_.run<Pass::river_copy>({params_, sampled.address, kFieldsToSums}, kRunCells, runs);
      samples_ += weight_in_mean;
    }
    device_.run<Pass::river_faces>(params_, kRunCells, runs);
    device_.run<Pass::river_cells>(params_, kRunCells, runs);
  }
  params_.faces = faces_[0].address;
  device_.run<Pass::river_copy>({params_, state_buffer_.address, kFieldsToState}, kRunCells, runs);
  device_.read_back(state_buffer_);
  if (counts_in_mean) device_.read_back(sampled);
  device_.submit()();
  std::memcpy(state_.values.data(), state_buffer_.host, state_buffer_.size);
  if (!counts_in_mean) return;
  sums_.resize(state_.values.size());
  const auto* sums = reinterpret_cast<const float*>(sampled.host);
  for (std::size_t i = 0; i < sums_.size(); ++i) sums_[i] += weight_in_mean * sums[i];
}

RiverState Marcher::mean() const {
  RiverState mean{std::vector<float>(state_.values.size())};
  for (std::size_t i = 0; i < sums_.size(); ++i) mean.values[i] = single(sums_[i] / samples_);
  for (std::size_t i = 0; i < mean.cells(); ++i) {
    for (int axis = 0; axis < 2; ++axis) {
      const float section = mean.at(i, RiverState::section_on(axis));
      mean.at(i, RiverState::speed_on(axis)) /= section > 0 ? section : 1;
    }
  }
  return mean;
}

double Marcher::discharge(const RiverState& state, Cell cell, RiverState::Part face) const {
  const std::int64_t place = place_of(cell);
  if (place < 0) return 0;
  return face == RiverState::east
             ? state.at(place, face) * state.at(place, RiverState::east_section) * riverbed_.grid.dy()
             : state.at(place, face) * state.at(place, RiverState::south_section) * riverbed_.grid.dx();
}

// A cell's velocity is its faces' mean discharge over its own section, so that depth times velocity adds up to the
// river's. In a sliver or a film that could be anything, so it is kept within its faces' own velocities.
RiverFields Marcher::fields_of(const RiverState& state) const {
  RiverFields fields{{cells_.width, cells_.height}, {cells_.width, cells_.height}, {cells_.width, cells_.height}};
  tbb::parallel_for(std::size_t{0}, state.cells(), [&](std::size_t i) {
    const Cell cell = cell_at(i);
    const float depth = state.at(i, RiverState::depth);
    if (cell.x >= cells_.width || depth == 0) return;
    const auto velocity = [&](RiverState::Part part, RiverState::Part section, const Raster<float>& openings,
                              Cell before) -> float {
      const std::int64_t other = place_of(before);
      const float own_speed = state.at(i, part);
      const float other_speed = other < 0 ? 0 : state.at(other, part);
      const float opening = openings.at(cell.x, cell.y) + (other < 0 ? 0 : openings.at(before.x, before.y));
      const float flux = own_speed * state.at(i, section) + (other < 0 ? 0 : other_speed * state.at(other, section));
      const float most = 1.5f * std::max(std::abs(own_speed), std::abs(other_speed));
      return opening == 0 ? 0 : std::clamp(flux / (depth * opening), -most, most);
    };
    fields.depth.at(cell.x, cell.y) = depth;
    fields.east.at(cell.x, cell.y) =
        velocity(RiverState::east, RiverState::east_section, riverbed_.east, {cell.x - 1, cell.y});
    fields.south.at(cell.x, cell.y) =
        velocity(RiverState::south, RiverState::south_section, riverbed_.south, {cell.x, cell.y - 1});
  });
  return fields;
}

}  // namespace ripplebake
