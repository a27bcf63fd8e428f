#include "flow/riverbed.h"

#include <numeric>

#include "core/error.h"
#include "flow/carve.h"
#include "flow/route.h"
#include "flow/standing_water.h"
#include "shore/scan.h"
#include "waves/coarsening.h"
#include "waves/stencil_spectrum.h"
#include "waves/wet_cells.h"

namespace ripplebake {
namespace {

// Without repeats.
std::vector<Cell> distinct(std::vector<Cell> cells) {
  std::sort(cells.begin(), cells.end(), [](Cell a, Cell b) { return std::pair(a.y, a.x) < std::pair(b.y, b.x); });
  cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
  return cells;
}

class RiverbedBuilder {
 public:
  RiverbedBuilder(const Scene& scene, const Shore& shore) : scene_(scene), flow_(*scene.flow), shore_(shore) {
    const Grid& texels = scene.texels;
    const Vec2 margin{kRiverMargin * texels.dx(), kRiverMargin * texels.dy()};
    result_.grid = {texels.origin - margin, texels.size + 2 * margin, texels.width + 2 * kRiverMargin,
                    texels.height + 2 * kRiverMargin};
    result_.gravity = scene.water.gravity;
    result_.manning = flow_.manning;
  }

  // `wet` has the texels that the boundaries leave.
  Riverbed build(const WaterMask& wet) {
    const WetCells water = find_wet_cells(shore_, wet, {.picture = scene_.texels});
    lay_bed(water);
    if (!flow_.rivers.empty() && shore_.terrain) find_standing_water(scene_, ground_by_cell(), result_);
    if (!flow_.rivers.empty()) carve_rivers(scene_, result_);
    open_faces(water);
    add_ports();
    survey_routes();
    return std::move(result_);
  }

 private:
  Cell texel_of(int x, int y) const {
    return {std::clamp(x - kRiverMargin, 0, scene_.texels.width - 1),
            std::clamp(y - kRiverMargin, 0, scene_.texels.height - 1)};
  }

  Raster<float> ground_by_cell() const {
    const Raster<float> ground = shore_.terrain->elevations(scene_.texels);
    return tabulate<float>(result_.grid.width, result_.grid.height,
                           [&](int x, int y) { return ground.at(texel_of(x, y).x, texel_of(x, y).y); });
  }

  bool has_port(Side side) const {
    const auto is_on_it = [&](const Port& port) { return port.edge == side; };
    return !flow_.rivers.empty() || std::any_of(flow_.inlets.begin(), flow_.inlets.end(), is_on_it) ||
           std::any_of(flow_.outlets.begin(), flow_.outlets.end(), is_on_it);
  }

  void lay_bed(const WetCells& water) {
    const Grid& grid = result_.grid;
    Raster<float> ground(scene_.texels.width, scene_.texels.height,
                         static_cast<float>(scene_.water.level - scene_.water.depth));
    result_.datum = flow_.rivers.empty() ? scene_.water.level : flow_.rivers[0].points.back().level;
    if (shore_.terrain && flow_.rivers.empty()) {
      ground = shore_.terrain->elevations(scene_.texels);
      result_.datum = std::accumulate(ground.values.begin(), ground.values.end(), 1e30f,
                                      [](float a, float b) { return std::fmin(a, b); });
    }
    const std::array ports{has_port(Side::west), has_port(Side::east), has_port(Side::south), has_port(Side::north)};
    result_.is_open = tabulate<std::uint8_t>(grid.width, grid.height, [&](int x, int y) {
      const Cell texel = texel_of(x, y);
      const int across = x - kRiverMargin - texel.x;
      const int down = y - kRiverMargin - texel.y;
      const bool is_used = (across == 0 || ports[across < 0 ? 0 : 1]) && (down == 0 || ports[down > 0 ? 2 : 3]) &&
                           (across == 0 || down == 0 || !flow_.rivers.empty());
      const WaterMask& wet = across == 0 && down == 0 ? water.wet : water.wet_texels;
      return is_used && wet.at(texel.x, texel.y) != 0 && !std::isnan(ground.at(texel.x, texel.y));
    });
    result_.bed = tabulate<float>(grid.width, grid.height, [&](int x, int y) {
      const Cell texel = texel_of(x, y);
      return result_.is_open.at(x, y) != 0 ? ground.at(texel.x, texel.y) - result_.datum : 0;
    });
  }

