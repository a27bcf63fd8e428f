#include "scene/defaults.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/text.h"

namespace ripplebake {

using nlohmann::json;

// By way of text, so that it is the very number that the same digits in a scene would be.
double two_digits(double value) { return json::parse(fmt::format("{:.1e}", value)); }

std::string default_note(const std::string& pointer, const std::string& value, const std::string& reason) {
  return fmt::format("{} is {} by default: {}", replaced(pointer.substr(1), "/", "."), value, reason);
}

bool DefaultChoices::is_open(const std::string& pointer) const {
  return !scene_.resolved->contains(json::json_pointer(pointer));
}

void DefaultChoices::choose(const std::string& pointer, double value, const std::string& unit,
                            const std::string& reason) {
  values_.emplace_back(pointer, value);
  if (!reason.empty())
    scene_.notes.push_back(
        default_note(pointer, fmt::format("{:g}{}{}", value, unit.empty() ? "" : " ", unit), reason));
}

void DefaultChoices::apply() {
  if (values_.empty()) return;
  json root = *scene_.resolved;
  for (const auto& [pointer, value] : values_) make_whole_numbers_integers(root[json::json_pointer(pointer)] = value);
  scene_.resolved = std::make_shared<const json>(std::move(root));
}

void make_whole_numbers_integers(json& value) {
  if (value.is_structured()) std::for_each(value.begin(), value.end(), make_whole_numbers_integers);
  if (!value.is_number_float()) return;
  const double number = value;
  if (number == std::floor(number) && std::abs(number) <= 0x1p53) value = static_cast<std::int64_t>(number);
}

}  // namespace ripplebake
