// Every pass that runs once per cell: PASS(name, parameters). The function `<name>_pass` is in one of the files
// that formulas.inl includes. The build makes a shader for each line, and the CPU back end a vector loop.
#pragma once

// Those up to blur_columns serve most bakes, so a GPU compiles them ahead of need.
#define RIPPLEBAKE_PASSES(PASS)           \
  PASS(step, StepParams)                  \
  PASS(add_tiles, AddTilesParams)         \
  PASS(combine, CombineParams)            \
  PASS(average, AverageParams)            \
  PASS(sharpen, SharpenParams)            \
  PASS(height, HeightParams)              \
  PASS(normal, NormalParams)              \
  PASS(steepest, SteepestParams)          \
  PASS(extend, ExtendParams)              \
  PASS(refract, RefractParams)            \
  PASS(deposit, DepositParams)            \
  PASS(collect, CollectParams)            \
  PASS(blur_rows, BlurParams)             \
  PASS(blur_columns, BlurParams)          \
  PASS(reach_bed, ReachBedParams)         \
  PASS(fill_land, FillLandParams)         \
  PASS(enlarge_rows, EnlargeParams)       \
  PASS(enlarge_columns, EnlargeParams)    \
  PASS(wrap, WrapParams)                  \
  PASS(carry, CarryParams)                \
  PASS(transport, TransportParams)        \
  PASS(push_fluxes, PushFluxesParams)     \
  PASS(gather_fluxes, GatherFluxesParams) \
  PASS(river_faces, RiverParams)          \
  PASS(river_cells, RiverParams)          \
  PASS(river_copy, RiverCopyParams)       \
  PASS(slide, SlideParams)                \
  PASS(bed_slope, BedSlopeParams)         \
  PASS(bed_step, BedStepParams)           \
  PASS(stamp, StampParams)                \
  PASS(swell, SwellParams)                \
  PASS(plane_waves, PlaneWavesParams)     \
  PASS(spectrum, SpectrumParams)          \
  PASS(fourier, FourierParams)            \
  PASS(transpose, TransposeParams)        \
  PASS(tile, TileParams)                  \
  PASS(slope, SlopeParams)                \
  PASS(vector, VectorParams)              \
  PASS(choppy_normal, VectorParams)       \
  PASS(motion, MotionParams)              \
  PASS(squeeze, SqueezeParams)            \
  PASS(foam, FoamParams)                  \
  PASS(sum, SumParams)
