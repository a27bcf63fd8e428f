// A lit picture of the water over its bed: the sky's reflection by Fresnel, the sun's glint, the bed by refraction
// with its caustics, colour by depth, and foam.
#pragma once

#include "assets/shaders.h"
#include "preview/landscape.h"

namespace ripplebake {

enum class Viewpoint { oblique, three_tiles };

// Of a picture with about so many pixels, which the domain fills from that viewpoint.
Cell oblique_size(const Baked& baked, int pixels);

class Renderer {
 public:
  // Both must outlive it. All that does not move is worked out here, once.
  Renderer(const BakeReader& reader, const Landscape& landscape, Cell size, Viewpoint viewpoint);

  Picture render(const MapFrame& frame, double seconds) const;

 private:
  // What a pixel sees with the water at rest.
  struct Sight {
    float east = 0;  // from 0 to 1 over the domain
    float north = 0;
    Vec3 ray;
    float width = 0;  // m of surface
    float cover = 0;
    Vec3 beside;  // the colour of what is not water
  };
  struct Maps;

  Sight look(Vec3 eye, Vec3 ray, float spread) const;
  Vec3 land_colour(float east, float north, float step) const;
  Vec3 bed_colour(float east, float north, float width) const;
  Vec3 sky(Vec3 ray) const;
  Vec3 ripples(const Maps& maps, float east, float north, float seconds) const;
  Vec3 shade(const Sight& sight, const Maps& maps, float seconds) const;

  const BakeReader& reader_;
  const Landscape& landscape_;
  Look look_;
  float width_;  // m, of the domain
  float height_;
  MapPicture detail_;
  Raster<Sight> sights_;
};

}  // namespace ripplebake
