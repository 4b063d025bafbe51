#include "project/git/command.hpp"

#include "text/process.hpp"

namespace mergelint::project {

std::optional<std::string> run_git(const std::string& root, std::vector<std::string> arguments,
                                   std::string_view input) {
  // A hook inherits these from the git that runs it, and they would lead astray in a submodule.
  static constexpr std::string_view repository_variables[] = {
      "GIT_DIR=", "GIT_WORK_TREE=", "GIT_INDEX_FILE=", "GIT_COMMON_DIR="};
  arguments.insert(arguments.begin(), {"git", "--literal-pathspecs", "-C", root});
  return run_program(std::move(arguments), input, repository_variables);
}

}  // namespace mergelint::project
