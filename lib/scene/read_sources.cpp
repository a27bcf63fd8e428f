#include "scene/read_sources.h"

#include <limits>

#include "core/error.h"
#include "core/limits.h"
#include "scene/csv_table.h"
#include "scene/values.h"

namespace ripplebake {
namespace {

using nlohmann::json;

constexpr double kFarthest = 1e9;  // m, and the limits below, as in source_keys.cpp
constexpr double kLatest = 1e7;    // s

// A problem with one of a source's keys, which ends the reading of that source.
struct Refusal {
  std::string key;
  std::string cause;
};

class SourceReader {
 public:
  SourceReader(Document& document, Scene& scene) : document_(document), scene_(scene) {}

  void read_all() {
    json& items = document_.root["sources"];
    std::vector<std::size_t> late;
    for (index_ = 0; index_ < items.size(); ++index_) {
      json& item = items[index_];
      try {
        scene_.sources.push_back(read(item));
      } catch (const Refusal& refusal) {
        document_.problems.add(place(refusal.key), refusal.cause);
      }
      const double begins = item.value("time", item.value("start", 0.0));
      if (!scene_.time.loops && begins > scene_.time.end() + 1e-9) late.push_back(index_);
    }
    if (!scene_.has_waves()) return;
    if (items.empty() && !scene_.flow)
      scene_.warnings.push_back(document_.origins.place("/sources") + ": there are none, so the water stays still");
    if (late.empty()) return;
    index_ = late[0];
    warn("", fmt::format("begins after the last frame, at {:g} s, so it is not seen{}", scene_.time.end(),
                         late.size() > 1 ? fmt::format("; nor are {} more", late.size() - 1) : ""));
  }

 private:
  std::string place(const std::string& key) const {
    return document_.origins.place(fmt::format("/sources/{}{}{}", index_, key.empty() ? "" : "/", key));
  }
  void warn(const std::string& key, const std::string& cause) { scene_.warnings.push_back(place(key) + ": " + cause); }
  void note_change(const char* what, double asked, double given, const char* unit, const char* reason) {
    if (std::abs(given - asked) <= 1e-3 * std::abs(asked)) return;
    if (std::abs(given - asked) > 0.25 * std::abs(asked))
      return warn("", fmt::format("its {} of {:.4g} {} must become {:.4g} to fit the {}; lengthen that", what, asked,
                                  unit, given, reason));
    scene_.notes.push_back(
        fmt::format("source {}: {} {:.4g} {} became {:.4g} to fit the {}", index_, what, asked, unit, given, reason));
  }

  static void forbid(const json& item, std::initializer_list<const char*> keys, const std::string& cause) {
    for (const char* key : keys) {
      if (item.contains(key)) throw Refusal{key, cause};
    }
  }

  std::vector<CsvRow> rows_of(const json& item, const char* key, const std::vector<CsvColumn>& columns) const {
    try {
      return read_csv(item[key].get<std::string>(), columns, scene_.notes);
    } catch (const InputError& error) {
      throw Refusal{key, error.what()};
    }
  }

  Source read(json& item) {
    const std::string type = item["type"];
    if (type == "impulse") return item.contains("file") ? Source(read_impulse_file(item)) : read_impulse(item);
    if (type == "rain") return read_rain(item);
    if (type == "boat") return read_boat(item);
    if (type == "footsteps") return read_footsteps(item);
    if (type == "body") return read_body(item);
    if (type == "oscillator") return read_oscillator(item);
    if (type == "swell") return read_swell(item);
    if (type == "wind") return read_wind(item);
    if (type == "calibration") return Calibration{};
    return read_gerstner(item);
  }

  Vec2 read_position(json& item) const {
    const Grid& domain = scene_.texels;
    const Vec2 centre = domain.origin + 0.5 * domain.size;
    item.emplace("position", json{centre.x, centre.y});
    const Vec2 position = to_vec2(item["position"]);
    if (!domain.contains(position)) throw Refusal{"position", outside_the_domain(position, domain)};
    return position;
  }

  // A drop's radius, or a hull's or a body's half width.
  void warn_if_faint(double radius, const char* key = "radius") {
    const Grid& grid = scene_.texels;
    const double texel = std::max(grid.width > 1 ? grid.dx() : 0, grid.height > 1 ? grid.dy() : 0);
    if (radius >= texel / 2 || !scene_.has_waves() || std::exchange(has_warned_of_faint_drops_, true)) return;
    warn(key,
         fmt::format(
             "too small for texels of {:.3g} m, so most of its waves are too fine to show; raise it or the resolution",
             texel));
  }

  Drop read_impulse(json& item) {
    warn_if_faint(item["radius"]);
    return {read_position(item), item["time"], item["radius"], item["amplitude"], to_shape(item["shape"])};
  }