  void open_faces(const WetCells& water) {
    const Grid& grid = result_.grid;
    const auto face = [&](int x, int y, Cell step) -> float {
      const Cell own = texel_of(x, y);
      const Cell next = texel_of(x + step.x, y + step.y);
      if (own.x == next.x && own.y == next.y) return water.wet_texels.at(own.x, own.y);
      return static_cast<float>(water.opening(own.x, own.y, step.y));
    };
    const auto faces = [&](Cell step) {
      return tabulate<float>(grid.width, grid.height, [&](int x, int y) {
        const bool is_open = x + step.x < grid.width && y + step.y < grid.height && result_.is_open.at(x, y) != 0 &&
                             result_.is_open.at(x + step.x, y + step.y) != 0;
        return is_open ? face(x, y, step) : 0;
      });
    };
    result_.east = faces({1, 0});
    result_.south = faces({0, 1});
    // A wall's length and direction are in how much more one face of a cell is open than the opposite one. The
    // domain's own edge is no wall to the friction.
    result_.walls = tabulate<float>(grid.width, grid.height, [&](int x, int y) -> double {
      const int texel_x = x - kRiverMargin;
      const int texel_y = y - kRiverMargin;
      if (result_.is_open.at(x, y) == 0 || texel_x < 0 || texel_y < 0 || texel_x >= water.wet.width ||
          texel_y >= water.wet.height || water.cells.links.at(texel_x, texel_y) == kLinkAll)
        return 0;
      const double across =
          texel_x == 0 || texel_x == water.wet.width - 1 ? 0 : face(x, y, {1, 0}) - face(x - 1, y, {1, 0});
      const double down =
          texel_y == 0 || texel_y == water.wet.height - 1 ? 0 : face(x, y, {0, 1}) - face(x, y - 1, {0, 1});
      return std::hypot(across / grid.dx(), down / grid.dy());
    });
  }

  std::vector<Cell> cells_of(const Port& port, const std::string& pointer) const {
    const Grid& grid = result_.grid;
    Vec2 from = port.from;
    Vec2 to = port.to;
    if (port.edge) {
      const bool is_column = port.edge == Side::west || port.edge == Side::east;
      const bool is_first = port.edge == Side::west || port.edge == Side::north;
      from = grid.to_world(is_first ? Vec2{0.5, 0.5} : Vec2{grid.width - 0.5, grid.height - 0.5});
      to = grid.to_world(is_first == is_column ? Vec2{0.5, grid.height - 0.5} : Vec2{grid.width - 0.5, 0.5});
    }
    std::vector<Cell> cells;
    const int samples = static_cast<int>(std::min(4 * length(to - from) / std::min(grid.dx(), grid.dy()), 4e6)) + 1;
    for (int i = 0; i <= samples; ++i) {
      const Vec2 at = from + (1.0 * i / samples) * (to - from);
      if (!port.edge && !scene_.texels.contains(at)) continue;
      const Cell texel = scene_.texels.cell_at(at);
      const Cell cell = port.edge ? grid.cell_at(at) : Cell{texel.x + kRiverMargin, texel.y + kRiverMargin};
      bool leads_on = false;
      result_.for_each_way_from(cell, [&](Cell /*next*/) { leads_on = true; });
      if (leads_on) cells.push_back(cell);
    }
    if (!cells.empty()) return distinct(std::move(cells));
    throw InputError(
        "{}: {}; move it into the water", scene_.origins.place(pointer),
        port.edge ? "that edge is all dry land"
                  : fmt::format("the line from ({:g}, {:g}) to ({:g}, {:g}) is all on dry land, or outside the domain",
                                from.x, from.y, to.x, to.y));
  }

