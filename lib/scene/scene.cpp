// From validated JSON to a Scene: the defaults that depend on other keys, and the rules that span several.
#include "scene/scene.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/limits.h"
#include "scene/defaults.h"
#include "scene/drop_defaults.h"
#include "scene/keys.h"
#include "scene/read_flow.h"
#include "scene/read_output.h"
#include "scene/read_sources.h"
#include "scene/terrain_keys.h"
#include "scene/validate.h"
#include "scene/values.h"

namespace ripplebake {
namespace {

using nlohmann::json;

class SceneBuilder {
 public:
  // `written_water` is the water section before defaults.
  SceneBuilder(Document& document, json written_water, bool names_start)
      : document_(document), written_water_(std::move(written_water)), names_start_(names_start) {}

  Scene build() {
    json& root = document_.root;
    root.erase("$schema");
    read_name(root);
    scene_.seed = root["seed"];
    read_domain(root["domain"]);
    scene_.output = read_output(document_, scene_.texels);
    read_probes(root["probes"]);
    check_texel_aspect();
    read_water(root["water"]);
    const json& time = root["time"];
    scene_.time = {time["fps"], time["frames"], time["start"], time["loop"], time["shutter"]};
    read_boundaries(root["boundaries"]);
    if (root.contains("terrain")) scene_.terrain = read_terrain(root["terrain"], document_);
    if (root.contains("flow")) scene_.flow = read_flow(document_, scene_);
    choose_drop_defaults(root["sources"], written_water_.contains("depth"), scene_);
    read_sources(document_, scene_);
    // By then its wake is whole all over the picture.
    if (const Boat* boat = scene_.followed_boat(); boat != nullptr && !names_start_ && !scene_.time.loops)
      root["time"]["start"] = scene_.time.start =
          std::min(std::ceil(boat->start + 2 * length(scene_.texels.size) / boat->speed), 1e7);
    read_fade(root["output"]);
    const json& foam = root["foam"];
    scene_.foam = {foam["half_life"], foam["threshold"], foam["crests"], foam["shores"], foam["contact"]};
    read_light(root["light"]);
    read_shore(root["shore"]);
    warn_of_unused_keys();
    document_.problems.throw_if_any();
    leave_defaults_open(root);
    make_whole_numbers_integers(root);
    scene_.loaded = scene_.resolved = std::make_shared<const json>(std::move(root));
    scene_.layers = document_.layers;
    const std::set inputs(document_.inputs.begin(), document_.inputs.end());
    scene_.inputs.assign(inputs.begin(), inputs.end());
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

  // The depth, the damping and the start follow the waves and the land, so choose_wave_defaults fills in those that
  // the scene leaves out. A clip starts late only if all its sources go on for ever, so that none is missed.
  void leave_defaults_open(json& root) const {
    if (scene_.sources.empty()) {
      root["water"].emplace("depth", kPondDepth);
      root["water"].emplace("damping", kPondDamping);
      return;
    }
    const auto is_steady = [](const json& source) {
      const json& type = source["type"];
      return type == "swell" || type == "wind" || type == "gerstner" ||
             ((type == "rain" || type == "oscillator") && source["start"] == 0 && !source.contains("end"));
    };
    if (!names_start_ && !scene_.time.loops && scene_.has_waves() &&
        std::all_of(root["sources"].begin(), root["sources"].end(), is_steady))
      root["time"].erase("start");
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

    const json& edges = domain["edges"];
    const auto edge = [&](const char* side) -> const json& { return edges.is_string() ? edges : edges[side]; };
    const auto read_axis = [&](const char* side, const char* opposite) {
      if ((edge(side) == "wrap") != (edge(opposite) == "wrap")) {
        refuse("/domain/edges",
               fmt::format("only one of {} and {} wraps, so it has nothing to join; make both \"wrap\", or neither",
                           side, opposite));
      }
      return edge(side) == "wrap";
    };
    scene_.wraps = {read_axis("west", "east"), read_axis("south", "north")};
    scene_.open_sides = {edge("west") == "open", edge("east") == "open", edge("south") == "open",
                         edge("north") == "open"};
  }

  void check_texel_aspect() {
    const Grid& texels = scene_.texels;
    const double aspect = std::max(texels.dx() / texels.dy(), texels.dy() / texels.dx());
    if (scene_.has_waves() && texels.width > 1 && texels.height > 1 && aspect > limits::kTexelAspect) {
      refuse("/domain/resolution", fmt::format("texels {:g} times as long as wide are past the limit of {} for waves; "
                                               "give one number, which makes them square",
                                               aspect, limits::kTexelAspect));
    }
  }

  void read_shore(const json& shore) {
    const Vec2 size = scene_.texels.size;
    scene_.shore = {optional_at<double>(shore, "band"), shore["border"], shore["min_area"],
                    shore.value("foam_width", std::max(size.x, size.y) / 50)};
  }

  // A default is not reported, nor what came with a preset.
  void warn_of_unused_keys() {
    const auto bakes = [&](const char* map) { return scene_.output.bakes(map); };
    const auto warn_unless = [&](bool matters, const std::string& pointer, const json& plain, const char* cause) {
      const json::json_pointer key(pointer);
      if (matters || !document_.root.contains(key) || document_.root[key] == plain) return;
      if (!document_.origins.of(pointer).label.starts_with("preset ")) warn(pointer, cause);
    };
    const bool is_exr = scene_.output.format == Format::exr;
    warn_unless(scene_.has_uneven_bed() || scene_.has_mesh(), "/water/level", 0,
                "has no effect without terrain or a mesh, as heights are measured from it");
    warn_unless(!scene_.terrain && !(scene_.flow && !scene_.flow->rivers.empty()), "/water/depth", kPondDepth,
                "has no effect, as the terrain or the river sets the depth");
    warn_unless(scene_.has_waves(), "/sources", json::array(), "have no effect, as output.maps asks for no wave map");
    warn_unless(scene_.has_waves(), "/time", default_of("time"), "has no effect, as output.maps asks for no wave map");
    warn_unless(scene_.has_waves(), "/water/damping", kPondDamping,
                "has no effect, as output.maps asks for no wave map");
    warn_unless(scene_.has_waves(), "/output/fade", nullptr, "has no effect, as output.maps asks for no wave map");
    warn_unless(bakes("displacement"), "/water/choppiness", 1,
                "has no effect, as output.maps does not ask for displacement");
    warn_unless(!scene_.output.shore_maps.empty(), "/flow/segments", nullptr,
                "has no effect, as output.maps asks for no single image");
    warn_unless(bakes("foam") || bakes("flow_foam"), "/foam", default_of("foam"),
                "has no effect, as output.maps does not ask for foam");
    warn_unless(bakes("caustics"), "/light", default_of("light"),
                "has no effect, as output.maps does not ask for caustics");
    warn_unless(bakes("sdf"), "/shore/band", nullptr, "has no effect, as output.maps does not ask for sdf");
    warn_unless(bakes("shore_foam"), "/shore/foam_width", nullptr,
                "has no effect, as output.maps does not ask for shore_foam");
    warn_unless(bakes("sdf") || bakes("shore_direction") || bakes("shore_foam"), "/shore/border", false,
                "has no effect on these maps");
    const bool has_clip = !scene_.output.wave_maps.empty();
    warn_unless(has_clip, "/output/layout", "sequence", "has no effect, as output.maps asks for no sequence");
    warn_unless(has_clip, "/time/shutter", 0, "has no effect, as output.maps asks for no sequence");
    warn_unless(bakes("flow"), "/output/flow_for", nullptr, "has no effect, as output.maps does not ask for flow");
    if (has_clip && scene_.output.target == Target::unreal && scene_.output.arrangement == Arrangement::sequence)
      warn("/output/layout", "an Unreal material cannot play a sequence, and will show its first frame; use \"atlas\"");
    if (scene_.output.format == Format::png16 &&
        (scene_.output.target == Target::godot || scene_.output.target == Target::godot3 ||
         scene_.output.target == Target::three))
      warn("/output/format", "this target reads only 8 bits of a PNG, which moves zero; use \"png\" or \"exr\"");
    warn_unless(is_exr, "/output/precision", nullptr, "has no effect on a PNG");
    warn_unless(is_exr, "/output/compression", "zip", "has no effect on a PNG");
  }

  void read_water(json& water) {
    const bool classic = water["model"] == "classic";
    scene_.water = {
        .model = classic ? WaveModel::classic : WaveModel::dispersive,
        .speed = water.value("speed", std::sqrt(water["gravity"].get<double>() * water.value("depth", kPondDepth))),
        .depth = water.value("depth", kPondDepth),
        .level = water["level"],
        .damping = water.value("damping", kPondDamping),
        .viscosity = water["viscosity"],
        .surface_tension = water["surface_tension"],
        .density = water["density"],
        .gravity = water["gravity"],
        .choppiness = water["choppiness"]};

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

  void read_boundaries(const json& boundaries) {
    std::size_t points = 0;
    for (const json& item : boundaries) {
      Boundary& boundary = scene_.boundaries.emplace_back();
      boundary.invert = item["invert"];
      boundary.absorb = item["absorb"];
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
        for (const json& hole : item["holes"]) {
          // Outlines that have been simplified are often left with holes of one or two points, and no area.
          if (hole.size() >= 3) points += polygon.holes.emplace_back(to_points(hole)).size();
        }
        boundary.form = std::move(polygon);
      }
    }
    if (points > limits::kShapePoints)
      refuse("/boundaries", fmt::format("{} shape points, more than the limit of 1,000,000", points));
  }

  void read_probes(const json& probes) {
    for (const json& item : probes) {
      const std::string pointer = fmt::format("/probes/{}", scene_.probes.size());
      const Probe probe{item.value("name", fmt::format("probe{}", scene_.probes.size())), to_vec2(item["position"])};
      if (!scene_.texels.contains(probe.position))
        refuse(pointer + "/position", outside_the_domain(probe.position, scene_.texels));
      // A spreadsheet would take these for the start of a formula.
      if (probe.name.empty() || probe.name.find_first_of("=+-@ \t\r\n") == 0)
        refuse(pointer + "/name", "expected a name that does not begin with a space, =, +, - or @");
      for (const Probe& other : scene_.probes) {
        if (other.name == probe.name) refuse(pointer + "/name", "another probe has this name");
      }
      scene_.probes.push_back(probe);
    }
  }

  void read_fade(const json& output) {
    const double shorter = std::min(scene_.texels.size.x, scene_.texels.size.y);
    scene_.output.fade = output.value("fade", scene_.followed_boat() != nullptr ? shorter / 8 : 0);
    if (scene_.output.fade > shorter / 2)
      refuse("/output/fade", fmt::format("expected at most half the domain's shorter side, {:g} m", shorter / 2));
  }

  void read_light(const json& light) {
    const json& chromatic = light["chromatic"];
    scene_.light = {light["azimuth"], light["elevation"], light["sun_size"], light["ior"],
                    chromatic.is_boolean() ? static_cast<double>(chromatic.get<bool>()) : chromatic.get<double>()};
    const json& absorption = light["absorption"];
    for (int i = 0; i < 3; ++i) scene_.light.absorption[i] = absorption.is_array() ? absorption[i] : absorption;
  }

  Document& document_;
  json written_water_;
  bool names_start_;
  Scene scene_;
};

// Waves leave by the edges that the river does, unless the scene says otherwise.
json edges_crossed_by(const json& flow) {
  if (flow.contains("river")) return "open";
  json edges = json::object();
  for (const char* list : {"inlets", "outlets"}) {
    for (const json& port : flow[list]) {
      if (port.contains("edge")) edges[port["edge"].get<std::string>()] = "open";
    }
  }
  for (const char* side : {"west", "east", "south", "north"}) edges.emplace(side, "wall");
  return edges;
}

Scene scene_from(Document document) {
  json written_water = document.root.value("water", json::object());
  // A river with no sources has no waves to show.
  if (json& root = document.root;
      root.contains("flow") && !root.contains("sources") && root.value("output", json::object()).is_object())
    root["output"].emplace("maps", json{"flow"});
  const bool names_edges = document.root.contains("domain") && document.root["domain"].contains("edges");
  const bool names_start = document.root.contains("time") && document.root["time"].contains("start");
  validate(document);
  document.problems.throw_if_any();
  if (document.root.contains("flow") && !names_edges)
    document.root["domain"]["edges"] = edges_crossed_by(document.root["flow"]);
  return SceneBuilder(document, std::move(written_water), names_start).build();
}

}  // namespace

Scene load_scene(const std::string& file_or_preset, const std::vector<std::string>& settings) {
  return scene_from(read_document(file_or_preset, settings));
}

Scene resolved_scene(const json& root, const std::string& label) {
  Document document{root};
  document.origins.assign("", {label, {}});
  return scene_from(std::move(document));
}

}  // namespace ripplebake
