// Runs one line of passes.h, an invocation a cell. The build defines PASS_FUNCTION and PASS_PARAMS.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "kernels/prelude.glsl"

layout(local_size_x = 32, local_size_y = 4) in;

layout(push_constant, std430) uniform Constants {
  ivec2 extent;
  PASS_PARAMS params;
};

void main() {
  ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
  if (all(lessThan(cell, extent))) PASS_FUNCTION(params, cell.x, cell.y);
}
