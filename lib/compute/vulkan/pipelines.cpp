#include "compute/vulkan/pipelines.h"

#include <algorithm>
#include <array>
#include <optional>

#include "core/embedded.h"

namespace ripplebake {

EmbeddedFiles embedded_shaders();

Pipelines::Pipelines(const VulkanContext& context, VulkanOptions options)
    : context_(context), shuffles_(options.subgroup_shuffles && context.capabilities.shuffle_lanes != 0) {
  const VkPushConstantRange constants{VK_SHADER_STAGE_COMPUTE_BIT, 0, kPushConstantBytes};
  auto info = tagged<VkPipelineLayoutCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO);
  info.pushConstantRangeCount = 1;
  info.pPushConstantRanges = &constants;
  check(vkCreatePipelineLayout(context.device, &info, nullptr, &layout_), "create a pipeline layout");

  const auto start = [&](const std::string& shader, std::optional<SweepShape> shape, bool is_common) {
    return std::async(is_common ? std::launch::async : std::launch::deferred,
                      [=, this] { return compile(shader, shape ? &*shape : nullptr); });
  };
#define RIPPLEBAKE_START(name, Params) all_.push_back(start(#name, std::nullopt, Pass::name <= Pass::blur_columns));
  RIPPLEBAKE_PASSES(RIPPLEBAKE_START)
#undef RIPPLEBAKE_START
  const std::string form = shuffles_ ? "_shuffle" : "_shared";
  leapfrog_ = all_.emplace_back(start("leapfrog" + form, sweep_shape(Recurrence::leapfrog), true));
  series_ = all_.emplace_back(start("series" + form, sweep_shape(Recurrence::series), true));
  weighted_ = all_.emplace_back(start("weighted" + form, sweep_shape(Recurrence::series), false));
}

Pipelines::~Pipelines() {
  for (const Compiling& each : all_) {
    if (each.wait_for(std::chrono::seconds(0)) != std::future_status::deferred)
      vkDestroyPipeline(context_.device, each.get().pipeline, nullptr);
  }
  vkDestroyPipelineLayout(context_.device, layout_, nullptr);
}

VkPipeline Pipelines::finished(const Compiling& compiling) {
  check(compiling.get().result, "compile a shader");
  return compiling.get().pipeline;
}

VkPipeline Pipelines::for_sweep(Recurrence recurrence, const Stencil& stencil) const {
  if (recurrence == Recurrence::leapfrog) return finished(leapfrog_);
  return finished(stencil.is_cut != 0 || stencil.is_graded != 0 ? weighted_ : series_);
}
VkPipeline Pipelines::for_pass(Pass pass) const { return finished(all_[static_cast<int>(pass)]); }

SweepShape Pipelines::sweep_shape(Recurrence recurrence) const {
  if (!shuffles_) return {128, 16, 8, 4, 4};  // within what every conforming device allows

  const Capabilities& device = context_.capabilities;
  constexpr std::uint32_t kSharedBytesPerInvocation = 64;
  const std::uint32_t invocations =
      std::min({512U, device.limits.maxComputeWorkGroupInvocations, device.limits.maxComputeWorkGroupSize[0],
                device.limits.maxComputeSharedMemorySize / kSharedBytesPerInvocation});
  const int lanes = static_cast<int>(device.shuffle_lanes);
  const int bands = static_cast<int>(std::min({16U, invocations / lanes, device.most_subgroups}));
  // Three values a cell, and the series' wider stencil, must fit in 128 registers.
  const int rows = recurrence == Recurrence::series ? 4 : 8;
  const int rim = std::max(4, std::min(4 * lanes, rows * bands) / 32 * 4);
  return {lanes * bands, lanes, bands, rows, rim};
}

Pipelines::Compiled Pipelines::compile(const std::string& shader, const SweepShape* shape) const {
  const EmbeddedFiles shaders = embedded_shaders();
  const std::string_view code = std::find_if(shaders.begin(), shaders.end(), [&](const EmbeddedFile& file) {
                                  return file.stem == shader;
                                })->bytes;
  auto module_info = tagged<VkShaderModuleCreateInfo>(VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
  module_info.codeSize = code.size();
  module_info.pCode = reinterpret_cast<const std::uint32_t*>(code.data());

  auto info = tagged<VkComputePipelineCreateInfo>(VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO);
  info.layout = layout_;
  info.stage = tagged<VkPipelineShaderStageCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO);
  info.stage.stage = VK_SHADER_STAGE_COMPUTE_BIT;
  info.stage.pName = "main";

  std::array<VkSpecializationMapEntry, sizeof(SweepShape) / sizeof(int)> entries{};
  for (std::uint32_t id = 0; id < entries.size(); ++id)
    entries[id] = {id, id * std::uint32_t{sizeof(int)}, sizeof(int)};
  const VkSpecializationInfo constants{entries.size(), entries.data(), sizeof(SweepShape), shape};
  auto subgroup = tagged<VkPipelineShaderStageRequiredSubgroupSizeCreateInfo>(
      VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO);
  if (shape != nullptr) info.stage.pSpecializationInfo = &constants;
  if (shape != nullptr && shuffles_) {
    subgroup.requiredSubgroupSize = shape->lanes;
    info.stage.pNext = &subgroup;
    info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
  }

  Compiled compiled{vkCreateShaderModule(context_.device, &module_info, nullptr, &info.stage.module), VK_NULL_HANDLE};
  if (compiled.result != VK_SUCCESS) return compiled;
  compiled.result = vkCreateComputePipelines(context_.device, VK_NULL_HANDLE, 1, &info, nullptr, &compiled.pipeline);
  vkDestroyShaderModule(context_.device, info.stage.module, nullptr);
  return compiled;
}

}  // namespace ripplebake
