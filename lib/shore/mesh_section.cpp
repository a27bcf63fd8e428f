#include "shore/mesh_section.h"

#include <tbb/parallel_sort.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "core/error.h"
#include "mesh/mesh.h"

namespace ripplebake {
namespace {

using Index = std::uint32_t;
using Edge = std::pair<Index, Index>;  // of the mesh, from its vertex below the water to its vertex above

// Files repeat a vertex for each normal and texture seam, and the copies may differ by rounding.
void weld(Mesh& mesh, double tolerance) {
  std::vector<std::pair<Point3, Index>> places(mesh.vertices.size());
  for (Index i = 0; i < places.size(); ++i) {
    places[i].second = i;
    for (int axis = 0; axis < 3; ++axis) places[i].first[axis] = std::round(mesh.vertices[i][axis] / tolerance);
  }
  tbb::parallel_sort(places);
  std::vector<Index> original(places.size());
  for (std::size_t i = 0; i < places.size(); ++i) {
    original[places[i].second] =
        i > 0 && places[i].first == places[i - 1].first ? original[places[i - 1].second] : places[i].second;
  }
  for (auto& triangle : mesh.triangles) {
    for (Index& corner : triangle) corner = original[corner];
  }
}

// Which connected piece each vertex is in.
class Pieces {
 public:
  explicit Pieces(const Mesh& mesh) : leaders_(mesh.vertices.size()) {
    std::iota(leaders_.begin(), leaders_.end(), 0);
    for (const auto& triangle : mesh.triangles) {
      for (const int corner : {1, 2}) leaders_[of(triangle[corner])] = of(triangle[0]);
    }
  }

  Index of(Index vertex) {
    while (leaders_[vertex] != vertex) vertex = leaders_[vertex] = leaders_[leaders_[vertex]];
    return vertex;
  }

 private:
  std::vector<Index> leaders_;
};

// Each triangle that the water cuts joins two of its edges. A face given twice, for its two sides, counts once.
std::map<Edge, std::set<Edge>> cut_edges(const Mesh& mesh) {
  std::map<Edge, std::set<Edge>> joined;
  for (const auto& triangle : mesh.triangles) {
    std::vector<Edge> cut;
    for (int i = 0; i < 3; ++i) {
      const Index a = triangle[i];
      const Index b = triangle[(i + 1) % 3];
      // A vertex at the level counts as below it, so what stands on the water is cut at its foot.
      const bool a_is_above = mesh.vertices[a][2] > 0;
      if (a_is_above != (mesh.vertices[b][2] > 0)) cut.push_back(a_is_above ? Edge{b, a} : Edge{a, b});
    }
    if (cut.empty() || cut[0] == cut[1]) continue;
    joined[cut[0]].insert(cut[1]);
    joined[cut[1]].insert(cut[0]);
  }
  return joined;
}

using Chain = std::vector<Edge>;

// Follows joins from `start`, using them up, until none is left. Wherever the way meets itself, as where two solids
// share an edge, the loop is taken out as a chain of its own.
void follow(std::map<Edge, std::set<Edge>>& joined, Edge start, std::vector<Chain>& chains) {
  Chain chain{start};
  std::set<Edge> passed{start};
  while (!joined[chain.back()].empty()) {
    const Edge next = *joined[chain.back()].begin();
    joined[chain.back()].erase(next);
    joined[next].erase(chain.back());
    chain.push_back(next);
    if (passed.insert(next).second) continue;
    const auto loop = std::find(chain.begin(), chain.end(), next);
    chains.emplace_back(loop, chain.end());
    std::for_each(loop + 1, chain.end() - 1, [&](const Edge& edge) { passed.erase(edge); });
    chain.erase(loop + 1, chain.end());
  }
  if (chain.size() > 1) chains.push_back(std::move(chain));
}

bool encloses(const Ring& ring, Vec2 at) {
  bool inside = false;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Vec2 a = ring[i];
    const Vec2 b = ring[(i + 1) % ring.size()];
    if ((a.y > at.y) != (b.y > at.y) && at.x < a.x + (at.y - a.y) / (b.y - a.y) * (b.x - a.x)) inside = !inside;
  }
  return inside;
}

// Among the outlines of one piece, one that lies wholly within a solid is a hole in it. Those that only overlap are
// both solid.
void add_solids(std::vector<Ring> rings, std::vector<Part>& parts) {
  struct Outline {
    Vec2 low{INFINITY, INFINITY};
    Vec2 high{-INFINITY, -INFINITY};
    std::optional<std::size_t> part;  // if it is solid
  };
  std::sort(rings.begin(), rings.end(),
            [](const Ring& a, const Ring& b) { return std::abs(signed_area(a)) > std::abs(signed_area(b)); });
  std::vector<Outline> outlines(rings.size());
  for (std::size_t i = 0; i < rings.size(); ++i) {
    Outline& own = outlines[i];
    for (const Vec2 at : rings[i]) {
      own.low = {std::min(own.low.x, at.x), std::min(own.low.y, at.y)};
      own.high = {std::max(own.high.x, at.x), std::max(own.high.y, at.y)};
    }
    const auto lies_within = [&](std::size_t other) {
      const Outline& round = outlines[other];
      if (own.low.x <= round.low.x || own.low.y <= round.low.y || own.high.x >= round.high.x ||
          own.high.y >= round.high.y)
        return false;
      for (std::size_t point = 0; point < rings[i].size(); point += 1 + rings[i].size() / 16) {
        if (!encloses(rings[other], rings[i][point])) return false;
      }
      return true;
    };
    std::size_t smaller_end = i;  // one past the smallest outline that it lies within
    while (smaller_end > 0 && !lies_within(smaller_end - 1)) --smaller_end;
    if (smaller_end > 0 && outlines[smaller_end - 1].part) {
      parts[*outlines[smaller_end - 1].part].holes.push_back(rings[i]);
    } else {
      own.part = parts.size();
      parts.push_back({.solids = {rings[i]}});
    }
  }
}

}  // namespace

