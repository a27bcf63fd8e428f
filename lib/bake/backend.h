// Choosing between the CPU and a Vulkan device, and keeping that device open from one bake to the next.
#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "bake/estimate.h"
#include "compute/vulkan/vulkan_device.h"

namespace ripplebake {

struct BackendWish {
  std::string backend = "auto";
  std::optional<int> device;

  // "cpu" or "vulkan", unless it is left to the tool.
  std::optional<std::string> named() const {
    return backend != "auto" ? std::optional(backend) : device ? std::optional<std::string>("vulkan") : std::nullopt;
  }
};

struct Backend {
  std::optional<VulkanAdapter> adapter;  // none for the CPU
  std::size_t index = 0;
  std::string description;
  std::string reason;  // why `auto` chose it

  const char* name() const { return adapter ? "vulkan" : "cpu"; }
  double seconds_for(const Estimate& estimate) const {
    return adapter ? estimate.gpu_seconds(adapter->kind == VulkanAdapter::Kind::discrete) : estimate.cpu_seconds();
  }
};

// Threads may share it. They take turns on a GPU.
class Backends {
 public:
  // Throws InputError if the wish is at odds with itself.
  explicit Backends(BackendWish wish);

  const BackendWish& wish() const { return wish_; }
  Backend choose(const Estimate& estimate);
  void use(const Backend& backend, const std::function<void(Device&)>& work);

 private:
  const VulkanAdapters& adapters();
  Backend named_device();

  BackendWish wish_;
  std::once_flag listed_;
  std::optional<VulkanAdapters> adapters_;
  std::mutex mutex_;
  std::unique_ptr<Device> gpu_;
};

}  // namespace ripplebake
