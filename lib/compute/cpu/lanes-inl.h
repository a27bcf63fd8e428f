// What kernels/formulas.inl needs, over Highway's vectors, and then the formulas themselves. kernels/prelude.glsl
// is its twin. Highway includes this once for each instruction set, hence the toggling guard.
#if defined(RIPPLEBAKE_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef RIPPLEBAKE_LANES_INL_H
#undef RIPPLEBAKE_LANES_INL_H
#else
#define RIPPLEBAKE_LANES_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <bit>
#include <cstdint>
#include <utility>

#include "compute/kernel_params.h"

HWY_BEFORE_NAMESPACE();
namespace ripplebake::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

#define KERNEL static HWY_INLINE HWY_MAYBE_UNUSED
#define IN(Type) const Type&
#define EXACT  // the build forbids contraction and fast-math

inline constexpr hn::CappedTag<float, kBorderColumns> kFloats;
inline constexpr hn::RebindToSigned<decltype(kFloats)> kInts;
inline constexpr int kLanes = static_cast<int>(hn::MaxLanes(kFloats));

// Scalars convert to these by filling every lane, as they stand in for one in GLSL.
struct Real {
  hn::Vec<decltype(kFloats)> lanes;
  Real() = default;
  HWY_INLINE Real(float value) : lanes(hn::Set(kFloats, value)) {}
  HWY_INLINE Real(hn::Vec<decltype(kFloats)> values) : lanes(values) {}
};

struct Int {
  hn::Vec<decltype(kInts)> lanes;
  HWY_INLINE Int(int value) : lanes(hn::Set(kInts, value)) {}
  HWY_INLINE Int(hn::Vec<decltype(kInts)> values) : lanes(values) {}
};

struct Mask {
  hn::Mask<decltype(kFloats)> lanes;
};

KERNEL Real operator+(Real a, Real b) { return hn::Add(a.lanes, b.lanes); }
KERNEL Real operator-(Real a, Real b) { return hn::Sub(a.lanes, b.lanes); }
KERNEL Real operator*(Real a, Real b) { return hn::Mul(a.lanes, b.lanes); }
KERNEL Real operator/(Real a, Real b) { return hn::Div(a.lanes, b.lanes); }
KERNEL Real operator-(Real a) { return hn::Neg(a.lanes); }
KERNEL Mask operator==(Real a, float b) { return {hn::Eq(a.lanes, Real(b).lanes)}; }
KERNEL Mask operator<(Real a, float b) { return {hn::Lt(a.lanes, Real(b).lanes)}; }
KERNEL Mask operator>(Real a, float b) { return {hn::Gt(a.lanes, Real(b).lanes)}; }
KERNEL Mask operator<=(Real a, float b) { return {hn::Le(a.lanes, Real(b).lanes)}; }
KERNEL Mask operator>=(Real a, float b) { return {hn::Ge(a.lanes, Real(b).lanes)}; }
KERNEL Real fma(Real a, Real b, Real c) { return hn::MulAdd(a.lanes, b.lanes, c.lanes); }
KERNEL Real fms(Real a, Real b, Real c) { return hn::MulSub(a.lanes, b.lanes, c.lanes); }
KERNEL Real min(Real a, Real b) { return hn::Min(a.lanes, b.lanes); }
KERNEL Real max(Real a, Real b) { return hn::Max(a.lanes, b.lanes); }
KERNEL Real abs(Real a) { return hn::Abs(a.lanes); }
KERNEL Real sqrt(Real a) { return hn::Sqrt(a.lanes); }
KERNEL Real floor(Real a) { return hn::Floor(a.lanes); }
KERNEL Real pick(Mask condition, Real yes, Real no) { return hn::IfThenElse(condition.lanes, yes.lanes, no.lanes); }

KERNEL Mask operator!(Mask a) { return {hn::Not(a.lanes)}; }
KERNEL Mask operator&&(Mask a, Mask b) { return {hn::And(a.lanes, b.lanes)}; }
KERNEL Mask operator||(Mask a, Mask b) { return {hn::Or(a.lanes, b.lanes)}; }
KERNEL bool any_lane(Mask a) { return !hn::AllFalse(kFloats, a.lanes); }

