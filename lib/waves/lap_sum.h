// A loop's repeating state in closed form, for water with no land over a level bed.
//
// If a lap from rest ends in the state s, and A carries free waves over a lap, the state that repeats is
// s + A s + A^2 s + ... = (1 - A)^-1 s. In a tile or a plain box every plane wave moves on its own, so that is a 2 by 2
// matrix for each wave of a Fourier transform.
#pragma once

#include "waves/recurrences.h"
#include "waves/wave_plan.h"

namespace ripplebake {

// Whether the sum can stand for a run-in of so many steps, and would be quicker. The plan must have its steps.
bool lap_sum_wins(const Scene& scene, const WavePlan& plan, double run_in_steps);

// Of host memory.
double lap_sum_bytes(const SolverGrid& grid);

// Turns the state after one lap from rest into the repeating one, but for its ghosts. `decay` is the stepper's.
void sum_laps(Device& device, const WavePlan& plan, float decay, Levels state);

}  // namespace ripplebake
