#pragma once

#include <future>
#include <string>
#include <vector>

#include "compute/vulkan/context.h"

namespace ripplebake {

// The specialisation constants of kernels/sweep.comp, in its order.
struct SweepShape {
  int invocations;
  int lanes;
  int bands;
  int rows;
  int rim;  // also the most sweeps in a dispatch

  int stored_columns() const { return 4 * lanes - 2 * rim; }
  int stored_rows() const { return rows * bands - 2 * rim; }
};

// The embedded shaders. The common ones are all compiled for the device at once, in the background: with a cold
// driver cache, one after another would take a third of a second. The rest wait until they are needed.
class Pipelines {
 public:
  static constexpr std::uint32_t kPushConstantBytes = 128;
  static constexpr int kPassGroupWidth = 32;  // as in kernels/pass.comp
  static constexpr int kPassGroupHeight = 4;

  Pipelines(const VulkanContext& context, VulkanOptions options);
  Pipelines(const Pipelines&) = delete;
  Pipelines& operator=(const Pipelines&) = delete;
  ~Pipelines();

  VkPipelineLayout layout() const { return layout_; }
  VkPipeline for_pass(Pass pass) const;
  VkPipeline for_sweep(Recurrence recurrence, const Stencil& stencil) const;
  SweepShape sweep_shape(Recurrence recurrence) const;

 private:
  struct Compiled {
    VkResult result;
    VkPipeline pipeline;
  };

  using Compiling = std::shared_future<Compiled>;

  Compiled compile(const std::string& shader, const SweepShape* shape) const;
  static VkPipeline finished(const Compiling& compiling);

  const VulkanContext& context_;
  bool shuffles_;
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
  Compiling series_;
  Compiling leapfrog_;
  Compiling weighted_;
  std::vector<Compiling> all_;  // the passes first, in order
};

}  // namespace ripplebake
