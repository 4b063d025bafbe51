#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "text/error.hpp"

namespace CLI {
class App;
}

namespace mergelint::cli {

enum class Exit {
  Clean = 0,
  Found = 1,   ///< A finding, a difference, a failed statement, a refusal.
  Failed = 2,  ///< The job could not be done.
};

struct FlagInfo {
  /// Such as "-j,--jobs".
  std::string names;
  /// Empty where it takes none.
  std::string value;
  std::string help;
  std::vector<std::string_view> choices;
};

struct CommandInfo {
  std::string name;
  std::string summary;
  std::vector<FlagInfo> flags;
};

/// What one command takes. The variables given here are set before the command runs, and keep their value where the
/// user gave none. `value` is the word that --help shows after the flag, such as FILE.
class Flags {
 public:
  explicit Flags(CLI::App& app) : app_(app) {}

  /// `examples` are whole command lines.
  void describe(const char* summary, const std::vector<std::string>& examples);

  enum class Need { Required, Optional };
  void argument(const char* name, std::string& target, Need need, const char* help);
  void arguments(const char* name, std::vector<std::string>& target, Need need, const char* help);

  void flag(const char* name, bool& target, const char* help);
  void option(const char* name, const char* value, std::string& target, const char* help);
  /// `take` gets the user's text, and may throw InputError.
  void option(const char* name, const char* value, const std::function<void(const std::string&)>& take,
              const std::string& help);
  /// A whole number, 1 or more.
  void count(const char* name, size_t& target, const char* help);
  void choice(const char* name, const std::vector<std::string_view>& choices, std::string& target, const char* help);
  /// One value for each time that the flag is given.
  void repeated(const char* name, const char* value, std::vector<std::string>& target, const char* help);
  /// As `repeated`, and each value is split at commas.
  void list(const char* name, const char* value, std::vector<std::string>& target, const char* help);

  const CommandInfo& info() const { return info_; }

 private:
  CLI::App& app_;
  CommandInfo info_;
};

/// commands/NAME.cpp defines `std::unique_ptr<Command> NAME_command()`, and the build lists it as `mergelint NAME`.
class Command {
 public:
  virtual ~Command() = default;
  virtual void declare(Flags& flags) = 0;
  /// Runs on a stack deep enough for any statement within the limits. An InputError or SqlError that escapes is printed
  /// and gives Exit::Failed.
  virtual Exit run() = 0;
};

struct NamedCommand {
  std::string name;
  std::unique_ptr<Command> command;
};

std::vector<NamedCommand> all_commands();
std::vector<CommandInfo> describe_commands();

struct UsageError : InputError {
  UsageError(const std::string& cause, std::string command_name)
      : InputError(cause), command(std::move(command_name)) {}

  /// The command whose help applies; empty for the overview.
  std::string command;
};

/// Sets the chosen command's flags and returns it. Returns null once it has printed the help or the version.
Command* parse_command_line(int argc, const char* const* argv, const std::vector<NamedCommand>& commands);

}  // namespace mergelint::cli
