// From validated JSON to a Scene: the defaults that depend on other keys, and the rules that span several.
#include "scene/scene.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "core/limits.h"
#include "scene/keys.h"
#include "scene/terrain_keys.h"
#include "scene/validate.h"
#include "scene/values.h"

namespace ripplebake {
namespace {

using nlohmann::json;

class SceneBuilder {
 public:
  // `written_water` is the water section before defaults.
  SceneBuilder(Document& document, json written_water)
      : document_(document), written_water_(std::move(written_water)) {}

  Scene build() {
    json& root = document_.root;
    root.erase("$schema");
    read_name(root);
    scene_.seed = root["seed"];
    read_output(root["output"]);
    read_domain(root["domain"]);
    read_water(root["water"]);
    read_timing(root["time"]);
    read_boundaries(root["boundaries"]);
    read_sources(root["sources"]);
    read_light(root["light"]);
    read_shore(root["shore"]);
    if (root.contains("terrain")) read_ground(root["terrain"]);
    warn_of_unused_keys();
    document_.problems.throw_if_any();
    scene_.resolved = std::make_shared<const json>(std::move(root));
    scene_.origins = std::move(document_.origins);
    return std::move(scene_);
  }

 private:
  void refuse(const std::string& pointer, const std::string& cause) {
    document_.problems.add(document_.origins.place(pointer), cause);
  }
  void warn(const std::string& pointer, const std::string& cause) {
    scene_.warnings.push_back(document_.origins.place(pointer) + ": " + cause);
  }

  void read_name(json& root) {
    constexpr std::size_t kLongestName = 200;  // bytes; file systems allow 255, and the map and frame follow
    if (!root.contains("name")) root["name"] = document_.stem;
    const std::string& name = scene_.name = root["name"];
    const auto is_unsafe = [](unsigned char letter) { return letter < ' ' || letter == '/' || letter == '\\'; };
    if (name.empty() || name == "." || name == ".." || name.size() > kLongestName ||
        std::any_of(name.begin(), name.end(), is_unsafe)) {
      refuse(
          "/name",
          fmt::format(
              "expected a name fit for a file: 1 to {} bytes, not \".\" or \"..\", with no slash or control character",
              kLongestName));
    } else if (root["name"].dump(-1, ' ', false, json::error_handler_t::ignore) !=
               root["name"].dump(-1, ' ', false, json::error_handler_t::replace)) {
      refuse("/name",
             "the name is not valid UTF-8, so the manifest could not list the files; give the scene a \"name\"");
    }
  }

  void read_domain(json& domain) {
    const Vec2 size = to_vec2(domain["size"]);
    json& resolution = domain["resolution"];
    if (resolution.is_number()) {
      const double per_metre = resolution.get<double>() / std::max(size.x, size.y);
      resolution = {std::max(1L, std::lround(size.x * per_metre)), std::max(1L, std::lround(size.y * per_metre))};
    }
    scene_.texels = {to_vec2(domain["origin"]), size, resolution[0], resolution[1]};

    const Grid& texels = scene_.texels;
    const double aspect = std::max(texels.dx() / texels.dy(), texels.dy() / texels.dx());
    if (has_waves() && texels.width > 1 && texels.height > 1 && aspect > limits::kTexelAspect) {
      refuse("/domain/resolution", fmt::format("texels {:g} times as long as wide are past the limit of {} for waves; "
                                               "give one number, which makes them square",
                                               aspect, limits::kTexelAspect));
    }

    const json& edges = domain["edges"];
    const auto edge = [&](const char* side) -> const json& { return edges.is_string() ? edges : edges[side]; };
    const auto read_axis = [&](const char* side, const char* opposite) {
      if ((edge(side) == "wrap") != (edge(opposite) == "wrap")) {
        refuse("/domain/edges", fmt::format("{} and {} must both wrap, or neither", side, opposite));
      }
      return edge(side) == "wrap";
    };
    scene_.wraps = {read_axis("west", "east"), read_axis("south", "north")};
    if (has_waves() &&
        (edge("west") != "wall" || edge("east") != "wall" || edge("south") != "wall" || edge("north") != "wall")) {
      refuse_with_waves("/domain/edges", "edges other than \"wall\"");
    }
  }

  bool has_waves() const { return !scene_.output.wave_maps.empty(); }

  void refuse_with_waves(const std::string& pointer, const std::string& what) {
    refuse(pointer, fmt::format("this version has {} only for the shore maps, not for \"{}\"; change output.maps", what,
                                scene_.output.wave_maps[0]));
  }

  void read_ground(json& terrain) {
    scene_.terrain = read_terrain(terrain, document_);
    if (has_waves()) refuse_with_waves("/terrain", "terrain");
  }

  void read_shore(const json& shore) {
    const Vec2 size = scene_.texels.size;
    scene_.shore = {optional_at<double>(shore, "band"), shore["border"], shore["min_area"],
                    shore.value("foam_width", std::max(size.x, size.y) / 50)};
  }

