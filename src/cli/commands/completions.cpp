#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "driver/rules.hpp"
#include "project/spelling.hpp"
#include "text/error.hpp"
#include "text/split.hpp"

namespace mergelint::cli {
namespace {

// Bash breaks `--flag=value` into three words.
constexpr std::string_view bash_script = R"(_mergelint() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD - 1]}} words= listed=
  [[ $word == = ]] && word=
  [[ $before == = ]] && before=${{COMP_WORDS[COMP_CWORD - 2]}}
  if ((COMP_CWORD == 1)); then
    words="{} --help --version"
  else
    case "${{COMP_WORDS[1]}} $before" in
{}    esac
  fi
  [[ $word == *,* ]] && listed=${{word%,*}},
  COMPREPLY=($(compgen -P "$listed" -W "$words" -- "${{word##*,}}"))
}}
complete -o default -F _mergelint mergelint
)";

// It works both when it is sourced and as a file in $fpath.
constexpr std::string_view zsh_script = R"(#compdef mergelint
_mergelint() {{
  if ((CURRENT == 2)); then
    local -a known=(
      '--help:Print the help' '--version:Print the version'
{}    )
    _describe command known
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
{}  esac
}}
if [[ $funcstack[1] == _mergelint ]]; then _mergelint "$@"; else compdef _mergelint mergelint; fi
)";

std::vector<std::string_view> shells() { return {"bash", "zsh", "fish"}; }

bool takes_list(const FlagInfo& flag) { return flag.value == "RULES"; }

bool takes_path(const FlagInfo& flag) { return flag.value.ends_with("FILE") || flag.value == "PATH"; }

std::vector<std::string_view> values_of(const FlagInfo& flag) {
  if (flag.value == "DIALECT") return project::dialect_names();
  return takes_list(flag) ? driver::rule_names() : flag.choices;
}

/// The words that complete a command's arguments; empty where those are files.
std::vector<std::string_view> arguments_of(const CommandInfo& command) {
  if (command.name == "rules") return driver::rule_names();
  return command.name == "completions" ? shells() : std::vector<std::string_view>();
}

std::string_view long_name(const FlagInfo& flag) { return split(flag.names, ",").back(); }

std::string bash_cases(const CommandInfo& command) {
  std::string cases;
  std::vector<std::string_view> names = {"--help"};
  for (const FlagInfo& flag : command.flags) {
    names.push_back(long_name(flag));
    if (flag.value.empty()) continue;
    cases +=
        fmt::format("      \"{} {}\") words=\"{}\" ;;\n", command.name, names.back(), fmt::join(values_of(flag), " "));
  }
  return cases + fmt::format("      \"{} \"*) [[ $word == -* ]] && words=\"{}\" || words=\"{}\" ;;\n", command.name,
                             fmt::join(names, " "), fmt::join(arguments_of(command), " "));
}

std::string for_bash(const std::vector<CommandInfo>& commands) {
  std::vector<std::string_view> names;
  std::string cases;
  for (const CommandInfo& command : commands) {
    names.emplace_back(command.name);
    cases += bash_cases(command);
  }
  return fmt::format(bash_script, fmt::join(names, " "), cases);
}

std::string backslashed(std::string_view text, std::string_view special) {
  return report::escaped(text, special, "\\{:c}");
}

std::string zsh_quoted(std::string_view text) { return fmt::format("\"{}\"", backslashed(text, "\"\\$`")); }

std::string zsh_flag(const FlagInfo& flag) {
  const std::string help = backslashed(flag.help, "[]:\\");
  if (flag.value.empty()) return fmt::format("{}[{}]", long_name(flag), help);
  std::string action = fmt::format("({})", fmt::join(values_of(flag), " "));
  if (takes_list(flag)) action = "_sequence compadd - " + action.substr(1, action.size() - 2);
  if (takes_path(flag)) action = "_files";
  return fmt::format("*{}=[{}]:{}:{}", long_name(flag), help, backslashed(flag.value, ":"), action);
}

std::string for_zsh(const std::vector<CommandInfo>& commands) {
  std::string names;
  std::string cases;
  for (const CommandInfo& command : commands) {
    names += fmt::format("      {}\n", zsh_quoted(command.name + ":" + command.summary));
    cases += fmt::format("    {}) _arguments '--help[Print the help]'", command.name);
    for (const FlagInfo& flag : command.flags) cases += fmt::format(" \\\n      {}", zsh_quoted(zsh_flag(flag)));
    const std::vector<std::string_view> arguments = arguments_of(command);
    cases += arguments.empty() ? " '*:file:_files' ;;\n" : fmt::format(" ':name:({})' ;;\n", fmt::join(arguments, " "));
  }
  return fmt::format(zsh_script, names, cases);
}

std::string fish_quoted(std::string_view text) { return fmt::format("'{}'", backslashed(text, "'\\")); }

std::string fish_values(const FlagInfo& flag) {
  if (flag.value.empty()) return "";
  if (takes_path(flag)) return " -r";
  const std::string values = fmt::format("{}", fmt::join(values_of(flag), " "));
  if (!takes_list(flag)) return fmt::format(" -x -a '{}'", values);
  return fmt::format(R"( -x -a '(__fish_complete_list , "string join \n {}")')", values);
}

std::string for_fish(const std::vector<CommandInfo>& commands) {
  std::string script =
      "complete -c mergelint -l help -d 'Print the help'\n"
      "complete -c mergelint -n __fish_use_subcommand -l version -d 'Print the version'\n";
  for (const CommandInfo& command : commands) {
    script += fmt::format("complete -c mergelint -n __fish_use_subcommand -f -a {} -d {}\n", command.name,
                          fish_quoted(command.summary));
    // A file may be named like a command, so only the first argument counts.
    const std::string start =
        fmt::format("complete -c mergelint -n 'contains -- {} (commandline -opc)[2]'", command.name);
    if (const auto arguments = arguments_of(command); !arguments.empty()) {
      script += fmt::format("{} -f -a '{}'\n", start, fmt::join(arguments, " "));
    }
    for (const FlagInfo& flag : command.flags) {
      script += fmt::format("{} -l {}{} -d {}\n", start, long_name(flag).substr(2), fish_values(flag),
                            fish_quoted(flag.help));
    }
  }
  return script;
}

class Completions final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.describe("Print the completions for a shell",
                   {"source <(mergelint completions bash)", "mergelint completions fish | source"});
    flags.argument("SHELL", shell_, Flags::Need::Required, "bash, zsh or fish");
  }

  Exit run() override {
    if (std::ranges::count(shells(), shell_) == 0) throw InputError(project::unknown_name("shell", shell_, shells()));
    const std::vector<CommandInfo> commands = describe_commands();
    if (shell_ == "bash") print(for_bash(commands));
    if (shell_ == "zsh") print(for_zsh(commands));
    if (shell_ == "fish") print(for_fish(commands));
    return Exit::Clean;
  }

 private:
  std::string shell_;
};

}  // namespace

std::unique_ptr<Command> completions_command() { return std::make_unique<Completions>(); }

}  // namespace mergelint::cli
