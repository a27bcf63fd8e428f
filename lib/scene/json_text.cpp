#include "scene/json_text.h"

#include <algorithm>
#include <vector>

#include "core/error.h"
#include "core/limits.h"

namespace ripplebake {
namespace {

using nlohmann::json;

// The library's own builder keeps the last of two equal keys without a word, and has no limit on depth.
class Builder final : public nlohmann::json_sax<json> {
 public:
  Builder(json& root, std::string_view text, const std::string& label, Problems& problems)
      : root_(root), text_(text), label_(label), problems_(problems) {}

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
  bool string(string_t& value) override { return add(std::move(value)); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(json::object()); }
  bool start_array(std::size_t /*size*/) override { return open(json::array()); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    Open& object = open_.back();
    object.key = std::move(name);
    if (object.value->contains(object.key)) {
      problems_.add(label_ + ": " + pointer(open_.size()), "repeated key; keep one of them");
    }
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/, const json::exception& error) override {
    const std::string_view before = text_.substr(0, position > 0 ? position - 1 : 0);
    const auto line = 1 + std::count(before.begin(), before.end(), '\n');
    const std::size_t column = before.size() - (before.rfind('\n') + 1) + 1;
    // The library's message begins with its own code and position, and ends with a token of any length.
    std::string_view cause = error.what();
    const std::size_t dash = cause.find(" - ");
    cause.remove_prefix(dash != std::string_view::npos ? dash + 3 : cause.find("] ") + 2);
    cause = cause.substr(0, std::min<std::size_t>(cause.find("; last read"), 160));
    const char* advice = position <= 2                                       ? "; a scene is JSON, saved as UTF-8"
                         : cause.find("backslash") != std::string_view::npos ? "; in a path, write / or two backslashes"
                                                                             : "";
    throw InputError("{}: line {}, column {}: not valid JSON: {}{}", label_, line, column, cause, advice);
  }

 private:
  struct Open {
    json* value;
    std::string key;
  };

  std::string pointer(std::size_t depth) const {
    std::string path;
    for (std::size_t i = 0; i < depth; ++i) {
      path += pointer_step(open_[i].value->is_array() ? std::to_string(open_[i].value->size() - 1) : open_[i].key);
    }
    return path;
  }

  json& next_place() {
    if (open_.empty()) return root_;
    json& parent = *open_.back().value;
    if (parent.is_object()) return parent[open_.back().key];
    if (parent.size() == std::max(limits::kSources, limits::kShapePoints)) {
      throw InputError("{}: {}: more than the limit of 1,000,000 sources or shape points", label_,
                       pointer(open_.size() - 1));
    }
    return parent.emplace_back();
  }

  bool add(json value) {
    next_place() = std::move(value);
    return true;
  }

  bool open(json empty) {
    if (open_.size() == limits::kSceneNesting) {
      throw InputError("{}: {}: nested deeper than the limit of {}", label_, pointer(2), limits::kSceneNesting);
    }
    json& place = next_place();
    place = std::move(empty);
    open_.push_back({&place, {}});
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  json& root_;
  std::string_view text_;
  const std::string& label_;
  Problems& problems_;
  std::vector<Open> open_;
};

}  // namespace

json parse_json(std::string_view text, const std::string& label, Problems& problems) {
  json root;
  Builder builder(root, text, label, problems);
  json::sax_parse(text, &builder, json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
  return root;
}

}  // namespace ripplebake