  // A default is not reported, nor what came with a preset.
  void warn_of_unused_keys() {
    const auto bakes = [&](const char* map) {
      const json& maps = document_.root["output"]["maps"];
      return std::find(maps.begin(), maps.end(), map) != maps.end();
    };
    const auto warn_unless = [&](bool matters, const std::string& pointer, const json& plain, const char* cause) {
      const json::json_pointer key(pointer);
      if (matters || !document_.root.contains(key) || document_.root[key] == plain) return;
      if (!document_.origins.of(pointer).label.starts_with("preset ")) warn(pointer, cause);
    };
    const bool has_mesh = std::any_of(scene_.boundaries.begin(), scene_.boundaries.end(), [](const Boundary& each) {
      return std::holds_alternative<MeshBoundary>(each.form);
    });
    const bool is_exr = scene_.output.format == Format::exr;
    warn_unless(scene_.terrain || has_mesh, "/water/level", 0,
                "has no effect without terrain or a mesh, as heights are measured from it");
    warn_unless(!scene_.terrain, "/water/depth", 0.5, "has no effect, as the terrain sets the depth");
    warn_unless(has_waves(), "/sources", json::array(), "have no effect, as output.maps asks for no wave map");
    warn_unless(bakes("caustics"), "/light", default_of("light"),
                "has no effect, as output.maps does not ask for caustics");
    warn_unless(bakes("sdf"), "/shore/band", nullptr, "has no effect, as output.maps does not ask for sdf");
    warn_unless(bakes("shore_foam"), "/shore/foam_width", nullptr,
                "has no effect, as output.maps does not ask for shore_foam");
    warn_unless(bakes("sdf") || bakes("shore_direction") || bakes("shore_foam"), "/shore/border", false,
                "has no effect on these maps");
    warn_unless(is_exr, "/output/precision", nullptr, "has no effect on a PNG");
    warn_unless(is_exr, "/output/compression", "zip", "has no effect on a PNG");
  }

  void read_water(json& water) {
    const bool classic = water["model"] == "classic";
    scene_.water = {
        .model = classic ? WaveModel::classic : WaveModel::dispersive,
        .speed = water.value("speed", std::sqrt(water["gravity"].get<double>() * water["depth"].get<double>())),
        .depth = water["depth"],
        .level = water["level"],
        .damping = water["damping"],
        .viscosity = water["viscosity"],
        .surface_tension = water["surface_tension"],
        .density = water["density"],
        .gravity = water["gravity"]};

    std::vector<std::string> unused = {"speed"};
    if (classic) {
      unused = {"surface_tension", "density", "gravity"};
      if (!water.contains("speed")) written_water_.erase("gravity");
      water["speed"] = scene_.water.speed;
    }
    for (const std::string& key : unused) {
      water.erase(key);
      if (!written_water_.contains(key)) continue;
      warn("/water/" + key, classic ? "has no effect on the classic model, whose waves all travel at water.speed"
                                    : R"(has no effect on the dispersive model; set "model": "classic" to use it)");
    }
  }

  void read_timing(const json& time) {
    scene_.time = {time["fps"], time["frames"], time["start"]};
    if (time["loop"]) refuse("/time/loop", "expected false: this version cannot bake loops");
  }

  void read_boundaries(const json& boundaries) {
    std::size_t points = 0;
    for (const json& item : boundaries) {
      Boundary& boundary = scene_.boundaries.emplace_back();
      boundary.invert = item["invert"];
      if (item.contains("points")) points += item["points"].size();
      if (item["type"] == "mask") {
        boundary.form = MaskBoundary{item["file"].get<std::string>(), to_channel(item["channel"]), item["threshold"]};
      } else if (item["type"] == "circle") {
        boundary.form = CircleBoundary{to_vec2(item["center"]), item["radius"]};
      } else if (item["type"] == "box") {
        boundary.form = BoxBoundary{to_vec2(item["center"]), to_vec2(item["size"]), item["angle"]};
      } else if (item["type"] == "mesh") {
        boundary.form = MeshBoundary{item["file"].get<std::string>(), to_placement(item), item["elevation"]};
      } else if (item["type"] == "wall") {
        boundary.form = WallBoundary{to_points(item["points"]), item["width"]};
      } else {
        PolygonBoundary polygon{to_points(item["points"]), {}};
        for (const json& hole : item["holes"]) points += polygon.holes.emplace_back(to_points(hole)).size();
        boundary.form = std::move(polygon);
      }
    }
    if (points > limits::kShapePoints)
      refuse("/boundaries", fmt::format("{} shape points, more than the limit of 1,000,000", points));
  }

