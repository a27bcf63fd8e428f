// The shallow-water equations, marched to their steady state on a staggered grid (Stelling and Duinmeijer, 2003).
//
// A cell holds its depth, and its east and south faces each a velocity and a wet cross-section. What leaves one cell
// enters the next, so discharge is conserved, and only the surface's slope drives the water, so a lake stays at rest.
// Each cell and face takes its own longest stable step, which changes the way to the steady state but not that state.
//
// Row y of a pass is one run of kRunCells cells. Runs cover the water and its near surroundings only.

// The pressure is that of this share of a step ahead. It damps the short waves across a current, which would grow.
const float kLead = 0.15f;
// The most of the upwind smearing that is taken back. The rest offsets the roughening that a forward step causes.
const float kSharpest = 0.8f;

KERNEL int run_index(IN(RiverParams) p, int x, int y) {
  return index_of(p.cells, int(load_one(p.runs, 3 * y)) + x, int(load_one(p.runs, 3 * y + 1)));
}

// value^(-1/3): a guess from the exponent's bits, and Newton's method.
KERNEL Real inverse_cube_root(Real value) {
  Real root = from_bits(to_int(fma(to_real(to_bits(value)), Real(-1.0f / 3.0f), Real(1419915500.0f))));
  for (int i = 0; i < 2; ++i) root = root * fma(value * (root * root), root * (-1.0f / 3.0f), Real(4.0f / 3.0f));
  return root;
}

// 1/s: how fast the shortest gravity wave swings.
KERNEL Real wave_rate(IN(RiverParams) p, Real depth) {
  return sqrt(depth * ((1.05f + 2.0f * kLead) * p.gravity * (p.per_dx * p.per_dx + p.per_dy * p.per_dy)));
}

// One of a cell's two faces. Planes count from the first of each buffer.
struct Face {
  int along;  // the stride to the cell across it
  int aside;
  int own;    // the plane of its velocity; its cross-section is two later
  int other;  // and of the other face's
  float per_along;
  float per_aside;
};

// How fast the face's water is replaced by that of the next face along. Where the flow quickens it keeps its energy,
// and where it slows it keeps its momentum, which puts a hydraulic jump in its place.
KERNEL Real renewal_from(Real speed_here, Real speed_there, Real mean_discharge, Real per_section) {
  Real quickening = 0.5f * (speed_here + max(speed_there, Real(0.0f)));
  return pick(mean_discharge > 0.0f,
              pick(speed_here - speed_there > 0.0f, max(quickening, Real(0.0f)), mean_discharge * per_section),
              Real(0.0f));
}

// A velocity's change over one cell, from its differences on the two sides, by van Leer's monotonised central limiter.
KERNEL Real limited_slope(Real before, Real after) {
  Real middle = 0.25f * (before + after);
  return 2.0f * max(min(min(before, after), middle), min(max(max(before, after), middle), Real(0.0f)));
}

// m/s^2 by which the water's own motion is carried more sharply than by upwind differences, which smear eddies away
// before they can be shed. `from_before` and `from_after` are the rates at which water arrives along `stride`.
KERNEL Real sharpening(Floats speeds, int index, int stride, Real from_before, Real from_after) {
  Real here = load(speeds, index);
  Real before = load(speeds, index - stride);
  Real after = load(speeds, index + stride);
  Mask is_forward = from_before - from_after > 0.0f;
  Real own = limited_slope(here - before, after - here);
  Real upstream = limited_slope(pick(is_forward, before - load(speeds, index - 2 * stride), after - here),
                                pick(is_forward, here - before, load(speeds, index + 2 * stride) - after));
  return 0.5f * abs(from_before - from_after) * (upstream - own);
}

