#include "compute/vulkan/vulkan_device.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "compute/vulkan/command_stream.h"
#include "compute/vulkan/pipelines.h"
#include "core/error.h"
#include "core/geometry.h"

namespace ripplebake {
namespace {

// What a Buffer owns.
struct Allocation {
  Allocation(const VulkanContext& context, CommandStream& commands, std::size_t bytes, Access access)
      : stream(commands),
        on_device(context, bytes, Placement::device),
        on_host(access == Access::read_back ? std::make_unique<VulkanMemory>(context, bytes, Placement::host_reads)
                                            : nullptr) {}
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;
  ~Allocation() { stream.drain(); }

  CommandStream& stream;
  VulkanMemory on_device;
  std::unique_ptr<VulkanMemory> on_host;
};

const Allocation& allocation_of(const Buffer& buffer) { return *static_cast<const Allocation*>(buffer.owner.get()); }

class VulkanDevice final : public Device {
 public:
  VulkanDevice(std::shared_ptr<VulkanInstance> instance, Capabilities capabilities, VulkanOptions options)
      : context_(std::move(instance), std::move(capabilities)), pipelines_(context_, options), stream_(context_) {}

  std::string backend() const override { return "vulkan"; }
  std::string description() const override { return context_.capabilities.adapter.name; }

  Buffer allocate(std::size_t bytes, Access access) override {
    const auto allocation = std::make_shared<Allocation>(context_, stream_, bytes, access);
    vkCmdFillBuffer(stream_.next_command(), allocation->on_device.buffer(), 0, VK_WHOLE_SIZE, 0);
    return {allocation->on_device.address(), bytes, allocation->on_host ? allocation->on_host->mapped() : nullptr,
            allocation};
  }

  void upload(const Buffer& buffer, std::span<const std::byte> bytes) override {
    constexpr std::size_t kPiece = std::size_t{1} << 20;  // so that staging memory stays small
    for (std::size_t done = 0; done < bytes.size(); done += kPiece) {
      const auto piece = bytes.subspan(done, std::min(kPiece, bytes.size() - done));
      const CommandStream::Staged staged = stream_.stage(piece);
      const VkBufferCopy region{staged.offset, done, piece.size()};
      vkCmdCopyBuffer(stream_.next_command(), staged.buffer, allocation_of(buffer).on_device.buffer(), 1, &region);
    }
  }

  Address lend(std::span<const std::byte> bytes) override { return stream_.stage(bytes).address; }

  void read_back(const Buffer& buffer) override {
    const Allocation& allocation = allocation_of(buffer);
    const VkBufferCopy region{0, 0, buffer.size};
    vkCmdCopyBuffer(stream_.next_command(), allocation.on_device.buffer(), allocation.on_host->buffer(), 1, &region);
  }

  Fence submit() override {
    return [this, submission = stream_.submit()] { stream_.wait(submission); };
  }

  int most_sweeps(Recurrence recurrence) const override { return pipelines_.sweep_shape(recurrence).rim; }

  void sweep(Recurrence recurrence, const SweepParams& params) override {
    const SweepShape shape = pipelines_.sweep_shape(recurrence);
    dispatch(pipelines_.for_sweep(recurrence, params.stencil), std::as_bytes(std::span(&params, 1)),
             divide_up(params.stencil.cells.width, shape.stored_columns()),
             divide_up(params.stencil.cells.height, shape.stored_rows()),
             1.0 * params.stencil.cells.width * params.stencil.cells.height * params.sweeps);
  }

 private:
  void run_pass(Pass pass, std::span<const std::byte> params, int width, int height) override {
    const std::array<int, 2> extent{width, height};
    std::array<std::byte, Pipelines::kPushConstantBytes> constants{};
    std::memcpy(constants.data(), extent.data(), sizeof extent);
    std::memcpy(constants.data() + sizeof extent, params.data(), params.size());
    dispatch(pipelines_.for_pass(pass), constants, divide_up(width, Pipelines::kPassGroupWidth),
             divide_up(height, Pipelines::kPassGroupHeight), 1.0 * width * height);
  }

  void dispatch(VkPipeline pipeline, std::span<const std::byte> constants, int groups_x, int groups_y,
                double cell_updates) {
    VkCommandBuffer commands = stream_.next_command(cell_updates);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdPushConstants(commands, pipelines_.layout(), VK_SHADER_STAGE_COMPUTE_BIT, 0, constants.size(),
                       constants.data());
    vkCmdDispatch(commands, groups_x, groups_y, 1);
  }

  VulkanContext context_;
  Pipelines pipelines_;
  CommandStream stream_;
};

#define RIPPLEBAKE_FITS(name, Params) static_assert(2 * sizeof(int) + sizeof(Params) <= Pipelines::kPushConstantBytes);
RIPPLEBAKE_PASSES(RIPPLEBAKE_FITS)
#undef RIPPLEBAKE_FITS

}  // namespace

VulkanAdapters::VulkanAdapters() {
  try {
    instance_ = std::make_shared<VulkanInstance>();
    for (const Capabilities& found : instance_->adapters()) adapters_.push_back(found.adapter);
    if (adapters_.empty()) absence_ = "Vulkan lists no device";
  } catch (const Failure& failure) {
    absence_ = failure.what();  // having no Vulkan is an ordinary state, which the caller reports or works round
  }
}

std::unique_ptr<Device> VulkanAdapters::open(std::size_t index, VulkanOptions options) const {
  const VulkanAdapter& adapter = adapters_.at(index);
  if (!adapter.lacks.empty()) throw Failure("Vulkan device {} ({}) lacks {}", index, adapter.name, adapter.lacks);
  return std::make_unique<VulkanDevice>(instance_, instance_->adapters().at(index), options);
}

}  // namespace ripplebake
