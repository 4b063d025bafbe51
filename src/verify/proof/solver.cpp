#include "verify/proof/solver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "text/error.hpp"
#include "text/process.hpp"

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

namespace mergelint::verify {
namespace {

constexpr int solver_steps = 3'000'000;

std::filesystem::path running_program() {
  std::string path = "/proc/self/exe";
#ifdef __APPLE__
  uint32_t size = 4096;
  path.resize(size);
  _NSGetExecutablePath(path.data(), &size);
#endif
  std::error_code ignored;
  return std::filesystem::canonical(path.c_str(), ignored);
}

/// Empty if it is not installed. See verify/layer.cmake.
std::vector<std::string> solver_command() {
  const std::filesystem::path own = running_program().parent_path();
  std::error_code ignored;
  for (const std::filesystem::path& prefix : {own, own.parent_path()}) {
    const std::filesystem::path folder = prefix / "libexec" / "mergelint";
    if (own.empty() || !exists(folder / "solver", ignored)) continue;
    if (!exists(folder / "loader", ignored)) return {folder / "solver"};
    return {folder / "loader", "--library-path", folder, folder / "solver"};
  }
  return {};
}

/// Reads `((v2 true) (v7 (- 1.5)))`. A number that was cut short ends in `?`.
std::map<Node, std::string> read_values(std::string text) {
  std::ranges::replace_if(text, [](char c) { return c == '(' || c == ')' || c == '?'; }, ' ');
  std::map<Node, std::string> values;
  std::istringstream words(text);
  Node variable = 0;
  for (std::string word; words >> word;) {
    if (word[0] == 'v') {
      variable = static_cast<Node>(std::strtoul(word.c_str() + 1, nullptr, 10));
    } else {
      values[variable] += word;
    }
  }
  return values;
}

}  // namespace

Solution solve(const Formula& formula, Node claim) {
  using enum Solution::Status;
  if (claim == Formula::no) return {Impossible};
  const std::vector<std::string> command = solver_command();
  if (command.empty()) return {NoSolver};

  Nodes variables;
  std::string script = fmt::format("(set-option :rlimit {}) (set-option :pp.decimal true)\n{}", solver_steps,
                                   formula.script(claim, variables));
  // Z3's older simplex settles rounding at once, where the newer one of version 4.8 runs out of steps.
  script += "(check-sat-using (then simplify (using-params smt :arith.solver 2)))\n(get-value (";
  for (const Node variable : variables) script += fmt::format("v{} ", variable);
  std::string output;
  try {
    output = run_program(command, script + "))\n").value_or("");
  } catch (const InputError&) {
    return {NoSolver};
  }
  // An error in the script would come first.
  if (output.starts_with("unsat\n")) return {Impossible};
  if (!output.starts_with("sat\n")) return {Undecided};
  return {Possible, read_values(variables.empty() ? "" : output.substr(4))};
}

}  // namespace mergelint::verify