KERNEL Int operator+(Int a, Int b) { return hn::Add(a.lanes, b.lanes); }
KERNEL Int operator-(Int a, Int b) { return hn::Sub(a.lanes, b.lanes); }
KERNEL Int operator*(Int a, Int b) { return hn::Mul(a.lanes, b.lanes); }
KERNEL Int operator&(Int a, Int b) { return hn::And(a.lanes, b.lanes); }
KERNEL Mask operator==(Int a, int b) { return {hn::RebindMask(kFloats, hn::Eq(a.lanes, Int(b).lanes))}; }
KERNEL Mask operator!=(Int a, int b) { return {hn::RebindMask(kFloats, hn::Ne(a.lanes, Int(b).lanes))}; }
KERNEL Mask operator<(Int a, int b) { return {hn::RebindMask(kFloats, hn::Lt(a.lanes, Int(b).lanes))}; }
KERNEL Mask operator>=(Int a, int b) { return !(a < b); }
KERNEL Int min(Int a, Int b) { return hn::Min(a.lanes, b.lanes); }
KERNEL Int lane_columns(int x) { return hn::Add(hn::Iota(kInts, 0), hn::Set(kInts, x)); }
KERNEL int first_lane(Int a) { return hn::GetLane(a.lanes); }

KERNEL Real to_real(Int a) { return hn::ConvertTo(kFloats, a.lanes); }
KERNEL Int to_int(Real a) { return hn::ConvertTo(kInts, a.lanes); }
KERNEL Int to_bits(Real a) { return hn::BitCast(kInts, a.lanes); }
KERNEL Real from_bits(Int a) { return hn::BitCast(kFloats, a.lanes); }

template <class T>
KERNEL T* pointer(Address address) {
  return reinterpret_cast<T*>(address);
}

KERNEL Real load(const float* at) { return hn::LoadU(kFloats, at); }
KERNEL void store(float* at, Real value) { hn::StoreU(value.lanes, kFloats, at); }
KERNEL Int load_byte(const std::uint8_t* at) {
  return hn::PromoteTo(kInts, hn::LoadU(hn::Rebind<std::uint8_t, decltype(kInts)>(), at));
}

KERNEL Real load(Floats field, int index) { return load(pointer<float>(field) + index); }
KERNEL float load_one(Floats field, int index) { return pointer<float>(field)[index]; }
KERNEL Int load_byte(Bytes field, int index) { return load_byte(pointer<std::uint8_t>(field) + index); }
// Places that all lie within a vector of the first take a load and a shuffle, at a fifth of the cost. So a buffer has
// room for a vector past its end.
KERNEL Real gather(Floats field, Int index) {
  const int first = first_lane(index);
  const Int lanes = index - first;
  if (any_lane((lanes & -kLanes) != 0)) return hn::GatherIndex(kFloats, pointer<float>(field), index.lanes);
  return hn::TableLookupLanes(load(field, first).lanes, hn::IndicesFromVec(kFloats, lanes.lanes));
}
KERNEL void store(Floats field, int index, Real value) { store(pointer<float>(field) + index, value); }
KERNEL void store_half(Floats field, int index, Real value) {
  const hn::Rebind<hwy::float16_t, decltype(kFloats)> halves;
  hn::StoreU(hn::DemoteTo(halves, value.lanes), halves, pointer<hwy::float16_t>(field) + index);
}

// The lanes that are kept, side by side at the start.
KERNEL Real packed(Real values, Mask kept) {
#if HWY_TARGET <= HWY_AVX3 || HWY_TARGET == HWY_SCALAR
  return hn::Compress(values.lanes, kept.lanes);
#else
  // Here Highway 1.0 would copy its own table to the stack at every call.
  static constexpr auto kOrders = [] {
    std::array<std::array<std::int32_t, kLanes>, 1 << kLanes> orders{};
    for (std::size_t bits = 0; bits < orders.size(); ++bits) {
      for (int lane = 0, count = 0; lane < kLanes; ++lane) {
        if ((bits >> lane & 1) != 0) orders[bits][count++] = lane;
      }
    }
    return orders;
  }();
  std::uint64_t bits = 0;
  hn::StoreMaskBits(kFloats, kept.lanes, reinterpret_cast<std::uint8_t*>(&bits));
  return hn::TableLookupLanes(values.lanes, hn::SetTableIndices(kFloats, kOrders[bits].data()));
#endif
}

