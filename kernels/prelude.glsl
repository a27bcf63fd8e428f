// What formulas.inl needs, in GLSL. compute/cpu/lanes-inl.h is its twin in C++.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_control_flow_attributes : require

#define KERNEL
#define IN(Type) Type
#define EXACT precise
#define Real float
#define Int int
#define Mask bool

layout(buffer_reference, std430, buffer_reference_align = 4) buffer Floats { float at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) readonly buffer Bytes { uint fours[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Ints { int at[]; };
layout(buffer_reference, std430, buffer_reference_align = 2) writeonly buffer Halves { uint16_t at[]; };

#include "kernels/params.h"

float load(Floats field, int index) { return field.at[index]; }
float load_one(Floats field, int index) { return field.at[index]; }
float gather(Floats field, int index) { return field.at[index]; }
int load_byte(Bytes field, int index) { return int(bitfieldExtract(field.fours[index >> 2], 8 * (index & 3), 8)); }
void store(Floats field, int index, float value) { field.at[index] = value; }
void store_half(Floats field, int index, float value) { Halves(field).at[index] = uint16_t(packHalf2x16(vec2(value, 0))); }

void tally_square(Floats tally, int index, int pitch, float west, float middle, float east, float north, float centre,
                  float south, bool wanted) {
  if (!wanted) return;
  [[unroll]] for (int row = 0; row < 3; ++row) {
    ivec3 shares = ivec3(roundEven(vec3(west, middle, east) * vec3(north, centre, south)[row]));
    [[unroll]] for (int column = 0; column < 3; ++column) {
      int place = index + (row - 1) * pitch + column - 1;
      if (shares[column] != 0 && uint(atomicAdd(Ints(tally).at[place], shares[column])) >= kTallyCeiling) {
        atomicExchange(Ints(tally).at[place], kTallyCeiling);
      }
    }
  }
}

void transpose_strip(Floats result, int to, int to_pitch, Floats values, int from, int from_pitch) {
  [[unroll]] for (int i = 0; i < 16; ++i) result.at[to + i] = values.at[from + i * from_pitch];
}

int take_tally(Floats tally, int index) {
  int sum = Ints(tally).at[index];
  Ints(tally).at[index] = 0;
  return sum;
}

int lane_columns(int x) { return x; }
int first_lane(int value) { return value; }
bool any_lane(bool condition) { return condition; }
float pick(bool condition, float yes, float no) { return mix(no, yes, condition); }
float fms(float a, float b, float c) { return fma(a, b, -c); }
float to_real(int value) { return float(value); }
int to_int(float value) { return int(value); }
int to_bits(float value) { return floatBitsToInt(value); }
float from_bits(int bits) { return intBitsToFloat(bits); }

#include "kernels/formulas.inl"
