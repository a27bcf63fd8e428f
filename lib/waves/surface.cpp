#include "waves/surface.h"

namespace ripplebake {

// The outer four texels are exactly flat, so that the outermost normals are too.
Raster<float> border_fade(const Scene& scene, const Grid& grid) {
  const Grid& picture = scene.texels;
  const auto along = [&](double from_edge, double size, double texel) {
    return eased((std::min(from_edge, size - from_edge) - 4 * texel) / std::max(scene.output.fade - 4 * texel, texel));
  };
  return tabulate<float>(grid.width, grid.height, [&](int x, int y) {
    const Vec2 at = grid.to_world({x + 0.5, y + 0.5}) - picture.origin;
    return along(at.x, picture.size.x, picture.dx()) * along(at.y, picture.size.y, picture.dy());
  });
}

Surface::Surface(Device& device, const Scene& scene, const WavePlan& plan)
    : device_(device),
      scene_(scene),
      plan_(plan),
      cell_layout_(layout_for(plan.water.wet.width, plan.water.wet.height)),
      texel_layout_(layout_for(plan.water.wet_texels.width, plan.water.wet_texels.height)),
      picture_{scene.texels.width, scene.texels.height, texel_layout_.pitch},
      corner_(static_cast<std::size_t>(plan.grid.corner({}).y) * picture_.pitch + plan.grid.corner({}).x),
      links_(keep_(upload_field(device, plan.water.texels.links))) {
  const bool is_refined = !plan.grid.refinement.is_none();
  if (is_refined || plan.water.cells.has_land) shares_ = upload_shares();
  if (scene.output.fade > 0) fade_ = keep_(upload_field(device, border_fade(scene, plan.water.cells.grid)));
  if (is_refined) averages_ = keep_(allocate_floats(device, texel_layout_));
  if (!plan.is_still()) solver_.emplace(device, plan.coarse ? plan.coarse->scene : scene, plan.solver());
  if (plan.coarse) enlarger_.emplace(device, plan, links_);
  if (!plan.carries_ambient) closed_forms_ = make_ambient({device, scene, plan});
}

// A wet texel is the mean of its water. Water in a texel that counts as land is not shown.
Floats Surface::upload_shares() {
  const WetCells& water = plan_.water;
  const Refinement cut = plan_.grid.refinement;
  if (cut.is_none() && water.wet.values == water.wet_texels.values) return 0;
  const Raster<float> totals = tabulate<float>(texel_layout_.width, texel_layout_.height, [&](int x, int y) {
    double total = 0;
    for (int i = 0; i < cut.across * cut.down; ++i)
      total += water.water_in(x * cut.across + i % cut.across, y * cut.down + i / cut.across);
    return total * water.wet_texels.at(x, y);
  });
  return keep_(upload_field(device_, tabulate<float>(cell_layout_.width, cell_layout_.height, [&](int x, int y) {
                              const float total = totals.at(x / cut.across, y / cut.down);
                              return total == 0 ? 0 : water.water_in(x, y) / total;
                            })));
}

void Surface::move_to(int frame, const StepListener& on_step) {
  frame_ = frame;
  if (solver_) solver_->move_to(frame, on_step);
  for (Stage& stage : by_cell_) stage.fields = {};
  for (Stage& stage : by_texel_) stage.fields = {};
}

MotionFields Surface::memory_of(Stage& stage, Motion motion, const Layout& layout) {
  for (int i = 0; i < field_count(motion); ++i) {
    if (stage.own[i] == 0) stage.own[i] = keep_(allocate_floats(device_, layout));
  }
  return stage.own;
}

MotionFields Surface::cells(Motion motion) {
  Stage& stage = by_cell_[static_cast<int>(motion)];
  MotionFields& fields = stage.fields;
  if (fields[0] != 0) return fields;
  const auto own = [&] { return memory_of(stage, motion, cell_layout_); };

  if (solver_) fields = solver_->fields(motion);
  for (int i = 0; enlarger_ && i < field_count(motion); ++i)
    enlarger_->enlarge(std::exchange(fields[i], own()[i]), own()[i]);
  const Timing& time = scene_.time;
  if (time.loops || time.time_of(frame_) > -1e-9) {
    for (const std::unique_ptr<Ambient>& waves : closed_forms_) {
      waves->add(motion, (time.loops ? wrapped(frame_, time.frames) : frame_) / time.fps, fields, own());
      fields = own();
    }
  }
  if (motion == Motion::drift && plan_.stream) {
    if (!current_) current_.emplace(device_, scene_, *plan_.stream, plan_.water.cells.grid, plan_.water.wet);
    current_->add(fields, own());
    fields = own();
  }
  if (fields[0] == 0) fields = own();  // as nothing has yet been put there, it is still water

  for (int i = 0; fade_ != 0 && i < field_count(motion); ++i)
    combine(device_, cell_layout_, own()[i], {.first = std::exchange(fields[i], own()[i]), .weights = fade_});
  return fields;
}

MotionFields Surface::texels(Motion motion) {
  Stage& stage = by_texel_[static_cast<int>(motion)];
  if (stage.fields[0] != 0) return stage.fields;
  const MotionFields fine = cells(motion);
  for (int i = 0; i < field_count(motion); ++i) {
    if (shares_ != 0) reduce(fine[i], memory_of(stage, motion, texel_layout_)[i]);
    stage.fields[i] = in_picture(shares_ != 0 ? stage.own[i] : fine[i]);
  }
  return stage.fields;
}

void Surface::reduce(Floats cells, Floats texels) {
  if (plan_.grid.refinement.is_none())
    return combine(device_, texel_layout_, texels, {.first = cells, .weights = shares_});
  const auto [across, down] = plan_.grid.refinement;
  const Layout& layout = texel_layout_;
  device_.run<Pass::average>({cells, averages_, shares_, cell_layout_, layout, across, down}, layout.width,
                             layout.height);
  // Half the variance of n evenly spaced cells about a texel's centre, in texels squared.
  const auto excess = [](int n) { return single((1 - 1 / square(n)) / 24); };
  device_.run<Pass::sharpen>({averages_, texels, links_, layout, {-excess(across), -excess(down), 0}}, layout.width,
                             layout.height);
}

}  // namespace ripplebake
