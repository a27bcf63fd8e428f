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
    throw InputError("{}: there is no water, as no terrain lies below water.level, {:g} m{}",
                     scene.origins.place("/terrain"), scene.water.level, read_as);
  }
  throw InputError(
      "{}: the boundaries leave no water. A shape is land, white or opaque in a mask is water, and \"invert\" swaps "
      "either{}",
      scene.origins.place("/boundaries"), read_as);
}

void check_impulses(const Scene& scene, const WaterMask& wet) {
  Problems problems;
  for (std::size_t i = 0; i < scene.sources.size(); ++i) {
    const Drop* impulse = std::get_if<Drop>(&scene.sources[i]);
    if (impulse == nullptr) continue;
    const Cell texel = scene.texels.cell_at(impulse->position);
    if (wet.at(texel.x, texel.y) != 0) continue;
    problems.add(scene.origins.place(fmt::format("/sources/{}/position", i)),
                 fmt::format("({:g}, {:g}) is on land, in column {}, row {} of the picture; move it into the water",
                             impulse->position.x, impulse->position.y, texel.x, texel.y));
  }
  problems.throw_if_any();
}

}  // namespace

std::string Shore::notes_as_clauses() const {
  std::string clauses;
  for (const std::string& note : notes) clauses += "; " + note;
  return clauses;
}

Shore find_shore(const Scene& scene) {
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
  std::optional<Terrain> terrain;
  if (scene.terrain) {
    reading("/terrain/file", [&] {
      terrain.emplace(*scene.terrain, scene.texels);
      notes.push_back(terrain->note());
      waters.push_back(terrain->water_below(scene.water.level, scene.texels, scene.wraps));
    });
  }
  for (std::size_t i = 0; i < scene.boundaries.size(); ++i) {
    const Boundary& boundary = scene.boundaries[i];
    if (const auto* mask = std::get_if<MaskBoundary>(&boundary.form)) {
      reading(fmt::format("/boundaries/{}/file", i),
              [&] { waters.push_back(trace_mask(read_image(mask->file), *mask, boundary.invert, scene, notes)); });
    } else if (const auto* mesh = std::get_if<MeshBoundary>(&boundary.form)) {
      reading(fmt::format("/boundaries/{}/file", i), [&] {
        regions.push_back(section_of(*mesh, scene.water.level, scene.texels, notes));
        regions.back().invert = boundary.invert;
      });
    } else {
      regions.push_back(outline_of(boundary, scene.texels, scene.boundaries.size()));
    }
  }
  problems.throw_if_any();

  Shore shore = shore_within(merge(std::move(waters), regions, scene.texels), scene, std::move(notes));
  if (shore.line.empty()) refuse_for_no_water(scene, shore);
  shore.terrain = std::move(terrain);
  return shore;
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
  check_impulses(scene, wet);
  return wet;
}

}  // namespace ripplebake
