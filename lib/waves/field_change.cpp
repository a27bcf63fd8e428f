#include "waves/field_change.h"

namespace ripplebake {

FieldChange::FieldChange(Device& device, const Layout& layout)
    : device_(device),
      layout_(layout),
      marked_(allocate_floats(device, layout, Access::read_back)),
      difference_(allocate_floats(device, layout, Access::read_back)) {}

void FieldChange::mark(Floats field) { combine(device_, layout_, marked_.address, {field}); }

double FieldChange::since_mark(Floats field) {
  combine(device_, layout_, difference_.address, {.first = field, .second = marked_.address, .lag = -1});
  device_.read_back(marked_);
  device_.read_back(difference_);
  device_.submit()();
  const auto squares = [&](const Buffer& buffer) {
    double sum = 0;
    for (int y = 0; y < layout_.height; ++y) {
      const float* row = reinterpret_cast<const float*>(buffer.host) + element_index(layout_, 0, y);
      for (int x = 0; x < layout_.width; ++x) sum += square(row[x]);
    }
    return sum;
  };
  const double change = squares(difference_);
  return change == 0 ? 0 : std::sqrt(change / squares(marked_));
}

}  // namespace ripplebake