KERNEL void advance_face(IN(RiverParams) p, IN(Face) face, int index) {
  int plane = plane_of(p.cells);
  int here = face.own * plane + index;
  int section = 2 * plane;
  Real opening = load(p.ground, plane + here);
  Real depth = load(p.depths, index);
  Real next_depth = load(p.depths, index + face.along);
  Real rise = load(p.ground, index + face.along) - load(p.ground, index);
  Real over = depth - max(rise, Real(0.0f));
  Real next_over = next_depth + min(rise, Real(0.0f));
  Real deeper = max(over, next_over);
  Mask wet = opening > 0.0f && deeper > p.dry_depth;
  if (!any_lane(wet)) {
    store(p.next_faces, here, Real(0.0f));
    store(p.next_faces, section + here, Real(0.0f));
    return;
  }

  Real speed = load(p.faces, here);
  Real behind = load(p.faces, here - face.along);
  Real ahead = load(p.faces, here + face.along);
  Real left = load(p.faces, here - face.aside);
  Real right = load(p.faces, here + face.aside);
  Real discharge = speed * load(p.faces, section + here);
  Real per_section = 1.0f / max(0.5f * (depth + next_depth) * max(opening, Real(0.2f)), Real(p.dry_depth));
  Real from_behind =
      face.per_along * renewal_from(speed, behind,
                                    0.5f * fma(behind, load(p.faces, section + here - face.along), discharge),
                                    per_section);
  Real from_ahead =
      face.per_along * renewal_from(-speed, -ahead,
                                    -0.5f * fma(ahead, load(p.faces, section + here + face.along), discharge),
                                    per_section);

  int cross = face.other * plane + index;
  Real near_left = load(p.faces, cross - face.aside);
  Real far_left = load(p.faces, cross - face.aside + face.along);
  Real near_right = load(p.faces, cross);
  Real far_right = load(p.faces, cross + face.along);
  Real in_left = fma(near_left, load(p.faces, section + cross - face.aside),
                     far_left * load(p.faces, section + cross - face.aside + face.along));
  Real out_right =
      fma(near_right, load(p.faces, section + cross), far_right * load(p.faces, section + cross + face.along));
  Real from_left = max(in_left, Real(0.0f)) * per_section * (0.5f * face.per_aside);
  Real from_right = max(-out_right, Real(0.0f)) * per_section * (0.5f * face.per_aside);

  Real sharper = sharpening(p.faces, here, face.along, from_behind, from_ahead) +
                 sharpening(p.faces, here, face.aside, from_left, from_right);

  // Manning's friction, of the bed and of any wall, and an eddy viscosity in proportion to the friction velocity.
  // A bank passes on no shear but that friction.
  Real sideways = 0.25f * ((near_left + far_left) + (near_right + far_right));
  Real magnitude = sqrt(fma(speed, speed, sideways * sideways));
  Real carrying = max(pick(speed > 0.0f, over, pick(speed < 0.0f, next_over, deeper)), 0.25f * deeper + p.dry_depth);
  Real root = inverse_cube_root(carrying);
  Real friction = p.friction * magnitude * (root * root) * (root * root) *
                  fma(carrying, load(p.ground, 3 * plane + index), Real(1.0f));
  Real viscosity = p.mixing * magnitude * carrying * sqrt(root);
  Real along_mixing = viscosity * (face.per_along * face.per_along);
  Real aside_mixing = viscosity * (face.per_aside * face.per_aside);
  Real per_carrying = root * root * root;
  from_behind =
      fma(along_mixing, min(load(p.faces, section + here - face.along) * per_carrying, Real(1.0f)), from_behind);
  from_ahead =
      fma(along_mixing, min(load(p.faces, section + here + face.along) * per_carrying, Real(1.0f)), from_ahead);
  from_left = fma(aside_mixing, min(load(p.faces, section + here - face.aside) * per_carrying, Real(1.0f)), from_left);
  from_right =
      fma(aside_mixing, min(load(p.faces, section + here + face.aside) * per_carrying, Real(1.0f)), from_right);

  // Water that falls faster than 1 in 4 loses the rest in the plunge, and does not shoot out along the pool.
  Real most_fall = deeper + 0.25f / face.per_along;
  Real lead = load(p.depths, plane + index) - load(p.depths, plane + index + face.along);
  Real fall = min(max(fma(lead, Real(kLead), depth - next_depth) - rise, -most_fall), most_fall);
  Real push = fms(Real(p.gravity * face.per_along), fall, friction * speed);
  push = fma(from_behind, behind - speed, fma(from_ahead, ahead - speed, push));
  push = fma(from_left, left - speed, fma(from_right, right - speed, push));

  // Jumps and falls need upwind differences, which keep momentum. So the sharpening fades out as the Froude number
  // nears 1, here or in the water that is about to arrive.
  Real per_squared_wave = per_carrying * (1.0f / p.gravity);
  Real squared_froude = magnitude * magnitude * per_squared_wave;
  Real arriving = max(max(max(behind, -ahead), magnitude),
                      max(load(p.faces, here - 2 * face.along), -load(p.faces, here + 2 * face.along)));
  Real sharpness = 1.5f - 2.0f * arriving * arriving * per_squared_wave;
  push = fma(min(max(sharpness, Real(0.0f)), Real(kSharpest)), sharper, push);
  Real renewal = (from_behind + from_ahead) + (from_left + from_right) + 2.0f * friction;
  // Shooting flow takes shorter steps, or slanted waves would grow on it.
  Real shooting = magnitude * min(squared_froude, Real(4.0f));
  Real rate = max(p.slowing * wave_rate(p, max(deeper, Real(p.dry_depth))) + renewal +
                      fma(abs(speed), Real(0.3f), shooting) * face.per_along,
                  Real(p.least_rate));
  speed = speed + push / rate;
  Real upstream = pick(speed > 0.0f, over, next_over);
  wet = wet && upstream > p.dry_depth;
  if (p.keeps_pushes != 0) store(p.pushes, here, push);
  store(p.next_faces, here, pick(wet, speed, Real(0.0f)));
  store(p.next_faces, section + here, pick(wet, opening * upstream, Real(0.0f)));
}

