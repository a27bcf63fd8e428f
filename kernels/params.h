// What the host hands to each kernel. Valid as C++ and as GLSL, where each struct is a block of push constants:
// at most 128 bytes, addresses first, so that both languages lay it out alike.
//
// Floats and Bytes are device addresses. C++ gets them from compute/kernel_params.h, GLSL from prelude.glsl.

// A field is stored row by row, north first, inside a border of zeros. Kernels may read into the border.
const int kBorderRows = 3;
const int kBorderColumns = 16;

struct Layout {
  int width;
  int height;
  int pitch;  // elements from one row to the next; a multiple of 16
};

// A wet cell's links: one bit for each wet side neighbour, and one for each corner whose four cells are all
// wet. Land has none.
const int kLinkEast = 1;
const int kLinkWest = 2;
const int kLinkNorth = 4;
const int kLinkSouth = 8;
const int kLinkNorthEast = 16;
const int kLinkNorthWest = 32;
const int kLinkSouthEast = 64;
const int kLinkSouthWest = 128;
const int kLinkAll = 255;

// The Laplacian is x * Dxx + y * Dyy + x * corner * Dxx Dyy, in second differences D.
struct Weights {
  float x;
  float y;
  float corner;
};

// The cells that waves move on. A buffer of several planes holds whole fields, one after another.
struct Stencil {
  Bytes links;
  // Where a shore cuts through cells, three planes: the share of each cell's east face that is open, the same for
  // its south face, and 1 over its share of water. A corner's link then needs its square's four faces fully open.
  Floats openings;
  // Over terrain, three planes, described in bed.inl.
  Floats grades;
  Layout cells;
  Weights weights;
  int is_cut;
  int is_graded;
};

// A finished map: each row holds its channels one after another, as an EXR scanline does, with no border.
struct Texels {
  Floats address;
  int pitch;  // samples from one channel's row to the next; a multiple of 16
  int channels;
  int channel;  // the first that this pass writes, in the file's order (B, G, R)
  int is_half;
  float blend;  // if not 0, floats move this share of the way from what they hold to the new value
};

// Several sweeps of a three-term recurrence, read from one pair of fields and written to another.
//   leapfrog: next = 2 current - previous + laplacian(current), on five points
//   series:   next = 2 current - previous + laplacian(current) + coefficient * source, on nine
struct SweepParams {
  Floats current;
  Floats previous;
  Floats next_current;
  Floats next_previous;
  Floats source;        // series
  Floats coefficients;  // series: [0] is for `starts`, and [n] for sweep n
  Floats addend;        // series: for `ends`
  Stencil stencil;
  int sweeps;
  int starts;   // series: begin from current = coefficients[0] * source and previous = 0
  int ends;     // series: store only next_current, plus scale * addend
  float scale;  // leapfrog: multiplies both results
};

// result = decay * (gain * newer - lag * older) + laplacian(potential)
struct StepParams {
  Floats result;  // any field but `potential`
  Floats potential;
  Floats newer;
  Floats older;
  Stencil stencil;
  float decay;
  float gain;
  float lag;
};

// result = gain * weights * first + lag * second. The result may be either of them.
struct CombineParams {
  Floats result;
  Floats first;
  Floats weights;
  Floats second;  // not read if `lag` is 0
  Layout cells;
  int is_weighted;
  float gain;
  float lag;
};

// Fills the margins of two fields, on one axis, with copies from the far side of what lies between them.
struct WrapParams {
  Floats first;
  Floats second;
  Layout cells;
  int margin_x;  // cells on each side; 0 on an axis that does not wrap, else a multiple of 16
  int margin_y;
  int is_rows;  // the north and south margins, else the west and east
};

struct BedSlopeParams {
  Floats result;
  Floats heights;
  Stencil stencil;
};

// result = decay * (2 newer - decay * older - sum / root^3) + viscous * laplacian(newer - decay * older)
struct BedStepParams {
  Floats result;  // none of the others
  Floats sum;
  Floats newer;
  Floats older;
  Stencil stencil;
  float decay;
  float viscous;
};

