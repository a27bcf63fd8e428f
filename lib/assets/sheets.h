// How frames are laid out on a sheet, and which layouts would fit a limit.
#pragma once

#include "assets/texture.h"

namespace ripplebake {

// The grid that `frames` fill exactly, and whose sheet has the shortest longer side. `cell` includes any gutter.
Cell squarest_grid(int frames, Cell cell);

// Gives each sheet its grid. Throws InputError, with layouts that would fit, if the frames do not fill the grid asked
// for, or a texture is too large for the target.
void arrange_sheets(Textures& plan, const Scene& scene, int frames);

struct FittingLayout {
  int frames;
  Cell resolution;  // of the domain
  Cell grid;
  Cell sheet;    // of a map at that resolution
  double bytes;  // of all the textures, on a GPU
};

// The names of GPU texture formats, and their bits a texel.
const std::map<std::string, double>& texture_formats();

// For a few counts of frames near that `asked` for, the highest resolution whose sheets fit the target and the budget.
std::vector<FittingLayout> fitting_layouts(const Textures& plan, const Scene& scene, int asked, double budget_bytes,
                                           double bits_per_texel);

// "64 frames of 256 by 256, as 8 by 8"
std::string describe(const FittingLayout& layout);

}  // namespace ripplebake
