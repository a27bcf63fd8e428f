#pragma once

#include <memory>

#include "compute/device.h"

namespace ripplebake {

enum class Threading { all_threads, calling_thread };

// A device whose addresses are host pointers and whose work is done when each call returns. Its results are the
// same bits on any number of threads.
std::unique_ptr<Device> make_cpu_device(Threading threading = Threading::all_threads);

inline Address host_address(const void* pointer) { return reinterpret_cast<Address>(pointer); }

}  // namespace ripplebake
