#include "scene/schema.h"

#include <fmt/core.h>

#include "scene/keys.h"

namespace ripplebake {
namespace {

using Json = nlohmann::ordered_json;
using Kind = Type::Kind;

Json schema_of(const Type& type);

// A scene that extends another may leave a key of a plain object to its base. List items are never merged.
Json object_schema(const Type& type, bool may_inherit) {
  Json schema = {{"type", "object"}, {"additionalProperties", false}, {"properties", Json::object()}};
  for (const Key& key : type.keys) {
    Json& property = schema["properties"][key.name] = schema_of(key.type);
    if (!key.meaning.empty()) property["description"] = key.meaning;
    if (key.has_default()) property["default"] = Json::parse(key.fallback);
    if (key.fallback == Key::kRequired && !may_inherit) schema["required"].push_back(key.name);
  }
  return schema;
}

Json schema_of(const Type& type) {
  const auto whole = [](double value) { return static_cast<std::int64_t>(value); };
  switch (type.kind) {
    case Kind::number:
      return {{"type", "number"}, {"minimum", type.low}, {"maximum", type.high}};
    case Kind::integer:
      return {{"type", "integer"}, {"minimum", whole(type.low)}, {"maximum", whole(type.high)}};
    case Kind::boolean:
      return {{"type", "boolean"}};
    case Kind::choice:
      return {{"enum", type.names}};
    case Kind::list:
      return {{"type", "array"},
              {"items", schema_of(type.parts[0])},
              {"minItems", whole(type.low)},
              {"maxItems", whole(type.high)}};
    case Kind::object:
      return object_schema(type, true);
    case Kind::tagged:
    case Kind::either: {
      Json forms = Json::array();
      for (const Type& part : type.parts)
        forms.push_back(type.kind == Kind::tagged ? object_schema(part, false) : schema_of(part));
      return {{"oneOf", forms}};
    }
    default:
      return {{"type", "string"}};
  }
}

void append_tables(const std::string& title, const Type& type, std::string& page) {
  page += fmt::format("\n### {}\n\n| key | value | default | meaning |\n|---|---|---|---|\n", title);
  for (const Key& key : type.keys) {
    if (key.name == "type") continue;
    page += fmt::format("| `{}` | {} | {} | {} |\n", key.name, describe(key.type),
                        key.has_default() ? '`' + key.fallback + '`' : key.fallback, key.meaning);
  }
  for (const Key& key : type.keys) {
    if (key.type.kind == Kind::object && !key.type.is_by_map) append_tables('`' + key.name + '`', key.type, page);
    const Type& list = key.type.kind == Kind::either ? key.type.parts[0] : key.type;
    if (list.kind != Kind::list) continue;
    const Type& item = list.parts[0].kind == Kind::either ? list.parts[0].parts[0] : list.parts[0];
    // A branch has a river's keys, which have just been listed.
    if (item.kind == Kind::object && key.name != "branches") append_tables('`' + key.name + "[]`", item, page);
    if (item.kind != Kind::tagged) continue;
    for (std::size_t form = 0; form < item.parts.size(); ++form) {
      if (item.parts[form].keys.size() == 1) continue;  // it has only its type
      append_tables(fmt::format(R"(`{}[]` with `"type": "{}"`)", key.name, item.names[form]), item.parts[form], page);
    }
  }
}

}  // namespace

std::string scene_json_schema() {
  Json schema = {{"$schema", "https://json-schema.org/draft/2020-12/schema"}, {"title", "ripplebake scene"}};
  schema.update(schema_of(scene_type()));
  schema["anyOf"] = Json::parse(R"([{"required": ["extends"]},
                                    {"required": ["domain"], "properties": {"domain": {"required": ["size"]}}}])");
  return schema.dump(2) + "\n";
}

std::string scene_reference_markdown() {
  std::string page;
  append_tables("Top level", scene_type(), page);
  return page;
}

}  // namespace ripplebake
