#include "shore/cut_cells.h"

#include "shore/scan.h"

namespace ripplebake {
namespace {

// Of a cell's side: a shore that lies along a face is then clearly on one side of where the face is measured.
constexpr double kInset = 1e-3;

std::uint8_t in_255ths(double share) { return static_cast<std::uint8_t>(std::lround(CutCell::kWhole * share)); }

Shoreline moved(Shoreline line, Vec2 scale, Vec2 offset) {
  for (Ring& ring : line) {
    for (Vec2& point : ring) point = Vec2{scale.x * point.x, scale.y * point.y} + offset;
  }
  return line;
}

class Cutter {
 public:
  Cutter(const Shore& shore, int across, int down)
      : per_texel_{across, down},
        line_(moved(shore.line, {1.0 * across, 1.0 * down}, {})),
        cells_(shore.wet_centres.width * across, shore.wet_centres.height * down),
        shores_met_(shore.wet_centres.width, shore.wet_centres.height) {}

  Raster<CutCell> cut(const WaterMask& wet, const WaterMask& wet_centres) {
    for (const Side side : {Side::west, Side::east, Side::south, Side::north}) measure_faces(side);
    Raster<float> water(cells_.width, cells_.height);
    cover_with_water(line_, water.width, water.height, water.values.data());
    tbb::parallel_for(0, cells_.height, [&](int y) {
      for (int x = 0; x < cells_.width; ++x) {
        const Cell texel{x / per_texel_.x, y / per_texel_.y};
        const std::uint8_t is_wet = wet.at(texel.x, texel.y);
        CutCell& cell = cells_.at(x, y);
        cell.is_true = shores_met_.at(texel.x, texel.y) <= 2 && is_wet == wet_centres.at(texel.x, texel.y);
        cell.water = in_255ths(cell.is_true ? water.at(x, y) : is_wet);
        if (!cell.is_true) cell.faces.fill(cell.water);
      }
    });
    return std::move(cells_);
  }

 private:
  void measure_faces(Side side) {
    const bool is_row = side == Side::north || side == Side::south;
    const bool is_first = side == Side::north || side == Side::west;
    const double to_centre = is_first ? 0.5 - kInset : kInset - 0.5;
    const int lines = is_row ? cells_.height : cells_.width;
    const int length = is_row ? cells_.width : cells_.height;
    const int lines_per_texel = is_row ? per_texel_.y : per_texel_.x;
    const int cells_per_texel = is_row ? per_texel_.x : per_texel_.y;
    const auto shores = is_row ? crossings(moved(line_, {1, 1}, {0, to_centre}), &Vec2::x, &Vec2::y, lines)
                               : crossings(moved(line_, {1, 1}, {to_centre, 0}), &Vec2::y, &Vec2::x, lines);
    tbb::parallel_for(tbb::blocked_range(0, lines, 64), [&](const tbb::blocked_range<int>& some) {
      for (int line = some.begin(); line < some.end(); ++line) {
        const std::vector<double>& along = shores[line];
        for (std::size_t i = 0; i + 1 < along.size(); i += 2) {
          for (int at = std::max(static_cast<int>(along[i]), 0); at < along[i + 1] && at < length; ++at) {
            std::uint8_t& face = (is_row ? cells_.at(at, line) : cells_.at(line, at)).faces[static_cast<int>(side)];
            face = in_255ths(
                std::min(face / 255.0 + std::min<double>(along[i + 1], at + 1) - std::max<double>(along[i], at), 1.0));
          }
        }
        if (line % lines_per_texel != (is_first ? 0 : lines_per_texel - 1)) continue;
        for (const double place : along) {
          const double within = wrapped(place, 1.0 * cells_per_texel);
          if (within < kInset || within > cells_per_texel - kInset || place < 0 || place >= length) continue;
          const int at = static_cast<int>(place) / cells_per_texel;
          std::uint8_t& met =
              is_row ? shores_met_.at(at, line / lines_per_texel) : shores_met_.at(line / lines_per_texel, at);
          met = std::min(met + 1, 3);
        }
      }
    });
  }

  Cell per_texel_;
  Shoreline line_;  // in cells
  Raster<CutCell> cells_;
  Raster<std::uint8_t> shores_met_;  // on a walk round each texel; with two at most, its water is in one piece
};

}  // namespace

Raster<CutCell> cut_cells(const Shore& shore, const WaterMask& wet, int across, int down) {
  return Cutter(shore, across, down).cut(wet, shore.wet_centres);
}

}  // namespace ripplebake
