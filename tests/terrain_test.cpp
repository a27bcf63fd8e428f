// Terrain and meshes, in the forms that users bring.
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/core.h>
#include <tiffio.h>

#include <assimp/Exporter.hpp>
#include <assimp/Importer.hpp>

#include "core/random.h"
#include "support/images.h"
#include "support/shore_maps.h"

namespace ripplebake::test {
namespace {

// A beach that rises to the north-east, so that no flip or turn of it is the same. The water is at 0.
double beach(Vec2 at) { return 3 * at.x + 4 * at.y - 10; }
double beach_share(Vec2 at) { return (beach(at) + 12) / 30; }  // from 0 to 1

void check_beach(const json& terrain) {
  CAPTURE(terrain.dump());
  const Job distances = shore_job({{"terrain", terrain}}, {80, 60});
  CHECK(worst_error_in_texels(distances, [](Vec2 at) {
          return (beach(at) < 0 ? 1 : -1) * distance_to_segment(at, {0, 2.5}, {10.0 / 3, 0});
        }) < 0.05);
  CHECK(worst_error(shore_job({{"terrain", terrain}}, {80, 60}, "depth"),
                    [](Vec2 at) { return std::max(-beach(at), 0.0); }) < 0.002);
}

// 16-bit samples on the vertices.
std::string raw_bytes(Cell size, bool south_first, bool big_endian, const std::function<double(Vec2)>& stored) {
  std::string bytes;
  for (int j = 0; j < size.y; ++j) {
    for (int i = 0; i < size.x; ++i) {
      const long value =
          std::lround(stored({4.0 * i / (size.x - 1), 3.0 * (south_first ? j : size.y - 1 - j) / (size.y - 1)}));
      bytes += {static_cast<char>(big_endian ? value >> 8 : value), static_cast<char>(big_endian ? value : value >> 8)};
    }
  }
  return bytes;
}

// As GDAL writes one, by libtiff. With `metadata` it is georeferenced.
template <class Sample>
void write_geotiff(const std::string& path, const char* no_data, const std::function<double(Vec2)>& stored,
                   const char* metadata = nullptr) {
  TIFF* tiff = TIFFOpen(path.c_str(), "w");
  constexpr std::uint32_t kPixelScale = 33550;
  const std::array<TIFFFieldInfo, 3> tags{
      {{TIFFTAG_GDAL_NODATA, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, const_cast<char*>("GDALNoDataValue")},
       {TIFFTAG_GDAL_METADATA, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, const_cast<char*>("GDALMetadata")},
       {kPixelScale, 3, 3, TIFF_DOUBLE, FIELD_CUSTOM, 1, 0, const_cast<char*>("ModelPixelScale")}}};
  TIFFMergeFieldInfo(tiff, tags.data(), tags.size());
  if (metadata != nullptr) {
    TIFFSetField(tiff, kPixelScale, std::array{0.01, 0.01, 0.0}.data());
    TIFFSetField(tiff, TIFFTAG_GDAL_METADATA, metadata);
  }
  TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, 400);
  TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, 300);
  TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, static_cast<int>(8 * sizeof(Sample)));
  TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT,
               std::is_unsigned_v<Sample>   ? SAMPLEFORMAT_UINT
               : std::is_integral_v<Sample> ? SAMPLEFORMAT_INT
                                            : SAMPLEFORMAT_IEEEFP);
  TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, 10);
  if (no_data != nullptr) TIFFSetField(tiff, TIFFTAG_GDAL_NODATA, no_data);
  const Plane values = sampled({{}, {4, 3}, 400, 300}, stored);
  for (int y = 0; y < 300; ++y) {
    std::vector<Sample> row(values.row(y), values.row(y) + 400);
    TIFFWriteScanline(tiff, row.data(), y, 0);
  }
  TIFFClose(tiff);
}

// Faces of an OBJ, whose points are given east, north and up.
class Obj {
 public:
  explicit Obj(bool y_is_up = true, double unit = 1) : y_is_up_(y_is_up), unit_(unit) {}

  void face(const std::vector<std::array<double, 3>>& corners) {
    std::string indices = "f";
    for (const auto& [east, north, up] : corners) {
      text +=
          fmt::format("v {} {} {}\n", east / unit_, (y_is_up_ ? up : north) / unit_, (y_is_up_ ? -north : up) / unit_);
      indices += fmt::format(" {}", ++vertices_);
    }
    text += indices + "\n";
  }

  // Upright walls from 1 m below the water to 1 m above.
  void walls(const std::vector<Vec2>& line) {
    for (std::size_t i = 1; i < line.size(); ++i) {
      const Vec2 a = line[i - 1];
      const Vec2 b = line[i];
      face({{a.x, a.y, -1}, {b.x, b.y, -1}, {b.x, b.y, 1}, {a.x, a.y, 1}});
    }
  }

