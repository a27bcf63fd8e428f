// Where the water is: the one shoreline that the solver and the maps share.
#pragma once

#include <optional>

#include "scene/scene.h"
#include "shore/ring.h"
#include "shore/stream.h"
#include "shore/terrain.h"
#include "shore/water_mask.h"

namespace ripplebake {

// The boundaries that absorb one share of a wave, and the water that they alone would leave.
struct Absorber {
  double share;
  Shoreline line;
};

struct Shore {
  Shoreline line;
  WaterMask wet_centres;
  double water_share = 0;  // of the domain's area
  std::optional<Terrain> terrain;
  std::shared_ptr<const Stream> stream;
  std::vector<Absorber> absorbers;
  std::vector<std::string> notes;  // how each file was read

  // To end a message with: each note after a semicolon.
  std::string notes_as_clauses() const;
};

// Water is what the terrain and every boundary leave as water. Throws InputError for a file that cannot be read,
// and for a scene with no water.
Shore find_shore(const Scene& scene);

// That cuts meshes at `water.level`, or leaves them out if there is a river. This cuts them at a river's surface. Only
// a solved one must cut every mesh. The terrain is taken from `earlier`.
Shore find_shore(const Scene& scene, const Shore& earlier, const Stream& river, bool is_solved);

// With `flow`, either is only what the boundaries leave. This then makes it the solved river's, whose outline is
// `line`. Throws InputError if that has no water.
void flood(Shore& shore, Stream stream, Shoreline line, const Scene& scene);

// The rest of a Shore, from its line. Specks are removed first.
Shore shore_within(Shoreline line, const Scene& scene, std::vector<std::string> notes);

// The texels that waves move on. Land too thin to cover a centre takes the nearest texel wherever it parts two wet
// ones, so no resolution lets a wave through a wall. Throws InputError if there are none, or a source stands on land.
WaterMask wave_texels(const Scene& scene, const Shore& shore);

}  // namespace ripplebake
