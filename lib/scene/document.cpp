#include "scene/document.h"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <fstream>
#include <set>

#include "core/error.h"
#include "core/limits.h"
#include "scene/json_text.h"
#include "scene/presets.h"

namespace ripplebake {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

struct Layer {
  json root = json::object();
  Origin origin;
  std::string stem;
  std::string identity;  // the same however the file was reached
};

// A file wins over a preset of the same name. `wanted_by` begins the message when there is neither.
Layer read_layer(const std::string& name, const fs::path& path, const std::string& wanted_by, Problems& problems) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  Layer layer;
  if (fs::exists(status) && !fs::is_directory(status)) {
    layer.origin = {path.string(), path.parent_path()};
    layer.stem = path.stem().string();
    layer.identity = fs::canonical(path, error).string();
    layer.root = parse_json(read_text(path), layer.origin.label, problems);
  } else if (const std::optional<Preset> preset = find_preset(name)) {
    layer.origin = {"preset " + preset->name, {}};
    layer.stem = preset->name;
    layer.identity = layer.origin.label;
    layer.root = parse_json(preset->text, layer.origin.label, problems);
  } else if (fs::is_directory(status)) {
    throw InputError("{}{}: a folder, where a scene file was expected", wanted_by, path.string());
  } else if (status.type() != fs::file_type::not_found) {
    throw InputError("{}{}: cannot read: {}", wanted_by, path.string(), error.message());
  } else if (path.has_extension()) {
    throw InputError("{}{}: no such file", wanted_by, path.string());
  } else {
    throw InputError("{}{}: no such file or preset; the nearest preset is \"{}\"", wanted_by, name,
                     nearest_preset(name));
  }
  if (!layer.root.is_object()) {
    throw InputError("{}: a scene is an object in {{ }}, but this is {}", layer.origin.label, layer.root.type_name());
  }
  return layer;
}

// Moves into `scene` what only `base` has. Objects merge; anything else in `scene` stands.
void inherit(json& scene, json& base, const std::string& pointer, const Origin& origin, Origins& origins) {
  for (const auto& [key, value] : base.items()) {
    if (!scene.contains(key)) {
      scene[key] = std::move(value);
      origins.assign(pointer + pointer_step(key), origin);
    } else if (value.is_object() && scene[key].is_object()) {
      inherit(scene[key], value, pointer + pointer_step(key), origin, origins);
    }
  }
}

void apply_setting(const std::string& setting, Document& document) {
  const Origin origin{"--set " + setting, {}};
  const std::size_t equals = setting.find('=');
  if (equals == std::string::npos || equals == 0) {
    throw InputError("{}: expected KEY=VALUE, such as water.depth=0.3", origin.label);
  }
  if (std::count(setting.begin(), setting.begin() + equals, '.') >= std::ptrdiff_t{limits::kSceneNesting}) {
    throw InputError("{}: nested deeper than the limit of {}", origin.label, limits::kSceneNesting);
  }
  json* place = &document.root;
  std::string pointer;
  for (std::size_t from = 0; from <= equals;) {
    const std::size_t to = std::min(setting.find('.', from), equals);
    const std::string key = setting.substr(from, to - from);
    from = to + 1;
    std::size_t index = 0;
    const auto [end, error] = std::from_chars(key.data(), key.data() + key.size(), index);
    const bool is_index = error == std::errc() && end == key.data() + key.size();
    if (place->is_null()) {
      *place = is_index ? json::array() : json::object();
      document.origins.assign(pointer, origin);
    }
    if (place->is_array() && (!is_index || index > place->size())) {
      throw InputError("{}: {} is a list of {}, counted from 0, and has no \"{}\"", origin.label, pointer,
                       place->size(), key);
    }
    if (place->is_primitive())
      throw InputError("{}: {} is a {}, and has no \"{}\"", origin.label, pointer, place->type_name(), key);
    pointer += pointer_step(place->is_array() ? std::to_string(index) : key);
    place = place->is_array() ? &(*place)[index] : &(*place)[key];
  }
  if (pointer == "/extends") throw InputError("{}: extends can be given only in a scene file", origin.label);
  const std::string value = setting.substr(equals + 1);
  *place = json::accept(value) ? parse_json(value, origin.label, document.problems) : json(value);
  document.origins.assign(pointer, origin);
}

}  // namespace

// Reads in pieces, since a pipe does not know its size.
std::string read_text(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  for (std::array<char, 65536> piece; file.read(piece.data(), piece.size()) || file.gcount() > 0;) {
    text.append(piece.data(), file.gcount());
    if (text.size() > limits::kSceneBytes)
      throw InputError("{}: larger than the limit of 64 MiB for a scene", path.string());
  }
  if (!file.eof()) throw InputError("{}: cannot read: {}", path.string(), std::generic_category().message(errno));
  return text;
}

fs::path resolve_path(std::string written, const Origin& origin) {
  std::replace(written.begin(), written.end(), '\\', '/');
  return origin.folder / written;
}

Document read_document(const std::string& file_or_preset, const std::vector<std::string>& settings) {
  Document document;
  Layer layer = read_layer(file_or_preset, file_or_preset, "", document.problems);
  document.stem = layer.stem;
  document.origins.assign("", layer.origin);

  std::set<std::string> seen;
  std::string chain;
  for (bool is_top = true;; is_top = false) {
    seen.insert(layer.identity);
    if (fs::path(layer.identity).is_absolute()) document.layers.push_back(fs::absolute(layer.origin.label));
    chain += layer.origin.label + " extends ";
    const json extends = layer.root.value("extends", json());
    const bool has_base = layer.root.erase("extends") > 0;
    if (!is_top) layer.root.erase("name");
    inherit(document.root, layer.root, "", layer.origin, document.origins);
    if (!has_base) break;

    const std::string place = layer.origin.label + ": /extends: ";
    if (!extends.is_string())
      throw InputError("{}expected a preset's name or a path, not {}", place, extends.type_name());
    layer = read_layer(extends, resolve_path(extends, layer.origin), place, document.problems);
    if (seen.contains(layer.identity)) throw InputError("{}a cycle: {}{}", place, chain, layer.origin.label);
  }
  for (const std::string& setting : settings) apply_setting(setting, document);
  return document;
}

}  // namespace ripplebake
