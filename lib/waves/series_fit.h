// Weighted least-squares fits of the polynomials that the solver applies.
#pragma once

#include <span>
#include <vector>

namespace ripplebake {

// g(mu) = constant - 4 mu sum_j coefficients[j] U_j(1 - 2 mu), in Chebyshev polynomials of the second kind.
// The factor mu is a last Laplacian, so g changes the water's volume by `constant` alone.
struct Series {
  double constant = 0;
  std::vector<double> coefficients;

  std::vector<double> at(std::span<const double> mu) const;
};

// Adds one term at a time, so the caller can stop at the first degree that is good enough. It builds polynomials
// that are orthogonal under the weights (Forsythe, 1957), which costs one sweep of the samples a term and needs
// no matrix. It holds up to about a third as many terms as samples.
class SeriesFit {
 public:
  SeriesFit(std::span<const double> mu, std::span<const double> weights, std::span<const double> targets,
            double constant);

  void add_term();
  // The root of the sum of the squared, weighted errors.
  double error() const { return error_; }
  int terms() const { return static_cast<int>(series_.coefficients.size()); }
  bool is_full() const { return 3 * series_.coefficients.size() >= x_.size(); }
  const Series& series() const { return series_; }

 private:
  // One of the orthogonal polynomials.
  struct Basis {
    std::vector<double> weighted;  // at the samples
    std::vector<double> coefficients;
  };

  std::vector<double> x_;
  std::vector<double> residual_;
  Basis newest_;
  Basis older_;
  Series series_;
  double error_;
};

// The coefficients c for which sum_j c[j] U_j(1 - 2 mu) fits the targets: to a weighted error of 1, or as nearly as
// `most_terms` can.
std::vector<double> fit_sum(std::span<const double> mu, std::vector<double> weights, std::vector<double> targets,
                            int most_terms);

// The centres of `count` equal steps of the angle phi, from 0 to pi.
std::vector<double> sample_angles(int count);

}  // namespace ripplebake
