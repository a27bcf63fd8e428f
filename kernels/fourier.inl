// The inverse Fourier transform down the columns of a complex field, a stage at a time. Neighbouring columns are
// independent, so lanes never meet, and Stockham's order of writing needs no reversal of bits at the end.
// Row y of a stage is one butterfly.

struct Four {
  Complex a, b, c, d;
};

KERNEL Four transform_four(IN(Complex) a, IN(Complex) b, IN(Complex) c, IN(Complex) d) {
  Complex even_sum = plus(a, c);
  Complex even_gap = minus(a, c);
  Complex odd_sum = plus(b, d);
  Complex odd_gap = complex_of(d.im - b.im, b.re - d.re);  // i (b - d)
  Four result;
  result.a = plus(even_sum, odd_sum);
  result.b = plus(even_gap, odd_gap);
  result.c = minus(even_sum, odd_sum);
  result.d = minus(even_gap, odd_gap);
  return result;
}

KERNEL Complex turned(IN(FourierParams) p, IN(Complex) value, int turn) {
  return times(value, Real(load_one(p.turns, 2 * turn)), Real(load_one(p.turns, 2 * turn + 1)));
}

struct Butterfly {
  int from;  // the index of its first input, and from each to the next
  int from_stride;
  int to;
  int to_stride;
  int turn;  // by which each input is turned more than the last
};

KERNEL Complex input_of(IN(FourierParams) p, IN(Butterfly) wings, int i) {
  return turned(p, load_complex(p.values, wings.from + i * wings.from_stride, plane_of(p.bins)), i * wings.turn);
}

KERNEL Four transform_inputs(IN(FourierParams) p, IN(Butterfly) wings, int first, int step) {
  return transform_four(input_of(p, wings, first), input_of(p, wings, first + step),
                        input_of(p, wings, first + 2 * step), input_of(p, wings, first + 3 * step));
}

KERNEL void store_outputs(IN(FourierParams) p, IN(Butterfly) wings, int first, int step, IN(Four) outputs) {
  int plane = plane_of(p.bins);
  store_complex(p.result, wings.to + first * wings.to_stride, plane, outputs.a);
  store_complex(p.result, wings.to + (first + step) * wings.to_stride, plane, outputs.b);
  store_complex(p.result, wings.to + (first + 2 * step) * wings.to_stride, plane, outputs.c);
  store_complex(p.result, wings.to + (first + 3 * step) * wings.to_stride, plane, outputs.d);
}

// The second half of a transform of 16, for outputs `first`, first + 4 and so on.
KERNEL void finish_sixteen(IN(FourierParams) p, IN(Butterfly) wings, int first, IN(Complex) a, IN(Complex) b,
                           IN(Complex) c, IN(Complex) d) {
  int turn = first * (p.size / 16);
  store_outputs(p, wings, first, 4,
                transform_four(a, turned(p, b, turn), turned(p, c, 2 * turn), turned(p, d, 3 * turn)));
}

KERNEL void fourier_pass(IN(FourierParams) p, int x, int y) {
  int butterflies = p.size / p.radix;
  int within = y % p.span;
  Butterfly wings;
  wings.from = index_of(p.bins, x, y);
  wings.from_stride = butterflies * p.bins.pitch;
  wings.to = index_of(p.bins, x, (y - within) * p.radix + within);
  wings.to_stride = p.span * p.bins.pitch;
  wings.turn = within * (butterflies / p.span);

  if (p.radix == 16) {
    Four a = transform_inputs(p, wings, 0, 4);
    Four b = transform_inputs(p, wings, 1, 4);
    Four c = transform_inputs(p, wings, 2, 4);
    Four d = transform_inputs(p, wings, 3, 4);
    finish_sixteen(p, wings, 0, a.a, b.a, c.a, d.a);
    finish_sixteen(p, wings, 1, a.b, b.b, c.b, d.b);
    finish_sixteen(p, wings, 2, a.c, b.c, c.c, d.c);
    finish_sixteen(p, wings, 3, a.d, b.d, c.d, d.d);
  } else if (p.radix == 4) {
    store_outputs(p, wings, 0, 1, transform_inputs(p, wings, 0, 1));
  } else {
    for (int j = 0; j < p.radix; ++j) {
      Complex sum = complex_of(Real(0.0f), Real(0.0f));
      for (int i = 0, turn = 0; i < p.radix; ++i) {
        sum = plus(sum, turned(p, load_complex(p.values, wings.from + i * wings.from_stride, plane_of(p.bins)), turn));
        turn += wings.turn + j * butterflies;
        if (turn >= p.size) turn -= p.size;
      }
      store_complex(p.result, wings.to + j * wings.to_stride, plane_of(p.bins), sum);
    }
  }
}

// y counts strips of 16 rows.
KERNEL void transpose_pass(IN(TransposeParams) p, int x, int y) {
  for (int part = 0; part < 2; ++part) {
    transpose_strip(p.result, part * plane_of(p.to) + index_of(p.to, 16 * y, x), p.to.pitch, p.values,
                    part * plane_of(p.from) + index_of(p.from, x, 16 * y), p.from.pitch);
  }
}