  DropList read_impulse_file(const json& item) {
    forbid(item, {"position"}, "the file gives the positions; leave out one or the other");
    DropList list;
    for (const CsvRow& row : rows_of(item, "file",
                                     {{"x", -kFarthest, kFarthest},
                                      {"y", -kFarthest, kFarthest},
                                      {"time", 0, kLatest, item["time"].get<double>()},
                                      {"radius", 1e-5, kFarthest, item["radius"].get<double>()},
                                      {"amplitude", -1e4, 1e4, item["amplitude"].get<double>()}})) {
      const std::vector<double>& values = row.values;
      const Drop drop{{values[0], values[1]}, values[2], values[3], values[4], to_shape(item["shape"])};
      if (!scene_.texels.contains(drop.position)) {
        throw Refusal{"file", fmt::format("{}: line {}: {}", item["file"].get<std::string>(), row.line,
                                          outside_the_domain(drop.position, scene_.texels))};
      }
      warn_if_faint(drop.radius);
      list.drops.push_back(drop);
    }
    return list;
  }

  Rain read_rain(const json& item) {
    Rain rain{to_range(item["rate"]),
              to_range(item["radius"]),
              to_range(item["amplitude"]),
              to_shape(item["shape"]),
              item["start"],
              item.value("end", std::numeric_limits<double>::infinity())};
    if (rain.end <= rain.start)
      throw Refusal{"end", fmt::format("expected a time after the rain's start, {:g}", rain.start)};
    if (scene_.time.loops) rain.end = std::min(rain.end, rain.start + scene_.time.length());
    const double duration =
        std::max(0.0, (scene_.time.loops ? rain.end : std::min(rain.end, scene_.time.end())) - rain.start);
    const bool was_within = rain_drops_ <= limits::kRainDrops;
    rain_drops_ += rain.rate.high * scene_.texels.size.x * scene_.texels.size.y * duration;
    if (was_within && rain_drops_ > limits::kRainDrops)
      throw Refusal{"rate",
                    fmt::format("the rain comes to {:.3g} drops, more than the limit of 100,000,000", rain_drops_)};
    warn_if_faint(rain.radius.high);
    return rain;
  }

  // A path repeats if it ends where it began, or at the same place in another tile.
  Path read_path(const json& item) const {
    std::vector<Vec2> points;
    if (item["path"].is_array()) {
      points = to_points(item["path"]);
    } else {
      for (const CsvRow& row : rows_of(item, "path", {{"x", -kFarthest, kFarthest}, {"y", -kFarthest, kFarthest}}))
        points.push_back({row.values[0], row.values[1]});
    }
    points.erase(std::unique(points.begin(), points.end(), [](Vec2 a, Vec2 b) { return length(a - b) < 1e-6; }),
                 points.end());
    if (points.size() < 2) {
      throw Refusal{"path",
                    "it has only one point, so it leads nowhere; add another, or use an \"oscillator\" or an "
                    "\"impulse\" for what stays in one place"};
    }
    const Vec2 size = scene_.texels.size;
    Vec2 gap = points.back() - points.front();
    if (scene_.wraps.east_west) gap.x = std::remainder(gap.x, size.x);
    if (scene_.wraps.north_south) gap.y = std::remainder(gap.y, size.y);
    return {std::move(points), length(gap) < 1e-7};
  }

  Boat read_boat(json& item) {
    const double hull = item["length"];
    item.emplace("beam", hull / 3);
    item.emplace("draft", hull / 20);
    Boat boat{read_path(item), item["speed"], item["start"], hull, item["beam"], item["draft"], item["follow"]};
    warn_if_faint(boat.beam / 6, "beam");
    if (boat.is_followed) {
      check_following(boat);
    } else if (scene_.time.loops) {
      const double clips = boat.path.length() / boat.speed / scene_.time.length();
      const double fitted = !boat.path.repeats() ? clips : clips >= 1 ? std::round(clips) : 1 / std::round(1 / clips);
      if (fitted > limits::kRunInClips) throw Refusal{"path", "it takes more than 1,000 loops to travel; shorten it"};
      note_change("speed", boat.speed, boat.speed * clips / fitted, "m/s", "loop");
      boat.speed *= clips / fitted;
      if (fitted > 1.001) {
        warn("path",
             fmt::format("it takes {:.3g} s, and a boat sets out in every loop of {:.3g} s, so several are seen",
                         fitted * scene_.time.length(), scene_.time.length()));
      }
    }
    return boat;
  }

