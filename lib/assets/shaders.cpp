#include "assets/shaders.h"

#include <fmt/format.h>

#include <kainjow/mustache.hpp>

#include "assets/detail.h"
#include "core/embedded.h"
#include "core/error.h"

namespace ripplebake {

EmbeddedFiles embedded_templates();

namespace {

using nlohmann::json;

// Every shading language reads this as a float.
std::string real(double value) {
  const std::string text = fmt::format("{:.12f}", value + 0.0);
  return text.substr(0, std::max(text.find_last_not_of('0'), text.find('.') + 1) + 1);
}

template <class Values, class Text>
std::string joined(const Values& values, const Text& text_of) {
  std::string all;
  for (const auto& value : values) all += (all.empty() ? "" : ", ") + text_of(value);
  return all;
}

// A map that shaders read, and its value in still water.
struct Role {
  std::string map;
  std::vector<double> still;
};

std::vector<Role> roles_of(const Baked& baked) {
  return {{"height", {0}},
          {"normal", {0, 0, 1}},
          {"displacement", {0, 0, 0}},
          {"caustics", {1, 1, 1}},
          {"foam", {0}},
          {"drift", {0, 0}},
          {"motion", {0, 0}},
          {"flow", {0, 0}},
          {"flow_foam", {0}},
          {"flow_noise", {0}},
          {"surface", {0}},
          {"shore_foam", {0}},
          {"shore_direction", {0, 0}},
          {"sdf", {1e6}},
          {"depth", {baked.depth}},
          {"mask", {1}}};
}

std::optional<BakedChannel> channel_for(const Baked& baked, const Role& role, int channel) {
  const std::optional<BakedChannel> own = baked.find(role.map, channel);
  return own || role.map != "caustics" ? own : baked.find(role.map);
}

bool has_land(const Baked& baked) { return baked.find("mask") || baked.find("sdf") || baked.find("depth"); }

std::string body_of(const Baked& baked, const Role& role) {
  std::string reads;
  std::vector<std::string> parts;
  for (int i = 0; i < std::ssize(role.still); ++i) {
    const std::optional<BakedChannel> found = channel_for(baked, role, i);
    const std::string read = found ? fmt::format("vec4 of_{0} = read_{0}(at, when); ", found->texture->name) : "";
    if (reads.find(read) == std::string::npos) reads += read;
    parts.push_back(found ? fmt::format("of_{}.{}", found->texture->name, "rgba"[found->channel])
                          : real(role.still[i]));
  }
  if (role.map == "normal" && !baked.find("normal", 2))
    parts[2] = fmt::format("sqrt(max(1.0 - {0} * {0} - {1} * {1}, 0.0))", parts[0], parts[1]);
  if (role.map == "surface" && !reads.empty()) parts[0] += fmt::format(" - ({})", real(baked.level));
  if (role.map == "mask" && reads.empty() && baked.find("sdf"))
    return fmt::format("return clamp(0.5 + water_sdf(at, when) / {}, 0.0, 1.0);", real(baked.world.dx()));
  if (role.map == "mask" && reads.empty() && baked.find("depth"))
    return "return min(1000.0 * water_depth(at, when), 1.0);";
  return parts.size() == 1 ? fmt::format("{}return {};", reads, parts[0])
                           : fmt::format("{}return vec{}({});", reads, parts.size(), fmt::join(parts, ", "));
}

json looks_of(const Baked& baked) {
  const Look look = default_look(baked);
  return {{"clip_time", -1.0},
          {"detail_size", look.detail.x},
          {"detail_strength", look.detail.y},
          {"flow_period", look.flow_period},
          {"clarity", look.clarity},
          {"deep_colour", look.deep},
          {"bed_colour", look.bed},
          {"foam_colour", look.foam},
          {"sky_colour", look.sky},
          {"horizon_colour", look.horizon}};
}

std::array<Decode, 4> four_decodes(const BakedTexture& texture) {
  std::array<Decode, 4> decodes{};
  std::copy(texture.decodes.begin(), texture.decodes.end(), decodes.begin());
  return decodes;
}

kainjow::mustache::data to_mustache(const json& value) {
  using kainjow::mustache::data;
  if (value.is_boolean()) return {value.get<bool>()};
  if (!value.is_structured()) return {value.is_string() ? value.get<std::string>() : value.dump()};
  data all(value.is_array() ? data::type::list : data::type::object);
  for (const auto& item : value.items()) {
    if (value.is_array()) {
      all.push_back(to_mustache(item.value()));
    } else {
      all.set(item.key(), to_mustache(item.value()));
    }
  }
  return all;
}

class ShaderValues {
 public:
  ShaderValues(const Baked& baked, Dialect dialect, const std::string& variant)
      : baked_(baked),
        dialect_(dialect),
        is_hlsl_(dialect == Dialect::unity || dialect == Dialect::unreal),
        is_cheap_(variant == "mobile") {
    const bool rows_run_up = dialect == Dialect::web || dialect == Dialect::unity;
    values_ = {{"variant", variant},
               {"identifier", identifier_of(baked)},
               {"is_cheap", is_cheap_},
               {"is_clear", variant == "clear"},
               {"is_sprite", variant == "sprite"},
               {"is_godot3", dialect == Dialect::godot3},
               {"width", real(baked.world.size.x)},
               {"height", real(baked.world.size.y)},
               {"fps", real(baked.fps)},
               {"frames", real(baked.frames)},
               {"after_last", baked.loops ? "0.0" : "first"},
               {"loops", baked.loops},
               {"has_clip", baked.has_clip()},
               {"has_land", has_land(baked)},
               {"has_flow", baked.find("flow").has_value()},
               {"has_displacement", baked.find("displacement", 2).has_value()},
               {"wraps_x", baked.wraps.east_west},
               {"wraps_y", baked.wraps.north_south},
               {"rows_run_up", rows_run_up},
               {"detail_sign", rows_run_up ? "" : "-"},
               {"detail_texels", real(kDetailTexels)},
               {"fetch_detail", fetch("detail_map", false)},
               {"hlsl_words", fill_template("hlsl_words", json::object())},
               {"textures", json::array()}};
  }

