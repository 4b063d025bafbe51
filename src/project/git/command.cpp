#include "project/git/command.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdio>
#include <memory>

#include "text/descriptor.hpp"
#include "text/error.hpp"
#include "text/source_file.hpp"

#ifdef __APPLE__
extern char** environ;
#endif

namespace mergelint::project {
namespace {

/// A hook inherits these from the git that runs it, and they would lead astray in a submodule.
constexpr std::string_view repository_variables[] = {
    "GIT_DIR=", "GIT_WORK_TREE=", "GIT_INDEX_FILE=", "GIT_COMMON_DIR="};

[[noreturn]] void fail() { throw InputError("cannot run git: " + last_system_error()); }

pid_t spawn(std::vector<std::string> words, int input, const Descriptor& output) {
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  std::vector<char*> environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const auto sets = [&](std::string_view name) { return std::string_view(*entry).starts_with(name); };
    if (std::ranges::none_of(repository_variables, sets)) environment.push_back(*entry);
  }
  environment.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (input >= 0) posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output.number(), STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  const int error = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environment.data());
  posix_spawn_file_actions_destroy(&actions);
  errno = error;
  if (error != 0) fail();
  return child;
}

struct Closer {
  void operator()(FILE* file) const { std::fclose(file); }
};

}  // namespace

std::optional<std::string> run_git(const std::string& root, std::vector<std::string> arguments,
                                   std::string_view input) {
  // From a file, since a pipe could fill up while git waits for its own output to be read.
  const std::unique_ptr<FILE, Closer> feed(input.empty() ? nullptr : std::tmpfile());
  const int source = feed ? ::fileno(feed.get()) : -1;
  if (!input.empty() && (!feed || !write_all(source, input) || ::lseek(source, 0, SEEK_SET) != 0)) fail();

  arguments.insert(arguments.begin(), {"git", "--literal-pathspecs", "-C", root});
  int ends[2];
  if (::pipe(ends) != 0) fail();
  const Descriptor reading(ends[0]);
  const pid_t child = spawn(std::move(arguments), source, Descriptor(ends[1]));
  std::string output = read_bytes(reading.number(), "the output of git");
  int status = 0;
  if (::waitpid(child, &status, 0) != child || status != 0) return std::nullopt;
  return output;
}

}  // namespace mergelint::project
