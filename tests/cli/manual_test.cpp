// Runs the `console` blocks of the README and the docs, each page in a folder that holds a copy of fixtures/.
// `...` alone on a line stands for any lines. `$ cat FILE` makes the file, if there is none, out of the output shown.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <span>
#include <sstream>

#include "cli/shell.hpp"
#include "support/catch.hpp"

namespace mergelint::test {
namespace {

namespace fs = std::filesystem;
using Lines = std::vector<std::string>;

Lines lines_of(const std::string& text) {
  Lines lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line.erase(line.find_last_not_of(' ') + 1));
  return lines;
}

Lines without_last_blanks(Lines lines) {
  while (!lines.empty() && lines.back().empty()) lines.pop_back();
  return lines;
}

struct Shown {
  std::string command;
  Lines output;
};

std::vector<Shown> commands_in(const std::string& page) {
  std::vector<Shown> shown;
  bool in_console = false;
  for (const std::string& line : lines_of(page)) {
    if (line.starts_with("```")) {
      in_console = line == "```console";
    } else if (in_console && line.starts_with("$ ")) {
      shown.push_back({line.substr(2)});
    } else if (in_console) {
      REQUIRE_FALSE(shown.empty());
      shown.back().output.push_back(line);
    }
  }
  return shown;
}

bool matches(std::span<const std::string> shown, std::span<const std::string> real) {
  if (shown.empty()) return real.empty();
  if (shown[0] == "...") return matches(shown.subspan(1), real) || (!real.empty() && matches(shown, real.subspan(1)));
  return !real.empty() && shown[0] == real[0] && matches(shown.subspan(1), real.subspan(1));
}

/// Returns how many commands it ran.
size_t check_page(const std::string& path) {
  const std::vector<Shown> commands = commands_in(read_file(path));
  if (commands.empty()) return 0;
  const Shell shell;
  if (fs::exists("fixtures")) fs::copy("fixtures", shell.path("fixtures"), fs::copy_options::recursive);
  shell.write("dev", "#!/bin/sh\nshift\nexec mergelint \"$@\"\n");
  fs::permissions(shell.path("dev"), fs::perms::owner_all);

  fs::path folder = ".";
  for (const auto& [command, output] : commands) {
    const Lines shown = without_last_blanks(output);
    if (command.starts_with("cd ")) {
      folder /= command.substr(3);
      continue;
    }
    if (command.starts_with("cat ") && !fs::exists(shell.path() / folder / command.substr(4))) {
      shell.write((folder / command.substr(4)).string(), fmt::format("{}\n", fmt::join(shown, "\n")));
    }
    const std::string real = shell.run(fmt::format("exec 2>&1; cd '{}' || exit\n{}", folder.string(), command)).out;
    INFO(fmt::format("{}\n$ {}\n{}", path, command, real));
    CHECK(matches(shown, without_last_blanks(lines_of(real))));
  }
  return commands.size();
}

TEST_CASE("the commands that the manual shows print what it shows") {
  std::set<std::string> pages;
  for (const char* folder : {".", "docs"}) {
    for (const auto& entry : fs::directory_iterator(folder)) {
      if (entry.path().extension() == ".md") pages.insert(entry.path());
    }
  }
  size_t commands = 0;
  for (const std::string& page : pages) commands += check_page(page);
  CHECK(commands > 0);
}

TEST_CASE_METHOD(Shell, "each command's help has an example, and the manual has each flag") {
  std::string manual;
  for (const auto& entry : fs::directory_iterator("docs")) {
    if (entry.path().extension() == ".md") manual += read_file(entry.path());
  }
  const Lines commands =
      lines_of(run("mergelint --help | sed -n '/^Commands:/,/^$/ s/^  \\([a-z][a-z-]*\\) .*/\\1/p'").out);
  REQUIRE(std::ranges::count(commands, "check") == 1);
  for (const std::string& command : commands) {
    CAPTURE(command);
    const Ran help = run(fmt::format("mergelint {} --help", command));
    CHECK(help.status == 0);
    CHECK(holds(help.out.substr(help.out.find("Examples:")), "mergelint " + command));
    for (const std::string& flag :
         lines_of(run(fmt::format("mergelint {} --help | grep -o -- '--[a-z-]*'", command)).out)) {
      CAPTURE(flag);
      CHECK(holds(manual, flag));
    }
  }
  CHECK(run("mergelint --version").out.starts_with("mergelint 0."));
}

TEST_CASE_METHOD(Shell, "the manual's list of rules is the program's") {
  INFO("write it again: ./dev run rules --format markdown > docs/rules.md");
  CHECK(run("mergelint rules --format markdown").out == read_file("docs/rules.md"));
}

TEST_CASE_METHOD(Shell, "bash completes commands, flags and their values") {
  const auto complete = [this](std::string_view words) {
    return run(fmt::format("source <(mergelint completions bash); COMP_WORDS=(mergelint {});"
                           "COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _mergelint; echo ${{COMPREPLY[@]}}",
                           words))
        .out;
  };
  CHECK(complete("ch") == "check\n");
  CHECK(complete("fix --uns") == "--unsafe\n");
  CHECK(complete("check --dialect d") == "databricks duckdb\n");
  CHECK(complete("check --dialect = ora") == "oracle\n");
  CHECK(complete("check --select multi-match,unused-i") == "multi-match,unused-ignore\n");
  CHECK(complete("rules unused") == "unused-declaration unused-ignore\n");
  CHECK(complete("check a") == "\n");
}

}  // namespace
}  // namespace mergelint::test
