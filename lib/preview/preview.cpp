#include "preview/preview.h"

#include <tbb/task_arena.h>

#include "preview/diagrams.h"
#include "preview/page.h"
#include "preview/renderer.h"

namespace ripplebake {
namespace {

constexpr int kMostFrames = 64;
constexpr int kContactColumns = 4;
constexpr int kContactGap = 4;

bool tiles(const Baked& baked) { return baked.wraps.east_west || baked.wraps.north_south; }

// Up to 16 of the frames shown, by rows, for each map.
class ContactSheets {
 public:
  ContactSheets(const Baked& baked, int frames)
      : baked_(baked), cell_(fitted_size(baked, 256)), stride_(divide_up(frames, 16)) {
    const int count = divide_up(frames, stride_);
    for (const std::string& map : baked.maps()) {
      sheets_[map] = {std::min(count, kContactColumns) * (cell_.x + kContactGap) + kContactGap,
                      divide_up(count, kContactColumns) * (cell_.y + kContactGap) + kContactGap};
    }
  }

  void add_frame(int index, const MapFrame& frame) {
    if (index % stride_ != 0) return;
    const int place = index / stride_;
    for (const auto& [name, map] : frame) {
      sheets_.at(name).paste(map_picture(baked_, name, map, cell_),
                             {kContactGap + place % kContactColumns * (cell_.x + kContactGap),
                              kContactGap + place / kContactColumns * (cell_.y + kContactGap)});
    }
  }

  const Picture& of(const std::string& map) const { return sheets_.at(map); }

 private:
  const Baked& baked_;
  Cell cell_;
  int stride_;
  std::map<std::string, Picture> sheets_;
};

}  // namespace

std::vector<std::string> preview_files(const Baked& baked) {
  std::vector<std::string> files{"index.html", "still.png", "animation.png"};
  for (const std::string& map : baked.maps()) files.push_back(map + ".png");
  if (baked.find("sdf")) files.emplace_back("contours.png");
  if (baked.find("flow")) files.emplace_back("streamlines.png");
  if (tiles(baked)) files.emplace_back("tiles.png");
  return files;
}

std::vector<std::string> make_preview(
    const BakeReader& reader, const std::function<void(const std::string& file, std::span<const std::byte>)>& write) {
  const Baked& baked = reader.baked();
  const Landscape landscape = find_landscape(reader);
  const auto save = [&](const std::string& file, const Picture& picture) {
    write(file, encode_png(picture.view(), ""));
  };

  // With no clip, it shows one period of the ripples that a shader would add.
  const int stride = divide_up(baked.frames, kMostFrames);
  const int frames = baked.has_clip() ? divide_up(baked.frames, stride) : 32;
  const double fps =
      baked.has_clip() ? baked.fps / stride : frames / (baked.find("flow") ? default_look(baked).flow_period : 4);
  const int chosen = frames * 2 / 3;

  const Renderer moving(reader, landscape, oblique_size(baked, 480 * 300), Viewpoint::oblique);
  Page page(reader, landscape, frames, stride);
  ContactSheets contacts(baked, frames);
  std::vector<Picture> animation(frames);
  MapFrame still;
  tbb::parallel_for(0, frames, [&](int index) {
    tbb::this_task_arena::isolate([&] {
      MapFrame frame = reader.frame(index * stride);
      animation[index] = moving.render(frame, index / fps);
      page.add_frame(index, frame);
      contacts.add_frame(index, frame);
      if (index == chosen) still = std::move(frame);
    });
  });

  std::vector<PngView> views(frames);
  std::transform(animation.begin(), animation.end(), views.begin(),
                 [](const Picture& picture) { return picture.view(); });
  write("animation.png", encode_animation(views, fps));
  save("still.png",
       Renderer(reader, landscape, oblique_size(baked, 1440 * 900), Viewpoint::oblique).render(still, chosen / fps));
  if (tiles(baked))
    save("tiles.png",
         Renderer(reader, landscape, fitted_size(baked, 1080), Viewpoint::three_tiles).render(still, chosen / fps));
  for (const auto& named : still) save(named.first + ".png", contacts.of(named.first));
  const Cell large = fitted_size(baked, 1280);
  for (const auto& [name, map] : reader.singles()) save(name + ".png", map_picture(baked, name, map, large));
  if (baked.find("sdf")) save("contours.png", contour_picture(baked, reader.singles().at("sdf"), large));
  if (baked.find("flow"))
    save("streamlines.png", streamline_picture(baked, reader.singles().at("flow"), landscape, large));
  const std::string html = page.html();
  write("index.html", std::as_bytes(std::span(html)));
  return landscape.warnings;
}

}  // namespace ripplebake
