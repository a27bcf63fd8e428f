// A piece's outermost texels are centred on its border, so its neighbour's are the very same samples.
#include "bake/segments.h"

#include <fmt/core.h>

#include "assets/baked.h"
#include "assets/mesh_text.h"
#include "bake/single_image.h"
#include "flow/course.h"

namespace ripplebake {
namespace {

using Json = nlohmann::ordered_json;

std::string stem_of(const Scene& scene, int segment, int level) {
  return fmt::format("segments/{}_s{:02}_lod{}", scene.name, segment, level);
}
std::string file_of(const std::string& stem, const Texture& texture) {
  return fmt::format("{}_{}.{}", stem, texture.name, texture.extension());
}

// Where a point of a piece lies among the domain's texels, and which way the piece's own "up" points there.
struct Placement {
  Vec2 texels;
  Vec2 up{0, 1};
};

struct Piece {
  Cell spans;  // of the finest level, from its first texel to its last
  std::function<Placement(double column, double row)> place;
};

// Strips across the water's longer extent, each cropped to its own water.
std::vector<Piece> rectangles(const Scene& scene, const Stream& stream) {
  const Segments& segments = *scene.flow->segments;
  const int unit = 1 << (segments.levels - 1);
  const auto wet_within = [&](Cell low, Cell high) {
    std::array<Cell, 2> bounds{high, low};
    for (int y = low.y; y <= std::min(high.y, stream.depth.height - 1); ++y) {
      for (int x = low.x; x <= std::min(high.x, stream.depth.width - 1); ++x) {
        if (stream.depth.at(x, y) > 0)
          bounds = {Cell{std::min(bounds[0].x, x), std::min(bounds[0].y, y)},
                    Cell{std::max(bounds[1].x, x), std::max(bounds[1].y, y)}};
      }
    }
    if (bounds[0].x > bounds[1].x || bounds[0].y > bounds[1].y) bounds = {low, low};
    // With a rim of bank, on the coarsest level's texels.
    const auto before = [&](int at) { return std::max(at / unit - 1, 0) * unit; };
    const auto after = [&](int at, int size) { return std::max(round_up(std::min(at + unit, size - 1), unit), unit); };
    return std::array{Cell{before(bounds[0].x), before(bounds[0].y)},
                      Cell{after(bounds[1].x, stream.depth.width), after(bounds[1].y, stream.depth.height)}};
  };
  const std::array whole = wet_within({0, 0}, {stream.depth.width - 1, stream.depth.height - 1});
  int Cell::*const along =
      (whole[1].x - whole[0].x) * scene.texels.dx() >= (whole[1].y - whole[0].y) * scene.texels.dy() ? &Cell::x
                                                                                                     : &Cell::y;
  const int units = std::max((whole[1].*along - whole[0].*along) / unit, segments.count);

  std::vector<Piece> pieces;
  for (int i = 0; i < segments.count; ++i) {
    std::array strip = whole;
    for (const int end : {0, 1}) strip[end].*along = whole[0].*along + unit * (units * (i + end) / segments.count);
    std::array cropped = wet_within(strip[0], strip[1]);
    for (const int end : {0, 1}) cropped[end].*along = strip[end].*along;
    const Cell corner = cropped[0];
    pieces.push_back({{std::max(cropped[1].x - corner.x, unit), std::max(cropped[1].y - corner.y, unit)},
                      [corner](double column, double row) {
                        return Placement{{corner.x + column + 0.5, corner.y + row + 0.5}};
                      }});
  }
  return pieces;
}

// Equal lengths of the main river. Up the picture is downstream.
std::vector<Piece> ribbons(const Scene& scene, const Course& course) {
  const Segments& segments = *scene.flow->segments;
  const int unit = 1 << (segments.levels - 1);
  const double texel = std::min(scene.texels.dx(), scene.texels.dy());
  const double length = course.length() / segments.count;
  double widest = 0;
  for (const RiverPoint& sample : course.samples()) widest = std::max(widest, sample.width);
  const auto spans_in = [&](double metres) {
    return round_up(static_cast<int>(std::clamp(metres / texel, 1.0, 8192.0)), unit);
  };
  const Cell spans{spans_in(2 * Course::kReach * widest), spans_in(length)};

  std::vector<Piece> pieces;
  pieces.reserve(segments.count);
  for (int i = 0; i < segments.count; ++i) {
    pieces.push_back({spans, [=, &course, &scene](double column, double row) {
                        const double distance = ((i + 1.0) * spans.y - row) / spans.y * length;
                        const RiverPoint point = course.at(distance);
                        const Vec2 up = course.heading(distance);
                        const double right = (2 * column / spans.x - 1) * Course::kReach * point.width;
                        return Placement{scene.texels.to_cells(point.position + right * Vec2{up.y, -up.x}), up};
                      }});
  }
  return pieces;
}

float blend_line(const FrameView& map, int line, Vec2 at) {
  const double x = std::clamp<double>(at.x - 0.5, 0, map.width - 1);
  const double y = std::clamp<double>(at.y - 0.5, 0, map.height - 1);
  const auto along = [&](int row) {
    const auto* values = reinterpret_cast<const float*>(map.line(row * map.channels + line));
    return std::lerp<double>(values[static_cast<int>(x)], values[std::min(static_cast<int>(x) + 1, map.width - 1)],
                             x - std::floor(x));
  };
  return static_cast<float>(std::lerp(along(static_cast<int>(y)),
                                      along(std::min(static_cast<int>(y) + 1, map.height - 1)), y - std::floor(y)));
}

// Each texel is the mean of the finest level's round it. A map of three channels is a vector, and turns with the piece.
std::vector<std::vector<float>> sample_piece(const Piece& piece, int stride, Cell size,
                                             const std::vector<FrameView>& maps) {
  std::vector<std::vector<float>> samples;
  samples.reserve(maps.size());
  for (const FrameView& map : maps) samples.emplace_back(static_cast<std::size_t>(size.x) * size.y * map.channels);
  const float share = 1.0f / static_cast<float>(stride * stride);
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) {
      for (int i = 0; i < stride * stride; ++i) {
        const int down = i / stride;
        const Placement at =
            piece.place(x * stride + i % stride - (stride - 1) / 2.0, y * stride + down - (stride - 1) / 2.0);
        for (std::size_t m = 0; m < maps.size(); ++m) {
          if (maps[m].channels == 0) continue;
          float* texel = &samples[m][static_cast<std::size_t>(y) * size.x * maps[m].channels + x];
          texel[0] += share * blend_line(maps[m], 0, at.texels);
          if (maps[m].channels == 1) continue;
          const Vec2 vector{blend_line(maps[m], 2, at.texels), blend_line(maps[m], 1, at.texels)};
          texel[size.x] += share * static_cast<float>(dot(vector, at.up));
          texel[2 * size.x] += share * static_cast<float>(cross(vector, at.up));
        }
      }
    }
  }
  return samples;
}

