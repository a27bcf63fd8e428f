#include "manual.h"

#include <fmt/ranges.h>

#include "core/text.h"
#include "core/version.h"
#include "scene/presets.h"

namespace ripplebake {
namespace {

using Words = std::vector<std::string>;

std::string as_roff(const std::string& text) {
  std::string roff;
  for (const std::string& line : split_lines(replaced(replaced(text, "\\", "\\e"), "-", "\\-")))
    roff += "\\&" + replaced(line, "'", "\\(aq") + "\n";
  return roff;
}

Words flags_of(const CLI::Option& option) {
  Words flags;
  for (const std::string& name : option.get_snames()) flags.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) flags.push_back("--" + name);
  return flags;
}

// CLI11 shows a set of choices as {a,b}.
std::string choices_of(const CLI::Option& option) {
  const std::string type = option.get_type_name();
  const std::size_t open = type.find('{');
  return open == std::string::npos ? "" : replaced(type.substr(open + 1, type.find('}') - open - 1), ",", " ");
}

// What may follow a command, beside its options and files.
std::string arguments_of(const CLI::App& command) {
  std::string words;
  for (const CLI::Option* option : command.get_options()) {
    if (!option->get_positional()) continue;
    words += choices_of(*option);
    if (!option->get_name().starts_with("SCENE") && option->get_name() != "PRESET") continue;
    for (const Preset& preset : presets()) words += " " + preset.name;
  }
  return words;
}

std::string bash_script(const CLI::App& app) {
  Words names;
  std::string cases;
  for (const CLI::App* command : app.get_subcommands({})) {
    const std::string& name = names.emplace_back(command->get_name());
    std::string flags;
    for (const CLI::Option* option : command->get_options()) {
      for (const std::string& flag : flags_of(*option)) {
        flags += " " + flag;
        if (option->get_items_expected_min() > 0)
          cases += fmt::format("    '{} {}') words='{}' ;;\n", name, flag, choices_of(*option));
      }
    }
    cases +=
        fmt::format("    '{} '*) words='{}'; [[ $2 == -* ]] && words='{}' ;;\n", name, arguments_of(*command), flags);
  }
  return fmt::format(R"sh(# shellcheck shell=bash disable=SC2207
_ripplebake() {{
  local words='{} --help --version'
  ((COMP_CWORD == 1)) || case "${{COMP_WORDS[1]}} $3" in
{}  esac
  COMPREPLY=($(compgen -W "$words" -- "$2"))
  if ((COMP_CWORD > 1)) && [[ $2 != -* && $3 != -* ]]; then
    local IFS=$'\n'
    COMPREPLY+=($(compgen -f -- "$2"))
  fi
}}
complete -o default -o filenames -F _ripplebake ripplebake
)sh",
                     fmt::join(names, " "), cases);
}

std::string fish_script(const CLI::App& app) {
  const auto quoted = [](const std::string& text) { return "'" + replaced(text, "'", "\\'") + "'"; };
  std::string script;
  for (const CLI::App* command : app.get_subcommands({})) {
    script += fmt::format("complete -c ripplebake -f -n __fish_use_subcommand -a {} -d {}\n", command->get_name(),
                          quoted(command->get_description()));
    const std::string start =
        fmt::format("complete -c ripplebake -n '__fish_seen_subcommand_from {}'", command->get_name());
    script += fmt::format("{} -a '{}'\n", start, arguments_of(*command));
    for (const CLI::Option* option : command->get_options()) {
      if (option->get_lnames().empty()) continue;
      const std::string choices = choices_of(*option);
      script += fmt::format("{} -l {}{} -d {}\n", start, option->get_lnames()[0],
                            !choices.empty()                       ? " -x -a " + quoted(choices)
                            : option->get_items_expected_min() > 0 ? " -r"
                                                                   : "",
                            quoted(option->get_description()));
    }
  }
  return script;
}

}  // namespace

std::string man_page(const CLI::App& app) {
  const auto examples = [](const CLI::App& command) { return ".PP\n.nf\n" + as_roff(command.get_footer()) + ".fi\n"; };
  std::string page = fmt::format(
      ".TH RIPPLEBAKE 1 \"\" \"{}\"\n.SH NAME\nripplebake \\- bake water into textures\n.SH SYNOPSIS\n.B "
      "ripplebake\n.I COMMAND\n[\\fIOPTION\\fR]...\n"
      ".SH DESCRIPTION\n{}{}.SH COMMANDS\n",
      kToolVersion, as_roff(app.get_description()), examples(app));
  for (const CLI::App* command : app.get_subcommands({})) {
    page += fmt::format(".SS {}\n{}", command->get_name(), as_roff(command->get_description() + "."));
    for (const CLI::Option* option : command->get_options()) {
      if (option == command->get_help_ptr()) continue;
      const std::string type = option->get_items_expected_min() > 0 ? " " + option->get_type_name() : "";
      page += ".TP\n.B " +
              as_roff(option->get_positional() ? option->get_name()
                                               : fmt::format("{}{}", fmt::join(flags_of(*option), ", "), type)) +
              as_roff(option->get_description() + ".");
    }
    page += examples(*command);
  }
  return page + ".SH SEE ALSO\n" +
         as_roff("`ripplebake schema --markdown` lists a scene's keys. The whole manual is in share/doc/ripplebake.");
}

std::string completion_script(const CLI::App& app, const std::string& shell) {
  if (shell == "fish") return fish_script(app);
  return (shell == "zsh" ? "autoload -U +X bashcompinit && bashcompinit\n" : "") + bash_script(app);
}

}  // namespace ripplebake
