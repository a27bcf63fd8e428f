#include "bake/measures.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace ripplebake {
namespace {

// The weights of four samples, at -1, 0, 1 and 2, in the cubic through them at `at`, or in its slope.
std::array<double, 4> cubic_weights(double at, bool is_slope) {
  const auto value = [](int i, double x) {
    double weight = 1;
    for (int j = 0; j < 4; ++j) weight *= j == i ? 1 : (x + 1 - j) / (i - j);
    return weight;
  };
  std::array<double, 4> weights{};
  for (int i = 0; i < 4; ++i) weights[i] = is_slope ? (value(i, at + 1e-4) - value(i, at - 1e-4)) / 2e-4 : value(i, at);
  return weights;
}

// Of the height, the slope east or the slope north. Beside a shore it is the texel's own, from the links that it has.
std::vector<Term> probe_terms(const Job& job, Vec2 position, int quantity) {
  const Grid& picture = job.scene.texels;
  const CellMap& map = job.waves.water.texels;
  const Cell corner = job.waves.grid.corner({});
  const double scale = quantity == 0 ? 1 : quantity == 1 ? 1 / picture.dx() : -1 / picture.dy();
  const Vec2 at = picture.to_cells(position) - Vec2{0.5, 0.5};
  const Cell first{static_cast<int>(std::floor(at.x)), static_cast<int>(std::floor(at.y))};
  const Vec2 low{1.0 * corner.x + first.x, 1.0 * corner.y + first.y};
  const Window middle = map.window_over(low, low + Vec2{2, 2});
  std::vector<Term> terms;
  if (middle.width() * middle.height() == 4 && map.is_open_water(middle)) {
    const std::array across = cubic_weights(at.x - first.x, quantity == 1);
    const std::array down = cubic_weights(at.y - first.y, quantity == 2);
    terms.reserve(kSumTerms);
    for (int i = 0; i < kSumTerms; ++i)
      terms.push_back({{first.x + i % 4 - 1, first.y + i / 4 - 1}, scale * across[i % 4] * down[i / 4]});
    return terms;
  }
  const Cell own = picture.cell_at(position);
  if (quantity == 0) return {{own, 1}};
  const int links = map.links.at(corner.x + own.x, corner.y + own.y);
  for (const int sign : {1, -1}) {
    const int link = quantity == 1 ? (sign > 0 ? kLinkEast : kLinkWest) : (sign > 0 ? kLinkSouth : kLinkNorth);
    if ((links & link) == 0) continue;
    terms.push_back({quantity == 1 ? Cell{own.x + sign, own.y} : Cell{own.x, own.y + sign}, sign * scale / 2});
    terms.push_back({own, -sign * scale / 2});
  }
  return terms;
}

std::vector<std::vector<Term>> probe_sums(const Job& job) {
  std::vector<std::vector<Term>> sums;
  for (const Probe& probe : job.scene.probes) {
    for (int quantity = 0; quantity < 3; ++quantity) sums.push_back(probe_terms(job, probe.position, quantity));
  }
  return sums;
}

}  // namespace

void to_json(nlohmann::json& json, const Measured& measured) {
  json = {{"steepest", measured.steepest}, {"probes", measured.probes}};
  if (measured.seam) json["seam"] = *measured.seam;
}

void from_json(const nlohmann::json& json, Measured& measured) {
  measured = {json.at("steepest"), json.contains("seam") ? std::optional(json["seam"].get<double>()) : std::nullopt,
              json.at("probes")};
}

std::vector<std::string> warnings_of(const Scene& scene, const Measured& measured) {
  constexpr double kBreakingSlope = 0.577;  // of the steepest wave that water can hold, 30 degrees (Stokes, 1880)
  std::vector<std::string> warnings;
  if (measured.steepest > kBreakingSlope) {
    warnings.push_back(
        fmt::format("{}: the waves reach a slope of {:.2f} ({:.0f} degrees). Real ones break at 0.58, and linear "
                    "theory fails; lower "
                    "their amplitudes to {:.2g}%, or make them wider",
                    scene.origins.place("/sources"), measured.steepest, std::atan(measured.steepest) * 180 / kPi,
                    99 * kBreakingSlope / measured.steepest));
  }
  if (measured.seam && *measured.seam > kSeamTolerance) {
    warnings.push_back(
        fmt::format("{}: the loop's seam is {:.2g}% of the waves' height, above the 0.01% that is aimed for; raise it",
                    scene.origins.place("/water/damping"), 100 * *measured.seam));
  }
  return warnings;
}

Measures::Measures(Device& device, const Job& job, FrameSpan frames, Surface& surface)
    : device_(device),
      scene_(job.scene),
      frames_(frames.count()),
      surface_(surface),
      steepest_(device.allocate(
          sizeof(float) * surface.picture().pitch * divide_up(scene_.texels.height, kSteepestRows), Access::read_back)),
      sums_(device, probe_sums(job)) {
  if (sums_.count() > 0) probes_ = device.allocate(sizeof(float) * sums_.count() * frames_, Access::read_back);
}

void Measures::take_frame(int frame) {
  const Layout& picture = surface_.picture();
  const Floats heights = surface_.heights();
  device_.run<Pass::steepest>({steepest_.address, heights, surface_.links(), picture, single(1 / scene_.texels.dx()),
                               single(1 / scene_.texels.dy())},
                              picture.width, divide_up(picture.height, kSteepestRows));
  sums_.take(probes_.address + sizeof(float) * sums_.count() * frame, heights, picture);
}

void Measures::mark_start() { seam_.emplace(device_, surface_.picture()).mark(surface_.heights()); }

Measured Measures::finish() {
  Measured measured;
  if (seam_) measured.seam = seam_->since_mark(surface_.heights());
  device_.read_back(steepest_);
  if (sums_.count() > 0) device_.read_back(probes_);
  device_.submit()();

  const Layout& picture = surface_.picture();
  for (int band = 0; band < divide_up(picture.height, kSteepestRows); ++band) {
    const float* row = reinterpret_cast<const float*>(steepest_.host) + band * picture.pitch;
    measured.steepest = std::max<double>(measured.steepest, std::sqrt(*std::max_element(row, row + picture.width)));
  }
  for (int frame = 0; sums_.count() > 0 && frame < frames_; ++frame) {
    const float* row = reinterpret_cast<const float*>(probes_.host) + static_cast<std::size_t>(frame) * sums_.count();
    measured.probes.insert(measured.probes.end(), row, row + 3 * scene_.probes.size());
  }
  return measured;
}

}  // namespace ripplebake
