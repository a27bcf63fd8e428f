#pragma once

#include <vector>

#include "waves/excitation.h"
#include "waves/stencil_spectrum.h"

namespace ripplebake {

// Terms that reach several times across the grid add nothing, and a fit has at most a third as many as samples.
int most_useful_samples(const Grid& cells);

// The stencil's whole spectrum, sampled evenly in angle, with the frequency that the solver aims for.
//
// That is the true frequency in the band that the sources excite. Beyond it, it goes on in a straight line, which
// a polynomial follows cheaply, and which still carries off the little that a shore cuts out of a drop.
struct WaveModes {
  WaveModes(const Water& water, const StencilSpectrum& stencil, double band_edge, int count);

  std::size_t size() const { return mu.size(); }
  // The spacing of wavenumbers round a sample.
  double k_step(std::size_t i) const { return i > 0 ? k[i] - k[i - 1] : 2 * k[0]; }

  std::vector<double> mu;
  std::vector<double> k;          // rad/m
  std::vector<double> frequency;  // rad/s
};

}  // namespace ripplebake
