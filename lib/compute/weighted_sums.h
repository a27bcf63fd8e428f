// Sums of a few of a field's cells each, by a table.
#pragma once

#include "compute/field.h"

namespace ripplebake {

struct Term {
  Cell cell;
  double weight;
};

class WeightedSums {
 public:
  // Each sum has at most kSumTerms. `device` must outlive it.
  WeightedSums(Device& device, const std::vector<std::vector<Term>>& sums)
      : device_(device), count_(round_up(static_cast<int>(sums.size()), kBorderColumns)) {
    std::vector<float> table(std::size_t{3} * kSumTerms * count_);
    for (std::size_t sum = 0; sum < sums.size(); ++sum) {
      std::size_t entry = sum;
      for (const Term& term : sums[sum]) {
        for (const double value : {1.0 * term.cell.x, 1.0 * term.cell.y, term.weight})
          table[std::exchange(entry, entry + count_)] = single(value);
      }
    }
    if (count_ > 0) terms_ = upload_values(device, table);
  }

  // The floats that `take` writes: the sums, rounded up to whole vectors.
  int count() const { return count_; }
  void take(Floats result, Floats field, const Layout& layout) const {
    if (count_ > 0) device_.run<Pass::sum>({result, field, terms_.address, layout, count_}, count_, 1);
  }

 private:
  Device& device_;
  int count_;
  Buffer terms_;
};

}  // namespace ripplebake
