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

// A finished map: each row holds its channels one after another, as an EXR scanline does, with no border.
struct Texels {
  Floats address;
  int pitch;  // samples from one channel's row to the next; a multiple of 16
  int channels;
  int channel;  // the first that this pass writes, in the file's order (B, G, R)
  int is_half;
};

// Several sweeps of a three-term recurrence, read from one pair of fields and written to another.
//   leapfrog: next = 2 current - previous + laplacian(current), on five points
//   series:   next = 2 current - previous + laplacian(current) + coefficient * source, on nine
struct SweepParams {
  Floats current;
  Floats previous;
  Floats next_current;
  Floats next_previous;
  Bytes links;
  Floats source;        // series
  Floats coefficients;  // series: [0] is for `starts`, and [n] for sweep n
  Floats addend;        // series: for `ends`
  Layout cells;
  Weights weights;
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
  Bytes links;
  Layout cells;
  Weights weights;
  float decay;
  float gain;
  float lag;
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

// Copies a field into a window that may reach past the domain, where the surface is its own mirror image.
struct MirrorParams {
  Floats heights;
  Floats mirrored;
  Layout cells;
  Layout window;
  int first_column;  // of the window, in the domain's cells
  int first_row;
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

struct DepositParams {
  Floats tally;  // integers, laid out as `texels`; first, because the CPU gives each thread its own
  Floats offset_x;
  Floats offset_y;
  Floats light;
  Floats clearance;  // per texel: 0 on land, else the distance to land in king's moves
  Layout window;
  Layout texels;
  int has_land;
  float first_x;  // the window's north-west corner, in texels
  float first_y;
  float cell_x;  // a cell's size, in texels
  float cell_y;
  float shift_x;  // from where a ray enters still water to where it lands, in texels
  float shift_y;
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
};
