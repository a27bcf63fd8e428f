#pragma once

#include "compute/field.h"

namespace ripplebake {

// Measures how a field differs from one time to another.
class FieldChange {
 public:
  // `device` must outlive it.
  FieldChange(Device& device, const Layout& layout);

  // Keeps a copy of the field, without waiting for the device.
  void mark(Floats field);
  // The root-mean-square of its difference from that copy, over the copy's own. It waits for the device.
  // 0 if both are all zeros, and infinite if only the copy is.
  double since_mark(Floats field);

 private:
  Device& device_;
  Layout layout_;
  Buffer marked_;
  Buffer difference_;
};

}  // namespace ripplebake