  void read_sources(json& sources) {
    std::vector<std::size_t> late;
    for (std::size_t i = 0; i < sources.size(); ++i) {
      json& item = sources[i];
      scene_.sources.push_back(item["type"] == "rain" ? Source(read_rain(item, i)) : Source(read_impulse(item, i)));
      if (item.value("time", item.value("start", 0.0)) > scene_.time.end() + 1e-9) late.push_back(i);
    }
    if (!has_waves()) return;
    warn_of_faint_drops();
    if (sources.empty()) warn("/sources", "there are none, so the water stays still");
    if (!late.empty()) {
      warn(fmt::format("/sources/{}", late[0]),
           fmt::format("begins after the last frame, at {:g} s, so it is not seen{}", scene_.time.end(),
                       late.size() > 1 ? fmt::format("; nor are {} more", late.size() - 1) : ""));
    }
  }

  void warn_of_faint_drops() {
    const double texel = std::min(scene_.texels.dx(), scene_.texels.dy());
    for (std::size_t i = 0; i < scene_.sources.size(); ++i) {
      const Rain* rain = std::get_if<Rain>(&scene_.sources[i]);
      if ((rain != nullptr ? rain->radius.high : std::get<Drop>(scene_.sources[i]).radius) >= texel / 2) continue;
      return warn(
          fmt::format("/sources/{}/radius", i),
          fmt::format(
              "under half a texel of {:.3g} m, so most of its rings are too fine to show; raise it or the resolution",
              texel));
    }
  }

  Drop read_impulse(json& item, std::size_t index) {
    const Grid& grid = scene_.texels;
    if (const Vec2 centre = grid.origin + 0.5 * grid.size; !item.contains("position"))
      item["position"] = {centre.x, centre.y};
    const Drop drop{to_vec2(item["position"]), item["time"], item["radius"], item["amplitude"],
                    to_shape(item["shape"])};
    if (!grid.contains(drop.position)) {
      const Vec2 far = grid.origin + grid.size;
      refuse(fmt::format("/sources/{}/position", index),
             fmt::format("({:g}, {:g}) is outside the domain, which spans ({:g}, {:g}) to ({:g}, {:g})",
                         drop.position.x, drop.position.y, grid.origin.x, grid.origin.y, far.x, far.y));
    }
    return drop;
  }

  Rain read_rain(const json& item, std::size_t index) {
    const Rain rain{to_range(item["rate"]),
                    to_range(item["radius"]),
                    to_range(item["amplitude"]),
                    to_shape(item["shape"]),
                    item["start"],
                    item.value("end", std::numeric_limits<double>::infinity())};
    if (rain.end <= rain.start) {
      refuse(fmt::format("/sources/{}/end", index),
             fmt::format("expected a time after the rain's start, {:g}", rain.start));
    }
    const double duration = std::max(0.0, std::min(rain.end, scene_.time.end()) - rain.start);
    const bool was_within = rain_drops_ <= limits::kRainDrops;
    rain_drops_ += rain.rate.high * scene_.texels.size.x * scene_.texels.size.y * duration;
    if (was_within && rain_drops_ > limits::kRainDrops) {
      refuse(fmt::format("/sources/{}/rate", index),
             fmt::format("the rain comes to {:.3g} drops, more than the limit of 100,000,000", rain_drops_));
    }
    return rain;
  }

  void read_light(const json& light) {
    const json& chromatic = light["chromatic"];
    scene_.light = {light["azimuth"], light["elevation"], light["sun_size"], light["ior"],
                    chromatic.is_boolean() ? static_cast<double>(chromatic.get<bool>()) : chromatic.get<double>()};
  }

  void read_output(const json& output) {
    for (std::size_t i = 0; i < output["maps"].size(); ++i) {
      const std::string map = output["maps"][i];
      const bool needs_waves = std::count(wave_map_names().begin(), wave_map_names().end(), map) > 0;
      std::vector<std::string>& maps = needs_waves ? scene_.output.wave_maps : scene_.output.shore_maps;
      if (std::find(maps.begin(), maps.end(), map) == maps.end()) {
        maps.push_back(map);
      } else {
        refuse(fmt::format("/output/maps/{}", i), fmt::format("\"{}\" is listed twice", map));
      }
    }
    scene_.output.format = output["format"] == "exr"   ? Format::exr
                           : output["format"] == "png" ? Format::png
                                                       : Format::png16;
    if (has_waves() && scene_.output.format != Format::exr) refuse_with_waves("/output/format", "PNG");
    if (output.contains("precision"))
      scene_.output.precision = output["precision"] == "half" ? Precision::half : Precision::single;
    const json& compression = output["compression"];
    scene_.output.compression = compression == "zip"   ? Compression::zip
                                : compression == "piz" ? Compression::piz
                                                       : Compression::none;
  }

  Document& document_;
  json written_water_;
  Scene scene_;
  double rain_drops_ = 0;
};

}  // namespace

Scene load_scene(const std::string& file_or_preset, const std::vector<std::string>& settings) {
  Document document = read_document(file_or_preset, settings);
  json written_water = document.root.value("water", json::object());
  validate(document);
  document.problems.throw_if_any();
  return SceneBuilder(document, std::move(written_water)).build();
}

}  // namespace ripplebake
