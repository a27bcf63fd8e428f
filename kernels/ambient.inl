// Waves that have a closed form: a swell, a list of plane waves, and a sea's spectrum.

KERNEL void swell_pass(IN(SwellParams) p, int x, int y) {
  int index = index_of(p.cells, x, y);
  int plane = plane_of(p.cells);
  Real value = times(load_complex(p.wave, index, plane), Real(p.re), Real(p.im)).re *
               ease(p.time - load(p.wave, 2 * plane + index));
  store(p.result, index, p.has_base != 0 ? value + load(p.base, index) : value);
}

KERNEL void plane_waves_pass(IN(PlaneWavesParams) p, int x, int y) {
  int index = index_of(p.cells, x, y);
  Real sum = p.has_base != 0 ? load(p.base, index) : Real(0.0f);
  for (int i = 0; i < p.count; ++i) {
    int row = 2 * (i * p.cells.height + y);
    Complex coefficient = complex_of(Real(load_one(p.coefficients, 2 * i)), Real(load_one(p.coefficients, 2 * i + 1)));
    Complex down = times(coefficient, Real(load_one(p.down, row)), Real(load_one(p.down, row + 1)));
    sum = sum + times(load_complex(p.across, 2 * i * p.cells.pitch + x, p.cells.pitch), down.re, down.im).re;
  }
  store(p.result, index, sum);
}

// A wave's sideways shift is the gradient of its height times its chop, and its drift is the rate of that.
KERNEL void spectrum_pass(IN(SpectrumParams) p, int x, int y) {
  int index = index_of(p.bins, x, y);
  int plane = plane_of(p.bins);
  Complex even = load_complex(p.modes, index, plane);
  Complex odd = load_complex(p.modes, 2 * plane + index, plane);
  Real cycles = load(p.modes, 4 * plane + index);
  Complex turn = turn_by(cycles * p.time);
  Complex height = complex_of(fma(even.re, turn.re, odd.re * turn.im), fma(even.im, turn.re, odd.im * turn.im));
  if (p.motion == 0) {
    store_complex(p.spectrum, index, plane, height);
    return;
  }

  // The gradient east, plus i times the gradient north, is i k_east + k_south.
  Real chop = load(p.modes, 5 * plane + index);
  if (p.motion == 2) {
    height = complex_of(fms(odd.re, turn.re, even.re * turn.im), fms(odd.im, turn.re, even.im * turn.im));
    chop = chop * cycles * (6.28318531f / p.time_unit);
  }
  Real column = to_real(lane_columns(x));
  Real south = p.k_south * pick(column + column > float(p.columns), column - float(p.columns), column);
  float east = p.k_east * float(2 * y > p.rows ? y - p.rows : y);
  store_complex(p.spectrum, index, plane, times(height, chop * south, chop * east));
}