// A footprint is strength * (1 - hollow * s) * exp(-s), where 2 s = u^2 + v^2, and u and v are how far a cell lies
// outside a rectangle, along it and across. Its floats are the centre's column and row; u for each column and each row
// from there, and at the rectangle's end; the same three for v; and its strength.
const int kFootprintFloats = 9;

// Adds the sum of some footprints, times each gain, to as many planes of two buffers.
struct StampParams {
  Floats first;
  Floats second;
  Floats footprints;
  Bytes mask;  // over the window; 0 where nothing is added
  Layout cells;
  int first_column;  // of the window
  int first_row;
  int columns;
  int mask_pitch;  // 0 if there is no mask
  int count;
  int planes;    // 1 to 3
  int is_cover;  // instead raises `first` to the largest footprint, up to 1
  float hollow;
  float first_gains[3];
  float second_gains[3];
};

// result = base + ramp * Re((re + i im) * wave), where the ramp rises from 0 to 1 after the wave's arrival.
struct SwellParams {
  Floats result;
  Floats base;
  Floats wave;  // three planes: real part, imaginary part, and time of arrival
  Layout cells;
  int has_base;
  float re;
  float im;
  float time;  // in the time that the ramp takes, as the arrival is
};

// result = base + the sum over waves of Re(coefficient * across[x] * down[y])
struct PlaneWavesParams {
  Floats result;
  Floats base;
  Floats coefficients;  // a real and an imaginary part for each wave
  Floats across;        // for each wave, a row of real parts and a row of imaginary parts, at the cells' pitch
  Floats down;          // for each wave and row, a real and an imaginary part
  Layout cells;
  int has_base;
  int count;
};

// A complex field is two planes, whose sides are rounded up to multiples of 16.
//
// A sea's spectrum at one instant, with a column for each southward wavenumber and a row for each eastward.
struct SpectrumParams {
  Floats spectrum;
  // Six planes: the complex factors of cos and of sin of the phase, cycles per unit of time, and the chop in metres.
  Floats modes;
  Layout bins;
  int motion;  // 0 for the height; 1 for the shift and 2 for the drift, each as east + i north
  int columns;
  int rows;
  float time;
  float k_east;  // rad/m, from one row to the next
  float k_south;
  float time_unit;  // s
};

// One stage of Stockham's inverse transform down each column.
struct FourierParams {
  Floats result;
  Floats values;
  Floats turns;  // the cosine and sine of each multiple of 2 pi / size
  Layout bins;
  int size;  // of a column
  int radix;
  int span;  // the product of the earlier stages' radices
};

struct TransposeParams {
  Floats result;
  Floats values;
  Layout to;
  Layout from;
};

// result = base + weights * tile, the tile repeating in both directions.
struct TileParams {
  Floats result;
  Floats base;
  Floats weights;
  Floats tile;
  Layout cells;
  Layout period;     // the tile's own size, at its pitch
  int first_column;  // where it begins
  int first_row;
  int has_base;
  int is_weighted;
};

// result(x) = the sum of taps[i] * values(x + offset + i) along one axis, with zero outside the field.
struct SlideParams {
  Floats result;
  Floats values;
  Layout cells;
  int is_down;
  int offset;
  float taps[6];
};

struct CarryParams {
  Floats result;
  Floats values;
  Floats current;  // three planes: cells a second east and south, and the distance to land or the edge in king's moves
  Layout cells;
  float seconds;
};

// result = base_gain * base + gain * (what a current adds to `values` in a step), for one field or for two planes.
struct TransportParams {
  Floats result;  // not `values`
  Floats values;
  Floats base;
  // Five planes: each cell's links to the next cell east and the one after, the same to the south, and 1 over its share
  // of water.
  Floats links;
  Layout cells;
  float gain;
  float base_gain;
  int fields;
};

// Fluxes are two planes, on the east faces and the south ones.
struct PushFluxesParams {
  Floats halfway;
  Floats whole;
  Floats fluxes;
  Floats heights;
  Floats faces;  // three planes: how strongly each of those faces links its cells, and 1 over the share of water
  Bytes links;
  Layout cells;
  float decay;  // of the fluxes
};