  std::string text;

 private:
  bool y_is_up_;
  double unit_;
  int vertices_ = 0;
};

std::string converted(const std::string& obj, const std::string& format, const std::string& path) {
  Assimp::Importer importer;
  REQUIRE(Assimp::Exporter().Export(importer.ReadFile(obj, aiProcess_Triangulate), format, path) == aiReturn_SUCCESS);
  return path;
}

std::string shore_refusal(const json& keys) {
  return refusal([&] { shore_job(keys); });
}

TEST_SUITE_BEGIN("terrain");

TEST_CASE("one lopsided terrain gives one result in every form") {
  const Workspace workspace;
  write_image(workspace / "a.png", {400, 300, 1, OIIO::TypeDesc::UINT16},
              [](Vec2 at) { return std::vector<float>(1, static_cast<float>(beach_share(at))); });
  check_beach({{"file", workspace / "a.png"}, {"scale", 30}, {"offset", -12}});
  write_image(workspace / "a.exr", {400, 300, 3, OIIO::TypeDesc::FLOAT},
              [](Vec2 at) { return std::vector<float>(3, static_cast<float>(beach(at))); });
  check_beach({{"file", workspace / "a.exr"}});
  write_geotiff<float>(workspace / "float.tif", "-9999", beach);
  check_beach({{"file", workspace / "float.tif"}});
  write_geotiff<std::int16_t>(workspace / "signed.tif", "-32768", [](Vec2 at) { return std::round(1000 * beach(at)); });
  check_beach({{"file", workspace / "signed.tif"}, {"scale", 32.767}});

  const auto unity = [](Vec2 at) { return 65536 * beach_share(at); };
  const json unity_keys = {{"engine", "unity"}, {"scale", 30}, {"offset", -12}};
  const auto with = [](json keys, const json& more) {
    keys.update(more);
    return keys;
  };
  check_beach(with(unity_keys, {{"file", workspace.write("unity.raw", raw_bytes({33, 33}, true, false, unity))}}));
  check_beach(with(unity_keys, {{"file", workspace.write("mac.raw", raw_bytes({33, 33}, true, true, unity))},
                                {"byte_order", "big"}}));
  const auto unreal = [](Vec2 at) { return 32768 + beach(at) * 100 / 8 * 128; };
  check_beach({{"file", workspace.write("unreal.r16", raw_bytes({64, 127}, false, false, unreal))},
               {"engine", "unreal"},
               {"scale", 8},
               {"samples", {64, 127}}});

  for (const bool y_is_up : {true, false}) {
    Obj obj(y_is_up, 0.01);
    obj.face({{-1, -1, beach({-1, -1})}, {5, -1, beach({5, -1})}, {5, 4, beach({5, 4})}, {-1, 4, beach({-1, 4})}});
    obj.face({{0, 0, -99}, {4, 0, -99}, {4, 3, -99}});  // hidden beneath
    check_beach({{"file", workspace.write("beach.obj", obj.text)}, {"up", y_is_up ? "y" : "z"}, {"units", 0.01}});
    if (!y_is_up) continue;
    check_beach({{"file", converted(workspace / "beach.obj", "fbxa", workspace / "beach.fbx")}});  // in centimetres
    check_beach({{"file", converted(workspace / "beach.obj", "glb2", workspace / "beach.glb")}, {"units", 0.01}});
  }
}

TEST_CASE("the water's level moves the shore") {
  const Workspace workspace;
  write_geotiff<float>(workspace / "a.tif", nullptr, [](Vec2 at) { return 100 + at.x; });
  CHECK(
      worst_error_in_texels(shore_job({{"terrain", {{"file", workspace / "a.tif"}}}, {"water", {{"level", 101.234}}}}),
                            [](Vec2 at) { return 1.234 - at.x; }) < 0.05);
  CHECK(has(shore_refusal({{"terrain", {{"file", workspace / "a.tif"}}}}), "spans 100"));
}

