// The maps that come from the shoreline alone: one image each, made on the CPU, with no wave solver.
#pragma once

#include <string>

#include "shore/shore.h"

namespace ripplebake {

struct ShoreMapKind {
  const char* name;
  const char* unit;
  int channels;
  bool is_signed;
  bool needs_shoreline;
  Precision precision;  // unless the scene says
  // The size that it is scaled by in a PNG, unless that is its largest value's.
  std::optional<double> (*reach)(const Scene& scene, const Shore& shore);
  // `samples` start as zeros, and are laid out as a FrameView with no padding.
  void (*fill)(const Scene& scene, const Shore& shore, float* samples);
};

// The name must be one that a valid scene can hold.
const ShoreMapKind& shore_map_kind(const std::string& name);

}  // namespace ripplebake
