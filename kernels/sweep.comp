// Several sweeps of a recurrence in one dispatch, with the cells held in registers throughout.
//
// A group of kLanes by kBands invocations holds a tile, 4 by kRows cells each. East and west neighbours come by
// subgroup shuffle, north and south through shared memory. Each sweep spoils one more ring of the tile's rim, so
// tiles overlap by kRim cells and only the inside is stored.
//
// The build defines SERIES (else leapfrog), WEIGHTED (a series whose stencil is cut or graded) and SHUFFLE (else a
// form that needs no subgroup support) as 0 or 1.
#version 460
#extension GL_GOOGLE_include_directive : require
#if SHUFFLE
#extension GL_KHR_shader_subgroup_shuffle : require
#endif
#include "kernels/prelude.glsl"

layout(local_size_x_id = 0) in;  // kLanes * kBands
layout(constant_id = 1) const int kLanes = 32;
layout(constant_id = 2) const int kBands = 4;
layout(constant_id = 3) const int kRows = 4;
layout(constant_id = 4) const int kRim = 4;  // a multiple of 4

layout(push_constant, std430) uniform Constants { SweepParams p; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Quads { vec4 at[]; };

// Each invocation's first and last row. Sweeps alternate between two copies, so one barrier a sweep is enough.
shared vec4 first_rows[2 * kLanes * kBands];
shared vec4 last_rows[2 * kLanes * kBands];

int self;  // band * kLanes + lane

// The values just west and east of this invocation's row. At the tile's rim they are wrong, as the rim may be.
#if SHUFFLE
vec2 beside(vec4 row) {
  return vec2(subgroupShuffle(row.w, (gl_SubgroupInvocationID - 1) & (kLanes - 1)),
              subgroupShuffle(row.x, (gl_SubgroupInvocationID + 1) & (kLanes - 1)));
}
#else
shared vec2 row_ends[kLanes * kBands];

vec2 beside(vec4 row) {
  barrier();
  row_ends[self] = row.xw;
  barrier();
  return vec2(row_ends[max(self - 1, 0)].y, row_ends[min(self + 1, kLanes * kBands - 1)].x);
}
#endif

vec4 current[kRows];
vec4 previous[kRows];

#if SERIES
vec4 source[kRows];
uint links[kRows];
bool all_open = true;
int first_cell;  // its index in a field

struct Row {
  float at[6];
};

Row widen(vec4 row) {
  vec2 ends = beside(row);
  return Row(float[6](ends.x, row.x, row.y, row.z, row.w, ends.y));
}

void advance(vec4 north, vec4 newer[kRows], vec4 south, inout vec4 older[kRows], int sweep) {
  float coefficient = p.coefficients.at[sweep + 1];
  Row rows[kRows + 2];
  rows[0] = widen(north);
  [[unroll]] for (int j = 0; j < kRows; ++j) rows[j + 1] = widen(newer[j]);
  rows[kRows + 1] = widen(south);

  [[unroll]] for (int j = 0; j < kRows; ++j) {
    [[unroll]] for (int i = 0; i < 4; ++i) older[j][i] = series_term(newer[j][i], older[j][i], source[j][i], coefficient);
  }
  if (all_open) {
    [[unroll]] for (int j = 0; j < kRows; ++j) {
      Column columns[6];
      [[unroll]] for (int i = 0; i < 6; ++i) {
        columns[i] = column_of(rows[j].at[i], rows[j + 1].at[i], rows[j + 2].at[i], p.stencil.weights);
      }
      [[unroll]] for (int i = 0; i < 4; ++i) {
        bool graded = WEIGHTED != 0 && p.stencil.is_graded != 0;
        float sum = add_open_laplacian(graded ? 0 : older[j][i], columns[i].blended, columns[i + 1], columns[i + 2].blended,
                                       p.stencil.weights);
        int index = first_cell + j * p.stencil.cells.pitch + i;
        older[j][i] = graded ? add_graded(older[j][i], newer[j][i], sum, load(p.stencil.grades, index),
                                          load(p.stencil.grades, plane_of(p.stencil.cells) + index))
                             : sum;
      }
    }
  } else {
    [[unroll]] for (int j = 0; j < kRows; ++j) {
      [[unroll]] for (int i = 0; i < 4; ++i) {
        Around h = Around(rows[j].at[i], rows[j].at[i + 1], rows[j].at[i + 2],
                          rows[j + 1].at[i], rows[j + 1].at[i + 1], rows[j + 1].at[i + 2],
                          rows[j + 2].at[i], rows[j + 2].at[i + 1], rows[j + 2].at[i + 2]);
#if WEIGHTED
        if (links[j] != 0) older[j][i] = add_operator(older[j][i], p.stencil, h, first_cell + j * p.stencil.cells.pitch + i);
#else
        older[j][i] = add_shore_laplacian(older[j][i], h, int(links[j] >> (8 * i)), p.stencil.weights);
#endif
      }
    }
  }
}

void load_row(int j, int quad, bool inside) {
  if (j == 0) first_cell = 4 * quad;
  links[j] = inside ? p.stencil.links.fours[quad] : 0;
  all_open = all_open && links[j] == 0xffffffffu;
  source[j] = inside ? Quads(p.source).at[quad] : vec4(0);
  current[j] = p.coefficients.at[0] * source[j];
  previous[j] = vec4(0);
  if (inside && p.starts == 0) {
    current[j] = Quads(p.current).at[quad];
    previous[j] = Quads(p.previous).at[quad];
  }
}

void store_row(int quad, vec4 newer, vec4 older) {
  if (p.ends != 0) {
    Quads(p.next_current).at[quad] = fma(vec4(p.scale), Quads(p.addend).at[quad], newer);
  } else {
    Quads(p.next_current).at[quad] = newer;
    Quads(p.next_previous).at[quad] = older;
  }
}
#else
vec4 centre_weights[kRows];

void advance(vec4 north, vec4 newer[kRows], vec4 south, inout vec4 older[kRows], int sweep) {
  [[unroll]] for (int j = 0; j < kRows; ++j) {
    vec2 ends = beside(newer[j]);
    vec4 west_and_east = vec4(ends.x, newer[j].xyz) + vec4(newer[j].yzw, ends.y);
    vec4 north_and_south = (j == 0 ? north : newer[max(j - 1, 0)]) + (j == kRows - 1 ? south : newer[min(j + 1, kRows - 1)]);
    [[unroll]] for (int i = 0; i < 4; ++i) {
      older[j][i] = leapfrog(newer[j][i], west_and_east[i], north_and_south[i], older[j][i], centre_weights[j][i], p.stencil.weights);
    }
  }
}

void load_row(int j, int quad, bool inside) {
  uint links = inside ? p.stencil.links.fours[quad] : 0;
  current[j] = inside ? Quads(p.current).at[quad] : vec4(0);
  previous[j] = inside ? Quads(p.previous).at[quad] : vec4(0);
  [[unroll]] for (int i = 0; i < 4; ++i) centre_weights[j][i] = leapfrog_centre_weight(int(links >> (8 * i)), p.stencil.weights);
}

void store_row(int quad, vec4 newer, vec4 older) {
  Quads(p.next_current).at[quad] = p.scale * newer;
  Quads(p.next_previous).at[quad] = p.scale * older;
}
#endif

// Overwrites `older` with the level after `newer`.
void sweep_once(vec4 newer[kRows], inout vec4 older[kRows], int sweep, int copy) {
  const int group = kLanes * kBands;
  first_rows[copy * group + self] = newer[0];
  last_rows[copy * group + self] = newer[kRows - 1];
  barrier();
  vec4 north = last_rows[copy * group + max(self - kLanes, 0)];
  vec4 south = first_rows[copy * group + min(self + kLanes, group - 1)];
  advance(north, newer, south, older, sweep);
}

void main() {
#if SHUFFLE
  self = int(gl_SubgroupID * kLanes + gl_SubgroupInvocationID);
#else
  self = int(gl_LocalInvocationIndex);
#endif
  const ivec2 tile = ivec2(4 * kLanes, kRows * kBands);
  ivec2 within = ivec2(4 * (self % kLanes), kRows * (self / kLanes));
  ivec2 first = ivec2(gl_WorkGroupID.xy) * (tile - 2 * kRim) - kRim + within;
  bool column_inside = first.x >= 0 && first.x < p.stencil.cells.width;

  [[unroll]] for (int j = 0; j < kRows; ++j) {
    int y = first.y + j;
    load_row(j, index_of(p.stencil.cells, first.x, y) >> 2, column_inside && y >= 0 && y < p.stencil.cells.height);
  }

  for (int sweep = 0; sweep < p.sweeps; sweep += 2) {
    sweep_once(current, previous, sweep, 0);
    if (sweep + 1 == p.sweeps) break;
    sweep_once(previous, current, sweep + 1, 1);
  }

  if (!column_inside || within.x < kRim || within.x >= tile.x - kRim) return;
  bool swapped = (p.sweeps & 1) != 0;
  [[unroll]] for (int j = 0; j < kRows; ++j) {
    int y = first.y + j;
    if (within.y + j < kRim || within.y + j >= tile.y - kRim || y >= p.stencil.cells.height) continue;
    store_row(index_of(p.stencil.cells, first.x, y) >> 2, swapped ? previous[j] : current[j], swapped ? current[j] : previous[j]);
  }
}
