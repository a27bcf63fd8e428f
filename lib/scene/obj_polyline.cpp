#include "scene/obj_polyline.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>

#include "core/error.h"
#include "core/text.h"
#include "scene/document.h"

namespace ripplebake {

std::vector<std::array<double, 3>> read_obj_polyline(const std::filesystem::path& file) {
  std::vector<std::array<double, 3>> vertices;
  std::vector<std::set<std::size_t>> neighbours;
  const std::string text = replaced(replaced(read_text(file), "\r\n", "\n"), "\r", "\n");
  std::istringstream lines(text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text);
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    const auto refuse = [&](const char* cause) { return InputError("{}: line {}: {}", file.string(), number, cause); };
    std::istringstream words(line);
    std::string record;
    words >> record;
    if (record == "f")
      throw refuse("this is a face; export the river's centre line alone, as a curve or as loose edges");
    if (record == "v") {
      auto& [x, y, z] = vertices.emplace_back();
      if (!(words >> x >> y >> z) || std::max({std::abs(x), std::abs(y), std::abs(z)}) > 1e9)
        throw refuse("expected three numbers");
      neighbours.emplace_back();
    }
    std::size_t last = vertices.size();
    for (std::string word; record == "l" && words >> word && word[0] != '#';) {
      const long given = std::strtol(word.c_str(), nullptr, 10);
      const std::size_t vertex = given < 0 ? vertices.size() + given : given - 1;
      if (vertex >= vertices.size()) throw refuse("expected the number of an earlier vertex");
      if (last < vertices.size() && last != vertex) {
        neighbours[last].insert(vertex);
        neighbours[vertex].insert(last);
      }
      last = vertex;
    }
  }

  const auto having = [&](std::size_t count) {
    return [count](const std::set<std::size_t>& some) { return some.size() == count; };
  };
  const auto joined =
      static_cast<std::size_t>(std::count_if(neighbours.begin(), neighbours.end(), std::not_fn(having(0))));
  if (joined == 0) return vertices;
  std::vector<std::array<double, 3>> ordered;
  std::size_t at = std::find_if(neighbours.begin(), neighbours.end(), having(1)) - neighbours.begin();
  for (; at < vertices.size(); at = *neighbours[at].begin()) {
    ordered.push_back(vertices[at]);
    if (neighbours[at].size() != 1) break;
    neighbours[*neighbours[at].begin()].erase(at);
  }
  if (ordered.size() != joined)
    throw InputError(
        "{}: its edges fork, close on themselves or lie in several pieces; give each branch a file of its own",
        file.string());
  return ordered;
}

}  // namespace ripplebake
