#include "compute/cpu/cpu_device.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <cstring>
#include <vector>

#include "compute/cpu/vector_code.h"
#include "compute/field.h"
#include "core/platform.h"

namespace ripplebake {
namespace {

class CpuDevice final : public Device {
 public:
  explicit CpuDevice(Threading threading) : threading_(threading) {}

  std::string backend() const override { return "cpu"; }

  std::string description() const override {
    return fmt::format("{} thread{}, {}", threads(), threads() == 1 ? "" : "s", cpu::instruction_set());
  }

  Buffer allocate(std::size_t bytes, Access /*access*/) override {
    // Fields that start alike within a page would compete for the same cache sets.
    constexpr std::size_t kStagger = std::size_t{7} * 64;
    const std::size_t offset = (allocations_++ % 9) * kStagger;
    const std::shared_ptr<std::byte> pages = allocate_pages(offset + bytes + kBorderColumns * sizeof(float));
    return {host_address(pages.get() + offset), bytes, pages.get() + offset, pages};
  }

  void upload(const Buffer& buffer, std::span<const std::byte> bytes) override {
    std::memcpy(reinterpret_cast<void*>(buffer.address), bytes.data(), bytes.size());
  }

  Address lend(std::span<const std::byte> bytes) override { return host_address(bytes.data()); }
  void read_back(const Buffer& /*buffer*/) override {}
  Fence submit() override {
    return [] {};
  }

  int most_sweeps(Recurrence /*recurrence*/) const override { return cpu::kMostSweeps; }

  void sweep(Recurrence recurrence, const SweepParams& params) override {
    const Layout& cells = params.stencil.cells;
    // Many threads need many tiles.
    const int columns = std::clamp(round_up(2 * cells.width / threads(), kBorderColumns), cpu::kNarrowestStrip,
                                   cpu::strip_columns(recurrence));
    const int strips = divide_up(cells.width, columns);
    // A band repeats as many rows' work as there are sweeps, so bands are few: enough to share out evenly.
    constexpr int kShortestBand = 48;
    const int wanted = std::min(threads(), divide_up(6 * threads(), strips));
    const int rows = divide_up(cells.height, std::clamp(cells.height / kShortestBand, 1, wanted));
    for_each(strips * divide_up(cells.height, rows), [&](int tile) {
      const int x = tile % strips * columns;
      const int y = tile / strips * rows;
      cpu::sweep_tile(recurrence, params, {x, std::min(x + columns, cells.width), y, std::min(y + rows, cells.height)});
    });
  }

 private:
  int threads() const { return threading_ == Threading::all_threads ? tbb::this_task_arena::max_concurrency() : 1; }

  template <class Task>
  void for_each(int count, const Task& task) const {
    const auto flushed = [&](int index) {
      const FlushDenormals flush;
      task(index);
    };
    if (count == 1 || threads() == 1) {
      for (int index = 0; index < count; ++index) flushed(index);
      return;
    }
    // Isolated, so that a thread waiting here does not take up a long job, such as a file, and stall the solver.
    tbb::this_task_arena::isolate([&] { tbb::parallel_for(0, count, flushed, tbb::simple_partitioner()); });
  }

  void run_pass(Pass pass, std::span<const std::byte> params, int width, int height) override {
    if (pass == Pass::deposit) return deposit(*reinterpret_cast<const DepositParams*>(params.data()), width, height);
    constexpr int kCellsPerTask = 32768;
    // A cell of these passes is many cells' work.
    const bool is_heavy = pass == Pass::fourier || pass == Pass::transpose || pass == Pass::steepest;
    const bool is_river = pass == Pass::river_faces || pass == Pass::river_cells;
    const int rows = std::max(1, kCellsPerTask / (is_heavy ? 16 : is_river ? 8 : 1) / width);
    for_each(divide_up(height, rows), [&](int band) {
      cpu::run_rows(pass, params.data(), width, band * rows, std::min((band + 1) * rows, height));
    });
  }

  // The one pass that writes to other cells than its own. Atomic additions would triple its cost, so each thread
  // sums into its own tally, and those are then added to the first.
  void deposit(const DepositParams& params, int width, int height) {
    constexpr std::size_t kSpareTallyBytes = std::size_t{128} << 20;
    constexpr int kRowsPerTask = 8;
    const std::size_t count = element_count(params.landing.texels);
    const int most = static_cast<int>(std::max<std::size_t>(2, 1 + kSpareTallyBytes / (count * sizeof(std::uint32_t))));
    const int workers = std::min({threads(), most, divide_up(height, 4 * kRowsPerTask)});
    spare_tallies_.resize(workers - 1);
    for (Buffer& tally : spare_tallies_) {
      if (tally.size != count * sizeof(std::uint32_t)) tally = allocate_floats(*this, params.landing.texels);
    }

    std::atomic<int> next_row = 0;
    std::vector<char> used(workers);
    for_each(workers, [&](int worker) {
      DepositParams own = params;
      if (worker > 0) own.tally = spare_tallies_[worker - 1].address;
      for (int y = 0; (y = next_row.fetch_add(kRowsPerTask)) < height; used[worker] = 1) {
        cpu::run_rows(Pass::deposit, &own, width, y, std::min(y + kRowsPerTask, height));
      }
    });

    constexpr std::size_t kChunk = 16384;
    for_each(static_cast<int>((count + kChunk - 1) / kChunk), [&](int chunk) {
      const std::size_t first = chunk * kChunk;
      const std::size_t length = std::min(kChunk, count - first);
      std::uint32_t* total = reinterpret_cast<std::uint32_t*>(params.tally) + first;
      for (int worker = 1; worker < workers; ++worker) {
        if (used[worker] == 0) continue;
        std::uint32_t* part = reinterpret_cast<std::uint32_t*>(spare_tallies_[worker - 1].address) + first;
        for (std::size_t i = 0; i < length; ++i)
          total[i] = std::min<std::uint32_t>(total[i] + std::exchange(part[i], 0), kTallyCeiling);
      }
    });
  }

  Threading threading_;
  std::size_t allocations_ = 0;
  std::vector<Buffer> spare_tallies_;
};

}  // namespace

std::unique_ptr<Device> make_cpu_device(Threading threading) { return std::make_unique<CpuDevice>(threading); }

}  // namespace ripplebake