  void check_following(const Boat& boat) const {
    const auto require = [](bool holds, const char* cause) {
      if (!holds) throw Refusal{"follow", cause};
    };
    require(std::count(scene_.open_sides.begin(), scene_.open_sides.end(), true) == 4,
            "the picture moves over open water, so set domain.edges to \"open\"");
    require(!scene_.has_uneven_bed() && scene_.boundaries.empty(),
            "the picture moves over open water, so it can have no terrain, flow or boundaries");
    require(document_.root["sources"].size() == 1, "a boat that is followed must be the only source");
    const std::vector<Vec2>& points = boat.path.points();
    require(!scene_.time.loops || length(points.back() - points.front()) > (1 - 1e-9) * boat.path.length(),
            "in a loop the boat holds one course, so its path must be straight");
    if (!scene_.texels.contains(points[0])) throw Refusal{"path", outside_the_domain(points[0], scene_.texels)};
  }

  // A foot lands, and is lifted just after the other has landed.
  DropList read_footsteps(const json& item) {
    const Path path = read_path(item);
    const double speed = item["speed"];
    double stride = item["stride"];
    if (path.repeats()) stride = path.length() / (2 * std::max(1.0, std::round(path.length() / stride / 2)));
    note_change("stride", item["stride"], stride, "m", "closed path");
    const double count = std::floor(path.length() / stride + 1e-9) + (path.repeats() ? 0 : 1);
    if (count > limits::kSources)
      throw Refusal{"stride", fmt::format("this makes {:.3g} steps, more than the limit of 1,000,000", count)};
    warn_if_faint(item["radius"]);

    DropList list;
    const Grid& domain = scene_.texels;
    for (int step = 0; step < count; ++step) {
      const double distance = step * stride;
      const double aside = (step % 2 == 0 ? 0.5 : -0.5) * item["width"].get<double>();
      Vec2 position = path.at(distance) + aside * towards(path.heading(distance, stride / 2) + kPi / 2);
      if (scene_.wraps.east_west) position.x = domain.origin.x + wrapped(position.x - domain.origin.x, domain.size.x);
      if (scene_.wraps.north_south) position.y = domain.origin.y + wrapped(position.y - domain.origin.y, domain.size.y);
      if (!domain.contains(position)) continue;
      const Drop fall{position, item["start"].get<double>() + distance / speed, item["radius"], item["amplitude"]};
      list.drops.push_back(fall);
      list.drops.push_back({position, fall.time + 1.2 * stride / speed, fall.radius, -fall.amplitude / 2});
    }
    if (list.drops.empty()) warn("path", "no step of it is within the domain");
    return list;
  }

  std::vector<Keyframe> read_keyframes(const json& item) const {
    std::vector<Keyframe> keyframes;
    if (item["keyframes"].is_array()) {
      for (const json& key : item["keyframes"])
        keyframes.push_back({key["time"], to_vec2(key["position"]), key["position"][2], radians(key["angle"])});
    } else {
      for (const CsvRow& row : rows_of(item, "keyframes",
                                       {{"time", 0, kLatest},
                                        {"x", -kFarthest, kFarthest},
                                        {"y", -kFarthest, kFarthest},
                                        {"z", -kFarthest, kFarthest},
                                        {"angle", -3600, 3600, 0}})) {
        const std::vector<double>& values = row.values;
        keyframes.push_back({values[0], {values[1], values[2]}, values[3], radians(values[4])});
      }
    }
    for (std::size_t i = 1; i < keyframes.size(); ++i) {
      if (keyframes[i].time > keyframes[i - 1].time) continue;
      throw Refusal{"keyframes", fmt::format("the one at {:g} s follows the one at {:g} s; their times must rise",
                                             keyframes[i].time, keyframes[i - 1].time)};
    }
    if (!scene_.time.loops) return keyframes;
    Keyframe again = keyframes[0];
    again.time += scene_.time.length();
    if (keyframes.back().time > again.time + 1e-6) {
      throw Refusal{"keyframes",
                    fmt::format("they span {:g} s, more than the loop's {:g} s; add frames or move them closer",
                                keyframes.back().time - keyframes[0].time, scene_.time.length())};
    }
    if (keyframes.back().time < again.time - 1e-6) keyframes.push_back(again);
    return keyframes;
  }

  Body read_body(json& item) {
    Body body{.keyframes = read_keyframes(item)};
    const std::string not_for_it = fmt::format("is not for a {}", item["shape"].get<std::string>());
    if (item["shape"] == "box") {
      forbid(item, {"radius", "length", "upright"}, not_for_it + ", which has a \"size\"");
      item.emplace("size", json{0.2, 0.2, 0.2});
      body.half_size = 0.5 * to_vec2(item["size"]);
      body.half_height = item["size"][2].get<double>() / 2;
      warn_if_faint(std::min(body.half_size.x, body.half_size.y) / 3, "size");
      return body;
    }
    forbid(item, {"size"}, not_for_it + ", which has a \"radius\"");
    item.emplace("radius", 0.1);
    body.radius = item["radius"];
    warn_if_faint(body.radius / 3);
    if (item["shape"] == "sphere") {
      forbid(item, {"length", "upright"}, not_for_it);
      return body;
    }
    item.emplace("length", 4 * body.radius);
    const double half_axis = item["length"].get<double>() / 2 - body.radius;
    if (half_axis < 0) throw Refusal{"length", "expected at least twice the radius, as it runs from tip to tip"};
    (item.value("upright", false) ? body.half_height : body.half_size.x) = half_axis;
    return body;
  }

