// What is refused at once, before any large allocation.
#pragma once

#include <cstddef>

namespace ripplebake::limits {

inline constexpr int kTexelsPerSide = 16'384;
inline constexpr int kImagePixelsPerSide = 32'768;
inline constexpr int kFrames = 100'000;
inline constexpr std::size_t kSources = 1'000'000;
inline constexpr std::size_t kProbes = 1000;
inline constexpr std::size_t kGerstnerWaves = 256;  // in one source
inline constexpr std::size_t kShapePoints = 1'000'000;
inline constexpr double kRainDrops = 100'000'000;
inline constexpr std::size_t kSceneBytes = std::size_t{64} << 20;
inline constexpr std::size_t kSceneNesting = 64;
inline constexpr double kTexelAspect = 100;  // for waves
inline constexpr double kRunInClips = 1000;
inline constexpr double kSolverSteps = 1'000'000'000;

}  // namespace ripplebake::limits
