// The Vulkan back end. The loader is opened on first use, so the program starts on a machine without one.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "compute/device.h"

namespace ripplebake {

struct VulkanAdapter {
  enum class Kind { discrete, integrated, other, software };  // best first

  std::string name;
  Kind kind = Kind::other;
  std::uint64_t memory = 0;  // bytes on the device
  std::uint64_t largest_buffer = 0;
  std::string lacks;  // what keeps it from being used, or empty
};

struct VulkanOptions {
  // Off, the sweeps take the form that needs no subgroup support, as they do on a device that lacks it.
  bool subgroup_shuffles = true;
};

class VulkanInstance;

// The machine's Vulkan devices, numbered as --device counts them.
class VulkanAdapters {
 public:
  VulkanAdapters();

  const std::vector<VulkanAdapter>& list() const { return adapters_; }
  // Why the list is empty.
  const std::string& absence() const { return absence_; }
  std::unique_ptr<Device> open(std::size_t index, VulkanOptions options = {}) const;

 private:
  std::shared_ptr<VulkanInstance> instance_;
  std::vector<VulkanAdapter> adapters_;
  std::string absence_;
};

}  // namespace ripplebake
