#include "shore/shore.h"

#include <algorithm>

#include "core/error.h"
#include "image/read_image.h"
#include "shore/image_mask.h"
#include "shore/merge.h"
#include "shore/mesh_section.h"
#include "shore/scan.h"

namespace ripplebake {
namespace {

[[noreturn]] void refuse_for_no_water(const Scene& scene, const Shore& shore) {
  const std::string read_as = shore.notes_as_clauses();
  if (scene.terrain && scene.boundaries.empty()) {
    throw InputError("{}: there is no water, as all the terrain stands above water.level, {:g} m{}",
                     scene.origins.place("/terrain"), scene.water.level, read_as);
  }
  throw InputError(
      "{}: the boundaries leave no water. A shape is land, white or opaque in a mask is water, and \"invert\" swaps "
      "either{}",
      scene.origins.place("/boundaries"), read_as);
}

void check_places(const Scene& scene, const WaterMask& wet) {
  Problems problems;
  const auto check = [&](Vec2 position, const char* list, std::size_t index) {
    const Cell texel = scene.texels.cell_at(position);
    if (wet.at(texel.x, texel.y) != 0) return;
    problems.add(scene.origins.place(fmt::format("/{}/{}/position", list, index)),
                 fmt::format("({:g}, {:g}) is on land, in column {}, row {} of the picture; move it into the water",
                             position.x, position.y, texel.x, texel.y));
  };
  for_each_source<Drop>(scene.sources, [&](const Drop& drop, std::size_t i) { check(drop.position, "sources", i); });
  for_each_source<Oscillator>(scene.sources, [&](const Oscillator& oscillator, std::size_t i) {
    if (length(oscillator.to - oscillator.from) == 0) check(oscillator.from, "sources", i);
  });
  for (std::size_t i = 0; i < scene.probes.size(); ++i) check(scene.probes[i].position, "probes", i);
  problems.throw_if_any();
}

// Boundaries as they were read: masks as their water, and the rest as their land.
struct Outlines {
  std::vector<Shoreline> waters;
  std::vector<Region> regions;
};

// How meshes are cut. With no surface, they are left out.
struct Cut {
  SurfaceAt surface;
  bool must_cut_all = true;
};

// Of the levels that the scene gives the water.
double highest_level(const Scene& scene) {
  double level = scene.water.level;
  for (std::size_t i = 0; scene.flow && i < scene.flow->outlets.size(); ++i)
    level = std::max(level, scene.flow->outlets[i].level.value_or(level));
  return level;
}

Shore shore_of(const Scene& scene, std::optional<Terrain> terrain, const Cut& cut) {
  Problems problems;
  const auto reading = [&](const std::string& pointer, const auto& read) {
    try {
      read();
    } catch (const InputError& error) {
      problems.add(scene.origins.place(pointer), error.what());
    }
  };

  std::vector<std::string> notes;
  std::vector<Shoreline> waters;
  std::vector<Region> regions;
  std::map<double, Outlines> absorbing;
  if (scene.terrain) {
    reading("/terrain/file", [&] {
      if (!terrain) terrain.emplace(*scene.terrain, scene.texels, highest_level(scene));
      notes.push_back(terrain->note());
      if (!scene.flow) waters.push_back(terrain->water_below(scene.water.level, scene.texels, scene.wraps));
    });
  }
  for (std::size_t i = 0; i < scene.boundaries.size(); ++i) {
    const Boundary& boundary = scene.boundaries[i];
    const std::size_t waters_before = waters.size();
    const std::size_t regions_before = regions.size();
    if (const auto* mask = std::get_if<MaskBoundary>(&boundary.form)) {
      reading(fmt::format("/boundaries/{}/file", i),
              [&] { waters.push_back(trace_mask(read_image(mask->file), *mask, boundary.invert, scene, notes)); });
    } else if (const auto* mesh = std::get_if<MeshBoundary>(&boundary.form)) {
      reading(fmt::format("/boundaries/{}/file", i), [&] {
        Region section = cut.surface ? section_of(*mesh, cut.surface, cut.must_cut_all, scene.texels, notes) : Region{};
        section.invert = boundary.invert;
        if (!section.parts.empty()) regions.push_back(std::move(section));
      });
    } else {
      regions.push_back(outline_of(boundary, scene.texels, scene.boundaries.size()));
    }
    if (regions.size() > regions_before) repeat_over_tiles(regions.back(), scene.texels, scene.wraps);
    if (boundary.absorb == 0) continue;
    if (waters.size() > waters_before) absorbing[boundary.absorb].waters.push_back(waters.back());
    if (regions.size() > regions_before) absorbing[boundary.absorb].regions.push_back(regions.back());
  }
  problems.throw_if_any();

  Shore shore = shore_within(merge(std::move(waters), regions, scene.texels), scene, std::move(notes));
  if (shore.line.empty()) refuse_for_no_water(scene, shore);
  shore.terrain = std::move(terrain);
  for (auto& [share, outlines] : absorbing)
    shore.absorbers.push_back({share, merge(std::move(outlines.waters), outlines.regions, scene.texels)});
  return shore;
}

}  // namespace

std::string Shore::notes_as_clauses() const {
  std::string clauses;
  for (const std::string& note : notes) clauses += "; " + note;
  return clauses;
}

Shore find_shore(const Scene& scene) {
  return shore_of(scene, std::nullopt, scene.flow ? Cut{} : Cut{[&](Vec2 /*at*/) { return scene.water.level; }});
}

Shore find_shore(const Scene& scene, const Shore& earlier, const Stream& river, bool is_solved) {
  const auto surface = [&](Vec2 at) { return blend_at(river.surface, scene.texels.to_cells(at)); };
  return shore_of(scene, earlier.terrain, {surface, is_solved});
}

void flood(Shore& shore, Stream stream, Shoreline line, const Scene& scene) {
  Shore flooded = shore_within(merge({std::move(line), std::move(shore.line)}, {}, scene.texels), scene, shore.notes);
  if (flooded.line.empty()) {
    throw InputError("{}: there is no water; give an inlet more discharge, or an outlet a level above the bed",
                     scene.origins.place("/flow"));
  }
  flooded.terrain = std::move(shore.terrain);
  flooded.absorbers = std::move(shore.absorbers);
  flooded.stream = std::make_shared<const Stream>(std::move(stream));
  shore = std::move(flooded);
}

Shore shore_within(Shoreline line, const Scene& scene, std::vector<std::string> notes) {
  const Grid& texels = scene.texels;
  Shore shore;
  // What lies within a speck is smaller still, so it goes too. A piece at a wrapped edge may be part of more.
  const double speck = scene.shore.min_area / (texels.dx() * texels.dy());
  const auto is_on_seam = [&](Vec2 at) {
    return (scene.wraps.east_west && (at.x == 0 || at.x == texels.width)) ||
           (scene.wraps.north_south && (at.y == 0 || at.y == texels.height));
  };
  std::erase_if(line, [](const Ring& ring) { return signed_area(ring) == 0; });
  const std::size_t specks = speck == 0 ? 0 : std::erase_if(line, [&](const Ring& ring) {
    return std::abs(signed_area(ring)) <= speck && std::none_of(ring.begin(), ring.end(), is_on_seam);
  });
  if (specks > 0) notes.push_back(fmt::format("min_area removed {} of the islands and puddles", specks));
  shore.notes = std::move(notes);

  for (const Ring& ring : line) shore.water_share += signed_area(ring) / static_cast<double>(texels.cells());
  shore.wet_centres = centres_in_water(line, texels.width, texels.height);
  shore.line = std::move(line);
  return shore;
}

WaterMask wave_texels(const Scene& scene, const Shore& shore) {
  WaterMask wet = shore.wet_centres;
  seal_thin_land(shore.line, wet);
  if (std::find(wet.values.begin(), wet.values.end(), 1) == wet.values.end()) {
    throw InputError("{}: there is no water as wide as a texel; raise the resolution",
                     scene.origins.place("/boundaries"));
  }
  check_places(scene, wet);
  return wet;
}

}  // namespace ripplebake
