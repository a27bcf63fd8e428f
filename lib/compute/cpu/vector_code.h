// The CPU back end's inner loops. Each runs on the calling thread, in the widest instruction set it has.
#pragma once

#include "compute/kernel_params.h"

namespace ripplebake::cpu {

// Runs a pass on rows [first_row, end_row).
void run_rows(Pass pass, const void* params, int width, int first_row, int end_row);

// A tile is strip_columns() wide or less, starts at a multiple of 16, and takes at most kMostSweeps at a time.
inline constexpr int kMostSweeps = 16;
inline constexpr int kNarrowestStrip = 176;
int strip_columns(Recurrence recurrence);

struct Tile {
  int first_column;
  int end_column;
  int first_row;
  int end_row;
};

void sweep_tile(Recurrence recurrence, const SweepParams& params, Tile tile);

// The instruction set in use, such as "AVX2".
const char* instruction_set();

}  // namespace ripplebake::cpu