KERNEL void river_faces_pass(IN(RiverParams) p, int x, int y) {
  int index = run_index(p, x, y);
  Face face;
  face.along = 1;
  face.aside = p.cells.pitch;
  face.own = 0;
  face.other = 1;
  face.per_along = p.per_dx;
  face.per_aside = p.per_dy;
  advance_face(p, face, index);
  face.along = p.cells.pitch;
  face.aside = 1;
  face.own = 1;
  face.other = 0;
  face.per_along = p.per_dy;
  face.per_aside = p.per_dx;
  advance_face(p, face, index);
}

KERNEL void river_cells_pass(IN(RiverParams) p, int x, int y) {
  int index = run_index(p, x, y);
  int plane = plane_of(p.cells);
  int above = plane + index - p.cells.pitch;
  Real east = load(p.next_faces, index) * p.per_dx;
  Real west = load(p.next_faces, index - 1) * p.per_dx;
  Real south = load(p.next_faces, plane + index) * p.per_dy;
  Real north = load(p.next_faces, above) * p.per_dy;
  Real east_section = load(p.next_faces, 2 * plane + index);
  Real west_section = load(p.next_faces, 2 * plane + index - 1);
  Real south_section = load(p.next_faces, 3 * plane + index);
  Real north_section = load(p.next_faces, 2 * plane + above);
  Real gain = fms(west, west_section, east * east_section) + fms(north, north_section, south * south_section);

  Real depth = load(p.depths, index);
  Real deepest =
      max(max(max(east_section, west_section), max(south_section, north_section)), max(depth, Real(p.dry_depth)));
  Real zero = Real(0.0f);
  Real wave = wave_rate(p, deepest);
  Real rate = wave * (1.0f / p.slowing) + (max(east, zero) + max(-west, zero)) + (max(south, zero) + max(-north, zero));
  // Roll waves would grow on shooting flow, unless its depth changes more slowly than its speed does.
  Real passing = max(abs(east), abs(west)) + max(abs(south), abs(north));
  rate = fma(passing, min(5.0f * passing * passing / (wave * wave), Real(1.0f)), rate);
  Real outlet = zero;
  if (load_one(p.runs, 3 * y + 2) != 0.0f) {
    outlet = load(p.ports, plane + index);
    Real draining = max(outlet, zero) * sqrt(depth);
    Real inlet = load(p.ports, index);
    gain = gain + inlet - draining * depth;
    // A dry inlet's first step must not raise a column of water.
    rate = rate + 1.5f * draining + inlet / max(depth, Real(100.0f * p.dry_depth)) * 0.5f;
  }
  // A step that swung with the flow would gain or lose water in the mean, so it lengthens only slowly.
  rate = max(max(rate, Real(p.least_rate)), 0.998f * load(p.depths, 2 * plane + index));
  store(p.depths, 2 * plane + index, rate);
  Real next = pick(outlet < 0.0f, -1.0f - outlet, max(depth + gain / rate, zero));
  store(p.depths, index, next);
  store(p.depths, plane + index, next - depth);
}

KERNEL void river_copy_pass(IN(RiverCopyParams) p, int x, int y) {
  int index = run_index(p.river, x, y);
  for (int part = 0; part < 7; ++part) {
    int in_state = (7 * y + part) * kRunCells + x;
    int in_field = part == 0 ? index : (part - 1) % 4 * plane_of(p.river.cells) + index;
    Floats field = p.river.faces;
    if (part == 0) field = p.river.depths;
    if (part > 4) field = p.river.pushes;
    if (p.way == kStateToFields) {
      store(field, in_field, load(p.state, in_state));
      continue;
    }
    Real value = load(field, in_field);
    if (p.way == kFieldsToSums) {
      if (part == 1 || part == 2) value = value * load(field, in_field + 2 * plane_of(p.river.cells));
      value = value + load(p.state, in_state);
    }
    store(p.state, in_state, value);
  }
}
