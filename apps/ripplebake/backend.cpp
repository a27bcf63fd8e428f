#include "backend.h"

#include "compute/cpu/cpu_device.h"
#include "core/error.h"

namespace ripplebake {
namespace {

Backend on_cpu(std::string reason) { return {std::nullopt, 0, make_cpu_device()->description(), std::move(reason)}; }

Backend on_vulkan(const VulkanAdapters& adapters, std::size_t index, std::string reason) {
  return {adapters, index, adapters.list()[index].name, std::move(reason)};
}

// The first usable adapter of the best kind.
std::optional<std::size_t> best_adapter(const std::vector<VulkanAdapter>& list) {
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (list[i].lacks.empty() && (!best || list[i].kind < list[*best].kind)) best = i;
  }
  return best;
}

Backend on_named_device(const BakeOptions& options) {
  const VulkanAdapters adapters;
  const std::vector<VulkanAdapter>& list = adapters.list();
  if (list.empty()) throw Failure("cannot use Vulkan: {}", adapters.absence());
  const std::size_t index = options.device ? *options.device : best_adapter(list).value_or(0);
  if (index >= list.size()) {
    throw InputError("--device {}: the Vulkan devices are numbered 0 to {}; `ripplebake devices` lists them", index,
                     list.size() - 1);
  }
  if (options.backend == "auto" && list[index].kind == VulkanAdapter::Kind::software) {
    throw InputError("--device {}: {} is a software driver, which `auto` never takes; add --backend vulkan to use it",
                     index, list[index].name);
  }
  return on_vulkan(adapters, index, "");
}

}  // namespace

std::unique_ptr<Device> Backend::open() const { return adapters ? adapters->open(index) : make_cpu_device(); }

Backend choose_backend(const BakeOptions& options, const Estimate& estimate) {
  if (options.backend == "cpu" && options.device)
    throw InputError("--device picks a Vulkan device, so it cannot go with --backend cpu");
  if (options.backend == "cpu") return on_cpu("");
  if (estimate.memory.fields == 0) return on_cpu("there is no wave map or river, and shore maps are made on the CPU");
  if (options.backend == "vulkan" || options.device) return on_named_device(options);
  constexpr const char* kTooSmall = "too small a bake to repay starting a GPU";
  if (estimate.cpu_seconds() <= estimate.gpu_seconds(true)) return on_cpu(kTooSmall);

  const VulkanAdapters adapters;
  const std::optional<std::size_t> best = best_adapter(adapters.list());
  if (!best || adapters.list()[*best].kind == VulkanAdapter::Kind::software)
    return on_cpu("no hardware GPU with a Vulkan driver was found");
  const VulkanAdapter& gpu = adapters.list()[*best];
  if (estimate.memory.with_frames(estimate.frames_in_flight) > 0.8 * static_cast<double>(gpu.memory) ||
      estimate.memory.largest_buffer > 0.9 * static_cast<double>(gpu.largest_buffer)) {
    return on_cpu("the bake does not fit the GPU's memory");
  }
  Backend backend = on_vulkan(adapters, *best, "large enough to repay starting the GPU");
  return estimate.cpu_seconds() <= estimate.gpu_seconds(backend.is_discrete()) ? on_cpu(kTooSmall) : backend;
}

}  // namespace ripplebake
