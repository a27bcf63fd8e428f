// Loaded into the program to make its surroundings fail: with LD_PRELOAD for the disk, or as Vulkan's loader.
//   FAULT_DISK_BYTES=N    writes to files fail once they have taken N bytes
//   FAULT_SUBMITS=N       the device is lost after N submissions
//   FAULT_ALLOCATIONS=N   it is out of memory after N allocations
#define VK_NO_PROTOTYPES
#include <dlfcn.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <string_view>

namespace {

class Allowance {
 public:
  explicit Allowance(const char* variable)
      : left_(std::getenv(variable) != nullptr ? std::atoll(std::getenv(variable)) : 1LL << 60) {}
  bool takes(long long amount) { return (left_ -= amount) >= 0; }

 private:
  std::atomic<long long> left_;
};

bool has_room(int file, std::size_t bytes) {
  static Allowance disk("FAULT_DISK_BYTES");
  if (file <= STDERR_FILENO || lseek(file, 0, SEEK_CUR) < 0 || disk.takes(static_cast<long long>(bytes))) return true;
  errno = ENOSPC;
  return false;
}

PFN_vkQueueSubmit real_submit;
PFN_vkAllocateMemory real_allocate;
PFN_vkGetDeviceProcAddr real_device_function;

VkResult submit(VkQueue queue, std::uint32_t count, const VkSubmitInfo* work, VkFence fence) {
  static Allowance submits("FAULT_SUBMITS");
  return submits.takes(1) ? real_submit(queue, count, work, fence) : VK_ERROR_DEVICE_LOST;
}

VkResult allocate(VkDevice device, const VkMemoryAllocateInfo* info, const VkAllocationCallbacks* callbacks,
                  VkDeviceMemory* memory) {
  static Allowance allocations("FAULT_ALLOCATIONS");
  return allocations.takes(1) ? real_allocate(device, info, callbacks, memory) : VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

PFN_vkVoidFunction device_function(VkDevice device, const char* name);

PFN_vkVoidFunction wrapped(std::string_view name, PFN_vkVoidFunction real) {
  const auto swap = [&]<class Function>(Function& kept, Function own) {
    kept = reinterpret_cast<Function>(real);
    return reinterpret_cast<PFN_vkVoidFunction>(own);
  };
  if (name == "vkQueueSubmit") return swap(real_submit, &submit);
  if (name == "vkAllocateMemory") return swap(real_allocate, &allocate);
  return name == "vkGetDeviceProcAddr" ? swap(real_device_function, &device_function) : real;
}

PFN_vkVoidFunction device_function(VkDevice device, const char* name) {
  return wrapped(name, real_device_function(device, name));
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the system's own names are reserved
extern "C" ssize_t write(int file, const void* bytes, std::size_t count) {
  static const auto real = reinterpret_cast<decltype(&write)>(dlsym(RTLD_NEXT, "write"));
  return has_room(file, count) ? real(file, bytes, count) : -1;
}

extern "C" ssize_t pwrite(int file, const void* bytes, std::size_t count, off_t offset) {
  static const auto real = reinterpret_cast<decltype(&pwrite)>(dlsym(RTLD_NEXT, "pwrite"));
  return has_room(file, count) ? real(file, bytes, count, offset) : -1;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

extern "C" PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char* name) {
  static const auto real = reinterpret_cast<PFN_vkGetInstanceProcAddr>(
      dlsym(dlopen(RIPPLEBAKE_VULKAN_LOADER, RTLD_NOW), "vkGetInstanceProcAddr"));
  return wrapped(name, real(instance, name));
}