  void add_ports() {
    for (std::size_t i = 0; i < flow_.inlets.size(); ++i) {
      const std::string pointer = fmt::format("/flow/inlets/{}", i);
      result_.inlets.push_back({flow_.inlets[i].discharge, cells_of(flow_.inlets[i], pointer), pointer});
    }
    for (std::size_t i = 0; i < flow_.outlets.size(); ++i) {
      const Port& port = flow_.outlets[i];
      // With no terrain, the water is to keep the one depth that it was given.
      const std::optional<double> level =
          port.level || shore_.terrain || !flow_.rivers.empty() ? port.level : scene_.water.level;
      const bool is_column = port.edge ? port.edge == Side::west || port.edge == Side::east
                                       : std::abs(port.to.y - port.from.y) > std::abs(port.to.x - port.from.x);
      for (const Cell cell : cells_of(port, fmt::format("/flow/outlets/{}", i))) {
        result_.outlets.push_back({cell,
                                   level ? std::optional(static_cast<float>(*level - result_.datum)) : std::nullopt,
                                   is_column ? result_.grid.dy() : result_.grid.dx()});
      }
    }
  }

  std::string place_of(Cell cell) const {
    const Vec2 at = result_.grid.to_world({cell.x + 0.5, cell.y + 0.5});
    const Vec2 far = scene_.texels.origin + scene_.texels.size;
    return fmt::format("({:.4g}, {:.4g})", std::clamp(at.x, scene_.texels.origin.x, far.x),
                       std::clamp(at.y, scene_.texels.origin.y, far.y));
  }

  // Water may fill a hollow and spill out of it, but not once it would stand far above all of its own inlet.
  void check_route(const Inlet& inlet, const std::vector<Cell>& route) const {
    const auto bed_at = [&](Cell cell) { return result_.bed.at(cell.x, cell.y); };
    const auto is_lower = [&](Cell a, Cell b) { return bed_at(a) < bed_at(b); };
    if (route.empty()) {
      throw InputError(
          "{}: land leaves no way from this inlet, at {}, to any outlet; open one, or raise the resolution if the way "
          "is narrower than a texel",
          scene_.origins.place(inlet.pointer), place_of(inlet.cells[inlet.cells.size() / 2]));
    }
    const Cell pass = *std::max_element(route.begin(), route.end(), is_lower);
    const double critical = std::cbrt(square(inlet.discharge / result_.width) / scene_.water.gravity);
    const double brim =
        std::max<double>(bed_at(*std::max_element(inlet.cells.begin(), inlet.cells.end(), is_lower)) - 1e-3,
                         bed_at(route[0]) + std::max(1.0, 4 * critical));
    if (bed_at(pass) < brim || bed_at(pass) + result_.datum < scene_.water.level) return;
    throw InputError(
        "{}: there is no way from this inlet to an outlet but over ground {:.3g} m above it, at {}; cut a channel "
        "there, or move the inlet",
        scene_.origins.place(inlet.pointer), bed_at(pass) - bed_at(route[0]), place_of(pass));
  }

  double usual_depth(const Routes& routes) const {
    if (flow_.rivers.empty() && !shore_.terrain) return scene_.water.depth;
    std::vector<float> depths;
    for (const River& river : flow_.rivers) {
      for (const RiverPoint& point : river.points) depths.push_back(static_cast<float>(point.depth));
    }
    if (flow_.rivers.empty()) depths = routes.first_depths(result_.critical_depth).values;
    // That of most of the water, and not of its wide and shallow rim.
    return std::inner_product(depths.begin(), depths.end(), depths.begin(), 0.0) /
           std::accumulate(depths.begin(), depths.end(), 1e-30);
  }

