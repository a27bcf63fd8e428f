#include "compute/vulkan/pipelines.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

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
}

Pipelines::~Pipelines() {
  for (const auto& [name, pipeline] : compiled_) vkDestroyPipeline(context_.device, pipeline, nullptr);
  vkDestroyPipelineLayout(context_.device, layout_, nullptr);
}

VkPipeline Pipelines::for_pass(Pass pass) {
#define RIPPLEBAKE_PASS_NAME(name, Params) #name,
  constexpr std::array kNames = {RIPPLEBAKE_PASSES(RIPPLEBAKE_PASS_NAME)};
#undef RIPPLEBAKE_PASS_NAME
  return find_or_compile(kNames[static_cast<int>(pass)], nullptr);
}

VkPipeline Pipelines::for_sweep(Recurrence recurrence) {
  const SweepShape shape = sweep_shape(recurrence);
  const std::string stem = recurrence == Recurrence::series ? "series" : "leapfrog";
  return find_or_compile(stem + (shuffles_ ? "_shuffle" : "_shared"), &shape);
}

SweepShape Pipelines::sweep_shape(Recurrence recurrence) const {
  if (!shuffles_) return {128, 16, 8, 4, 4};  // within what every conforming device allows

  const Capabilities& device = context_.capabilities;
  constexpr std::uint32_t kSharedBytesPerInvocation = 64;
  const std::uint32_t invocations =
      std::min({512U, device.limits.maxComputeWorkGroupInvocations, device.limits.maxComputeWorkGroupSize[0],
                device.limits.maxComputeSharedMemorySize / kSharedBytesPerInvocation});
  const int lanes = static_cast<int>(device.shuffle_lanes);
  int bands = static_cast<int>(std::min({16U, invocations / lanes, device.most_subgroups}));
  // Three values a cell, and the series' wider stencil, must fit in 128 registers.
  int rows = recurrence == Recurrence::series ? 4 : 8;
  int rim = std::max(4, std::min(4 * lanes, rows * bands) / 32 * 4);
  if (const char* t = std::getenv("TUNE")) std::sscanf(t, "%d,%d,%d", &bands, &rows, &rim);
  return {lanes * bands, lanes, bands, rows, rim};
}

VkPipeline Pipelines::find_or_compile(const std::string& shader, const SweepShape* shape) {
  VkPipeline& pipeline = compiled_[shader];
  if (pipeline != VK_NULL_HANDLE) return pipeline;

  const EmbeddedFiles shaders = embedded_shaders();
  const std::string_view code =
      std::find_if(shaders.begin(), shaders.end(), [&](const EmbeddedFile& file) { return file.stem == shader; })->bytes;
  auto module_info = tagged<VkShaderModuleCreateInfo>(VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
  module_info.codeSize = code.size();
  module_info.pCode = reinterpret_cast<const std::uint32_t*>(code.data());

  auto info = tagged<VkComputePipelineCreateInfo>(VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO);
  info.layout = layout_;
  info.stage = tagged<VkPipelineShaderStageCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO);
  info.stage.stage = VK_SHADER_STAGE_COMPUTE_BIT;
  info.stage.pName = "main";

  std::array<VkSpecializationMapEntry, sizeof(SweepShape) / sizeof(int)> entries{};
  for (std::uint32_t id = 0; id < entries.size(); ++id) entries[id] = {id, id * std::uint32_t{sizeof(int)}, sizeof(int)};
  const VkSpecializationInfo constants{entries.size(), entries.data(), sizeof(SweepShape), shape};
  auto subgroup = tagged<VkPipelineShaderStageRequiredSubgroupSizeCreateInfo>(
      VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO);
  if (shape != nullptr) info.stage.pSpecializationInfo = &constants;
  if (shape != nullptr && shuffles_) {
    subgroup.requiredSubgroupSize = shape->lanes;
    info.stage.pNext = &subgroup;
    info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
  }

  check(vkCreateShaderModule(context_.device, &module_info, nullptr, &info.stage.module), "load a shader");
  const VkResult result = vkCreateComputePipelines(context_.device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline);
  vkDestroyShaderModule(context_.device, info.stage.module, nullptr);
  check(result, "compile a shader");
  return pipeline;
}

}  // namespace ripplebake
