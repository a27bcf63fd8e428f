#pragma once

#include <array>
#include <memory>
#include <span>

#include "compute/vulkan/memory.h"

namespace ripplebake {

// An endless sequence of commands, recorded into a small ring of batches so that the host runs ahead of the
// device by a bounded amount. Each command waits for all before it: barriers are there by construction.
class CommandStream {
 public:
  struct Staged {
    VkBuffer buffer;
    std::size_t offset;
    Address address;
  };

  explicit CommandStream(const VulkanContext& context);
  CommandStream(const CommandStream&) = delete;
  CommandStream& operator=(const CommandStream&) = delete;
  ~CommandStream();

  // Where to record one command, which updates about that many cells.
  VkCommandBuffer next_command(double cell_updates = 0);
  // Copies bytes to where the next command, and no later one, can read them.
  Staged stage(std::span<const std::byte> bytes);
  // Sends off what has been recorded, and returns the number to wait for.
  std::uint64_t submit();
  // May be called from any thread.
  void wait(std::uint64_t submission) const;
  // Sends off what has been recorded and waits for it. A lost device is left for the next call to report.
  void drain() noexcept;

 private:
  struct Batch {
    VkCommandBuffer commands = VK_NULL_HANDLE;
    std::uint64_t submission = 0;
    std::unique_ptr<VulkanMemory> staging;
  };

  Batch& open_batch();
  VkResult send();

  const VulkanContext& context_;
  VkCommandPool pool_ = VK_NULL_HANDLE;
  VkSemaphore timeline_ = VK_NULL_HANDLE;
  std::array<Batch, 8> batches_;
  std::uint64_t submitted_ = 0;
  bool recording_ = false;
  int commands_ = 0;
  double cell_updates_ = 0;
  std::size_t staged_bytes_ = 0;
  bool staged_for_next_ = false;
};

}  // namespace ripplebake
