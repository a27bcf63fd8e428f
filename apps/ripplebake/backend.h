// Choosing between the CPU and a Vulkan device.
#pragma once

#include <memory>
#include <optional>

#include "bake/estimate.h"
#include "commands.h"
#include "compute/vulkan/vulkan_device.h"

namespace ripplebake {

struct Backend {
  std::optional<VulkanAdapters> adapters;  // set for Vulkan
  std::size_t index = 0;
  std::string description;
  std::string reason;  // why `auto` chose it

  const char* name() const { return adapters ? "vulkan" : "cpu"; }
  bool is_discrete() const { return adapters->list()[index].kind == VulkanAdapter::Kind::discrete; }
  std::unique_ptr<Device> open() const;
};

Backend choose_backend(const BakeOptions& options, const Estimate& estimate);

}  // namespace ripplebake
