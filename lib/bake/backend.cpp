#include "bake/backend.h"

#include <tbb/task_arena.h>

#include "compute/cpu/cpu_device.h"
#include "core/error.h"

namespace ripplebake {
namespace {

Backend on_cpu(std::string reason) { return {std::nullopt, 0, make_cpu_device()->description(), std::move(reason)}; }

Backend on_vulkan(const VulkanAdapters& adapters, std::size_t index, std::string reason) {
  return {adapters.list()[index], index, adapters.list()[index].name, std::move(reason)};
}

// The first usable adapter of the best kind.
std::optional<std::size_t> best_adapter(const std::vector<VulkanAdapter>& list) {
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (list[i].lacks.empty() && (!best || list[i].kind < list[*best].kind)) best = i;
  }
  return best;
}

}  // namespace

Backends::Backends(BackendWish wish) : wish_(std::move(wish)) {
  if (wish_.backend != "auto" && wish_.backend != "cpu" && wish_.backend != "vulkan")
    throw InputError("{}: the back ends are auto, cpu and vulkan", wish_.backend);
  if (wish_.backend == "cpu" && wish_.device)
    throw InputError("--device picks a Vulkan device, so it cannot go with --backend cpu");
}

const VulkanAdapters& Backends::adapters() {
  std::call_once(listed_, [&] { adapters_.emplace(); });
  return *adapters_;
}

Backend Backends::named_device() {
  const std::vector<VulkanAdapter>& list = adapters().list();
  if (list.empty()) throw Failure("cannot use Vulkan: {}", adapters().absence());
  const std::size_t index = wish_.device ? *wish_.device : best_adapter(list).value_or(0);
  if (index >= list.size()) {
    throw InputError("--device {}: the Vulkan devices are numbered 0 to {}; `ripplebake devices` lists them", index,
                     list.size() - 1);
  }
  if (wish_.backend == "auto" && list[index].kind == VulkanAdapter::Kind::software) {
    throw InputError("--device {}: {} is a software driver, which `auto` never takes; add --backend vulkan to use it",
                     index, list[index].name);
  }
  return on_vulkan(adapters(), index, "");
}

void Backends::use(const Backend& backend, const std::function<void(Device&)>& work) {
  if (!backend.adapter) return work(*make_cpu_device());
  const std::scoped_lock lock(mutex_);
  // It is not put back after a failure, as it may be lost.
  std::unique_ptr<Device> device = gpu_ ? std::move(gpu_) : adapters().open(backend.index);
  // Isolated, so that this thread takes up no other bake while it holds the lock.
  tbb::this_task_arena::isolate([&] { work(*device); });
  gpu_ = std::move(device);
}

Backend Backends::choose(const Estimate& estimate) {
  if (wish_.backend == "cpu") return on_cpu("");
  if (estimate.memory.fields == 0) return on_cpu("there is no wave map or river, and shore maps are made on the CPU");
  if (wish_.backend == "vulkan" || wish_.device) return named_device();
  constexpr const char* kTooSmall = "too small a bake to repay starting a GPU";
  if (estimate.cpu_seconds() <= estimate.gpu_seconds(true)) return on_cpu(kTooSmall);

  const std::optional<std::size_t> best = best_adapter(adapters().list());
  if (!best || adapters().list()[*best].kind == VulkanAdapter::Kind::software)
    return on_cpu("no hardware GPU with a Vulkan driver was found");
  const VulkanAdapter& gpu = adapters().list()[*best];
  if (estimate.memory.with_frames(estimate.frames_in_flight) > 0.8 * static_cast<double>(gpu.memory) ||
      estimate.memory.largest_buffer > 0.9 * static_cast<double>(gpu.largest_buffer)) {
    return on_cpu("the bake does not fit the GPU's memory");
  }
  Backend backend = on_vulkan(adapters(), *best, "large enough to repay starting the GPU");
  return estimate.cpu_seconds() <= backend.seconds_for(estimate) ? on_cpu(kTooSmall) : backend;
}

}  // namespace ripplebake
