// Every pass that runs once per cell: PASS(name, parameters). The function `<name>_pass` is in one of the files
// that formulas.inl includes. The build makes a shader for each line, and the CPU back end a vector loop.
#pragma once

#define RIPPLEBAKE_PASSES(PASS)   \
  PASS(step, StepParams)          \
  PASS(add_tiles, AddTilesParams) \
  PASS(average, AverageParams)    \
  PASS(sharpen, SharpenParams)    \
  PASS(height, HeightParams)      \
  PASS(normal, NormalParams)      \
  PASS(mirror, MirrorParams)      \
  PASS(refract, RefractParams)    \
  PASS(deposit, DepositParams)    \
  PASS(collect, CollectParams)    \
  PASS(blur_rows, BlurParams)     \
  PASS(blur_columns, BlurParams)
