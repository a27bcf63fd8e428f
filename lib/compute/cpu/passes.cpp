// The generic traversal: a pass along rows, a vector at a time.
#include "compute/cpu/vector_code.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/cpu/passes.cpp"
#include <hwy/foreach_target.h>
#include "compute/cpu/lanes-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace ripplebake::HWY_NAMESPACE {

// The parameters are copied so that the compiler knows no store changes them.
#define RIPPLEBAKE_ROW_LOOP(name, Params)                                                    \
  HWY_NOINLINE void name##_rows(const void* params, int width, int first_row, int end_row) { \
    const Params own = *static_cast<const Params*>(params);                                  \
    for (int y = first_row; y < end_row; ++y) {                                              \
      for (int x = 0; x < width; x += kLanes) name##_pass(own, x, y);                        \
    }                                                                                        \
  }
RIPPLEBAKE_PASSES(RIPPLEBAKE_ROW_LOOP)
#undef RIPPLEBAKE_ROW_LOOP

void run_rows(Pass pass, const void* params, int width, int first_row, int end_row) {
#define RIPPLEBAKE_ROW_LOOP_ADDRESS(name, Params) &name##_rows,
  constexpr std::array kLoops = {RIPPLEBAKE_PASSES(RIPPLEBAKE_ROW_LOOP_ADDRESS)};
#undef RIPPLEBAKE_ROW_LOOP_ADDRESS
  kLoops[static_cast<int>(pass)](params, width, first_row, end_row);
}

const char* instruction_set() { return HWY_TARGET == HWY_AVX3 ? "AVX-512" : hwy::TargetName(HWY_TARGET); }

}  // namespace ripplebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ripplebake {

HWY_EXPORT(run_rows);
HWY_EXPORT(instruction_set);

void cpu::run_rows(Pass pass, const void* params, int width, int first_row, int end_row) {
  HWY_DYNAMIC_DISPATCH(run_rows)(pass, params, width, first_row, end_row);
}

const char* cpu::instruction_set() { return HWY_DYNAMIC_DISPATCH(instruction_set)(); }

}  // namespace ripplebake
#endif
