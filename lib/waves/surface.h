// The water's surface at a frame: the solver's waves and those in closed form, as the picture shows them.
#pragma once

#include <optional>

#include "waves/enlarger.h"
#include "waves/solved_waves.h"

namespace ripplebake {

// What `output.fade` leaves of the waves, at each cell of a grid.
Raster<float> border_fade(const Scene& scene, const Grid& grid);

class Surface {
 public:
  // All must outlive it.
  Surface(Device& device, const Scene& scene, const WavePlan& plan);

  // Frames must come in rising order, from no earlier than the plan's lead.
  void move_to(int frame, const StepListener& on_step = {});
  int frame() const { return frame_; }

  // Each is worked out when first asked for, is 0 on land, and is good until the next move.
  //
  // By texel, in the layout of `picture`. Reading past an edge that is open or wraps finds the water there.
  MotionFields texels(Motion motion);
  Floats heights() { return texels(Motion::height)[0]; }
  // By cell, margins included.
  Floats cell_heights() { return cells(Motion::height)[0]; }

  // The picture, as a part of a field that has the margins.
  const Layout& picture() const { return picture_; }
  Bytes links() const { return links_ + corner_; }
  Floats in_picture(Floats with_margins) const { return with_margins + sizeof(float) * corner_; }

 private:
  // One motion's fields at one stage, and the memory that they have if they are not another stage's.
  struct Stage {
    MotionFields fields{};
    MotionFields own{};
  };

  MotionFields cells(Motion motion);
  MotionFields memory_of(Stage& stage, Motion motion, const Layout& layout);
  void reduce(Floats cells, Floats texels);
  Floats upload_shares();

  Device& device_;
  const Scene& scene_;
  const WavePlan& plan_;
  Layout cell_layout_;
  Layout texel_layout_;
  Layout picture_;
  std::size_t corner_;  // elements from the first texel of the margins to the picture's

  BufferKeeper keep_;
  Bytes links_;
  Floats shares_ = 0;  // null if each texel is one whole cell
  Floats fade_ = 0;
  Floats averages_ = 0;
  std::optional<SolvedWaves> solver_;
  std::optional<Enlarger> enlarger_;
  std::optional<Current> current_;
  std::vector<std::unique_ptr<Ambient>> closed_forms_;

  int frame_ = 0;
  std::array<Stage, 3> by_cell_;
  std::array<Stage, 3> by_texel_;
};

}  // namespace ripplebake
