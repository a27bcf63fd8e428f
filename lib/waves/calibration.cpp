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

// An off-centre bump, and a ramp from below rest to above it.
double slopes_at(Vec2 at) {
  const double bump = eased(1 - length(at - Vec2{0.7, 0.72}) / 0.16);
  const double ramp =
      eased((0.06 - std::abs(at.y - 0.08)) / 0.03) * eased((0.48 - std::abs(at.x - 0.5)) / 0.04) * (at.x - 0.5) / 0.44;
  return 2 * bump + ramp;
}

class CalibrationPicture final : public SustainedWaves {
 public:
  explicit CalibrationPicture(const AmbientContext& context)
      : SustainedWaves(context, 1, false),
        unit_(std::min(scene_.texels.size.x, scene_.texels.size.y) / 100),
        slopes_(
            upload_field(device_, tabulate<float>(cells_.width, cells_.height,
                                                  [&](int x, int y) { return unit_ * slopes_at(shares_at(x, y)); }))),
        arrows_{allocate_floats(device_, cells_), allocate_floats(device_, cells_)},
        signs_(allocate_floats(device_, cells_)) {
    draw(kEastArrow, 0.08, unit_ / 2, arrows_[0]);
    draw(kNorthArrow, 0.08, unit_ / 2, arrows_[1]);
  }

  void add(Motion motion, double since, MotionFields base, MotionFields result) override {
    const auto add_field = [&](const Buffer& field, Floats to, Floats sum) {
      combine(device_, cells_, sum, {.first = field.address, .second = to, .lag = to != 0 ? 1.0 : 0.0});
    };
    if (motion != Motion::height) {
      for (int i = 0; i < 2; ++i) add_field(arrows_[i], base[i], result[i]);
      return;
    }
    const int frame = static_cast<int>(since * scene_.time.fps / plan_.instants_per_frame + 1e-6);
    std::vector<Stroke> strokes(kLetter.begin(), kLetter.end());
    for (const auto& arrow : {kEastArrow, kNorthArrow}) strokes.insert(strokes.end(), arrow.begin(), arrow.end());
    add_digit(wrapped(frame / 10, 10), {0.6, 0.25}, strokes);
    add_digit(wrapped(frame, 10), {0.78, 0.25}, strokes);
    draw(strokes, 0.025, 0.6 * unit_, signs_);
    add_field(slopes_, base[0], result[0]);
    add_field(signs_, result[0], result[0]);
  }

 private:
  Vec2 shares_at(int x, int y) const {
    const Vec2 metres = plan_.water.cells.grid.to_world({x + 0.5, y + 0.5}) - scene_.texels.origin;
    return {metres.x / scene_.texels.size.x, metres.y / scene_.texels.size.y};
  }

  // A rounded ridge along each stroke.
  void draw(std::span<const Stroke> strokes, double half_width, double height, const Buffer& field) {
    const double west = shares_at(0, 0).x;
    const double per_column = shares_at(1, 0).x - west;
    const auto column_at = [&](double share) {
      return static_cast<int>(std::clamp((share - west) / per_column, 0.0, cells_.width - 1.0));
    };
    drawn_.assign(element_count(cells_), 0);
    tbb::parallel_for(0, cells_.height, [&](int y) {
      const double north = shares_at(0, y).y;
      for (const auto& [from, to] : strokes) {
        if (north < std::min(from.y, to.y) - half_width || north > std::max(from.y, to.y) + half_width) continue;
        const Vec2 run = to - from;
        const int last = column_at(std::max(from.x, to.x) + half_width);
        for (int x = column_at(std::min(from.x, to.x) - half_width); x <= last; ++x) {
          const Vec2 offset = Vec2{west + x * per_column, north} - from;
          const Vec2 gap = offset - std::clamp(dot(offset, run) / dot(run, run), 0.0, 1.0) * run;
          float& value = drawn_[element_index(cells_, x, y)];
          value = std::max(value, single(height * eased(1 - std::sqrt(dot(gap, gap)) / half_width)));
        }
      }
    });
    device_.upload(field, std::as_bytes(std::span(drawn_)));
  }

  double unit_;  // m
  Buffer slopes_;
  std::array<Buffer, 2> arrows_;  // the drift and the shift: east, and north
  Buffer signs_;
  std::vector<float> drawn_;
};

}  // namespace

std::unique_ptr<Ambient> make_calibration(const AmbientContext& context) {
  return std::make_unique<CalibrationPicture>(context);
}

}  // namespace ripplebake
