#include "shore/neighbours.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "compute/kernel_params.h"

namespace ripplebake {

Raster<std::uint8_t> links_of(const WaterMask& wet) {
  Raster<std::uint8_t> links(wet.width, wet.height);
  const int width = wet.width;
  tbb::parallel_for(0, wet.height, [&](int y) {
    // Three rows with a border of land, as masks of all ones or none.
    const int pitch = width + 2;
    std::vector<std::uint8_t> rows(3 * pitch);
    for (int j = std::max(y - 1, 0); j <= std::min(y + 1, wet.height - 1); ++j) {
      std::transform(wet.row(j), wet.row(j) + width, rows.begin() + (j - y + 1) * pitch + 1,
                     std::negate<std::uint8_t>());
    }
    const std::uint8_t* north = rows.data() + 1;
    const std::uint8_t* here = north + pitch;
    const std::uint8_t* south = here + pitch;
    std::uint8_t* __restrict out = links.row(y);
    for (int x = 0, end = width; x < end; ++x) {
      const int east =
          kLinkEast | (north[x] & north[x + 1] & kLinkNorthEast) | (south[x] & south[x + 1] & kLinkSouthEast);
      const int west =
          kLinkWest | (north[x] & north[x - 1] & kLinkNorthWest) | (south[x] & south[x - 1] & kLinkSouthWest);
      out[x] =
          here[x] & ((here[x + 1] & east) | (here[x - 1] & west) | (north[x] & kLinkNorth) | (south[x] & kLinkSouth));
    }
  });
  return links;
}

// Two sweeps, down and up, are exact for this metric (Rosenfeld and Pfaltz, 1966).
Raster<float> clearance_of(const WaterMask& wet) {
  Raster<float> clearance(wet.width, wet.height);
  const auto far = static_cast<float>(2 * (wet.width + wet.height));
  std::transform(wet.values.begin(), wet.values.end(), clearance.values.begin(),
                 [&](std::uint8_t is_wet) { return is_wet * far; });
  const int last = wet.width - 1;
  for (const int step : {1, -1}) {
    for (int y = step > 0 ? 0 : wet.height - 1, done = 0; done < wet.height; y += step, ++done) {
      float* row = clearance.row(y);
      const float* before = clearance.row(done > 0 ? y - step : y);
      for (int x = step > 0 ? 0 : last; x >= 0 && x <= last; x += step) {
        const float across = std::min({before[std::max(x - 1, 0)], before[x], before[std::min(x + 1, last)]});
        row[x] = std::min(std::min(row[x], across + 1), row[std::clamp(x - step, 0, last)] + 1);
      }
    }
  }
  return clearance;
}

}  // namespace ripplebake
