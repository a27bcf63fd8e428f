// Shapes and artists' masks, into texels of water and land.
#include <OpenImageIO/imagebuf.h>

#include "core/random.h"
#include "core/text.h"
#include "image/read_image.h"
#include "shore/neighbours.h"
#include "support/images.h"
#include "support/simulation.h"

namespace ripplebake::test {
namespace {

WaterMask mask_of(const json& boundary, const json& resolution = {80, 60}) {
  const Scene scene =
      scene_of({{"domain", {{"size", {4, 3}}, {"resolution", resolution}}}, {"boundaries", {boundary}}});
  return wave_texels(scene, find_shore(scene));
}

int differences(const WaterMask& wet, const std::function<bool(Vec2)>& is_land) {
  const Plane land =
      sampled({{}, {4, 3}, wet.width, wet.height}, [&](Vec2 at) { return static_cast<double>(is_land(at)); });
  int count = 0;
  for (std::size_t i = 0; i < wet.values.size(); ++i)
    count += static_cast<int>((wet.values[i] == 0) != (land.values[i] == 1));
  return count;
}

// Whether water joins the west edge to the east, through cells' sides.
bool is_passable(const WaterMask& wet) {
  WaterMask left = wet;
  std::vector<Cell> open;
  open.reserve(wet.height);
  for (int y = 0; y < wet.height; ++y) open.push_back({0, y});
  while (!open.empty()) {
    const auto [x, y] = open.back();
    open.pop_back();
    if (x < 0 || y < 0 || y >= wet.height || left.at(x, y) == 0) continue;
    if (x == wet.width - 1) return true;
    left.at(x, y) = 0;
    open.insert(open.end(), {{x + 1, y}, {x - 1, y}, {x, y + 1}, {x, y - 1}});
  }
  return false;
}

// Land in the north-west and along the south: no flip or turn of it is the same.
bool lopsided_land(Vec2 at) { return (at.x < 1 && at.y > 2) || (at.y < 0.5 && at.x < 3); }

float lopsided(Vec2 at) { return lopsided_land(at) ? 0 : 1; }
std::vector<float> grey(Vec2 at) { return {lopsided(at)}; }

TEST_SUITE_BEGIN("shore");

TEST_CASE("a shape's land is the texels whose centres it covers") {
  const json circle = {{"type", "circle"}, {"center", {1.01, 2.02}}, {"radius", 0.71}};
  const auto in_circle = [](Vec2 at) { return length(at - Vec2{1.01, 2.02}) < 0.71; };
  CHECK(differences(mask_of(circle), in_circle) == 0);

  json pond = circle;
  pond["invert"] = true;
  CHECK(differences(mask_of(pond), [&](Vec2 at) { return !in_circle(at); }) == 0);

  // Turned a quarter, counter-clockwise or not, the long side runs north; at 30 degrees the sense shows.
  const json box = {{"type", "box"}, {"center", {2, 1.5}}, {"size", {2, 0.5}}, {"angle", 30}};
  CHECK(differences(mask_of(box), [](Vec2 at) {
          const Vec2 from = at - Vec2{2, 1.5};
          return std::abs(from.x * std::sqrt(0.75) + from.y / 2) < 1 &&
                 std::abs(from.y * std::sqrt(0.75) - from.x / 2) < 0.25;
        }) <= 4);  // a corner that pokes between two centres takes a texel

  const json wall = {{"type", "wall"}, {"width", 0.4}, {"points", {{1, 1}, {3, 1}, {2, 1}, {2, 2}}}};
  CHECK(differences(mask_of(wall), [](Vec2 at) {
          return std::min(length(at - Vec2{std::clamp(at.x, 1.0, 3.0), 1}),
                          length(at - Vec2{2, std::clamp(at.y, 1.0, 2.0)})) < 0.2;
        }) == 0);
}

TEST_CASE("a polygon and its holes may wind either way") {
  json outline = {{1, 0.5}, {3, 0.5}, {3, 2.5}, {1, 2.5}};
  json holes = {{{1.5, 1}, {2.2, 1}, {2.2, 2}, {1.5, 2}}, {{2, 1}, {2, 2}, {2.5, 2}, {2.5, 1}}};
  for (int turn = 0; turn < 2; ++turn) {
    CHECK(differences(mask_of({{"type", "polygon"}, {"points", outline}, {"holes", holes}}), [](Vec2 at) {
            const double reach = std::max(std::abs(at.x - 2), std::abs(at.y - 1.5));
            return reach < 1 && reach > 0.5;
          }) == 0);
    std::reverse(outline.begin(), outline.end());
  }
}

TEST_CASE("land thinner than a texel still parts the water") {
  const Workspace workspace;
  Random random(1);
  for (int trial = 0; trial < 100; ++trial) {
    const double south = random.uniform(1, 3);
    const double north = random.uniform(1, 3);
    const json resolution = {std::floor(random.uniform(8, 90)), std::floor(random.uniform(8, 90))};
    CAPTURE(trial);
    CHECK_FALSE(is_passable(mask_of({{"type", "wall"}, {"points", {{south, 0}, {2, 1.3}, {north, 3}}}}, resolution)));
    CHECK_FALSE(is_passable(
        mask_of({{"type", "polygon"}, {"points", {{south, 0}, {south + 1e-3, 0}, {north + 1e-3, 3}, {north, 3}}}},
                resolution)));

    // A line one pixel thick, in a mask that is finer than the texels or coarser.
    const int height = trial % 2 == 0 ? 300 : 12;
    const double pixel = 3.0 / height;
    write_image(workspace / "line.png", {height * 4 / 3, height, 1, OIIO::TypeDesc::UINT8}, [&](Vec2 at) {
      return std::vector{std::abs(at.x - std::lerp(south, north, at.y / 3)) <= pixel / 2 ? 0.0f : 1.0f};
    });
    CHECK_FALSE(is_passable(mask_of({{"type", "mask"}, {"file", workspace / "line.png"}}, resolution)));
  }
  CHECK(is_passable(mask_of({{"type", "wall"}, {"points", {{2, 0}, {2, 2.8}}}})));
}

TEST_CASE("one lopsided mask gives one result in every form") {
  const Workspace workspace;
  const auto check_form = [&](const std::string& name, const OIIO::ImageSpec& spec,
                              const std::function<std::vector<float>(Vec2)>& pixel, json keys = json::object()) {
    CAPTURE(name);
    write_image(workspace / name, spec, pixel);
    keys.update({{"type", "mask"}, {"file", workspace / name}});
    CHECK(differences(mask_of(keys), lopsided_land) == 0);
  };
  const auto bytes = [](int channels) { return OIIO::ImageSpec(80, 60, channels, OIIO::TypeDesc::UINT8); };
  const auto rgb = [](Vec2 at) { return std::vector(3, lopsided(at)); };
  for (const char* name : {"a.png", "a.tif", "a.tga", "a.jpg", "a.exr"}) check_form(name, bytes(1), grey);
  for (const char* name : {"b.png", "b.tif", "b.tga", "b.jpg", "b.exr", "b.bmp"}) check_form(name, bytes(3), rgb);
  for (const char* name : {"alpha.png", "alpha.tif", "alpha.tga", "alpha.exr"}) {
    check_form(name, bytes(4), [](Vec2 at) { return std::vector{0.0f, 0.1f, 0.2f, lopsided(at)}; });
  }
  check_form("opaque.png", bytes(4), [](Vec2 at) {
    return std::vector{lopsided(at), lopsided(at), lopsided(at), 1.0f};
  });
  check_form("deep.png", {80, 60, 1, OIIO::TypeDesc::UINT16},
             [](Vec2 at) { return std::vector{0.499f + 0.002f * lopsided(at)}; });
  check_form("fine.png", {560, 180, 1, OIIO::TypeDesc::UINT8}, grey);
  check_form("negative.png", bytes(1), [](Vec2 at) { return std::vector{1 - lopsided(at)}; }, {{"invert", true}});
  check_form("dim.png", bytes(1), [](Vec2 at) { return std::vector{0.2f * lopsided(at)}; }, {{"threshold", 0.1}});
  check_form("green.png", bytes(3),
             [](Vec2 at) {
               return std::vector{1.0f, lopsided(at), 1.0f};
             },
             {{"channel", "green"}});

  check_form("exact.png", bytes(1), [](Vec2 at) { return std::vector{1 - lopsided(at)}; },
             {{"invert", true}, {"threshold", 0}});
  check_form("red.gif", bytes(3), [](Vec2 at) { return std::vector{1 - lopsided(at), lopsided(at), lopsided(at)}; });
  OIIO::ImageSpec tiled = bytes(1);
  tiled.tile_width = tiled.tile_height = 16;
  for (const char* name : {"tiled.exr", "tiled.tif"}) check_form(name, tiled, grey);
  OIIO::ImageSpec one_bit = bytes(1);
  one_bit["oiio:BitsPerSample"] = 1;
  check_form("bits.tif", one_bit, grey);

  OIIO::ImageSpec overscan(100, 70, 1, OIIO::TypeDesc::HALF);
  overscan.x = -13;
  overscan.y = -4;
  overscan.full_width = 80;
  overscan.full_height = 60;
  check_form("overscan.exr", overscan, grey);

  // Stored on its side, with a tag that says to turn it clockwise.
  OIIO::ImageSpec sideways(60, 80, 1, OIIO::TypeDesc::UINT8);
  sideways["Orientation"] = 6;
  check_form("sideways.jpg", sideways, [](Vec2 at) { return grey({at.y / 3 * 4, 3 - at.x / 4 * 3}); });

  fs::rename(workspace / "a.png", workspace / "png.jpg");
  fs::rename(workspace / "a.jpg", workspace / "jpeg.png");
  for (const char* name : {"png.jpg", "jpeg.png"})
    CHECK(differences(mask_of({{"type", "mask"}, {"file", workspace / name}}), lopsided_land) == 0);
}

TEST_CASE("an image that is cut short, empty or too large is refused with its name") {
  const Workspace workspace;
  Random random(2);
  for (const char* name : {"cut.png", "cut.jpg", "cut.exr", "cut.tga", "cut.tif", "cut.bmp"}) {
    write_image(workspace / name, {200, 150, 3, OIIO::TypeDesc::UINT8},
                [&](Vec2) { return std::vector(3, static_cast<float>(random.uniform())); });
    fs::resize_file(workspace / name, fs::file_size(workspace / name) * 2 / 3);
    const std::string message = refusal([&] { read_image(workspace / name); });
    CHECK_MESSAGE((has(message, name) && has(message, "truncated")), (name + (": " + message)));
  }
  CHECK(has(refusal([&] { read_image(workspace.write("empty.png", "")); }), "empty.png: the file is empty"));
  CHECK(has(refusal([&] { read_image(workspace.write("words.png", "not a picture")); }), "words.png"));
  for (const char* name : {"wide.png", "wide.tif"}) {
    write_image(workspace / name, {32'769, 1, 1, OIIO::TypeDesc::UINT8}, grey);
    CHECK(has(refusal([&] { read_image(workspace / name); }), "limit of 32,768"));
  }
}

TEST_CASE("clearance is the distance to land in king's moves") {
  Random random(4);
  WaterMask wet(37, 23, 1);
  std::vector<Cell> land(5);
  for (Cell& cell : land) {
    cell = {static_cast<int>(random.uniform(0, 37)), static_cast<int>(random.uniform(0, 23))};
    wet.at(cell.x, cell.y) = 0;
  }
  Raster<float> expected(37, 23, 99);
  for (int y = 0; y < 23; ++y) {
    for (int x = 0; x < 37; ++x) {
      for (const Cell cell : land)
        expected.at(x, y) = std::min<float>(expected.at(x, y), std::max(std::abs(x - cell.x), std::abs(y - cell.y)));
    }
  }
  CHECK((clearance_of(wet).values == expected.values));
}

TEST_SUITE_END();

TEST_CASE("every public image reads as OpenImageIO's whole-picture reader gives it" *
          doctest::test_suite("public-images")) {
  int files = 0;
  for (const auto& entry : fs::recursive_directory_iterator(RIPPLEBAKE_TEST_DATA "/images")) {
    const std::string extension = lower_case(entry.path().extension().string());
    if (extension != ".png" && extension != ".tif" && extension != ".tga" && extension != ".exr") continue;
    CAPTURE(entry.path().string());
    ++files;
    if (entry.path().filename() == "Rec709_YC.exr") {
      CHECK(has(refusal([&] { read_image(entry.path()); }), "ubsampled"));
      continue;
    }
    OIIO::ImageSpec hints;
    hints["oiio:UnassociatedAlpha"] = 1;
    OIIO::ImageBuf whole(entry.path().string(), 0, 0, nullptr, &hints);
    REQUIRE(whole.read(0, 0, true, OIIO::TypeDesc::FLOAT));
    const OIIO::ImageSpec& spec = whole.spec();
    const Image image = read_image(entry.path());
    REQUIRE((image.width() == spec.full_width && image.height() == spec.full_height));
    int wrong = 0;
    const auto compare = [&](int channel, int their_channel) {
      for (int y = 0; y < image.height(); y += 3) {
        for (int x = 0; x < image.width(); ++x) {
          const float expected = whole.getchannel(spec.full_x + x, spec.full_y + y, 0, their_channel);
          wrong += static_cast<int>(std::abs(image.sample(x, y, channel) - expected) >
                                    1e-6 * std::max(1.0f, std::abs(expected)));
        }
      }
    };
    compare(0, 0);
    if (spec.alpha_channel > 0) compare(image.colour_channels(), spec.alpha_channel);
    CHECK(wrong == 0);
  }
  CHECK(files > 100);
}

TEST_CASE("a real map of the world is about two thirds water, with Antarctica in the south" *
          doctest::test_suite("public-images")) {
  const WaterMask wet =
      mask_of({{"type", "mask"}, {"file", RIPPLEBAKE_TEST_DATA "/assets/ld40_water_mask.png"}}, {800, 400});
  CHECK(static_cast<double>(std::count(wet.values.begin(), wet.values.end(), 1)) / (800 * 400) ==
        doctest::Approx(0.65).epsilon(0.04).scale(1));
  CHECK(wet.at(400, 2) == 1);
  CHECK(wet.at(400, 390) == 0);
}

}  // namespace
}  // namespace ripplebake::test
