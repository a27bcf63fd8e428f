// The man page and the shells' completions, from the command line's own description.
#pragma once

#include <CLI/CLI.hpp>
#include <string>

namespace ripplebake {

std::string man_page(const CLI::App& app);
// For "bash", "zsh" or "fish".
std::string completion_script(const CLI::App& app, const std::string& shell);

}  // namespace ripplebake
