#include "compute/vulkan/context.h"

#include <algorithm>
#include <utility>

#include "core/error.h"

namespace ripplebake {
namespace {

std::string describe(VkResult result) {
  switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
      return "the machine is out of memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
      return "the device is out of memory; lower domain.resolution or use --backend cpu";
    case VK_ERROR_DEVICE_LOST:
      return "the device was lost";
    case VK_ERROR_INCOMPATIBLE_DRIVER:
      return "no Vulkan driver is installed";
    case VK_ERROR_INITIALIZATION_FAILED:
      return "the driver could not start";
    default:
      return fmt::format("error {}", static_cast<int>(result));
  }
}

VulkanAdapter::Kind kind_of(VkPhysicalDeviceType type) {
  switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
      return VulkanAdapter::Kind::discrete;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
      return VulkanAdapter::Kind::integrated;
    case VK_PHYSICAL_DEVICE_TYPE_CPU:
      return VulkanAdapter::Kind::software;
    default:
      return VulkanAdapter::Kind::other;
  }
}

// The feature structures that matter here, chained. Vulkan 1.3's joins the chain only where it exists.
struct Features {
  explicit Features(bool with_1_3) { v1_2.pNext = with_1_3 ? &v1_3 : nullptr; }
  Features(const Features&) = delete;
  Features& operator=(const Features&) = delete;

  VkPhysicalDeviceVulkan13Features v1_3 =
      tagged<VkPhysicalDeviceVulkan13Features>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
  VkPhysicalDeviceVulkan12Features v1_2 =
      tagged<VkPhysicalDeviceVulkan12Features>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
  VkPhysicalDeviceVulkan11Features v1_1 =
      tagged<VkPhysicalDeviceVulkan11Features>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &v1_2);
  VkPhysicalDeviceFeatures2 all =
      tagged<VkPhysicalDeviceFeatures2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &v1_1);
};

void find_shuffle_lanes(Capabilities& found) {
  auto sizes = tagged<VkPhysicalDeviceVulkan13Properties>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES);
  auto subgroups =
      tagged<VkPhysicalDeviceVulkan11Properties>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES, &sizes);
  auto properties = tagged<VkPhysicalDeviceProperties2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &subgroups);
  vkGetPhysicalDeviceProperties2(found.handle, &properties);
  // The narrowest subgroup has the most registers for each lane, and the sweeps need them.
  const std::uint32_t lanes = std::min(std::max(8U, sizes.minSubgroupSize), sizes.maxSubgroupSize);
  if ((subgroups.subgroupSupportedOperations & VK_SUBGROUP_FEATURE_SHUFFLE_BIT) != 0 &&
      (sizes.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT) != 0 && lanes >= 8) {
    found.shuffle_lanes = lanes;
    found.most_subgroups = sizes.maxComputeWorkgroupSubgroups;
  }
}

