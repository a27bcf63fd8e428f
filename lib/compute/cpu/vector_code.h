// The CPU back end's inner loops. Each runs on the calling thread, in the widest instruction set it has.
#pragma once

#include "compute/kernel_params.h"

namespace ripplebake::cpu {

// Runs a pass on rows [first_row, end_row).
void run_rows(Pass pass, const void* params, int width, int first_row, int end_row);

// A tile is kStripColumns wide or less, starts at a multiple of 16, and takes at most kMostSweeps at a time.
// The sizes keep the rows in flight within a 48 KiB first-level cache.
inline constexpr int kMostSweeps = 16;
constexpr int strip_columns(Recurrence recurrence) { return recurrence == Recurrence::series ? 176 : 256; }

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
