#pragma once

#include "shore/shore.h"

namespace ripplebake {

// Gives each spline that follows the ground its levels: those of the lowest ground that it has yet crossed, so that it
// never rises and never stands above its banks. Throws InputError if it would only climb.
void drape_rivers(Scene& scene, const Shore& shore);

}  // namespace ripplebake