struct GatherFluxesParams {
  Floats result;
  Floats fluxes;
  Floats faces;
  Floats weights;
  Bytes links;
  Layout cells;
};

const int kRunCells = 16;

struct RiverParams {
  // Four planes: the bed's elevation; the open shares of the east and south faces; and metres of wall in a square
  // metre.
  Floats ground;
  Floats depths;  // three planes: the depth, its rise in the last step, and 1 over that step in seconds
  // Four planes each: velocities on the east and south faces, and their wet cross-sections for each metre.
  Floats faces;
  Floats next_faces;
  Floats pushes;  // two planes: m/s^2 by which the water on those faces is speeding up; written if `keeps_pushes`
  // Two planes: m/s that an inlet adds; and, for an outlet, what it drains over depth^1.5, or -1 less the depth it
  // holds.
  Floats ports;
  Floats runs;  // for each: its first column, its row, and whether it has a port
  Layout cells;
  float per_dx;  // 1/m
  float per_dy;
  float gravity;
  float friction;    // gravity * manning^2
  float mixing;      // the eddy viscosity over speed * depth^(5/6)
  float least_rate;  // 1/s
  float dry_depth;   // m, below which no water moves
  // Up to 1. Depths take steps this much shorter and velocities this much longer, which slows gravity waves to nearer
  // the water's own speed and leaves the steady state as it is.
  float slowing;
  int keeps_pushes;
};

// Between the fields and a RiverState.
// A state is copied to the fields or from them, or the fields are added to it, with discharges in place of velocities.
const int kStateToFields = 0;
const int kFieldsToState = 1;
const int kFieldsToSums = 2;

struct RiverCopyParams {
  RiverParams river;
  Floats state;
  int way;
};

// Rise per metre of a field.
struct SlopeParams {
  Floats east;
  Floats north;
  Floats values;
  Bytes links;
  Layout cells;
  float per_dx;  // 1/m
  float per_dy;
};

// Adds square tiles to two fields. A tile holds its rows for `current`, then its rows for `previous`, then one
// more row that begins with its first column and first row in the field.
const int kTileSide = 16;
const int kTileArea = kTileSide * kTileSide;
const int kTileFloats = 2 * kTileArea + kTileSide;

struct AddTilesParams {
  Floats current;
  Floats previous;
  Floats tiles;
  Layout cells;
};

struct AverageParams {
  Floats fine;
  Floats coarse;
  Floats shares;  // each cell's part in its texel
  Layout cells;
  Layout texels;
  int across;  // cells to a texel
  int down;
};

struct SharpenParams {
  Floats averages;
  Floats centres;
  Bytes links;
  Layout texels;
  Weights weights;
};

struct HeightParams {
  Floats heights;
  Texels map;
  Layout texels;
};

struct NormalParams {
  Floats heights;
  Bytes links;
  Texels map;
  Layout texels;
  float per_dx;  // 1/m
  float per_dy;
};

// The surface when it also moves sideways. Unless a pass says otherwise, its fields are in metres.
struct ChoppySurface {
  Floats heights;
  Floats east;
  Floats north;
  Bytes links;
  Layout texels;
  float per_dx;  // 1/m
  float per_dy;
  float choppiness;
};

struct VectorParams {
  ChoppySurface surface;
  Texels map;
  int has_up;
};

struct SqueezeParams {
  ChoppySurface surface;
  Floats squeeze;  // the share by which the surface's area has shrunk
};

struct FoamParams {
  ChoppySurface surface;
  Floats foam;
  Floats surf;  // 1/m: times the height, how near a wave is to breaking on a shore
  Floats squeeze;
  Floats blurred;  // the same, at the scale of whitecaps
  float kept;      // the share of the last frame's foam
  float threshold;
  float crests;
  float shores;
  // Multiply those two. If the second is 0, they are not read, and the surface's own squeeze is taken.
  float fine_gain;
  float blurred_gain;
};

