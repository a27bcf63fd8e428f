// The Laplacian on the wet cells, with no flux through a shore, and the recurrences built on it.
//
// Nine points make it the same in every direction to fourth order. It is the five-point Laplacian plus a mixed
// term over each square of four wet cells, so it is symmetric, and no link crosses land, even diagonally. It is
// taken in differences: level water then gives exactly zero, which is what conserves volume in floats.

struct Around {
  Real north_west, north, north_east;
  Real west, centre, east;
  Real south_west, south, south_east;
};

KERNEL Around load_around(Floats field, int index, int pitch) {
  Around h;
  h.north_west = load(field, index - pitch - 1);
  h.north = load(field, index - pitch);
  h.north_east = load(field, index - pitch + 1);
  h.west = load(field, index - 1);
  h.centre = load(field, index);
  h.east = load(field, index + 1);
  h.south_west = load(field, index + pitch - 1);
  h.south = load(field, index + pitch);
  h.south_east = load(field, index + pitch + 1);
  return h;
}

KERNEL Real if_linked(Int links, int link, Real value) { return pick(has(links, link), value, Real(0.0f)); }

KERNEL Real mixed_term(IN(Around) h, Int links) {
  Real north = h.north - h.centre;
  Real south = h.south - h.centre;
  return (if_linked(links, kLinkNorthEast, (h.north_east - h.east) - north) +
          if_linked(links, kLinkNorthWest, (h.north_west - h.west) - north)) +
         (if_linked(links, kLinkSouthEast, (h.south_east - h.east) - south) +
          if_linked(links, kLinkSouthWest, (h.south_west - h.west) - south));
}

// sum + laplacian, for a cell whose faces are each open or shut.
KERNEL Real add_shore_laplacian(Real sum, IN(Around) h, Int links, IN(Weights) weights) {
  Real across = if_linked(links, kLinkEast, h.east - h.centre) + if_linked(links, kLinkWest, h.west - h.centre);
  Real down = if_linked(links, kLinkNorth, h.north - h.centre) + if_linked(links, kLinkSouth, h.south - h.centre);
  return fma(Real(weights.x), fma(Real(weights.corner), mixed_term(h, links), across), fma(Real(weights.y), down, sum));
}

// The Laplacian of any cell. Where a shore cuts it, that is the flux through the open part of each face, over its
// water. A slope along the shore then leaves no net flux in any cell, so the shore has no steps to scatter from.
KERNEL Real laplacian_at(IN(Stencil) stencil, IN(Around) h, int index) {
  Int links = load_byte(stencil.links, index);
  if (stencil.is_cut == 0 || !any_lane(links != kLinkAll && links != 0))
    return add_shore_laplacian(Real(0.0f), h, links, stencil.weights);
  int plane = plane_of(stencil.cells);
  Real across =
      fma(load(stencil.openings, index), h.east - h.centre, load(stencil.openings, index - 1) * (h.west - h.centre));
  Real down = fma(load(stencil.openings, plane + index), h.south - h.centre,
                  load(stencil.openings, plane + index - stencil.cells.pitch) * (h.north - h.centre));
  across = fma(Real(stencil.weights.corner), mixed_term(h, links), across);
  return load(stencil.openings, 2 * plane + index) * fma(Real(stencil.weights.x), across, stencil.weights.y * down);
}

// sum + the operator of bed.inl, given the plain Laplacian.
KERNEL Real add_graded(Real sum, Real centre, Real laplacian, Real speed, Real potential) {
  return fma(speed, laplacian, fma(potential, centre, sum));
}

// sum + the stencil's operator, for any cell.
KERNEL Real add_operator(Real sum, IN(Stencil) stencil, IN(Around) h, int index) {
  Real laplacian = laplacian_at(stencil, h, index);
  if (stencil.is_graded == 0) return sum + laplacian;
  return add_graded(sum, h.centre, laplacian, load(stencil.grades, index),
                    load(stencil.grades, plane_of(stencil.cells) + index));
}

// In open water the stencil separates into a pass down each column and one along the row, so neighbours share
// most of the work.
struct Column {
  Real bend;     // the second difference down the column
  Real blended;  // the centre, plus the corner weight's share of the bend
};

KERNEL Column column_of(Real north, Real centre, Real south, IN(Weights) weights) {
  Column column;
  column.bend = (north + south) - (centre + centre);
  column.blended = fma(Real(weights.corner), column.bend, centre);
  return column;
}

// sum + laplacian, for a cell that has every link.
KERNEL Real add_open_laplacian(Real sum, Real west_blended, IN(Column) column, Real east_blended, IN(Weights) weights) {
  Real across = fma(Real(-2.0f), column.blended, west_blended + east_blended);
  return fma(Real(weights.x), across, fma(Real(weights.y), column.bend, sum));
}

// One term of Clenshaw's recurrence for a Chebyshev series, before its Laplacian is added.
KERNEL Real series_term(Real current, Real previous, Real source, float coefficient) {
  return fma(Real(coefficient), source, (current + current) - previous);
}

// The five-point leapfrog relies on land holding zero: a missing link then only changes the centre's weight.
// The host rounds the weights so that this is exact. It is 2 just where a cell has no link.
KERNEL Real leapfrog_centre_weight(Int links, IN(Weights) weights) {
  return 2.0f - (if_linked(links, kLinkEast, Real(weights.x)) + if_linked(links, kLinkWest, Real(weights.x))) -
         (if_linked(links, kLinkNorth, Real(weights.y)) + if_linked(links, kLinkSouth, Real(weights.y)));
}

KERNEL Real add_leapfrog_sides(Real sum, Real west_and_east, Real north_and_south, IN(Weights) weights) {
  return fma(Real(weights.x), west_and_east, fma(Real(weights.y), north_and_south, sum));
}

// For a cell that has a link.
KERNEL Real leapfrog_wet(Real centre, Real west_and_east, Real north_and_south, Real previous, Real centre_weight,
                         IN(Weights) weights) {
  return add_leapfrog_sides(fms(centre_weight, centre, previous), west_and_east, north_and_south, weights);
}

// For any cell.
KERNEL Real leapfrog(Real centre, Real west_and_east, Real north_and_south, Real previous, Real centre_weight,
                     IN(Weights) weights) {
  Real alone = fms(centre_weight, centre, previous);
  return pick(centre_weight < 2.0f, add_leapfrog_sides(alone, west_and_east, north_and_south, weights), alone);
}
