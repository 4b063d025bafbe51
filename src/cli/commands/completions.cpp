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

constexpr std::string_view bash_script = R"(_mergelint() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} words=
  if ((COMP_CWORD == 1)); then
    words="{} --help --version"
  else
    case "${{COMP_WORDS[1]}} ${{COMP_WORDS[COMP_CWORD - 1]}}" in
{}    esac
  fi
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}}
complete -o default -F _mergelint mergelint
)";

std::vector<std::string_view> shells() { return {"bash", "zsh", "fish"}; }

std::vector<std::string_view> values_of(const FlagInfo& flag) {
  if (flag.value == "DIALECT") return project::dialect_names();
  return flag.value == "RULES" ? driver::rule_names() : flag.choices;
}

/// Empty where the arguments are files.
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

std::string fish_quoted(std::string_view text) {
  std::string quoted = "'";
  for (const char c : text) quoted.append(c == '\'' || c == '\\' ? "\\" : "").push_back(c);
  return quoted + "'";
}

std::string fish_values(const std::vector<std::string_view>& values) {
  return values.empty() ? "" : fmt::format(" -f -a '{}'", fmt::join(values, " "));
}

std::string for_fish(const std::vector<CommandInfo>& commands) {
  std::string script;
  for (const CommandInfo& command : commands) {
    script += fmt::format("complete -c mergelint -n __fish_use_subcommand -f -a {} -d {}\n", command.name,
                          fish_quoted(command.summary));
    const std::string start = fmt::format("complete -c mergelint -n '__fish_seen_subcommand_from {}'", command.name);
    script += fmt::format("{}{}\n", start, fish_values(arguments_of(command)));
    for (const FlagInfo& flag : command.flags) {
      script += fmt::format("{} -l {}{}{} -d {}\n", start, long_name(flag).substr(2), flag.value.empty() ? "" : " -r",
                            fish_values(values_of(flag)), fish_quoted(flag.help));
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
    if (shell_ == "zsh") print("autoload -U +X bashcompinit && bashcompinit\n");
    print(shell_ == "fish" ? for_fish(describe_commands()) : for_bash(describe_commands()));
    return Exit::Clean;
  }

 private:
  std::string shell_;
};

}  // namespace

std::unique_ptr<Command> completions_command() { return std::make_unique<Completions>(); }

}  // namespace mergelint::cli