struct MotionParams {
  Floats newer;  // heights
  Floats older;
  Bytes links;
  Texels map;
  Layout texels;
  float per_dx;  // 1/m
  float per_dy;
  float gain;  // a frame's time, over that between the heights
};

// Raises each value in a row of `steepest` to the greatest squared slope in kSteepestRows rows of its column.
const int kSteepestRows = 32;

struct SteepestParams {
  Floats steepest;
  Floats heights;
  Bytes links;
  Layout texels;
  float per_dx;  // 1/m
  float per_dy;
};

// Weighted sums of kSumTerms texels each. `terms` has three rows for each term: columns, rows and weights.
const int kSumTerms = 16;

struct SumParams {
  Floats sums;
  Floats values;
  Floats terms;
  Layout texels;
  int pitch;  // of `terms`
};

struct FillLandParams {
  Floats result;
  Floats values;
  Floats slots;  // for each cell, 1 more than the place of the sum that it takes; or 0
  Floats sums;
  Layout cells;
};

const int kEnlargeTaps = 6;

struct EnlargeParams {
  Floats result;
  Floats values;
  Floats taps;  // for each tap, a row of the cells that it reads and a row of its weights
  Bytes links;
  Layout from;
  Layout to;
  int pitch;  // of `taps`
};

// Copies a field into a window that may reach past it, by a table of the column and row that each cell shows.
struct ExtendParams {
  Floats heights;
  Floats extended;
  Floats columns;
  Floats rows;
  Layout cells;
  Layout window;
};

// Results are at the north-west corner of each cell of the window.
struct RefractParams {
  Floats heights;
  Bytes links;
  Floats offset_x;  // texels east of where the ray would land through still water
  Floats offset_y;  // texels south
  Floats light;     // sunlight entering, relative to still water
  Layout window;
  float per_dx;  // 1/m, of the cells
  float per_dy;
  float texels_per_metre_x;
  float texels_per_metre_y;
  float sun_east;  // the unit vector towards the sun
  float sun_north;
  float sun_up;
  float inverse_ior;
  float depth;       // m
  float still_east;  // where a ray through still water lands, in metres for each metre of depth
  float still_north;
};

// Light is summed as integers, so that the order of the additions does not matter. This is still water's.
const float kFullLight = 65536.0f;
// A sum stops here, at 16,384 times that, and then reads as infinite.
const int kTallyCeiling = 0x40000000;
// The window's outer cells are there only to give the others their corners.
const int kWindowApron = 2;

// How a window's cells lie over the picture. All are in texels.
struct Landing {
  Layout window;
  Layout texels;
  float first_x;  // the window's north-west corner
  float first_y;
  float cell_x;  // a cell's size
  float cell_y;
  float shift_x;  // from where a ray enters still water to where it lands
  float shift_y;
  float period_x;  // after which the extended surface repeats
  float period_y;
  int wraps;  // kLinkEast if it does from west to east, and kLinkSouth from north to south
};

// Shortens rays that were carried to `depth`, to end on the terrain, and dims them by the water that they cross.
struct ReachBedParams {
  Floats offset_x;
  Floats offset_y;
  Floats light;
  Floats heights;
  Floats bed;  // two planes, by texel: metres of water, and the share of the sun that the land lets reach the surface
  Landing landing;
  int has_bed;
  float depth;       // m
  float absorption;  // 1/m
  float dx;          // m, of a texel
  float dy;
};

struct DepositParams {
  Floats tally;  // integers, laid out as the texels; first, because the CPU gives each thread its own
  Floats offset_x;
  Floats offset_y;
  Floats light;
  Floats clearance;  // per texel: 0 on land, else the distance to land in king's moves
  Landing landing;
  int has_land;
};

// Turns the tally into light, and clears it for the next frame.
struct CollectParams {
  Floats tally;
  Floats light;
  Floats clearance;
  Layout texels;
};

// One axis of a symmetric blur. The row pass writes `blurred`; the column pass writes `map`.
struct BlurParams {
  Floats light;
  Floats blurred;
  Floats taps;  // the centre's weight, then one side's
  Floats clearance;
  Texels map;
  Layout texels;
  int radius;
  int wraps;  // on this axis
};
