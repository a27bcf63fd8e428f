#include "compute/vulkan/command_stream.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace ripplebake {
namespace {

// These keep a batch short enough that a display driver's watchdog does not end it.
constexpr int kCommandsPerBatch = 128;
constexpr double kCellUpdatesPerBatch = 2e9;
constexpr std::size_t kLeastStagingBytes = std::size_t{1} << 20;

void barrier(VkCommandBuffer commands, VkPipelineStageFlags later_stages, VkAccessFlags later_access) {
  auto memory = tagged<VkMemoryBarrier>(VK_STRUCTURE_TYPE_MEMORY_BARRIER);
  memory.srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
  memory.dstAccessMask = later_access;
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT, later_stages, 0,
                       1, &memory, 0, nullptr, 0, nullptr);
}

}  // namespace

CommandStream::CommandStream(const VulkanContext& context) : context_(context) {
  auto pool_info = tagged<VkCommandPoolCreateInfo>(VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO);
  pool_info.flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT;
  pool_info.queueFamilyIndex = context.capabilities.queue_family;
  check(vkCreateCommandPool(context.device, &pool_info, nullptr, &pool_), "create a command pool");

  auto buffer_info = tagged<VkCommandBufferAllocateInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO);
  buffer_info.commandPool = pool_;
  buffer_info.commandBufferCount = 1;
  for (Batch& batch : batches_) {
    check(vkAllocateCommandBuffers(context.device, &buffer_info, &batch.commands), "create a command buffer");
  }

  auto type = tagged<VkSemaphoreTypeCreateInfo>(VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
  type.semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE;
  const auto semaphore_info = tagged<VkSemaphoreCreateInfo>(VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type);
  check(vkCreateSemaphore(context.device, &semaphore_info, nullptr, &timeline_), "create a semaphore");
}

CommandStream::~CommandStream() {
  drain();
  vkDestroySemaphore(context_.device, timeline_, nullptr);
  vkDestroyCommandPool(context_.device, pool_, nullptr);
}

CommandStream::Batch& CommandStream::open_batch() {
  Batch& batch = batches_[submitted_ % batches_.size()];
  if (recording_) return batch;
  wait(batch.submission);
  auto info = tagged<VkCommandBufferBeginInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO);
  info.flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT;
  check(vkBeginCommandBuffer(batch.commands, &info), "record commands");
  recording_ = true;
  commands_ = 0;
  cell_updates_ = 0;
  staged_bytes_ = 0;
  return batch;
}

VkCommandBuffer CommandStream::next_command(double cell_updates) {
  if ((commands_ >= kCommandsPerBatch || cell_updates_ >= kCellUpdatesPerBatch) && !staged_for_next_) submit();
  staged_for_next_ = false;
  VkCommandBuffer commands = open_batch().commands;
  ++commands_;
  cell_updates_ += cell_updates;
  barrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT,
          VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_READ_BIT |
              VK_ACCESS_TRANSFER_WRITE_BIT);
  return commands;
}

CommandStream::Staged CommandStream::stage(std::span<const std::byte> bytes) {
  const auto fits = [&](const Batch& batch) {
    return batch.staging && staged_bytes_ + bytes.size() <= batch.staging->size();
  };
  if (!fits(open_batch()) && staged_bytes_ > 0) submit();
  Batch& batch = open_batch();
  if (!fits(batch)) {
    batch.staging = std::make_unique<VulkanMemory>(context_, std::max(kLeastStagingBytes, std::bit_ceil(bytes.size())),
                                                   Placement::host_writes);
  }
  const std::size_t offset = staged_bytes_;
  std::memcpy(batch.staging->mapped() + offset, bytes.data(), bytes.size());
  staged_bytes_ += (bytes.size() + 255) / 256 * 256;
  staged_for_next_ = true;
  return {batch.staging->buffer(), offset, batch.staging->address() + offset};
}

VkResult CommandStream::send() {
  if (!std::exchange(recording_, false)) return VK_SUCCESS;
  Batch& batch = batches_[submitted_ % batches_.size()];
  barrier(batch.commands, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
  if (const VkResult result = vkEndCommandBuffer(batch.commands); result != VK_SUCCESS) return result;

  const std::uint64_t submission = submitted_ + 1;
  auto values = tagged<VkTimelineSemaphoreSubmitInfo>(VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
  values.signalSemaphoreValueCount = 1;
  values.pSignalSemaphoreValues = &submission;
  auto info = tagged<VkSubmitInfo>(VK_STRUCTURE_TYPE_SUBMIT_INFO, &values);
  info.commandBufferCount = 1;
  info.pCommandBuffers = &batch.commands;
  info.signalSemaphoreCount = 1;
  info.pSignalSemaphores = &timeline_;
  const VkResult result = vkQueueSubmit(context_.queue, 1, &info, VK_NULL_HANDLE);
  if (result == VK_SUCCESS) batch.submission = submitted_ = submission;
  return result;
}

std::uint64_t CommandStream::submit() {
  check(send(), "start work");
  return submitted_;
}

void CommandStream::wait(std::uint64_t submission) const {
  auto info = tagged<VkSemaphoreWaitInfo>(VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO);
  info.semaphoreCount = 1;
  info.pSemaphores = &timeline_;
  info.pValues = &submission;
  check(vkWaitSemaphores(context_.device, &info, UINT64_MAX), "finish work");
}

void CommandStream::drain() noexcept {
  send();
  vkQueueWaitIdle(context_.queue);
}

}  // namespace ripplebake
