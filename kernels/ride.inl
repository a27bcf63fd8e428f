// Waves that ride a current, as a height on the cells and a flux on their east and south faces. The passes are built so
// that their sums over the water cancel exactly, which lib/waves/riding_stepper.cpp relies on.

// The rate at which a current changes a field is minus its fourth-order central difference, with the same link taken
// positively by one cell and negatively by the other. So it moves the field's energy and makes none.
KERNEL void transport_pass(IN(TransportParams) p, int x, int y) {
  int index = index_of(p.cells, x, y);
  int plane = plane_of(p.cells);
  int pitch = p.cells.pitch;
  Real per_water = load(p.links, 4 * plane + index);
  if (!any_lane(per_water > 0.0f)) return;
  for (int field = 0; field < p.fields; ++field) {
    int at = field * plane + index;
    Real sum = Real(0.0f);
    for (int link = 0; link < 4; ++link) {
      int stride = (link < 2 ? 1 : pitch) * (1 + link % 2);
      sum = fma(load(p.links, link * plane + index - stride), load(p.values, at - stride), sum) -
            load(p.links, link * plane + index) * load(p.values, at + stride);
    }
    store(p.result, at, fma(p.gain * per_water, sum, p.base_gain * load(p.base, at)));
  }
}

// A value on a face, blended with the two beside it as far as the squares between them are open water. That makes the
// divergence of the gradient the same in every direction, as the nine-point Laplacian is.
KERNEL Real blended_aside(Real own, Real first, Real second, Int links, int first_square, int second_square) {
  return fma(if_linked(links, first_square, first - own) + if_linked(links, second_square, second - own),
             Real(1.0f / 24.0f), own);
}

// Half of the push that a slope gives the fluxes goes to `halfway`, and all of it to `whole`.
KERNEL void push_fluxes_pass(IN(PushFluxesParams) p, int x, int y) {
  int index = index_of(p.cells, x, y);
  int plane = plane_of(p.cells);
  Real per_water = load(p.faces, 2 * plane + index);
  if (!any_lane(per_water > 0.0f)) return;
  Int links = load_byte(p.links, index);
  Around h = load_around(p.heights, index, p.cells.pitch);
  for (int axis = 0; axis < 2; ++axis) {
    Real rise = axis == 0 ? blended_aside(h.east - h.centre, h.north_east - h.north, h.south_east - h.south, links,
                                          kLinkNorthEast, kLinkSouthEast)
                          : blended_aside(h.south - h.centre, h.south_west - h.west, h.south_east - h.east, links,
                                          kLinkSouthWest, kLinkSouthEast);
    int at = axis * plane + index;
    Real half_push = -0.5f * per_water * load(p.faces, at) * rise;
    Real halfway = fma(Real(p.decay), load(p.fluxes, at), half_push);
    store(p.halfway, at, halfway);
    store(p.whole, at, halfway + half_push);
  }
}

KERNEL Real flux_at(IN(GatherFluxesParams) p, int at) { return load(p.faces, at) * load(p.fluxes, at); }

KERNEL Real flux_through(IN(GatherFluxesParams) p, int at, int aside, Int links, int first_square, int second_square) {
  return blended_aside(flux_at(p, at), flux_at(p, at - aside), flux_at(p, at + aside), links, first_square,
                       second_square);
}

// What the fluxes bring to each cell, times its weight. It is the transpose of the push, with the opposite sign.
KERNEL void gather_fluxes_pass(IN(GatherFluxesParams) p, int x, int y) {
  int index = index_of(p.cells, x, y);
  int plane = plane_of(p.cells);
  int pitch = p.cells.pitch;
  Real per_water = load(p.faces, 2 * plane + index);
  Real gain = Real(0.0f);
  if (any_lane(per_water > 0.0f)) {
    Int links = load_byte(p.links, index);
    gain = (flux_through(p, index - 1, pitch, links, kLinkNorthWest, kLinkSouthWest) -
            flux_through(p, index, pitch, links, kLinkNorthEast, kLinkSouthEast)) +
           (flux_through(p, plane + index - pitch, 1, links, kLinkNorthWest, kLinkNorthEast) -
            flux_through(p, plane + index, 1, links, kLinkSouthWest, kLinkSouthEast));
  }
  store(p.result, index, load(p.weights, index) * per_water * gain);
}
