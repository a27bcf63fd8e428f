#include "assets/engine_files.h"

#include <fmt/format.h>

#include <random>

#include "assets/detail.h"
#include "assets/mesh_text.h"
#include "assets/shaders.h"

namespace ripplebake {
namespace {

using nlohmann::json;

class EngineWriter {
 public:
  EngineWriter(const Baked& baked, const std::function<std::string(const std::string&)>& read)
      : baked_(baked), read_(read) {}

  std::vector<EngineFile> write(Target target) {
    const std::vector<std::byte> detail = detail_png();
    files_.push_back({detail_file(baked_), {reinterpret_cast<const char*>(detail.data()), detail.size()}, {}});
    if (target == Target::unity) write_unity();
    if (target == Target::unreal) write_unreal();
    if (target == Target::godot || target == Target::godot3) write_godot(target == Target::godot3);
    if (target == Target::blender)
      add_code(baked_.name + "_blender.py",
               fill_template("blender", {{"python_bake", python_literal(script_values(baked_))}}));
    if (target == Target::three) {
      add_code(
          baked_.name + "_three.js",
          fill_template("three", {{"web_bake", as_literal(script_values(baked_))},
                                  {"web_shaders", as_literal(web_shaders(baked_, {"water", "mobile", "sprite"}))}}));
    }
    return std::move(files_);
  }

 private:
  // It holds the bake's constants, so any other text is out of date.
  void add_code(const std::string& path, const std::string& text) { files_.push_back({path, text, {text}}); }

  // A Python string that holds the JSON.
  static std::string python_literal(const json& values) {
    return as_literal(values.dump(-1, ' ', true, json::error_handler_t::replace));
  }

  std::string shader_file(const std::string& variant, const char* extension) const {
    return fmt::format("{}_water{}.{}", baked_.name, variant == "water" ? "" : "_" + variant, extension);
  }

  std::string add_quad() {
    constexpr int kQuads = 128;
    const Vec2 size = baked_.world.size;
    files_.push_back({baked_.name + "_quad.obj",
                      grid_mesh({kQuads, kQuads},
                                [&](int i, int j) {
                                  const Vec2 uv{1.0 * i / kQuads, 1.0 * j / kQuads};
                                  return MeshCorner{{(uv.x - 0.5) * size.x, (uv.y - 0.5) * size.y}, 0, uv};
                                }),
                      {}});
    return files_.back().path;
  }

  // Calls `visit(file, values for its import settings)`.
  template <class Visit>
  void for_each_image(const Visit& visit) const {
    const auto values = [](bool is_array, Cell grid) {
      return json{{"is_texture", true},
                  {"is_array", is_array},
                  {"grid_across", is_array ? grid.x : 1},
                  {"grid_down", is_array ? grid.y : 1}};
    };
    visit(detail_file(baked_), values(false, {}));
    for (const BakedTexture& texture : baked_.textures) {
      for (const std::string& file : texture.files)
        visit(file, values(texture.is_clip && texture.arrangement == Arrangement::array, texture.grid));
    }
  }

  // The lines of `text` that begin with any of `keys`, after any spaces.
  static std::vector<std::string> lines_with(const std::string& text, std::initializer_list<const char*> keys) {
    std::vector<std::string> lines;
    for (const char* key : keys) {
      if (const std::size_t at = text.find(key); at != std::string::npos)
        lines.push_back(text.substr(at, text.find('\n', at) - at));
    }
    return lines;
  }

  // Returns the file's GUID, which is the one that it already has, if any.
  std::string add_meta(const std::string& file, json values) {
    constexpr std::size_t kDigits = 32;
    const std::string old = read_(file + ".meta");
    const std::size_t at = old.find("guid: ");
    std::string guid = at == std::string::npos ? "" : old.substr(at + 6, kDigits);
    if (guid.size() != kDigits || guid.find_first_not_of("0123456789abcdef") != std::string::npos)
      guid = fmt::format("{:08x}{:08x}{:08x}{:08x}", entropy_(), entropy_(), entropy_(), entropy_());
    values["guid"] = guids_[file] = guid;
    const std::string text = fill_template("unity_meta", values);
    files_.push_back(
        {file + ".meta", text, lines_with(text, {"sRGBTexture", "textureShape", "flipbookRows", "flipbookColumns"})});
    return guid;
  }

