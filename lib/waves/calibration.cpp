// A picture, in place of waves, by which to check an engine's set-up. docs/engines.md says what should be seen.
#include "waves/ambient.h"

namespace ripplebake {
namespace {

// In shares of the domain, east and north.
struct Stroke {
  Vec2 from;
  Vec2 to;
};

constexpr std::array<Stroke, 3> kLetter{
    {{{0.12, 0.55}, {0.12, 0.88}}, {{0.12, 0.88}, {0.32, 0.88}}, {{0.12, 0.73}, {0.26, 0.73}}}};
constexpr std::array<Stroke, 3> kEastArrow{
    {{{0.12, 0.25}, {0.42, 0.25}}, {{0.36, 0.3}, {0.42, 0.25}}, {{0.36, 0.2}, {0.42, 0.25}}}};
constexpr std::array<Stroke, 3> kNorthArrow{
    {{{0.12, 0.25}, {0.12, 0.45}}, {{0.07, 0.39}, {0.12, 0.45}}, {{0.17, 0.39}, {0.12, 0.45}}}};

// As a digital clock shows it.
void add_digit(int digit, Vec2 corner, std::vector<Stroke>& strokes) {
  constexpr std::array<int, 10> kLit{0x3f, 0x06, 0x5b, 0x4f, 0x66, 0x6d, 0x7d, 0x07, 0x7f, 0x6f};
  constexpr std::array<Stroke, 7> kBars{{{{0, 2}, {1, 2}},
                                         {{1, 2}, {1, 1}},
                                         {{1, 1}, {1, 0}},
                                         {{0, 0}, {1, 0}},
                                         {{0, 0}, {0, 1}},
                                         {{0, 1}, {0, 2}},
                                         {{0, 1}, {1, 1}}}};
  for (int bar = 0; bar < 7; ++bar) {
    if ((kLit[digit] >> bar & 1) != 0)
      strokes.push_back({corner + 0.1 * kBars[bar].from, corner + 0.1 * kBars[bar].to});
  }
}

// A rounded ridge along each, 1 on its crest.
double ridge_at(Vec2 at, std::span<const Stroke> strokes, double half_width = 0.025) {
  double nearest = INFINITY;
  for (const Stroke& stroke : strokes) {
    const Vec2 run = stroke.to - stroke.from;
    const Vec2 gap = at - stroke.from - std::clamp(dot(at - stroke.from, run) / dot(run, run), 0.0, 1.0) * run;
    nearest = std::min(nearest, dot(gap, gap));
  }
  return eased(1 - std::sqrt(nearest) / half_width);
}

class CalibrationPicture final : public SustainedWaves {
 public:
  explicit CalibrationPicture(const AmbientContext& context)
      : SustainedWaves(context, 1, false), field_(allocate_floats(device_, cells_)) {}

  void add(Motion motion, double since, MotionFields base, MotionFields result) override {
    const int frame = static_cast<int>(since * scene_.time.fps / plan_.instants_per_frame + 1e-6);
    std::vector<Stroke> strokes(kLetter.begin(), kLetter.end());
    for (const auto& arrow : {kEastArrow, kNorthArrow}) strokes.insert(strokes.end(), arrow.begin(), arrow.end());
    add_digit(wrapped(frame / 10, 10), {0.6, 0.25}, strokes);
    add_digit(wrapped(frame, 10), {0.78, 0.25}, strokes);

    const Grid& picture = scene_.texels;
    const double unit = std::min(picture.size.x, picture.size.y) / 100;
    for (int i = 0; i < field_count(motion); ++i) {
      const Raster<float> values = tabulate<float>(cells_.width, cells_.height, [&](int x, int y) {
        const Vec2 metres = plan_.water.cells.grid.to_world({x + 0.5, y + 0.5}) - picture.origin;
        const Vec2 at{metres.x / picture.size.x, metres.y / picture.size.y};
        if (motion != Motion::height) return unit / 2 * ridge_at(at, i == 0 ? kEastArrow : kNorthArrow, 0.08);
        const double bump = eased(1 - length(at - Vec2{0.7, 0.72}) / 0.16);
        const double ramp = eased((0.06 - std::abs(at.y - 0.08)) / 0.03) * eased((0.48 - std::abs(at.x - 0.5)) / 0.04) *
                            (at.x - 0.5) / 0.44;
        return unit * (2 * bump + ramp + 0.6 * ridge_at(at, strokes));
      });
      const std::vector<float> field = with_border(values);
      device_.upload(field_, std::as_bytes(std::span(field)));
      combine(device_, cells_, result[i],
              {.first = field_.address, .second = base[i], .lag = base[i] != 0 ? 1.0 : 0.0});
    }
  }

 private:
  Buffer field_;
};

}  // namespace

std::unique_ptr<Ambient> make_calibration(const AmbientContext& context) {
  return std::make_unique<CalibrationPicture>(context);
}

}  // namespace ripplebake
