#include "waves/stencil_spectrum.h"

#include <algorithm>

namespace ripplebake {
namespace {

constexpr int kTableSteps = 512;
constexpr double kLastResolved = 2.4;  // rad per cell

}  // namespace

double coarser_side(const Grid& grid) {
  if ((grid.width == 1) != (grid.height == 1)) return grid.width == 1 ? grid.dy() : grid.dx();
  return std::max(grid.dx(), grid.dy());
}

StencilSpectrum::StencilSpectrum(const Grid& cells, bool is_cut)
    : dx_(cells.width == 1 ? coarser_side(cells) : cells.dx()),
      dy_(cells.height == 1 ? coarser_side(cells) : cells.dy()),
      k_step_(kLastResolved / coarser_side(cells) / kTableSteps) {
  // L is a sum over squares of four cells, so no eigenvalue passes the worst square's: that with one cell of
  // land. For square cells this is 6 / dx^2, against 16 / (3 dx^2) in open water. The margin covers rounding.
  const double x = 1 / square(dx_);
  const double y = 1 / square(dy_);
  largest_ = (is_cut ? 4.0 / 3 : 1.0005) * 2 * (x + y + std::sqrt(x * x - x * y + y * y));

  if (cells.width == 1 || cells.height == 1) {
    directions_ = {cells.height == 1 ? 0 : kPi / 2};
  } else {
    directions_ = {kPi / 16, 3 * kPi / 16, 5 * kPi / 16, 7 * kPi / 16};
  }
  for (int i = 0; i <= kTableSteps; ++i)
    angles_.push_back(2 * std::asin(std::sqrt(mean_eigenvalue(i * k_step_) / largest_)));
}

Weights StencilSpectrum::series_weights() const {
  const double x = 4 / square(dx_) / largest_;
  const double y = 4 / square(dy_) / largest_;
  return {static_cast<float>(x), static_cast<float>(y), static_cast<float>((x + y) / 12 / x)};
}

double StencilSpectrum::eigenvalue(double k, double direction) const {
  const double a = square(2 * std::sin(k * dx_ * std::cos(direction) / 2));
  const double b = square(2 * std::sin(k * dy_ * std::sin(direction) / 2));
  return a / square(dx_) + b / square(dy_) - a * b * (1 / square(dx_) + 1 / square(dy_)) / 12;
}

double StencilSpectrum::mean_eigenvalue(double k) const {
  double sum = 0;
  for (const double direction : directions_) sum += eigenvalue(k, direction);
  return sum / static_cast<double>(directions_.size());
}

double StencilSpectrum::wavenumber(double phi) const {
  const auto after = std::upper_bound(angles_.begin() + 1, angles_.end() - 1, phi);
  return k_step_ * (static_cast<double>(after - angles_.begin()) - (*after - phi) / (*after - after[-1]));
}

double StencilSpectrum::angle(double k) const {
  const double position = k / k_step_;
  const int before = static_cast<int>(std::min(position, kTableSteps - 1.0));
  return std::lerp(angles_[before], angles_[before + 1], position - before);
}

}  // namespace ripplebake