  // At this depth the river would cross a lake of its own width at a 64th of its waves' speed.
  void hide_deep_water() {
    const auto deepest = static_cast<float>(16 * result_.critical_depth);
    result_.hidden = tabulate<float>(result_.bed.width, result_.bed.height, [&](int x, int y) -> float {
      const float floor = result_.brims.at(x, y) - deepest;
      float& bed = result_.bed.at(x, y);
      return std::isfinite(floor) && floor > bed ? floor - std::exchange(bed, floor) : 0;
    });
  }

  void survey_routes() {
    const Grid& grid = result_.grid;
    const double cell = std::sqrt(grid.dx() * grid.dy());
    const Routes routes(result_);
    const std::vector<Cell> main = result_.inlets.empty() ? std::vector<Cell>{} : routes.from(result_.inlets[0]);
    if (flow_.rivers.empty()) {
      // Between walls it is their mean gap. Over terrain it is no more than a natural river's (Lacey, 1930).
      const double area = shore_.water_share * scene_.texels.size.x * scene_.texels.size.y;
      result_.width = std::min(area / (static_cast<double>(main.size() + 1) * cell), std::sqrt(area));
      if (shore_.terrain) result_.width = std::min(result_.width, 4.8 * std::sqrt(result_.discharge()));
      result_.narrowest = result_.width = std::max(result_.width, cell);
    }
    result_.critical_depth = std::cbrt(square(result_.discharge() / result_.width) / result_.gravity);
    result_.dry_depth = result_.discharge() > 0 ? std::clamp(5e-4 * result_.critical_depth, 1e-9, 1e-4) : 1e-4;
    for (const Inlet& inlet : result_.inlets) check_route(inlet, routes.from(inlet));
    result_.depth = usual_depth(routes);
    result_.brims = routes.brims();
    if (shore_.terrain && result_.discharge() > 0) hide_deep_water();

    // A free outlet lets the river go on as it was going: at the depth that the last of its slope would keep. With no
    // slope or no friction to set one, it falls over a brink.
    if (main.size() < 8 || flow_.manning == 0) return;
    const std::size_t last = main.size() - 1 - kRiverMargin;
    const std::size_t first =
        last - std::clamp<std::size_t>(static_cast<std::size_t>(8 * result_.width / cell), 4, last);
    const Vec2 run = grid.to_world({1.0 * main[last].x, 1.0 * main[last].y}) -
                     grid.to_world({1.0 * main[first].x, 1.0 * main[first].y});
    const double slope =
        (result_.bed.at(main[first].x, main[first].y) - result_.bed.at(main[last].x, main[last].y)) / length(run);
    if (!(slope > 1e-5)) return;
    const double depth = std::pow(flow_.manning * result_.discharge() / result_.width / std::sqrt(slope), 0.6);
    result_.free_froude =
        std::clamp(std::sqrt(slope / scene_.water.gravity) * std::pow(depth, 1.0 / 6) / flow_.manning, 0.05, 1.0);
  }

