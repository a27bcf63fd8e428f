#include "compute/vulkan/memory.h"

#include "core/error.h"

namespace ripplebake {
namespace {

std::uint32_t memory_type(const VkPhysicalDeviceMemoryProperties& memory, std::uint32_t allowed, Placement placement) {
  constexpr VkMemoryPropertyFlags kMapped = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  const VkMemoryPropertyFlags needed = placement == Placement::device ? 0 : kMapped;
  const VkMemoryPropertyFlags preferred =
      placement == Placement::device ? VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT : VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
  for (const VkMemoryPropertyFlags flags : {needed | preferred, needed}) {
    for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
      if ((allowed >> type & 1) != 0 && (memory.memoryTypes[type].propertyFlags & flags) == flags) return type;
    }
  }
  throw Failure("the Vulkan device has no suitable kind of memory");
}

}  // namespace

VulkanMemory::VulkanMemory(const VulkanContext& context, std::size_t bytes, Placement placement)
    : device_(context.device), size_((bytes + 15) / 16 * 16) {
  if (size_ > context.capabilities.adapter.largest_buffer) {
    throw Failure(
        "a field of {} bytes is more than this Vulkan device takes at once; lower domain.resolution or use --backend "
        "cpu",
        size_);
  }
  auto info = tagged<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO);
  info.size = size_;
  info.usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
               VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  check(vkCreateBuffer(device_, &info, nullptr, &buffer_), "create a buffer");
  try {
    bind(context, placement);
  } catch (...) {
    release();
    throw;
  }
}

VulkanMemory::~VulkanMemory() { release(); }

void VulkanMemory::bind(const VulkanContext& context, Placement placement) {
  VkMemoryRequirements requirements;
  vkGetBufferMemoryRequirements(device_, buffer_, &requirements);
  auto flags = tagged<VkMemoryAllocateFlagsInfo>(VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO);
  flags.flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT;
  auto info = tagged<VkMemoryAllocateInfo>(VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags);
  info.allocationSize = requirements.size;
  info.memoryTypeIndex = memory_type(context.capabilities.memory, requirements.memoryTypeBits, placement);
  check(vkAllocateMemory(device_, &info, nullptr, &memory_), "allocate memory");
  check(vkBindBufferMemory(device_, buffer_, memory_, 0), "bind memory");
  if (placement != Placement::device) check(vkMapMemory(device_, memory_, 0, VK_WHOLE_SIZE, 0, &mapped_), "map memory");

  auto address_info = tagged<VkBufferDeviceAddressInfo>(VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO);
  address_info.buffer = buffer_;
  address_ = vkGetBufferDeviceAddress(device_, &address_info);
}

void VulkanMemory::release() {
  vkDestroyBuffer(device_, buffer_, nullptr);
  vkFreeMemory(device_, memory_, nullptr);
}

}  // namespace ripplebake
