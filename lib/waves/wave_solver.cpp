#include "waves/wave_solver.h"

#include "core/error.h"
#include "core/limits.h"
#include "waves/dispersion.h"
#include "waves/field_change.h"
#include "waves/lap_sum.h"
#include "waves/slide.h"

namespace ripplebake {

WaveSolver::WaveSolver(Device& device, const Scene& scene, const WavePlan& plan)
    : device_(device),
      scene_(scene),
      plan_(plan),
      stepper_(device, scene.water, plan),
      cells_(stepper_.basin().cells()),
      guard_(device, scene, plan),
      injector_(device, scene, plan, stepper_, guard_),
      ambient_({device, scene, plan}),
      movers_(find_movers(scene, plan.bed, plan.water.cells.grid)),
      stamper_(device, plan.water.cells),
      next_step_(plan.first_step) {
  state_ = {keep_(allocate_floats(device, cells_)), keep_(allocate_floats(device, cells_))};
  if (plan.steps.frames_per_step > 1)
    blended_ = {keep_(allocate_floats(device, cells_)), keep_(allocate_floats(device, cells_))};
  for (const StandingPressure& rock : plan.standing) {
    const double settling = 4 * kPi / std::sqrt(scene.water.gravity * rock.k);
    const auto at = [=, first = plan.first_time, loops = scene.time.loops](double time) {
      Contact contact{rock.pressure};
      if (!loops) contact.pressure.strength *= eased((time - first) / settling);
      return contact;
    };
    movers_.push_back({at, 0, rock.pressure.spread.x});
  }
  pressures_.resize(movers_.size());
  if (plan.steps.rides_current) riding_.emplace(device, scene, plan, stepper_);
  const Losses& losses = plan.losses;
  if (losses.is_none() || riding_) return;
  kept_ = keep_(upload_field(device, tabulate<float>(cells_.width, cells_.height, [&](int x, int y) {
                               const double rate = losses.at(x, y);
                               return rate == 0 ? 1 : std::exp(-rate * plan.steps.step);
                             })));
}

std::int64_t WaveSolver::within_loop(std::int64_t step) const {
  const std::int64_t loop = plan_.steps_per_loop;
  return loop == 0 ? step : ((step - 1) % loop + loop) % loop + 1;
}

// Just past a half rounds up, so that a tie falls the same way at both ends of a loop.
Vec2 WaveSolver::whole_cells_travelled(std::int64_t within) const {
  const Vec2 cells = in_cells(followed_travel(scene_, end_of(within)), plan_.water.cells.grid);
  return {std::floor(cells.x + 0.5013), std::floor(cells.y + 0.5013)};
}

SolverState WaveSolver::advance_to(int frame, const StepListener& on_step) {
  if (plan_.sums_laps && steps_taken_ == 0) {
    finish_lap(on_step);
    guard_.allow_earlier_laps();
    sum_laps(device_, plan_, stepper_.decay(), state_);
    copy_ghosts(device_, stepper_.basin(), state_);
  }
  if (scene_.time.loops && steps_taken_ == 0) settle(on_step);
  const StepPlan& steps = plan_.steps;
  const auto before_end_of = [&](std::int64_t step) {
    return static_cast<double>(
               std::max<std::int64_t>(step * steps.frames_per_step - frame * steps.steps_per_frame, 0)) /
           scene_.time.fps;
  };
  // Drops that have fallen since the last frame, within a step that spans frames.
  if (steps.frames_per_step > 1 && steps_taken_ > 0)
    inject_drops(within_loop(next_step_ - 1), before_end_of(next_step_ - 1));
  while (next_step_ <= steps.step_reaching(frame)) take_step(before_end_of(next_step_), on_step);

  const std::int64_t within = within_loop(next_step_ - 1);
  const double before_end = is_still_ ? 0 : before_end_of(next_step_ - 1);
  if (riding_) return {riding_->levels(state_)};
  return {before_end > 0 ? blend_levels(before_end) : state_,
          in_cells(followed_travel(scene_, end_of(within)), plan_.water.cells.grid) - whole_cells_travelled(within)};
}

void WaveSolver::finish_lap(const StepListener& on_step) {
  do take_step(0, on_step);
  while (within_loop(next_step_) != 1);
}

// Runs until a lap changes so little that the next will be within the tolerance, which is sooner than the damping
// alone would have it wherever waves can leave or break. The laps that the lead needs are still to come.
void WaveSolver::settle(const StepListener& on_step) {
  const std::int64_t loop = plan_.steps_per_loop;
  const std::int64_t end = -divide_up(plan_.lead_frames, scene_.time.frames) * loop;
  const Grid picture = plan_.grid.picture_cells();
  const Cell corner = plan_.grid.corner(plan_.grid.refinement);
  const auto in_picture = [&] {
    return state_.current + sizeof(float) * (static_cast<std::size_t>(corner.y) * cells_.pitch + corner.x);
  };
  FieldChange gauge(device_, {picture.width, picture.height, cells_.pitch});
  const double fall = std::exp(-scene_.water.damping * scene_.time.length());

  int calm_laps = 0;
  // The damping's bound is on the error beside the whole state, of which the first frame may be a small part.
  const std::int64_t last_chance = (end - plan_.first_step) / 4 + end;
  double change = 0;
  double least_change = INFINITY;
  int idle_laps = 0;
  for (int laps = 0;
       !plan_.is_sure_to_settle || next_step_ <= (laps > 2 && change * fall > 0.8 * kSeamTolerance ? last_chance : end);
       ++laps) {
    finish_lap(on_step);
    change = gauge.since_mark(in_picture());
    gauge.mark(in_picture());
    // The first lap is a part of one. A picture that is still may only be waiting for waves from outside it.
    calm_laps = laps > 0 && onset() == 1 && change * fall < 0.4 * kSeamTolerance ? calm_laps + 1 : 0;
    if (calm_laps > (change == 0 ? 100 : 0)) break;
    // With no damping, rounding keeps up a small change of its own. The bake then warns of the seam.
    idle_laps = laps == 0 || onset() < 1 || change == 0 || change < least_change ? 0 : idle_laps + 1;
    if (idle_laps == 0 && change > 0) least_change = change;
    if (!plan_.is_sure_to_settle && idle_laps > 30 && change < 10 * kSeamTolerance) break;
    // A swell's damping is so slight that water which it cannot leave may need longer, but it will get there.
    constexpr double kMostLapsOfDamping = 30 * limits::kRunInClips;
    if (laps > limits::kRunInClips &&
        (laps > kMostLapsOfDamping || std::pow(fall, kMostLapsOfDamping) > kSeamTolerance / 10)) {
      throw InputError(
          "{}: after {} clip lengths the loop still changes by {:.3g}% a clip, as some waves cannot leave; raise it",
          scene_.origins.place("/water/damping"), laps - 1, 100 * change);
    }
  }
  next_step_ = end + 1;
}

// A pressure p makes a step take its turn from h + p in place of h. So it is added to the heights for the step, and
// then taken out of all that it was carried into.
void WaveSolver::move_water(std::int64_t within) {
  const bool is_pressed = find_pressures(within - 1);
  for (const std::vector<Footprint>& prints : pressures_) {
    for (const Footprint& print : prints) guard_.allow_pressure(print);
  }
  is_still_ = is_still_ && !is_pressed;
  if (is_still_) return;
  if (riding_) {
    press(0, 1);
    return riding_->step(state_);
  }
  if (is_pressed) {
    press(1, 0);
    copy_ghosts(device_, stepper_.basin(), state_);
  }
  stepper_.step(state_);
  if (is_pressed) press(-2 * stepper_.decay(), -1);

  const Vec2 moved = whole_cells_travelled(within) - whole_cells_travelled(within - 1);
  for (const Floats level : {state_.current, state_.previous}) {
    if (length(moved) > 0) slide(device_, cells_, level, level, stepper_.scratch().sweeps[0].current, moved);
    if (kept_ != 0) combine(device_, cells_, level, {.first = level, .weights = kept_});
  }
}

void WaveSolver::take_step(double before_end, const StepListener& on_step) {
  const std::int64_t within = within_loop(next_step_);
  move_water(within);
  if (!ambient_.is_empty() && (scene_.time.loops || end_of(within) > -1e-6 * plan_.steps.step)) {
    ambient_.drive(static_cast<double>(within) * plan_.steps.step, onset(), state_);
    is_still_ = false;
  }
  if (scene_.time.loops && (within == 1 || steps_taken_ == 0)) injector_.rewind_to(end_of(within - 1));
  inject_drops(within, before_end);
  if (!is_still_) guard_.after_step(state_.current, next_step_ == plan_.last_step);
  ++next_step_;
  ++steps_taken_;
  if (on_step) on_step(steps_taken_);
}

void WaveSolver::inject_drops(std::int64_t within, double before_end) {
  if (injector_.inject(end_of(within) - before_end, end_of(within), state_)) is_still_ = false;
  if (!is_still_) copy_ghosts(device_, stepper_.basin(), state_);
}

// Each is averaged under a triangle that reaches a step either way. That joins up a fast mover's trail, and it cancels,
// to fourth order, the excess with which long steps would answer a pressure.
bool WaveSolver::find_pressures(std::int64_t within) {
  const double step = plan_.steps.step;
  const Grid& grid = plan_.water.cells.grid;
  const Vec2 travelled = whole_cells_travelled(within);
  bool any = false;
  for (std::size_t i = 0; i < movers_.size(); ++i) {
    std::vector<Footprint>& prints = pressures_[i];
    prints.clear();
    const int samples = movers_[i].samples_in(step);
    for (int j = 1 - samples; j < samples; ++j) {
      const std::optional<Contact> contact = movers_[i].at(end_of(within) + step * j / samples);
      if (!contact) continue;
      Footprint print = contact->pressure;
      print.centre = print.centre - Vec2{travelled.x * grid.dx(), -travelled.y * grid.dy()};
      print.strength *= onset() * (samples - std::abs(j)) / square(samples);
      if (!prints.empty() && length(prints.back().centre - print.centre) == 0 &&
          prints.back().heading == print.heading) {
        prints.back().strength += print.strength;
      } else {
        prints.push_back(print);
      }
      any = true;
    }
  }
  return any;
}

void WaveSolver::add_pressure(Floats field, double gain) {
  find_pressures(within_loop(next_step_ - 1));
  for (const std::vector<Footprint>& prints : pressures_)
    stamper_.stamp(prints, {.first = field, .second = field, .planes = 1, .first_gains = {single(gain)}});
  copy_ghosts(device_, stepper_.basin(), {field, field});
}

void WaveSolver::press(float onto_current, float onto_previous) {
  for (const std::vector<Footprint>& prints : pressures_) {
    stamper_.stamp(prints, {.first = state_.current,
                            .second = state_.previous,
                            .planes = 1,
                            .first_gains = {onto_current},
                            .second_gains = {onto_previous}});
  }
}

// The levels a little earlier, on the typical wave through those that there are. Tones are steady, and other waves
// have their damping taken out.
Levels WaveSolver::blend_levels(double before_end) {
  const std::optional<Range> tones = plan_.excitation.tones();
  const double frequency =
      tones ? (tones->low + tones->high) / 2 : angular_frequency(scene_.water, plan_.excitation.typical_wavenumber());
  const double damping = tones ? 0 : scene_.water.damping;
  const double step = plan_.steps.step;
  const auto blend = [&](Floats result, double earlier) {
    const double scale = std::exp(damping * earlier) / std::sin(frequency * step);
    combine(device_, cells_, result,
            {.first = state_.current,
             .gain = scale * std::sin(frequency * (step - earlier)),
             .second = state_.previous,
             .lag = scale * std::sin(frequency * earlier) * std::exp(-damping * step)});
  };
  blend(blended_.current, before_end);
  blend(blended_.previous, before_end + step);
  return blended_;
}

// The strength of the steady sources. An abrupt start would make short, slow waves that stay long after the rest have
// left by an open edge, so there they set in along an error function.
double WaveSolver::onset() const {
  const double done = static_cast<double>(steps_taken_) * plan_.steps.step;
  return done >= plan_.onset ? 1 : (1 + std::erf(6 * (done / plan_.onset - 0.5))) / 2;
}

}  // namespace ripplebake