bool find_compute_queue(Capabilities& found) {
  std::uint32_t count = 0;
  vkGetPhysicalDeviceQueueFamilyProperties(found.handle, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  vkGetPhysicalDeviceQueueFamilyProperties(found.handle, &count, families.data());
  const auto family =
      std::find_if(families.begin(), families.end(), [](const auto& f) { return f.queueFlags & VK_QUEUE_COMPUTE_BIT; });
  found.queue_family = family - families.begin();
  return family != families.end();
}

Capabilities inspect(VkPhysicalDevice handle) {
  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(handle, &properties);
  Capabilities found;
  found.handle = handle;
  found.limits = properties.limits;
  found.adapter.name = properties.deviceName;
  found.adapter.kind = kind_of(properties.deviceType);
  vkGetPhysicalDeviceMemoryProperties(handle, &found.memory);
  for (const VkMemoryHeap& heap : std::span(found.memory.memoryHeaps, found.memory.memoryHeapCount)) {
    if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0)
      found.adapter.memory = std::max(found.adapter.memory, heap.size);
  }
  if (properties.apiVersion < VK_API_VERSION_1_2) {
    found.adapter.lacks = "Vulkan 1.2";
    return found;
  }

  // Shaders index by 32-bit integers, and some drivers turn those into signed 32-bit offsets in bytes.
  auto sizes = tagged<VkPhysicalDeviceVulkan11Properties>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES);
  auto extended = tagged<VkPhysicalDeviceProperties2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &sizes);
  vkGetPhysicalDeviceProperties2(handle, &extended);
  found.adapter.largest_buffer = std::min<std::uint64_t>(sizes.maxMemoryAllocationSize, std::uint64_t{1} << 31);

  Features features(properties.apiVersion >= VK_API_VERSION_1_3);
  vkGetPhysicalDeviceFeatures2(handle, &features.all);
  if (features.v1_2.bufferDeviceAddress == VK_FALSE) found.adapter.lacks = "buffer device addresses";
  if (features.v1_1.storageBuffer16BitAccess == VK_FALSE) found.adapter.lacks = "16-bit storage";
  if (!find_compute_queue(found)) found.adapter.lacks = "a compute queue";
  if (features.v1_3.subgroupSizeControl == VK_TRUE && features.v1_3.computeFullSubgroups == VK_TRUE)
    find_shuffle_lanes(found);
  return found;
}

}  // namespace

void check(VkResult result, const char* action) {
  if (result != VK_SUCCESS) throw Failure("Vulkan could not {}: {}", action, describe(result));
}

VulkanInstance::VulkanInstance() {
  if (volkInitialize() != VK_SUCCESS) throw Failure("no Vulkan loader is installed");
  auto application = tagged<VkApplicationInfo>(VK_STRUCTURE_TYPE_APPLICATION_INFO);
  application.pApplicationName = "ripplebake";
  application.apiVersion = VK_API_VERSION_1_3;
  auto info = tagged<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
  info.pApplicationInfo = &application;
  check(vkCreateInstance(&info, nullptr, &instance_), "start");
  volkLoadInstance(instance_);
}

VulkanInstance::~VulkanInstance() { vkDestroyInstance(instance_, nullptr); }

std::vector<Capabilities> VulkanInstance::adapters() const {
  std::uint32_t count = 0;
  check(vkEnumeratePhysicalDevices(instance_, &count, nullptr), "list devices");
  std::vector<VkPhysicalDevice> handles(count);
  check(vkEnumeratePhysicalDevices(instance_, &count, handles.data()), "list devices");
  std::vector<Capabilities> found(count);
  std::transform(handles.begin(), handles.end(), found.begin(), inspect);
  return found;
}

VulkanContext::VulkanContext(std::shared_ptr<VulkanInstance> owner, Capabilities chosen)
    : instance(std::move(owner)), capabilities(std::move(chosen)) {
  Features features(capabilities.shuffle_lanes != 0);
  features.v1_1.storageBuffer16BitAccess = VK_TRUE;
  features.v1_2.bufferDeviceAddress = VK_TRUE;
  features.v1_2.timelineSemaphore = VK_TRUE;
  features.v1_3.subgroupSizeControl = VK_TRUE;
  features.v1_3.computeFullSubgroups = VK_TRUE;

  const float priority = 1;
  auto queue_info = tagged<VkDeviceQueueCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO);
  queue_info.queueFamilyIndex = capabilities.queue_family;
  queue_info.queueCount = 1;
  queue_info.pQueuePriorities = &priority;
  auto info = tagged<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features.all);
  info.queueCreateInfoCount = 1;
  info.pQueueCreateInfos = &queue_info;
  check(vkCreateDevice(capabilities.handle, &info, nullptr, &device), "open the device");
  vkGetDeviceQueue(device, capabilities.queue_family, 0, &queue);
}

VulkanContext::~VulkanContext() { vkDestroyDevice(device, nullptr); }

}  // namespace ripplebake
