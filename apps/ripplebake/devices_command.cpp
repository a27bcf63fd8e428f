#include <fmt/core.h>

#include <array>

#include "commands.h"
#include "compute/cpu/cpu_device.h"
#include "compute/vulkan/vulkan_device.h"
#include "console.h"
#include "core/text.h"

namespace ripplebake {

void run_devices(bool json) {
  constexpr std::array kKinds = {"discrete", "integrated", "other", "software"};
  const std::string cpu = make_cpu_device()->description();
  Report list = {{{"backend", "cpu"}, {"name", cpu}, {"usable", true}}};
  std::string table = fmt::format("cpu       {}\n", cpu);

  const VulkanAdapters adapters;
  for (std::size_t i = 0; i < adapters.list().size(); ++i) {
    const VulkanAdapter& adapter = adapters.list()[i];
    const char* kind = kKinds[static_cast<int>(adapter.kind)];
    list.push_back({{"backend", "vulkan"},
                    {"index", i},
                    {"name", adapter.name},
                    {"kind", kind},
                    {"memory_bytes", adapter.memory},
                    {"usable", adapter.lacks.empty()}});
    table += fmt::format("vulkan {}  {}, {}, {}{}{}\n", i, adapter.name, kind,
                         format_bytes(static_cast<double>(adapter.memory)),
                         adapter.lacks.empty() ? "" : "; unusable, as it lacks ", adapter.lacks);
  }
  if (adapters.list().empty()) table += fmt::format("vulkan    none: {}\n", adapters.absence());
  json ? print_report({{"devices", list}}) : print_result(table);
}

}  // namespace ripplebake
