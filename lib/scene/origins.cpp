#include "scene/origins.h"

#include <fmt/ranges.h>

#include "core/error.h"

namespace ripplebake {

void Origins::assign(const std::string& pointer, const Origin& origin) {
  // '0' follows '/', so these are the pointers below this one.
  by_pointer_.erase(by_pointer_.lower_bound(pointer + "/"), by_pointer_.lower_bound(pointer + "0"));
  by_pointer_[pointer] = origin;
}

const Origin& Origins::of(std::string pointer) const {
  while (!by_pointer_.contains(pointer)) pointer.resize(pointer.rfind('/'));
  return by_pointer_.at(pointer);
}

std::string Origins::place(const std::string& pointer) const {
  return pointer.empty() ? of(pointer).label : of(pointer).label + ": " + pointer;
}

void Problems::add(const std::string& place, const std::string& cause) {
  constexpr std::size_t kMostListed = 200;  // past this, it is one mistake repeated by a script
  if (++count_ <= kMostListed) lines_.push_back(place + ": " + cause);
}

void Problems::throw_if_any() const {
  if (count_ == 0) return;
  const std::size_t unlisted = count_ - lines_.size();
  throw InputError("{}{}", fmt::join(lines_, "\n"), unlisted > 0 ? fmt::format("\nand {} more", unlisted) : "");
}

std::string pointer_step(const std::string& key) {
  std::string step = "/";
  for (const char letter : key) step += letter == '~' ? "~0" : letter == '/' ? "~1" : std::string(1, letter);
  return step;
}

}  // namespace ripplebake
