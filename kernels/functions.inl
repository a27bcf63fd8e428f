// Functions that devices would otherwise round too loosely, or each in its own way.

// From 0 to 1 as `t` is, and level at both ends.
KERNEL Real ease(Real t) {
  Real within = min(max(t, Real(0.0f)), Real(1.0f));
  return within * within * (3.0f - 2.0f * within);
}

// exp(-s) for s >= 0, within 3e-6: a power of two, times Taylor's series for the rest.
KERNEL Real exp_minus(Real s) {
  Real bounded = min(s, Real(80.0f));
  Real halvings = floor(fma(bounded, Real(1.44269504f), Real(0.5f)));
  Real t = fms(halvings, Real(0.693147181f), bounded);
  Real tail = fma(t, fma(t, Real(1.0f / 120.0f), Real(1.0f / 24.0f)), Real(1.0f / 6.0f));
  return fma(t, fma(t, fma(t, tail, Real(0.5f)), Real(1.0f)), Real(1.0f)) *
         from_bits(to_int(127.0f - halvings) * 0x800000);
}

struct Complex {
  Real re;
  Real im;
};

KERNEL Complex complex_of(Real re, Real im) {
  Complex value;
  value.re = re;
  value.im = im;
  return value;
}

KERNEL Complex plus(IN(Complex) a, IN(Complex) b) { return complex_of(a.re + b.re, a.im + b.im); }
KERNEL Complex minus(IN(Complex) a, IN(Complex) b) { return complex_of(a.re - b.re, a.im - b.im); }
KERNEL Complex times(IN(Complex) a, Real re, Real im) {
  return complex_of(fms(a.re, re, a.im * im), fma(a.re, im, a.im * re));
}

// exp(2 pi i cycles), within 1e-5: Taylor's series for a quarter of the angle, squared twice.
KERNEL Complex turn_by(Real cycles) {
  Real a = (cycles - floor(cycles + 0.5f)) * 1.57079633f;
  Real b = a * a;
  Real cosine =
      fma(b, fma(b, fma(b, fma(b, Real(1.0f / 40320.0f), Real(-1.0f / 720.0f)), Real(1.0f / 24.0f)), Real(-0.5f)),
          Real(1.0f));
  Real sine = a * fma(b, fma(b, fma(b, Real(-1.0f / 5040.0f), Real(1.0f / 120.0f)), Real(-1.0f / 6.0f)), Real(1.0f));
  Complex half_turn = times(complex_of(cosine, sine), cosine, sine);
  return times(half_turn, half_turn.re, half_turn.im);
}

KERNEL Complex load_complex(Floats field, int index, int plane) {
  return complex_of(load(field, index), load(field, plane + index));
}

KERNEL void store_complex(Floats field, int index, int plane, IN(Complex) value) {
  store(field, index, value.re);
  store(field, plane + index, value.im);
}
