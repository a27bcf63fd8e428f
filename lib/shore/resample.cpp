#include "shore/resample.h"

#include <vector>

namespace ripplebake {
namespace {

// The two samples either side of a texel's centre.
struct Between {
  int first;
  int second;
  float share;  // the second's
};

Between between(int texel, int texels, int samples, bool on_vertices) {
  const double across = (texel + 0.5) / texels;
  const double at = std::clamp<double>(on_vertices ? across * (samples - 1) : across * samples - 0.5, 0, samples - 1);
  const int first = static_cast<int>(at);
  return {first, std::min(first + 1, samples - 1), static_cast<float>(at - first)};
}

float blend(float first, float second, float share) {
  return std::isnan(first) ? second : std::isnan(second) ? first : first + share * (second - first);
}

}  // namespace

void resample_row(Cell samples, bool on_vertices, const RowReader& read, int y, int rows, std::span<float> values) {
  const Between down = between(y, rows, samples.y, on_vertices);
  std::vector<float> north(samples.x);
  std::vector<float> south(samples.x);
  read(down.first, north);
  read(down.second, south);
  for (std::size_t x = 0; x < north.size(); ++x) north[x] = blend(north[x], south[x], down.share);
  for (int x = 0, columns = static_cast<int>(values.size()); x < columns; ++x) {
    const Between across = between(x, columns, samples.x, on_vertices);
    values[x] = blend(north[across.first], north[across.second], across.share);
  }
}

}  // namespace ripplebake
