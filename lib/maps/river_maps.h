// What a solved river's own maps hold. Each fills samples as ShoreMapKind::fill does.
#pragma once

#include "shore/shore.h"

namespace ripplebake {

void fill_flow(const Scene& scene, const Shore& shore, float* samples);
void fill_surface(const Scene& scene, const Shore& shore, float* samples);
void fill_flow_foam(const Scene& scene, const Shore& shore, float* samples);
void fill_flow_noise(const Scene& scene, const Shore& shore, float* samples);

}  // namespace ripplebake
