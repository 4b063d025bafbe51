#include "text/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <mutex>

#include "text/descriptor.hpp"
#include "text/error.hpp"
#include "text/source_file.hpp"

#ifdef __APPLE__
extern char** environ;
#endif

namespace mergelint {
namespace {

[[noreturn]] void cannot_run(const std::string& program) {
  throw InputError("cannot run " + program + ": " + last_system_error());
}

pid_t spawn(std::vector<std::string> words, int input, const Descriptor& output,
            std::span<const std::string_view> unset) {
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);
  std::vector<char*> environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const auto sets = [&](std::string_view name) { return std::string_view(*entry).starts_with(name); };
    if (std::ranges::none_of(unset, sets)) environment.push_back(*entry);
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
  if (error != 0) cannot_run(words[0]);
  return child;
}

struct Closer {
  void operator()(FILE* file) const { std::fclose(file); }
};

}  // namespace

std::optional<std::string> run_program(std::vector<std::string> words, std::string_view input,
                                       std::span<const std::string_view> unset) {
  const std::string program = words[0];
  // From a file, since a pipe could fill up while the program waits for its own output to be read.
  const std::unique_ptr<FILE, Closer> feed(input.empty() ? nullptr : std::tmpfile());
  const int source = feed ? ::fileno(feed.get()) : -1;
  if (!input.empty() && (!feed || !write_all(source, input) || ::lseek(source, 0, SEEK_SET) != 0)) cannot_run(program);

  // Another thread's child must not inherit the pipe's writing end, or the output would not end until that child does.
  static std::mutex spawning;
  std::unique_lock lock(spawning);
  int ends[2];
  if (::pipe(ends) != 0) cannot_run(program);
  const Descriptor reading(ends[0]);
  const pid_t child = spawn(std::move(words), source, Descriptor(ends[1]), unset);
  lock.unlock();

  std::string output = read_bytes(reading.number(), "the output of " + program);
  int status = 0;
  if (::waitpid(child, &status, 0) != child || status != 0) return std::nullopt;
  return output;
}

}  // namespace mergelint