  json finish() {
    for (const BakedTexture& texture : baked_.textures) add_texture(texture);
    values_["samplers"].push_back({{"name", "detail_map"}, {"is_array", false}, {"file", detail_file(baked_)}});
    for (const Role& role : roles_of(baked_)) {
      values_["roles"].push_back({{"role", role.map},
                                  {"type", role.still.size() == 1 ? "float" : fmt::format("vec{}", role.still.size())},
                                  {"body", body_of(baked_, role)}});
    }
    const json looks = looks_of(baked_);
    for (const auto& look : looks.items()) {
      const bool is_colour = look.value().is_array();
      const std::string numbers = is_colour ? joined(look.value(), real) : real(look.value());
      values_["looks"].push_back({{"name", look.key()},
                                  {"type", is_colour ? "vec3" : "float"},
                                  {"value", is_colour ? "vec3(" + numbers + ")" : numbers},
                                  {"unity_type", is_colour ? "Vector" : "Float"},
                                  {"unity_value", is_colour ? "(" + numbers + ", 1)" : numbers}});
    }
    values_["shading"] = fill_template("shading", values_);
    values_["lighting"] = fill_template("lighting", values_);
    return std::move(values_);
  }

 private:
  std::string fetch(const std::string& sampler, bool is_array) const {
    const char* place = is_array ? "vec3(uv, frame)" : "uv";
    return is_hlsl_ ? fmt::format("{0}.SampleLevel(sampler{0}, {1}, lod)", sampler, place)
                    : fmt::format("textureLod({}, {}, lod)", sampler, place);
  }

  // How far the pattern moves in this frame, in `at`.
  std::string motion() const {
    const std::optional<BakedChannel> east = baked_.find("motion", 0);
    const std::optional<BakedChannel> north = baked_.find("motion", 1);
    if (!east || !north || is_cheap_) return "vec2(0.0, 0.0)";
    const auto read = [](const BakedChannel& at) {
      return fmt::format("{}_frame(at, first, when.y, false).{}", at.texture->name, "rgba"[at.channel]);
    };
    return fmt::format("vec2({}, {}) / water_size()", read(*east), read(*north));
  }

  void add_texture(const BakedTexture& texture) {
    // Where an importer cannot cut a sheet into layers, it is read as an atlas.
    const bool is_array = texture.is_clip && texture.arrangement == Arrangement::array && dialect_ != Dialect::web &&
                          dialect_ != Dialect::unreal;
    const bool is_atlas = texture.is_clip && !texture.is_sequence() && !is_array;
    const std::array decodes = four_decodes(texture);
    values_["textures"].push_back(
        {{"id", texture.name},
         {"columns", real(texture.size.x)},
         {"rows", real(texture.size.y)},
         {"is_clip", texture.is_clip},
         {"is_atlas", is_atlas},
         {"is_sequence", texture.is_sequence()},
         {"across", real(texture.grid.x)},
         {"down", real(texture.grid.y)},
         {"gutter", real(texture.gutter)},
         {"inset", texture.gutter > 0 ? "0.0" : "0.5"},
         {"log_size", real(std::log2(std::max(texture.size.x, texture.size.y)))},
         // A coarser level of an atlas would blend its frames.
         {"coarsest", real(is_atlas ? std::floor(std::log2(std::max(texture.gutter, 1))) : 14)},
         {"fetch", fetch(texture.name + "_map", is_array)},
         {"fetch_next", fetch(texture.name + "_next", false)},
         {"moved", motion()},
         {"offsets", joined(decodes, [](Decode decode) { return real(decode.offset); })},
         {"scales", joined(decodes, [](Decode decode) { return real(decode.scale); })}});
    values_["samplers"].push_back(
        {{"name", texture.name + "_map"}, {"is_array", is_array}, {"file", texture.files[0]}});
    if (texture.is_sequence())
      values_["samplers"].push_back(
          {{"name", texture.name + "_next"}, {"is_array", false}, {"file", texture.files[0]}});
  }

