#include "cli/shell.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <cstdlib>

namespace mergelint::test {

Ran Shell::run(const std::string& command) const {
  // Tests may run from a git hook, whose variables point git at the project's own repository.
  constexpr const char* script = R"(cd '{}' || exit 99
unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE
export PATH='{}':"$PATH" GIT_CONFIG_GLOBAL=/dev/null
export GIT_AUTHOR_NAME=t GIT_AUTHOR_EMAIL=t@example.com GIT_COMMITTER_NAME=t GIT_COMMITTER_EMAIL=t@example.com
{}
)";
  const Folder streams;
  streams.write("script", fmt::format(script, path(), MERGELINT_FOLDER, command));
  const int status = std::system(fmt::format("cd '{}' && bash script >out 2>err </dev/null", streams.path()).c_str());
  return {WEXITSTATUS(status), streams.read("out"), streams.read("err")};
}

}  // namespace mergelint::test
