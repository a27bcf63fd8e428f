#include "maps/map.h"

#include <array>

#include "core/error.h"

namespace ripplebake {

const MapKind& map_kind(const std::string& name) {
  static const std::array kKinds = {height_map(), normal_map(), caustics_map(), displacement_map(),
                                    foam_map(),   drift_map(),  motion_map()};
  for (const MapKind& kind : kKinds) {
    if (name == kind.name) return kind;
  }
  throw Failure("there is no map named {}", name);
}

}  // namespace ripplebake