Region section_of(const MeshBoundary& boundary, const SurfaceAt& surface, bool must_be_cut, const Grid& texels,
                  std::vector<std::string>& notes) {
  std::string note;
  Mesh mesh = read_mesh(boundary.file, boundary.placement, note);

  weld(mesh, 1e-6 * std::max(texels.size.x, texels.size.y));
  // From here on, a vertex's height is above the water there.
  Range elevations{INFINITY, -INFINITY};
  double level = 0;
  for (Point3& vertex : mesh.vertices) {
    elevations = {std::min<double>(elevations.low, vertex[2]), std::max<double>(elevations.high, vertex[2])};
    level = surface({vertex[0], vertex[1]});
    vertex[2] -= level - boundary.elevation;
  }
  std::map<Edge, std::set<Edge>> joined = cut_edges(mesh);
  if (joined.empty() && must_be_cut) {
    throw InputError("{} spans elevations {:g} to {:g} m, and the water at {:g} m does not cut it", note,
                     elevations.low + boundary.elevation, elevations.high + boundary.elevation, level);
  }

  // Chains with loose ends go first, so that all that is left closes.
  std::vector<Chain> chains;
  for (auto& [edge, others] : joined) {
    if (others.size() % 2 == 1) follow(joined, edge, chains);
  }
  for (auto& [edge, others] : joined) {
    if (!others.empty()) follow(joined, edge, chains);
  }

  Region region;
  std::map<Index, std::vector<Ring>> outlines;
  Pieces pieces(mesh);
  for (const Chain& chain : chains) {
    Ring points;
    for (const auto& [below, above] : chain) {
      const Point3& a = mesh.vertices[below];
      const Point3& b = mesh.vertices[above];
      points.push_back(Vec2{a[0], a[1]} + a[2] / (a[2] - b[2]) * Vec2{b[0] - a[0], b[1] - a[1]});
    }
    if (chain.front() != chain.back()) {
      region.parts.push_back(outline_of({WallBoundary{points, 0}}, texels).parts[0]);
      continue;
    }
    for (Vec2& point : points) point = texels.to_cells(point);
    outlines[pieces.of(chain[0].first)].push_back(std::move(points));
  }
  const std::size_t walls = region.parts.size();
  for (auto& [piece, rings] : outlines) add_solids(std::move(rings), region.parts);
  notes.push_back(
      fmt::format("mesh {} was cut into {} solid and {} open pieces", note, region.parts.size() - walls, walls));
  return region;
}

}  // namespace ripplebake