// Adds the rounded products of three columns' and three rows' shares to the integers round `index`. No other
// thread may be using this tally.
KERNEL void tally_square(Floats tally, Int index, int pitch, Real west, Real middle, Real east, Real north, Real centre,
                         Real south, Mask wanted) {
  std::array<std::int32_t, kLanes> places;
  std::array<float, 4 * kLanes> columns;
  std::array<float, 3 * kLanes> rows;
  hn::StoreU(index.lanes, kInts, places.data());
  hn::StoreInterleaved4(west.lanes, middle.lanes, east.lanes, hn::Zero(kFloats), kFloats, columns.data());
  store(rows.data(), north);
  store(rows.data() + kLanes, centre);
  store(rows.data() + 2 * kLanes, south);

  const auto add = [&](int lane) HWY_ATTR {
    constexpr hn::CappedTag<float, 4> kFourFloats;
    constexpr hn::RebindToSigned<decltype(kFourFloats)> kFourInts;
    for (int row = 0; row < 3; ++row) {
      std::int32_t* sums = pointer<std::int32_t>(tally) + places[lane] + (row - 1) * pitch - 1;
      for (std::size_t i = 0; i < 4; i += hn::MaxLanes(kFourFloats)) {
        const auto shares =
            hn::Mul(hn::LoadU(kFourFloats, &columns[4 * lane + i]), hn::Set(kFourFloats, rows[row * kLanes + lane]));
        const auto sum = hn::Add(hn::LoadU(kFourInts, sums + i), hn::NearestInt(shares));
        hn::StoreU(hn::Min(sum, hn::Set(kFourInts, kTallyCeiling)), kFourInts, sums + i);
      }
    }
  };
  if (!any_lane(!wanted)) {
    // Neighbouring lanes overlap, and a load that overlaps a fresh store waits for it, so they are taken apart.
    for (int first = 0; first < 4; ++first) {
      for (int lane = first; lane < kLanes; lane += 4) add(lane);
    }
    return;
  }
  std::uint64_t bits = 0;
  hn::StoreMaskBits(kFloats, wanted.lanes, reinterpret_cast<std::uint8_t*>(&bits));
  for (; bits != 0; bits &= bits - 1) add(std::countr_zero(bits));
}

KERNEL Int take_tally(Floats tally, int index) {
  const Int sums = hn::LoadU(kInts, pointer<std::int32_t>(tally) + index);
  hn::StoreU(hn::Zero(kInts), kInts, pointer<std::int32_t>(tally) + index);
  return sums;
}

// Lanes Offset onwards of `low` followed by `high`. Highway 1.0 shifts only within 128-bit blocks, so this asks
// the compiler. A load that straddles two cache lines would do the same at twice the cost.
template <int Offset, int... Lane>
KERNEL Real join(Real low, Real high, std::integer_sequence<int, Lane...> /*lanes*/) {
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
  std::array<float, 2 * kLanes> both{};
  store(both.data(), low);
  store(both.data() + kLanes, high);
  return load(both.data() + Offset);
#elif HWY_TARGET == HWY_AVX3
  // GCC would choose a permutation that overwrites an operand.
  return from_bits(
      hn::Vec<decltype(kInts)>{_mm512_alignr_epi32(to_bits(high).lanes.raw, to_bits(low).lanes.raw, Offset)});
#else
  return decltype(low.lanes){__builtin_shufflevector(low.lanes.raw, high.lanes.raw, (Offset + Lane)...)};
#endif
}

KERNEL Real west_of(Real before, Real here) {
  return join<kLanes - 1>(before, here, std::make_integer_sequence<int, kLanes>());
}
KERNEL Real east_of(Real here, Real after) { return join<1>(here, after, std::make_integer_sequence<int, kLanes>()); }

// The lanes of one half of `a` and of `b`, in turn.
template <int Half, int... Lane>
KERNEL Real interleave(Real a, Real b, std::integer_sequence<int, Lane...> /*lanes*/) {
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
  std::array<float, 2 * kLanes> both{};
  hn::StoreInterleaved2(a.lanes, b.lanes, kFloats, both.data());
  return load(both.data() + Half * kLanes);
#else
  return decltype(a.lanes){
      __builtin_shufflevector(a.lanes.raw, b.lanes.raw, (Half * kLanes / 2 + Lane / 2 + Lane % 2 * kLanes)...)};
#endif
}

// Each lane's column, for 16 rows from `from`, becomes part of a row. Interleaving a square's upper rows with its
// lower ones, once for each bit of its size, transposes it.
KERNEL void transpose_strip(Floats result, int to, int to_pitch, Floats values, int from, int from_pitch) {
  for (int first = 0; first < 16; first += kLanes) {
    std::array<Real, kLanes> rows;
#pragma GCC unroll 16
    for (int i = 0; i < kLanes; ++i) rows[i] = load(values, from + (first + i) * from_pitch);
#pragma GCC unroll 4
    for (int bit = 1; bit < kLanes; bit *= 2) {
      const std::array<Real, kLanes> before = rows;
#pragma GCC unroll 8
      for (int i = 0; i < kLanes / 2; ++i) {
        rows[2 * i] = interleave<0>(before[i], before[i + kLanes / 2], std::make_integer_sequence<int, kLanes>());
        rows[2 * i + 1] = interleave<1>(before[i], before[i + kLanes / 2], std::make_integer_sequence<int, kLanes>());
      }
    }
#pragma GCC unroll 16
    for (int i = 0; i < kLanes; ++i) store(result, to + i * to_pitch + first, rows[i]);
  }
}

#include "kernels/formulas.inl"

}  // namespace ripplebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
