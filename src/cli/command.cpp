// The only file that includes CLI11, which is slow to compile.

#include "cli/command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <span>

#include "cli/console.hpp"
#include "project/spelling.hpp"
#include "text/error.hpp"
#include "text/ranges.hpp"

namespace mergelint::cli {
namespace {

constexpr const char* overview_footer = R"(Examples:
  mergelint check            check every SQL file under this folder
  mergelint fix --diff       show the safe fixes, and write nothing
  mergelint check --help     the flags of one command

Exit status: 0 nothing to report, 1 something to report, 2 the job could not be done.)";

/// Leaves out CLI11's notes on types and counts.
class HelpFormat : public CLI::Formatter {
 public:
  std::string make_option_opts(const CLI::Option* option) const override {
    if (option->get_positional() || option->get_expected_max() == 0) return "";
    return " " + option->get_type_name();
  }
};

std::vector<std::string> long_flags(const CLI::App& app) {
  std::vector<std::string> names;
  for (const CLI::Option* option : app.get_options()) {
    for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
  }
  return names;
}

std::string describe_unexpected(const CLI::App& app, const std::string& word,
                                const std::vector<NamedCommand>& commands) {
  if (word.starts_with('-')) {
    const std::vector<std::string> flags = long_flags(app);
    return project::unknown_name("flag", word.substr(0, word.find('=')), {flags.begin(), flags.end()});
  }
  if (app.get_parent() != nullptr) return fmt::format("unexpected argument '{}'", word);
  const auto name_of = [](const NamedCommand& each) { return std::string_view(each.name); };
  return project::unknown_name("command", word, transformed(commands, name_of));
}

[[noreturn]] void reject(const CLI::App& app, const CLI::ParseError& error, const std::vector<NamedCommand>& commands) {
  const CLI::App& active = app.get_subcommands().empty() ? app : *app.get_subcommands().front();
  const CLI::App& owner = app.remaining().empty() ? active : app;
  std::vector<std::string> unexpected = owner.remaining();
  std::erase(unexpected, "--");
  const std::string cause = unexpected.empty() ? error.what() : describe_unexpected(owner, unexpected[0], commands);
  throw UsageError(cause, &active == &app ? "" : active.get_name());
}

}  // namespace

void Flags::describe(const char* summary, const std::vector<std::string>& examples) {
  info_.name = app_.get_name();
  info_.summary = summary;
  app_.description(summary);
  app_.footer(fmt::format("Examples:\n  {}", fmt::join(examples, "\n  ")));
}

void Flags::argument(const char* name, std::string& target, Need need, const char* help) {
  app_.add_option(name, target, help)->required(need == Need::Required);
}

void Flags::arguments(const char* name, std::vector<std::string>& target, Need need, const char* help) {
  app_.add_option(name, target, help)->required(need == Need::Required);
}

void Flags::flag(const char* name, bool& target, const char* help) {
  info_.flags.push_back({name, "", help});
  app_.add_flag(name, target, help);
}

void Flags::option(const char* name, const char* value, std::string& target, const char* help) {
  option(name, value, [&target](const std::string& text) { target = text; }, help);
}

void Flags::option(const char* name, const char* value, const std::function<void(const std::string&)>& take,
                   const std::string& help) {
  info_.flags.push_back({name, value, help});
  app_.add_option_function<std::string>(name, take, help)->type_name(value)->take_last();
}

void Flags::count(const char* name, size_t& target, const char* help) {
  const auto take = [name, &target](const std::string& text) {
    const char* const last = text.data() + text.size();
    const auto [end, error] = std::from_chars(text.data(), last, target);
    if (error != std::errc{} || end != last || target == 0) {
      throw InputError(fmt::format("{} takes a whole number, 1 or more, not '{}'", name, text));
    }
  };
  option(name, "N", take, help);
}

void Flags::choice(const char* name, const std::vector<std::string_view>& choices, std::string& target,
                   const char* help) {
  const auto take = [name, choices, &target](const std::string& text) {
    if (std::ranges::find(choices, text) == choices.end()) {
      throw InputError(project::unknown_name(fmt::format("{} value", name), text, choices));
    }
    target = text;
  };
  option(name, "NAME", take, fmt::format("{}: {}", help, fmt::join(choices, ", ")));
  info_.flags.back().choices = choices;
}

void Flags::repeated(const char* name, const char* value, std::vector<std::string>& target, const char* help) {
  info_.flags.push_back({name, value, help});
  app_.add_option(name, target, help)->type_name(value)->allow_extra_args(false);
}

void Flags::list(const char* name, const char* value, std::vector<std::string>& target, const char* help) {
  repeated(name, value, target, help);
  app_.get_options().back()->delimiter(',');
}

std::vector<CommandInfo> describe_commands() {
  std::vector<CommandInfo> described;
  for (const NamedCommand& each : all_commands()) {
    CLI::App app("", each.name);
    Flags flags(app);
    each.command->declare(flags);
    described.push_back(flags.info());
  }
  return described;
}

Command* parse_command_line(int argc, const char* const* argv, const std::vector<NamedCommand>& commands) {
  CLI::App app("mergelint checks, fixes and verifies SQL MERGE statements.", "mergelint");
  app.formatter(std::make_shared<HelpFormat>());
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.get_formatter()->label("Positionals", "Arguments");
  app.set_help_flag("-h,--help", "Print this help");
  app.set_version_flag("-V,--version", "mergelint " MERGELINT_VERSION, "Print the version");
  app.require_subcommand(0, 1);
  // Declare only the named command's flags: declaring all takes as long as checking a small file.
  const auto named =
      argc > 1 ? std::ranges::find(commands, std::string_view(argv[1]), &NamedCommand::name) : commands.end();
  const std::span declared = named == commands.end() ? std::span(commands) : std::span(named, 1);
  for (const NamedCommand& each : declared) {
    Flags flags(*app.add_subcommand(each.name)->group("Commands"));
    each.command->declare(flags);
  }
  app.footer(overview_footer);

  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForVersion& version) {
    print(fmt::format("{}\n", version.what()));
    return nullptr;
  } catch (const CLI::CallForHelp&) {
    print(app.help());
    return nullptr;
  } catch (const CLI::ParseError& error) {
    reject(app, error, commands);
  }
  for (const NamedCommand& each : declared) {
    if (app.got_subcommand(each.name)) return each.command.get();
  }
  throw UsageError("no command was given; 'mergelint check' checks this folder", "");
}

}  // namespace mergelint::cli
