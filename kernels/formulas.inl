// Every cell formula, in the subset of C++ and GLSL that the two share.
//
// Real, Int and Mask are float, int and bool in GLSL (prelude.glsl), and vectors of neighbouring cells of one
// row in C++ (compute/cpu/lanes-inl.h). So a formula chooses with pick() and branches only on any_lane(). A pass
// is called as pass(params, x, y), where x is the column of the first lane; lanes past the last column compute
// on the zero border.

// clang-format off
#include "kernels/field.inl"
#include "kernels/functions.inl"
#include "kernels/stencil.inl"
#include "kernels/step.inl"
#include "kernels/bed.inl"
#include "kernels/copy.inl"
#include "kernels/carry.inl"
#include "kernels/ride.inl"
#include "kernels/river.inl"
#include "kernels/stamp.inl"
#include "kernels/ambient.inl"
#include "kernels/fourier.inl"
#include "kernels/reduce.inl"
#include "kernels/enlarge.inl"
#include "kernels/surface_maps.inl"
#include "kernels/choppy_maps.inl"
#include "kernels/measure.inl"
#include "kernels/refract.inl"
#include "kernels/deposit.inl"
#include "kernels/reach_bed.inl"
#include "kernels/blur.inl"
// clang-format on
