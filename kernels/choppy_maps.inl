// The maps of a surface that also moves sideways: its displacement or drift, its normal, and its foam.

KERNEL void vector_pass(IN(VectorParams) p, int x, int y) {
  int index = index_of(p.surface.texels, x, y);
  store_texel(p.map, 0, x, y, p.has_up != 0 ? load(p.surface.heights, index) : Real(0.0f));
  store_texel(p.map, 1, x, y, p.surface.choppiness * load(p.surface.north, index));
  store_texel(p.map, 2, x, y, p.surface.choppiness * load(p.surface.east, index));
}

// How the displaced point's place east, and its place north, change with the point's own.
struct Stretch {
  Slope east;
  Slope north;
  Real area;
};

KERNEL Stretch stretch_at(IN(ChoppySurface) surface, int index, bool clear) {
  float per_dx = surface.choppiness * surface.per_dx;
  float per_dy = surface.choppiness * surface.per_dy;
  Stretch stretch;
  stretch.east = slope_of(surface.east, surface.links, index, surface.texels.pitch, clear, per_dx, per_dy);
  stretch.north = slope_of(surface.north, surface.links, index, surface.texels.pitch, clear, per_dx, per_dy);
  stretch.east.east = stretch.east.east + 1.0f;
  stretch.north.north = stretch.north.north + 1.0f;
  stretch.area = fms(stretch.east.east, stretch.north.north, stretch.east.north * stretch.north.east);
  return stretch;
}

// The cross product of the two tangents. Where the surface folds over, it is kept pointing up.
KERNEL void choppy_normal_pass(IN(VectorParams) p, int x, int y) {
  int index = index_of(p.surface.texels, x, y);
  bool clear = is_clear(p.surface.links, index, p.surface.texels.pitch);
  Stretch stretch = stretch_at(p.surface, index, clear);
  Slope rise = slope_of(p.surface.heights, p.surface.links, index, p.surface.texels.pitch, clear, p.surface.per_dx,
                        p.surface.per_dy);
  store_normal(p.map, x, y, fms(rise.east, stretch.north.north, rise.north * stretch.north.east),
               fms(rise.north, stretch.east.east, rise.east * stretch.east.north), max(stretch.area, Real(0.05f)));
}

KERNEL Real squeeze_at(IN(ChoppySurface) surface, int index) {
  return 1.0f - stretch_at(surface, index, is_clear(surface.links, index, surface.texels.pitch)).area;
}

KERNEL void squeeze_pass(IN(SqueezeParams) p, int x, int y) {
  int index = index_of(p.surface.texels, x, y);
  store(p.squeeze, index, squeeze_at(p.surface, index));
}

// Foam is the most that any earlier instant made, faded by its age. So it does not depend on the frame rate, and in a
// loop it forgets all that is more than one clip old.
KERNEL void foam_pass(IN(FoamParams) p, int x, int y) {
  int index = index_of(p.surface.texels, x, y);
  Real squeeze = p.blurred_gain == 0.0f
                     ? squeeze_at(p.surface, index)
                     : fma(Real(p.fine_gain), load(p.squeeze, index), p.blurred_gain * load(p.blurred, index));
  Real made = p.crests * ease((squeeze - p.threshold) * (1.0f / p.threshold));
  if (p.shores != 0.0f) {
    Real breaking = load(p.surface.heights, index) * load(p.surf, index);
    made = max(made, p.shores * ease(fms(breaking, Real(3.0f), Real(0.6f))));
  }
  // What is too faint to see goes, so that clear water is exactly 0 and packs well.
  const float faintest = 1.0f / 512.0f;
  Real left = fms(load(p.foam, index) + faintest, Real(p.kept), Real(faintest));
  store(p.foam, index, min(max(made, left), Real(1.0f)));
}
