#include "plain_loop.h"

#include <tbb/parallel_for.h>

#include "core/platform.h"

namespace ripplebake {

PlainWater::PlainWater(const Raster<std::uint8_t>& mask) : wet(mask.width, mask.height), current(wet), previous(wet) {
  wet.values.assign(mask.values.begin(), mask.values.end());
}

void PlainWater::step(float courant_squared, float decay) {
  tbb::parallel_for(tbb::blocked_range(1, wet.height - 1), [&](const tbb::blocked_range<int>& rows) {
    const FlushDenormals flush;
    const int width = wet.width;
    const float stiffness = courant_squared;
    const float kept = decay;
    for (int y = rows.begin(); y < rows.end(); ++y) {
      const float* __restrict here = current.row(y);
      const float* __restrict mask = wet.row(y);
      float* __restrict older = previous.row(y);
      for (int x = 1; x < width - 1; ++x) {
        const float laplacian = here[x - 1] + here[x + 1] + here[x - width] + here[x + width] - 4 * here[x];
        older[x] = mask[x] * kept * (2 * here[x] + stiffness * laplacian - kept * older[x]);
      }
    }
  });
  std::swap(current, previous);
}

}  // namespace ripplebake