  void write_unity() {
    for_each_image([&](const std::string& file, const json& values) { add_meta(file, values); });
    add_quad();
    json values;
    for (const std::string variant : {"water", "clear", "mobile", "sprite"}) {
      values = shader_values(baked_, Dialect::unity, variant);
      add_code(shader_file(variant, "shader"), fill_template("unity_shader", values));
      values["shader_guid"] = add_meta(shader_file(variant, "shader"), json::object());
      std::vector<std::string> textures;
      for (json& sampler : values["samplers"]) sampler["guid"] = textures.emplace_back(guids_.at(sampler["file"]));
      files_.push_back({shader_file(variant, "mat"), fill_template("unity_material", values), textures});
    }
    for (const BakedTexture& texture : baked_.textures) {
      if (!texture.is_sequence()) continue;
      std::string guids;
      for (const std::string& file : texture.files) guids += as_literal(guids_.at(file)) + ", ";
      values["sequences"].push_back({{"id", texture.name}, {"guids", guids}});
    }
    if (values.contains("sequences"))
      add_code(fmt::format("Ripplebake_{}.cs", identifier_of(baked_)), fill_template("unity_player", values));
  }

  void write_unreal() {
    json values = script_values(baked_);
    values["mesh"] = add_quad();
    values["is_deep"] = baked_.is_deep;
    for (const std::string variant : {"water", "mobile", "sprite"}) {
      values["shaders"][variant] = shader_file(variant, "hlsl");
      add_code(shader_file(variant, "hlsl"),
               fill_template("unreal_node", shader_values(baked_, Dialect::unreal, variant)));
    }
    add_code(baked_.name + "_unreal.py", fill_template("unreal_import", {{"python_bake", python_literal(values)}}));
  }

  void write_godot(bool is_godot3) {
    for_each_image([&](const std::string& file, json values) {
      values["is_godot3"] = is_godot3;
      const std::string text = fill_template("godot_import", values);
      files_.push_back(
          {file + ".import", text, lines_with(text, {"importer=", "slices/horizontal", "slices/vertical"})});
    });
    const char* extension = is_godot3 ? "shader" : "gdshader";
    json values;
    for (const std::string variant : {"clear", "mobile", "sprite", "water"}) {
      values = shader_values(baked_, is_godot3 ? Dialect::godot3 : Dialect::godot, variant);
      add_code(shader_file(variant, extension), fill_template("godot_shader", values));
    }

    json sequences;
    for (const BakedTexture& texture : baked_.textures) {
      if (texture.is_sequence()) sequences[texture.name] = texture.files;
    }
    const auto relative = [](const std::string& file) { return as_literal("./" + file); };
    std::vector<std::string> images;
    int number = 2;  // after the shader and the script
    for (json& sampler : values["samplers"]) {
      sampler.update({{"number", ++number},
                      {"quoted_file", relative(sampler["file"])},
                      {"godot_type", sampler["is_array"] ? (is_godot3 ? "TextureArray" : "CompressedTexture2DArray")
                                                         : (is_godot3 ? "Texture" : "Texture2D")}});
      images.push_back(sampler["name"]);
    }
    const std::string player = baked_.name + "_player.gd";
    const auto reach = [&](const char* map) { return std::max(-baked_.range_of(map).low, baked_.range_of(map).high); };
    values.update({{"q", is_godot3 ? "" : "\""},
                   {"shader_file", relative(shader_file("water", extension))},
                   {"player_file", relative(player)},
                   {"has_sequence", !sequences.is_null()},
                   {"sequence_files", as_literal(sequences)},
                   {"godot_setter", is_godot3 ? "set_shader_param" : "set_shader_parameter"},
                   {"tallest", fmt::format("{:.2f}", std::min(reach("height") + reach("displacement") +
                                                                  reach("surface") + std::abs(baked_.level),
                                                              16384.0))}});
    if (!sequences.is_null()) add_code(player, fill_template("godot_player", values));
    // As the editor writes it, but for the brackets, inside which Godot 3 puts spaces.
    values["plane"] = images.emplace_back(fmt::format("{:g}, {:g}", baked_.world.size.x, baked_.world.size.y));
    files_.push_back({baked_.name + ".tscn", fill_template("godot_scene", values), images});
  }

  const Baked& baked_;
  const std::function<std::string(const std::string&)>& read_;
  std::vector<EngineFile> files_;
  std::map<std::string, std::string> guids_;
  std::random_device entropy_;
};

}  // namespace

std::vector<EngineFile> engine_files(const Baked& baked, Target target,
                                     const std::function<std::string(const std::string& path)>& read) {
  if (target == Target::generic) return {};
  return EngineWriter(baked, read).write(target);
}

}  // namespace ripplebake
