#include "assets/sheets.h"

#include <bit>
#include <set>

#include "core/error.h"

namespace ripplebake {
namespace {

double longer_side(Cell grid, Cell cell) { return std::max(1.0 * grid.x * cell.x, 1.0 * grid.y * cell.y); }
Cell cell_of(Cell size, int gutter) { return {size.x + 2 * gutter, size.y + 2 * gutter}; }

std::string with_advice(const std::string& message, const Textures& plan, const Scene& scene, int frames) {
  std::string advice;
  for (const FittingLayout& layout : fitting_layouts(plan, scene, frames, INFINITY, 32))
    advice += (advice.empty() ? ". These would fit: " : "; ") + describe(layout);
  return message + advice;
}

}  // namespace

Cell squarest_grid(int frames, Cell cell) {
  Cell best{frames, 1};
  for (int across = frames - 1; across >= 1; --across) {
    if (frames % across == 0 && longer_side({across, frames / across}, cell) < longer_side(best, cell))
      best = {across, frames / across};
  }
  return best;
}

void arrange_sheets(Textures& plan, const Scene& scene, int frames) {
  const Output& output = scene.output;
  if (output.grid && 1.0 * output.grid->x * output.grid->y != frames) {
    throw InputError(
        "{}", with_advice(fmt::format("{}: {} by {} has {:.0f} cells for {} frames, and they must fill it exactly",
                                      scene.origins.place("/output/grid"), output.grid->x, output.grid->y,
                                      1.0 * output.grid->x * output.grid->y, frames),
                          plan, scene, frames));
  }
  for (Texture& texture : plan.textures) {
    const Cell cell = cell_of(texture.size, texture.gutter);
    if (texture.is_clip && !texture.is_sequence()) texture.grid = output.grid.value_or(squarest_grid(frames, cell));
    if (longer_side(texture.grid, cell) <= output.longest_side) continue;
    throw InputError(
        "{}", with_advice(fmt::format("{}: {} would be {:.0f} by {:.0f} texels, past the {} a side of output.max_size",
                                      scene.origins.place(texture.grid.x * texture.grid.y > 1 ? "/output/layout"
                                                                                              : "/domain/resolution"),
                                      texture.name, 1.0 * texture.grid.x * cell.x, 1.0 * texture.grid.y * cell.y,
                                      output.longest_side),
                          plan, scene, frames));
  }
}

const std::map<std::string, double>& texture_formats() {
  static const std::map<std::string, double> kBits = {{"r8", 8},
                                                      {"rg8", 16},
                                                      {"rgba8", 32},
                                                      {"r16", 16},
                                                      {"rgba16", 64},
                                                      {"bc1", 4},
                                                      {"bc4", 4},
                                                      {"bc5", 8},
                                                      {"bc6h", 8},
                                                      {"bc7", 8},
                                                      {"etc2", 4},
                                                      {"astc4x4", 8},
                                                      {"astc6x6", 128.0 / 36},
                                                      {"astc8x8", 2}};
  return kBits;
}

std::vector<FittingLayout> fitting_layouts(const Textures& plan, const Scene& scene, int asked, double budget_bytes,
                                           double bits_per_texel) {
  const Grid& texels = scene.texels;
  const int longest = std::max(texels.width, texels.height);
  const int power = static_cast<int>(std::bit_floor(static_cast<unsigned>(asked)));
  const int root = static_cast<int>(std::sqrt(asked));
  std::set<int, std::greater<>> counts{asked, root * root, power, std::max(power / 2, 1), std::max(power / 4, 1)};
  if (std::none_of(plan.textures.begin(), plan.textures.end(), [](const Texture& texture) { return texture.is_clip; }))
    counts = {asked};

  std::vector<FittingLayout> layouts;
  for (const int frames : counts) {
    // In multiples of four, which block compression needs.
    for (int side = longest; side > 0; side = side > 4 ? (side - 1) / 4 * 4 : side - 1) {
      const auto scaled = [&](Cell size) {
        const auto along = [&](int count) {
          return std::max(1, static_cast<int>(std::lround(1.0 * count * side / longest)));
        };
        return Cell{along(size.x), along(size.y)};
      };
      const Cell resolution = scaled({texels.width, texels.height});
      const Cell cell = cell_of(resolution, scene.output.gutter);
      double bytes = 0;
      for (const Texture& texture : plan.textures) {
        const Cell own = cell_of(scaled(texture.size), texture.gutter);
        bytes += bits_per_texel / 8 * own.x * own.y * (texture.is_clip ? frames : 1);
      }
      const bool is_sheet = scene.output.arrangement != Arrangement::sequence;
      if (bytes > budget_bytes || 1.0 * cell.x * cell.y * (is_sheet ? frames : 1) > square(scene.output.longest_side))
        continue;
      const Cell grid = is_sheet ? squarest_grid(frames, cell) : Cell{1, 1};
      if (longer_side(grid, cell) > scene.output.longest_side) continue;
      layouts.push_back({frames, resolution, grid, {grid.x * cell.x, grid.y * cell.y}, bytes});
      break;
    }
  }
  return layouts;
}

std::string describe(const FittingLayout& layout) {
  const std::string grid =
      layout.grid.x * layout.grid.y > 1 ? fmt::format(", as {} by {}", layout.grid.x, layout.grid.y) : "";
  return fmt::format("{} frame{} of {} by {}{}", layout.frames, layout.frames == 1 ? "" : "s", layout.resolution.x,
                     layout.resolution.y, grid);
}

}  // namespace ripplebake