  const Baked& baked_;
  Dialect dialect_;
  bool is_hlsl_;
  bool is_cheap_;
  json values_;
};

}  // namespace

Look default_look(const Baked& baked) {
  const double depth = baked.find("depth") ? baked.range_of("depth").high / 2 : baked.depth;
  const double speed = std::max(-baked.range_of("flow").low, baked.range_of("flow").high);
  const bool has_waves = baked.find("normal").has_value();
  // Beside baked waves, the detail begins where their texels end.
  const double detail_size =
      has_waves ? 48 * baked.world.dx() : std::clamp(8 * depth, 16 * baked.world.dx(), 256 * baked.world.dx());
  return {{detail_size, has_waves ? std::min(0.02 * detail_size, 0.09) : 0.22},
          std::clamp((speed > 0 ? 1.4 : 2.5) * depth, 0.5, 4.0),
          std::clamp(detail_size / std::max(speed, 1e-3), 0.8, 4.0)};
}

json shader_values(const Baked& baked, Dialect dialect, const std::string& variant) {
  return ShaderValues(baked, dialect, variant).finish();
}

json script_values(const Baked& baked) {
  const Range surface = baked.find("surface") ? baked.range_of("surface") : Range{baked.level, baked.level};
  json values = {{"name", baked.name},
                 {"identifier", identifier_of(baked)},
                 {"frames", baked.frames},
                 {"fps", baked.fps},
                 {"loop", baked.loops},
                 {"size", {baked.world.size.x, baked.world.size.y}},
                 {"wraps", {baked.wraps.east_west, baked.wraps.north_south}},
                 {"has_clip", baked.has_clip()},
                 {"has_land", has_land(baked)},
                 {"has_flow", baked.find("flow").has_value()},
                 {"has_displacement", baked.find("displacement", 2).has_value()},
                 {"middle_level", (surface.low + surface.high) / 2 - baked.level},
                 {"bed_level", (baked.find("surface") ? surface.low : 0) -
                                   (baked.find("depth") ? baked.range_of("depth").high : baked.depth)},
                 {"looks", looks_of(baked)}};
  const auto add = [&](const BakedTexture& texture, bool repeats) {
    json& entry = values["textures"].emplace_back(json{{"id", texture.name},
                                                       {"files", texture.files},
                                                       {"size", {texture.size.x, texture.size.y}},
                                                       {"grid", {texture.grid.x, texture.grid.y}},
                                                       {"gutter", texture.gutter},
                                                       {"is_clip", texture.is_clip},
                                                       {"is_sequence", texture.is_sequence()},
                                                       {"repeats", repeats}});
    for (const Decode& decode : four_decodes(texture)) {
      entry["scales"].push_back(decode.scale);
      entry["offsets"].push_back(decode.offset);
    }
  };
  for (const BakedTexture& texture : baked.textures) add(texture, baked.wraps.east_west || baked.wraps.north_south);
  add({"detail", {detail_file(baked)}, {kDetailTexels, kDetailTexels}}, true);
  for (const Role& role : roles_of(baked)) {
    for (int i = 0; i < std::ssize(role.still); ++i) {
      const std::optional<BakedChannel> found = channel_for(baked, role, i);
      values["roles"][role.map].push_back(found ? json::array({found->texture->name, found->channel})
                                                : json(role.still[i]));
    }
  }
  return values;
}

json web_shaders(const Baked& baked, const std::vector<std::string>& variants) {
  json shaders;
  for (const std::string& variant : variants) {
    const json values = shader_values(baked, Dialect::web, variant);
    shaders[variant] = {{"vertex", fill_template("web_vertex", values)},
                        {"fragment", fill_template("web_fragment", values)}};
  }
  return shaders;
}

std::string fill_template(const std::string& stem, const json& values) {
  const EmbeddedFiles files = embedded_templates();
  kainjow::mustache::mustache form{std::string(
      std::find_if(files.begin(), files.end(), [&](const EmbeddedFile& file) { return file.stem == stem; })->bytes)};
  form.set_custom_escape([](const std::string& text) { return text; });
  std::string text = form.render(to_mustache(values));
  if (!form.is_valid()) throw Failure("the template {} is broken: {}", stem, form.error_message());
  return text;
}

std::string as_literal(const json& value) {
  std::string literal;
  for (const char letter : value.dump(-1, ' ', false, json::error_handler_t::replace))
    literal += letter == '<' ? "\\u003c" : std::string(1, letter);
  return literal;
}

std::string identifier_of(const Baked& baked) {
  std::string identifier = baked.name.substr(0, 48);
  std::replace_if(
      identifier.begin(), identifier.end(),
      [](unsigned char letter) { return letter > 127 || std::isalnum(letter) == 0; }, '_');
  return identifier;
}

std::string detail_file(const Baked& baked) { return baked.name + "_detail.png"; }

}  // namespace ripplebake
