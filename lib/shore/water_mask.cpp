#include "shore/water_mask.h"

#include <algorithm>

#include "core/error.h"
#include "shore/image_mask.h"
#include "shore/outline.h"
#include "shore/scan.h"

namespace ripplebake {
namespace {

void check_impulses(const Scene& scene, const WaterMask& wet, Problems& problems) {
  for (std::size_t i = 0; i < scene.sources.size(); ++i) {
    const Drop* impulse = std::get_if<Drop>(&scene.sources[i]);
    if (impulse == nullptr) continue;
    const Cell texel = scene.texels.cell_at(impulse->position);
    if (wet.at(texel.x, texel.y) != 0) continue;
    problems.add(scene.origins.place(fmt::format("/sources/{}/position", i)),
                 fmt::format("({:g}, {:g}) is on land, in column {}, row {} of the picture; move it into the water",
                             impulse->position.x, impulse->position.y, texel.x, texel.y));
  }
}

}  // namespace

Shore find_shore(const Scene& scene) {
  Shore shore{WaterMask(scene.texels.width, scene.texels.height, 1), 0, {}};
  Problems problems;
  for (std::size_t i = 0; i < scene.boundaries.size(); ++i) {
    const Boundary& boundary = scene.boundaries[i];
    if (const auto* mask = std::get_if<MaskBoundary>(&boundary.form)) {
      try {
        shore.notes.push_back(cut_out_mask(*mask, boundary.invert, shore.wet));
      } catch (const InputError& error) {
        problems.add(scene.origins.place(fmt::format("/boundaries/{}/file", i)), error.what());
      }
    } else {
      cut_out_region(outline_of(boundary, scene.texels), shore.wet);
    }
  }
  problems.throw_if_any();

  const auto wet_texels = std::count(shore.wet.values.begin(), shore.wet.values.end(), 1);
  shore.water_share = static_cast<double>(wet_texels) / static_cast<double>(scene.texels.cells());
  if (wet_texels == 0) {
    std::string read_as;
    for (const std::string& note : shore.notes) read_as += "; " + note;
    throw InputError(
        "{}: the boundaries leave no water. A shape is land, white or opaque in a mask is water, and \"invert\" swaps "
        "either{}",
        scene.origins.place("/boundaries"), read_as);
  }
  check_impulses(scene, shore.wet, problems);
  problems.throw_if_any();
  return shore;
}

}  // namespace ripplebake