TEST_CASE("a signed or georeferenced file is in metres, with its own scale and offset") {
  const Workspace workspace;
  json terrain = {{"file", workspace / "a.tif"}};
  const auto share_under = [&](double level) {
    return shore_job({{"terrain", terrain}, {"water", {{"level", level}}}}).shore.water_share;
  };
  const auto ramp = [](Vec2 at) { return std::floor(100 + 100 * at.x); };
  write_geotiff<std::int16_t>(workspace / "a.tif", nullptr, ramp);
  CHECK(share_under(199.5) == doctest::Approx(0.25).epsilon(1e-3));
  write_geotiff<std::uint16_t>(workspace / "a.tif", nullptr, ramp, "<GDALMetadata/>");
  CHECK(share_under(199.5) == doctest::Approx(0.25).epsilon(1e-3));
  write_geotiff<std::uint16_t>(workspace / "a.tif", nullptr, ramp,
                               R"(<GDALMetadata><Item name="OFFSET" sample="0" role="offset">-30</Item>
                                  <Item name="SCALE" sample="0" role="scale">0.1</Item></GDALMetadata>)");
  CHECK(share_under(-10.05) == doctest::Approx(0.25).epsilon(1e-3));
  const Job job = shore_job({{"terrain", terrain}});
  terrain = (*job.scene.resolved)["terrain"];
  CHECK(share_under(-10.05) == doctest::Approx(0.25).epsilon(1e-3));
  terrain = {{"file", workspace / "a.tif"}, {"scale", 65535}};
  CHECK(share_under(199.5) == doctest::Approx(0.25).epsilon(1e-3));
}

TEST_CASE("a lake that the file holds at exactly the level is water") {
  const Workspace workspace;
  for (const int level : {-28, 0, 1, 80, 1234}) {
    write_geotiff<std::int16_t>(workspace / "a.tif", nullptr, [&](Vec2 at) { return at.x < 2 ? level : level + 9; });
    const Job job =
        shore_job({{"terrain", {{"file", workspace / "a.tif"}, {"scale", 32767}}}, {"water", {{"level", level}}}});
    CHECK(job.shore.water_share == doctest::Approx(0.5).epsilon(0.002));
  }
}

TEST_CASE("missing data is never taken for deep water") {
  const Workspace workspace;
  const auto holed = [](double mark) { return [mark](Vec2 at) { return at.x > 3 ? mark : -2; }; };
  json terrain = {{"file", workspace / "a.tif"}};
  const auto check_hole = [&](double depth) {
    CHECK(worst_error(shore_job({{"terrain", terrain}}, 80, "depth"), [&](Vec2 at) { return at.x > 3 ? depth : 2; }) <
          1e-5);
  };
  write_geotiff<float>(workspace / "a.tif", "-3.4028234663852886e+38", holed(-FLT_MAX));
  check_hole(0);
  write_geotiff<float>(workspace / "a.tif", "nan", holed(NAN));
  check_hole(0);

  write_geotiff<float>(workspace / "a.tif", nullptr, holed(NAN));
  CHECK(has(shore_refusal({{"terrain", terrain}}), "column 300, row 0 is \"nan\""));
  write_geotiff<float>(workspace / "a.tif", nullptr, holed(-9999));
  CHECK(has(shore_refusal({{"terrain", terrain}}), "set terrain.nodata to -9999"));
  terrain["nodata"] = -9999;
  check_hole(0);

  write_geotiff<std::int16_t>(workspace / "a.tif", "-32768", holed(-32768));
  terrain = {{"file", workspace / "a.tif"}, {"scale", 32767}};
  check_hole(0);
  terrain["nodata_elevation"] = -7;
  check_hole(7);
}

TEST_CASE("a terrain that cannot be read for certain is refused with its cause") {
  const Workspace workspace;
  const auto refusal_for = [&](const std::string& name, const std::string& bytes, json keys = json::object()) {
    keys["file"] = workspace.write(name, bytes);
    return shore_refusal({{"terrain", keys}});
  };
  CHECK(has(refusal_for("a.raw", std::string(2 * 33 * 34, 'a')), "a.raw: its 2244 bytes fit no square"));
  CHECK(has(refusal_for("a.raw", std::string(8, 'a'), {{"samples", {30000, 30000}}}), "but it has 8"));
  CHECK(has(refusal_for("a.raw", std::string(8, 'a'), {{"engine", "unreal"}}), "/terrain/scale: missing"));
  CHECK(has(refusal_for("a.raw", std::string(8, 'a'), {{"up", "y"}}), "only for a mesh"));
  CHECK(has(refusal_for("a.raw", raw_bytes({65, 65}, true, true, [](Vec2 at) { return 65536 * beach_share(at); })),
            "byte_order"));
  CHECK(has(refusal_for("a.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n"), "which way is up"));
  CHECK(has(refusal_for("a.fbx", "not a mesh"), "a.fbx: cannot read this mesh"));

  Random random(1);
  write_image(workspace / "photo.png", {8, 8, 3, OIIO::TypeDesc::UINT8}, [&](Vec2) {
    return std::vector{static_cast<float>(random.uniform()), static_cast<float>(random.uniform()), 0.0f};
  });
  CHECK(has(shore_refusal({{"terrain", {{"file", workspace / "photo.png"}}}}), "terrain.channel"));
}

