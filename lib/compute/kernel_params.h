// kernels/params.h and kernels/passes.h, as the host sees them.
#pragma once

#include <cstdint>

#include "kernels/passes.h"

namespace ripplebake {

// A place in a device's memory: a pointer on the CPU, a buffer device address on Vulkan.
using Address = std::uint64_t;
using Floats = Address;
using Bytes = Address;

#include "kernels/params.h"

#define RIPPLEBAKE_ENUMERATOR(name, Params) name,
enum class Pass { RIPPLEBAKE_PASSES(RIPPLEBAKE_ENUMERATOR) };
#undef RIPPLEBAKE_ENUMERATOR

template <Pass>
struct PassTraits;

#define RIPPLEBAKE_TRAITS(name, PassParams) \
  template <>                               \
  struct PassTraits<Pass::name> {           \
    using Params = PassParams;              \
  };
RIPPLEBAKE_PASSES(RIPPLEBAKE_TRAITS)
#undef RIPPLEBAKE_TRAITS

enum class Recurrence { leapfrog, series };

}  // namespace ripplebake