std::string ribbon_mesh(const Scene& scene, const Stream& stream, const Piece& piece, int stride, Cell size) {
  const Cell quads{std::max(8 / stride, 2), std::max(piece.spans.y / (4 * stride), 1)};
  return grid_mesh(quads, [&](int across, int along) {
    const Vec2 share{1.0 * across / quads.x, 1.0 * along / quads.y};
    const Vec2 at = piece.place(share.x * piece.spans.x, (1 - share.y) * piece.spans.y).texels;
    return MeshCorner{scene.texels.to_world(at),
                      blend_at(stream.surface, at),
                      {(0.5 + share.x * (size.x - 1)) / size.x, (0.5 + share.y * (size.y - 1)) / size.y}};
  });
}

}  // namespace

std::vector<std::string> segment_files(const Scene& scene, const Textures& plan) {
  std::vector<std::string> files;
  if (!scene.flow || !scene.flow->segments) return files;
  const Segments& segments = *scene.flow->segments;
  for (int i = 0; i < segments.count * segments.levels; ++i) {
    const std::string stem = stem_of(scene, i / segments.levels, i % segments.levels);
    if (segments.is_ribbon) files.push_back(stem + ".obj");
    for (const Texture& texture : plan.textures) {
      if (!texture.is_clip) files.push_back(file_of(stem, texture));
    }
  }
  return files;
}

Json write_segments(const Scene& scene, const Stream& stream, const Textures& plan, const std::vector<FrameView>& maps,
                    const std::vector<Range>& ranges,
                    const std::function<void(const std::string& file, std::span<const std::byte>)>& write) {
  const Segments& segments = *scene.flow->segments;
  const std::optional<Course> course = segments.is_ribbon ? std::optional<Course>(scene.flow->rivers[0]) : std::nullopt;
  const std::vector<Piece> pieces = course ? ribbons(scene, *course) : rectangles(scene, stream);
  std::vector<Json> entries(pieces.size() * segments.levels);
  tbb::parallel_for(0, static_cast<int>(entries.size()), [&](int i) {
    const Piece& piece = pieces[i / segments.levels];
    const int stride = 1 << (i % segments.levels);
    const Cell size{piece.spans.x / stride + 1, piece.spans.y / stride + 1};
    const std::string stem = stem_of(scene, i / segments.levels, i % segments.levels);
    Json& entry = entries[i] = {{"segment", i / segments.levels}, {"lod", i % segments.levels}};
    if (course) {
      const std::string mesh = ribbon_mesh(scene, stream, piece, stride, size);
      write(stem + ".obj", std::as_bytes(std::span(mesh)));
      entry["mesh"] = stem + ".obj";
    } else {
      const Vec2 origin = scene.texels.to_world(piece.place(-stride / 2.0, piece.spans.y + stride / 2.0).texels);
      entry["world"] = {{"origin", {origin.x, origin.y}},
                        {"size", {size.x * stride * scene.texels.dx(), size.y * stride * scene.texels.dy()}}};
    }

    const std::vector<std::vector<float>> samples = sample_piece(piece, stride, size, maps);
    std::vector<FrameView> views;
    views.reserve(maps.size());
    for (std::size_t m = 0; m < maps.size(); ++m)
      views.push_back(
          {reinterpret_cast<const std::byte*>(samples[m].data()), size.x, size.y, maps[m].channels, size.x, false});
    for (Texture texture : plan.textures) {
      if (texture.is_clip) continue;
      texture.size = size;
      const std::string file = file_of(stem, texture);
      encode_single(plan, texture, views, ranges, scene.output.compression,
                    [&](std::span<const std::byte> bytes) { write(file, bytes); });
      entry["maps"][texture.name] = manifest_entry(plan, texture, {file}, ranges);
    }
  });
  return entries;
}

}  // namespace ripplebake