TEST_CASE("a mesh is cut at the water's level") {
  const Workspace workspace;
  Obj obj;
  json mesh = {{"type", "mesh"}, {"file", workspace / "a.obj"}, {"up", "y"}, {"units", 1}};
  const auto cut = [&] {
    workspace.write("a.obj", obj.text);
    return shore_job({{"boundaries", {mesh}}});
  };

  SUBCASE("a pyramid, wherever it is put, in each format") {
    const std::array<Vec2, 5> base = {{{0, 0}, {2, 0}, {2, 1}, {0, 1}, {0, 0}}};
    for (int i = 0; i < 4; ++i) obj.face({{base[i].x, base[i].y, -1}, {base[i + 1].x, base[i + 1].y, -1}, {1, 0.5, 1}});
    const auto at_half_height = [](Vec2 at) { return distance_to_box(at, {1, 0.5}, {1, 0.5}); };
    CHECK(worst_error_in_texels(cut(), at_half_height) < 0.05);
    const json gltf = {{"type", "mesh"}, {"file", converted(workspace / "a.obj", "gltf2", workspace / "a.gltf")}};
    CHECK(worst_error_in_texels(shore_job({{"boundaries", {gltf}}}), at_half_height) < 0.05);

    mesh.update({{"position", {3, 0.5}}, {"angle", 90}, {"elevation", 0.5}});
    CHECK(worst_error_in_texels(cut(), [](Vec2 at) { return distance_to_box(at, {2.5, 1.5}, {0.75, 1.5}); }) < 0.05);
    mesh["elevation"] = 5;
    CHECK(has(refusal([&] { cut(); }), "spans elevations 4 to 6 m"));
  }
  SUBCASE("two pieces that overlap, facing opposite ways") {
    obj.walls({{1, 1}, {2.2, 1}, {2.2, 2}, {1, 2}, {1, 1}});
    obj.walls({{1.8, 1}, {1.8, 2}, {3, 2}, {3, 1}, {1.8, 1}});
    CHECK(worst_error_in_texels(cut(), [](Vec2 at) { return distance_to_box(at, {2, 1.5}, {2, 1}); }) < 0.05);
  }
  SUBCASE("two walls that overlap at a corner which they share") {
    obj.walls({{1, 0.5}, {3, 0.5}, {3, 1.2}, {1, 1.2}, {1, 0.5}});
    obj.walls({{1, 0.5}, {1.8, 0.5}, {1.8, 2.5}, {1, 2.5}, {1, 0.5}});
    CHECK(cut().shore.water_share == doctest::Approx(1 - (2 * 0.7 + 0.8 * 1.3) / 12));
  }
  SUBCASE("a basin, which holds water") {
    obj.walls({{1, 0.5}, {3, 0.5}, {3, 2.5}, {1, 2.5}, {1, 0.5}});
    obj.walls({{1.5, 1}, {2.5, 1}, {2.5, 2}, {1.5, 2}, {1.5, 1}});
    obj.face({{1, 0.5, 1}, {3, 0.5, 1}, {2.5, 1, 1}, {1.5, 1, 1}});
    CHECK(worst_error_in_texels(cut(), [](Vec2 at) {
            return std::max(distance_to_box(at, {2, 1.5}, {2, 2}), -distance_to_box(at, {2, 1.5}, {1, 1}));
          }) < 0.05);
  }
  SUBCASE("a sheet, which is a thin wall") {
    obj.walls({{1, 1}, {2, 2}, {3, 1}});
    CHECK(worst_error_in_texels(cut(), [](Vec2 at) {
            return std::min(distance_to_segment(at, {1, 1}, {2, 2}), distance_to_segment(at, {2, 2}, {3, 1}));
          }) < 0.05);
  }
}

TEST_SUITE_END();

TEST_CASE("real terrains read to their published elevations" * doctest::test_suite("public-images")) {
  const auto note_on = [](const json& terrain, double level) {
    return shore_job({{"terrain", terrain}, {"water", {{"level", level}}}}).shore.notes.at(0);
  };
  const std::string geotiff = note_on({{"file", RIPPLEBAKE_TEST_DATA "/assets/gz_dem_squared.tif"}}, 150);
  CHECK_MESSAGE((has(geotiff, "spans 65.") && has(geotiff, "to 318.")), geotiff);
  CHECK(has(note_on({{"file", RIPPLEBAKE_TEST_DATA "/assets/scrawk_Heights.raw"}, {"scale", 2000}}, 900),
            "1024 by 1024, south row first"));
  CHECK(has(note_on({{"file", RIPPLEBAKE_TEST_DATA "/assets/terrain3d_terrain1.exr"}}, 0.3), "512 by 512"));
}

}  // namespace
}  // namespace ripplebake::test
