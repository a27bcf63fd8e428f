#include "waves/series_fit.h"

#include <array>
#include <cmath>

#include "core/geometry.h"

namespace ripplebake {
namespace {

// In several sums at once, which the compiler can keep in vectors without reordering any.
double dot(const std::vector<double>& a, const std::vector<double>& b) {
  std::array<double, 8> sums{};
  std::size_t i = 0;
  for (; i + sums.size() <= a.size(); i += sums.size()) {
    for (std::size_t lane = 0; lane < sums.size(); ++lane) sums[lane] += a[i + lane] * b[i + lane];
  }
  double total = 0;
  for (; i < a.size(); ++i) total += a[i] * b[i];
  for (const double sum : sums) total += sum;
  return total;
}

void add_scaled(std::vector<double>& to, double scale, const std::vector<double>& from) {
  for (std::size_t i = 0; i < from.size(); ++i) to[i] += scale * from[i];
}

}  // namespace

std::vector<double> Series::at(std::span<const double> mu) const {
  std::vector<double> newer(mu.size());
  std::vector<double> older(mu.size());
  for (auto coefficient = coefficients.rbegin(); coefficient != coefficients.rend(); ++coefficient) {
    for (std::size_t i = 0; i < mu.size(); ++i) older[i] = *coefficient + (2 - 4 * mu[i]) * newer[i] - older[i];
    newer.swap(older);
  }
  for (std::size_t i = 0; i < mu.size(); ++i) newer[i] = constant - 4 * mu[i] * newer[i];
  return newer;
}

SeriesFit::SeriesFit(std::span<const double> mu, std::span<const double> weights, std::span<const double> targets,
                     double constant)
    : x_(mu.size()), residual_(mu.size()), newest_{x_, {1}}, older_{x_, {}}, series_{constant, {}} {
  for (std::size_t i = 0; i < mu.size(); ++i) {
    x_[i] = 1 - 2 * mu[i];
    residual_[i] = weights[i] * (targets[i] - constant);
    newest_.weighted[i] = -4 * mu[i] * weights[i];
  }
  error_ = std::sqrt(dot(residual_, residual_));
}

void SeriesFit::add_term() {
  const double norm = std::sqrt(dot(newest_.weighted, newest_.weighted));
  for (double& value : newest_.weighted) value *= 1 / norm;
  for (double& value : newest_.coefficients) value *= 1 / norm;

  const double share = dot(residual_, newest_.weighted);
  add_scaled(residual_, -share, newest_.weighted);
  series_.coefficients.push_back(0);
  add_scaled(series_.coefficients, share, newest_.coefficients);
  error_ = std::sqrt(dot(residual_, residual_));

  // The next is (x - mean) newest - norm older, and x U_j = (U_j+1 + U_j-1) / 2.
  for (std::size_t i = 0; i < x_.size(); ++i)
    older_.weighted[i] = x_[i] * newest_.weighted[i] - norm * older_.weighted[i];
  older_.coefficients.resize(newest_.coefficients.size() + 1);
  for (double& value : older_.coefficients) value *= -norm;
  for (std::size_t j = 0; j < newest_.coefficients.size(); ++j) {
    older_.coefficients[j + 1] += newest_.coefficients[j] / 2;
    if (j > 0) older_.coefficients[j - 1] += newest_.coefficients[j] / 2;
  }
  const double mean = dot(older_.weighted, newest_.weighted);
  add_scaled(older_.weighted, -mean, newest_.weighted);
  add_scaled(older_.coefficients, -mean, newest_.coefficients);
  std::swap(newest_, older_);
}

std::vector<double> fit_sum(std::span<const double> mu, std::vector<double> weights, std::vector<double> targets,
                            int most_terms) {
  for (std::size_t i = 0; i < mu.size(); ++i) {
    weights[i] /= 4 * mu[i];
    targets[i] *= -4 * mu[i];
  }
  SeriesFit fit(mu, weights, targets, 0);
  do fit.add_term();
  while (fit.error() > 1 && fit.terms() < most_terms && !fit.is_full());
  return fit.series().coefficients;
}

std::vector<double> sample_angles(int count) {
  std::vector<double> angles(count);
  for (int i = 0; i < count; ++i) angles[i] = (i + 0.5) * kPi / count;
  return angles;
}

}  // namespace ripplebake
