// A Vulkan instance and logical device: what the other files of this back end build on.
#pragma once

#include <volk.h>

#include <memory>
#include <vector>

#include "compute/vulkan/vulkan_device.h"

namespace ripplebake {

// Throws Failure, naming `action` and the cause, unless the call succeeded.
void check(VkResult result, const char* action);

// A zeroed Vulkan structure of the given type.
template <class Struct>
Struct tagged(VkStructureType type, void* next = nullptr) {
  Struct value{};
  value.sType = type;
  value.pNext = next;
  return value;
}

struct Capabilities {
  VulkanAdapter adapter;
  VkPhysicalDevice handle = VK_NULL_HANDLE;
  VkPhysicalDeviceLimits limits{};
  VkPhysicalDeviceMemoryProperties memory{};
  std::uint32_t queue_family = 0;
  std::uint32_t shuffle_lanes = 0;  // a subgroup size that can be insisted on, with shuffles; 0 if there is none
  std::uint32_t most_subgroups = 0;
};

class VulkanInstance {
 public:
  // Throws Failure when there is no loader or no driver.
  VulkanInstance();
  VulkanInstance(const VulkanInstance&) = delete;
  VulkanInstance& operator=(const VulkanInstance&) = delete;
  ~VulkanInstance();

  std::vector<Capabilities> adapters() const;

 private:
  VkInstance instance_ = VK_NULL_HANDLE;
};

struct VulkanContext {
  VulkanContext(std::shared_ptr<VulkanInstance> owner, Capabilities chosen);
  VulkanContext(const VulkanContext&) = delete;
  VulkanContext& operator=(const VulkanContext&) = delete;
  ~VulkanContext();

  std::shared_ptr<VulkanInstance> instance;
  Capabilities capabilities;
  VkDevice device = VK_NULL_HANDLE;
  VkQueue queue = VK_NULL_HANDLE;
};

}  // namespace ripplebake
