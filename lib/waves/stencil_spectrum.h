// How the nine-point Laplacian of kernels/stencil.inl sees a wave.
//
// The solver applies functions of L, minus that Laplacian. An eigenvalue of L is written as a share mu of the
// largest possible, or as the angle phi with mu = sin^2(phi / 2), in which Chebyshev series resolve evenly.
#pragma once

#include <span>
#include <vector>

#include "compute/kernel_params.h"
#include "core/geometry.h"

namespace ripplebake {

// The larger side of a cell. An axis that is one cell long carries no wave, and does not count.
double coarser_side(const Grid& grid);

inline double share_at_angle(double phi) { return square(std::sin(phi / 2)); }

class StencilSpectrum {
 public:
  // Cells that a shore cuts are lighter than whole ones, and need room for larger eigenvalues.
  explicit StencilSpectrum(const Grid& cells, bool is_cut = false);

  double dx() const { return dx_; }
  double dy() const { return dy_; }
  double largest_eigenvalue() const { return largest_; }  // 1/m^2
  // With these, the kernels' Laplacian is -4 mu.
  Weights series_weights() const;

  // Directions, in radians from east, that stand for all those in which a wave can run.
  std::span<const double> directions() const { return directions_; }
  double eigenvalue(double k, double direction) const;
  double mean_eigenvalue(double k) const;

  // The true wavenumber, averaged over directions, of the waves at angle phi. Taking frequencies from this is
  // what cancels the grid's error. Past 2.6 cells a wavelength it goes on in a straight line.
  double wavenumber(double phi) const;
  double angle(double k) const;

 private:
  double dx_;
  double dy_;
  double largest_;
  std::vector<double> directions_;
  double k_step_;
  std::vector<double> angles_;  // at multiples of k_step_
};

}  // namespace ripplebake
