#pragma once

#include "shore/stream.h"
#include "waves/bed.h"
#include "waves/step_plan.h"

namespace ripplebake {

// The cheapest stable plan over terrain, or on a `river` if there is one. Throws InputError if the scene needs more
// steps than the limit.
StepPlan plan_bed_steps(const StepNeeds& needs, const Bed& bed, const Stream* river);

}  // namespace ripplebake