  const Scene& scene_;
  const Flow& flow_;
  const Shore& shore_;
  Riverbed result_;
};

// m. The equations average over the depth, so they have nothing to say of what is far smaller. Finer cells would cost
// the cube of their number a side.
double finest_useful_cell(const Riverbed& riverbed, const Shore& shore) {
  constexpr double kCellsInDepth = 10;
  constexpr double kCellsAcrossRiver = 64;
  constexpr double kCellsAcrossRock = 10;
  double cell = std::min(riverbed.depth / kCellsInDepth, riverbed.narrowest / kCellsAcrossRiver);
  for (const Ring& ring : shore.line) {
    const double area = std::abs(signed_area(ring)) * riverbed.grid.dx() * riverbed.grid.dy();
    cell = std::min(cell, std::sqrt(area) / kCellsAcrossRock);
  }
  return cell;
}

}  // namespace

double Riverbed::discharge() const {
  return std::accumulate(inlets.begin(), inlets.end(), 0.0,
                         [](double sum, const Inlet& inlet) { return sum + inlet.discharge; });
}

Riverbed find_riverbed(const Scene& scene, const Shore& shore) {
  WaterMask wet = shore.wet_centres;
  seal_thin_land(shore.line, wet);
  Riverbed riverbed = RiverbedBuilder(scene, shore).build(wet);
  const double useful = finest_useful_cell(riverbed, shore) / coarser_side(scene.texels);
  const double most = std::min(std::sqrt(static_cast<double>(scene.texels.cells())) / 512,
                               std::min(scene.texels.width, scene.texels.height) / 16.0);
  const auto coarse = coarsen_shore(scene, shore, wet, std::min(useful, most));
  try {
    if (coarse)
      riverbed.coarse = std::make_shared<Riverbed>(RiverbedBuilder(coarse->scene, coarse->shore).build(coarse->wet));
  } catch (const InputError&) {
    return riverbed;  // a port or a way through is too narrow for those cells
  }
  return riverbed;
}

Riverbed coarsened(const Riverbed& fine) {
  const int width = divide_up(fine.grid.width, 2);
  const int height = divide_up(fine.grid.height, 2);
  const Vec2 size{2 * width * fine.grid.dx(), 2 * height * fine.grid.dy()};
  Riverbed coarse{.grid = {fine.grid.origin + Vec2{0, fine.grid.size.y - size.y}, size, width, height},
                  .datum = fine.datum,
                  .inlets = fine.inlets,
                  .width = fine.width,
                  .narrowest = fine.narrowest,
                  .gravity = fine.gravity,
                  .manning = fine.manning,
                  .critical_depth = fine.critical_depth,
                  .dry_depth = fine.dry_depth,
                  .free_froude = fine.free_froude};
  const auto at = [&](const auto& raster, int x, int y) -> float {
    return x < raster.width && y < raster.height ? raster.at(x, y) : 0;
  };
  const auto sum = [&](const auto& value_at, int x, int y) {
    return value_at(2 * x, 2 * y) + value_at(2 * x + 1, 2 * y) + value_at(2 * x, 2 * y + 1) +
           value_at(2 * x + 1, 2 * y + 1);
  };
  const auto open = [&](int x, int y) { return at(fine.is_open, x, y); };
  coarse.is_open = tabulate<std::uint8_t>(width, height, [&](int x, int y) { return sum(open, x, y) > 0; });
  coarse.bed = tabulate<float>(width, height, [&](int x, int y) {
    return sum([&](int i, int j) { return open(i, j) * at(fine.bed, i, j); }, x, y) / std::max(sum(open, x, y), 1.0f);
  });
  coarse.walls = tabulate<float>(
      width, height, [&](int x, int y) { return sum([&](int i, int j) { return at(fine.walls, i, j); }, x, y) / 4; });
  coarse.east = tabulate<float>(width, height, [&](int x, int y) {
    return (at(fine.east, 2 * x + 1, 2 * y) + at(fine.east, 2 * x + 1, 2 * y + 1)) / 2;
  });
  coarse.south = tabulate<float>(width, height, [&](int x, int y) {
    return (at(fine.south, 2 * x, 2 * y + 1) + at(fine.south, 2 * x + 1, 2 * y + 1)) / 2;
  });
  for (Inlet& inlet : coarse.inlets) {
    for (Cell& cell : inlet.cells) cell = {cell.x / 2, cell.y / 2};
    inlet.cells = distinct(std::move(inlet.cells));
  }
  for (const OutletCell& outlet : fine.outlets)
    coarse.outlets.push_back({{outlet.cell.x / 2, outlet.cell.y / 2}, outlet.level, outlet.width});
  coarse.brims = Routes(coarse).brims();
  return coarse;
}

}  // namespace ripplebake
