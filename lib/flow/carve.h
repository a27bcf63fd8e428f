#pragma once

#include "flow/riverbed.h"

namespace ripplebake {

// Sets the bed from the scene's splines, closes every cell beyond their banks, and adds an inlet or an outlet at each
// end that does not lie within another river or in standing water. Throws InputError if such an end is on land.
void carve_rivers(const Scene& scene, Riverbed& riverbed);

}  // namespace ripplebake