  double read_period(const json& item) {
    const double period = 2 * kPi / scene_.time.fitted(2 * kPi / item["period"].get<double>());
    note_change("period", item["period"], period, "s", "loop");
    return period;
  }

  Oscillator read_oscillator(json& item) {
    Oscillator oscillator{{}, {}, read_period(item), item["amplitude"], radians(item["phase"]), item["start"]};
    if (item.contains("line")) {
      forbid(item, {"position"}, "the line gives its place; leave out one or the other");
      oscillator.from = to_vec2(item["line"][0]);
      oscillator.to = to_vec2(item["line"][1]);
    } else {
      oscillator.from = oscillator.to = read_position(item);
    }
    return oscillator;
  }

  Swell read_swell(json& item) {
    constexpr double kMostOblique = 75;
    const std::string name = item["edge"];
    const Side edge = to_side(name);
    if (!scene_.is_open(edge)) {
      throw Refusal{"edge", fmt::format("the {0} edge is closed, so no swell can enter by it; make it \"open\" in "
                                        "domain.edges, as with {{\"{0}\": \"open\"}}",
                                        name)};
    }
    const double inwards = std::array{0, 180, 90, 270}[static_cast<int>(edge)];
    item.emplace("direction", inwards);
    if (std::abs(std::remainder(item["direction"].get<double>() - inwards, 360)) > kMostOblique) {
      throw Refusal{"direction", fmt::format("expected {:g} to {:g} degrees, as it travels away from the {} edge",
                                             inwards - kMostOblique, inwards + kMostOblique, name)};
    }
    return {edge, read_period(item), item["amplitude"], radians(item["direction"]), radians(item["phase"])};
  }

  Wind read_wind(json& item) const {
    const bool is_jonswap = item["spectrum"] == "jonswap";
    if (is_jonswap) {
      item.emplace("peakedness", 3.3);
    } else {
      forbid(item, {"fetch", "peakedness"}, "is only for the \"jonswap\" spectrum");
    }
    return {is_jonswap ? WindSpectrum::jonswap : WindSpectrum::phillips,
            item["speed"],
            radians(item["direction"]),
            radians(item["spread"]),
            item.value("fetch", 0.0),
            item.value("peakedness", 0.0),
            item["shortest"],
            optional_at<double>(item, "height"),
            optional_at<std::string>(item, "mask")};
  }

  Gerstner read_gerstner(const json& item) {
    Gerstner gerstner;
    for (const json& wave : item["waves"]) {
      const std::string key = fmt::format("waves/{}", gerstner.waves.size());
      if (!wave.contains("amplitude") && !wave.contains("steepness"))
        throw Refusal{key, "expected an \"amplitude\", a \"steepness\" or both"};
      const double wavelength = wave["wavelength"];
      const Vec2 size = scene_.texels.size;
      Vec2 cycles = 1 / wavelength * towards(radians(wave["direction"]));  // per metre
      if (scene_.wraps.east_west) cycles.x = std::round(cycles.x * size.x) / size.x;
      if (scene_.wraps.north_south) cycles.y = std::round(cycles.y * size.y) / size.y;
      if (length(cycles) * wavelength < 0.2)
        throw Refusal{key + "/wavelength", "too long to repeat with the tile; shorten it, or enlarge the domain"};
      note_change("wavelength", wavelength, 1 / length(cycles), "m", "tile");
      gerstner.waves.push_back({2 * kPi * cycles,
                                wave.value("amplitude", wave.value("steepness", 0.0) / (2 * kPi * length(cycles))),
                                optional_at<double>(wave, "steepness"), radians(wave["phase"])});
    }
    return gerstner;
  }

  Document& document_;
  Scene& scene_;
  std::size_t index_ = 0;  // of the source being read
  double rain_drops_ = 0;
  bool has_warned_of_faint_drops_ = false;
};

}  // namespace

void read_sources(Document& document, Scene& scene) { SourceReader(document, scene).read_all(); }

std::string outside_the_domain(Vec2 position, const Grid& domain) {
  const Vec2 far = domain.origin + domain.size;
  return fmt::format("({:g}, {:g}) is outside the domain, which spans ({:g}, {:g}) to ({:g}, {:g})", position.x,
                     position.y, domain.origin.x, domain.origin.y, far.x, far.y);
}

}  // namespace ripplebake
