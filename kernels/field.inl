// Finding a cell in a field, and storing a finished texel.

KERNEL int index_of(IN(Layout) field, int x, int y) { return (y + kBorderRows) * field.pitch + x + kBorderColumns; }

KERNEL Int lane_index_of(IN(Layout) field, Int x, Int y) {
  return (y + kBorderRows) * field.pitch + x + kBorderColumns;
}

KERNEL int plane_of(IN(Layout) field) { return (field.height + 2 * kBorderRows + 1) * field.pitch; }

KERNEL Mask has(Int links, int link) { return (links & link) == link; }

// Folds any position into 0 to size - 1, as if the field went on in mirror images of itself.
KERNEL Int reflect_into(Int position, int size) {
  Real period = float(2 * size);
  Real centre = to_real(position) + 0.5f;
  Real folded = centre - period * floor(centre / period);
  return to_int(min(folded, period - folded));
}

// The same, as if the field repeated.
KERNEL Int wrap_into(Int position, int size) {
  return position - to_int(floor((to_real(position) + 0.5f) / float(size))) * size;
}

// The nearest half float, and never negative zero. Devices differ in how their own conversion rounds.
KERNEL Real round_to_half(Real value) {
  const float smallest_normal = 1.0f / 16384.0f;
  const int exponent_bits = 0x7f800000;
  // Adding 1.5 * 2^13 times the value's power of two pushes all but ten bits of the fraction out of a float.
  Real pusher = max(from_bits(to_bits(value) & exponent_bits), Real(smallest_normal)) * 12288.0f;
  EXACT Real rounded = (value + pusher) - pusher;
  return rounded;
}

KERNEL void store_texel(IN(Texels) map, int channel, int x, int y, Real value) {
  int index = (y * map.channels + map.channel + channel) * map.pitch + x;
  if (map.is_half != 0) {
    store_half(map.address, index, round_to_half(value));
  } else {
    if (map.blend != 0.0f) value = fma(Real(map.blend), value - load(map.address, index), load(map.address, index));
    store(map.address, index, pick(value == 0.0f, Real(0.0f), value));
  }
}
