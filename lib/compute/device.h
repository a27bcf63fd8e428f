// What a back end offers. It knows buffers and passes, not water.
//
// Work runs in the order of the calls, each piece seeing all that came before, but may not have begun when a
// call returns. One thread at a time gives a device work; a Fence may be waited on from any thread.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "compute/kernel_params.h"

namespace ripplebake {

// Zeroed device memory, freed with its last copy. It must not outlive its device.
struct Buffer {
  Address address = 0;
  std::size_t size = 0;
  const std::byte* host = nullptr;  // with Access::read_back: the contents, after Device::read_back and its fence
  std::shared_ptr<void> owner;
};

enum class Access { device_only, read_back };

// Call it to wait until the work given before it is done.
using Fence = std::function<void()>;

class Device {
 public:
  virtual ~Device() = default;

  // "cpu" or "vulkan".
  virtual std::string backend() const = 0;
  virtual std::string description() const = 0;

  virtual Buffer allocate(std::size_t bytes, Access access) = 0;
  virtual void upload(const Buffer& buffer, std::span<const std::byte> bytes) = 0;
  // Lends `bytes` to the next pass alone. They must stay unchanged until that call returns.
  virtual Address lend(std::span<const std::byte> bytes) = 0;
  virtual void read_back(const Buffer& buffer) = 0;
  // Starts all the work given so far.
  virtual Fence submit() = 0;

  // Runs a pass on every cell of `width` by `height`.
  template <Pass Kind>
  void run(const typename PassTraits<Kind>::Params& params, int width, int height) {
    run_pass(Kind, std::as_bytes(std::span(&params, 1)), width, height);
  }

  // The most that SweepParams::sweeps may be.
  virtual int most_sweeps(Recurrence recurrence) const = 0;
  virtual void sweep(Recurrence recurrence, const SweepParams& params) = 0;

 private:
  virtual void run_pass(Pass pass, std::span<const std::byte> params, int width, int height) = 0;
};

}  // namespace ripplebake
