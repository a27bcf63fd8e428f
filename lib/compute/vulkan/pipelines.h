#pragma once

#include <map>
#include <string>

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

// The embedded shaders, each compiled for the device when it is first wanted.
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
  VkPipeline for_pass(Pass pass);
  VkPipeline for_sweep(Recurrence recurrence);
  SweepShape sweep_shape(Recurrence recurrence) const;

 private:
  VkPipeline find_or_compile(const std::string& shader, const SweepShape* shape);

  const VulkanContext& context_;
  bool shuffles_;
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
  std::map<std::string, VkPipeline> compiled_;
};

}  // namespace ripplebake
