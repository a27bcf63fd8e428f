#pragma once

#include "compute/vulkan/context.h"

namespace ripplebake {

enum class Placement {
  device,       // fastest for kernels; the host cannot see it
  host_writes,  // mapped; kernels read it across the bus
  host_reads,   // mapped and cached
};

// A Vulkan buffer with memory of its own. The device must have finished with it before it is destroyed.
class VulkanMemory {
 public:
  VulkanMemory(const VulkanContext& context, std::size_t bytes, Placement placement);
  VulkanMemory(const VulkanMemory&) = delete;
  VulkanMemory& operator=(const VulkanMemory&) = delete;
  ~VulkanMemory();

  VkBuffer buffer() const { return buffer_; }
  Address address() const { return address_; }
  std::byte* mapped() const { return static_cast<std::byte*>(mapped_); }
  std::size_t size() const { return size_; }

 private:
  void bind(const VulkanContext& context, Placement placement);
  void release();

  VkDevice device_;
  std::size_t size_;
  VkBuffer buffer_ = VK_NULL_HANDLE;
  VkDeviceMemory memory_ = VK_NULL_HANDLE;
  Address address_ = 0;
  void* mapped_ = nullptr;
};

}  // namespace ripplebake
