#pragma once

namespace ripplebake {

inline constexpr const char* kToolVersion = "ripplebake " RIPPLEBAKE_VERSION;

}  // namespace ripplebake
