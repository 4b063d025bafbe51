#include "project/git.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>

#include <map>
#include <set>

#include "project/document.hpp"
#include "project/paths.hpp"
#include "text/ascii.hpp"
#include "text/descriptor.hpp"
#include "text/source_file.hpp"
#include "text/split.hpp"

#ifdef __APPLE__
extern char** environ;
#endif

namespace mergelint::project {
namespace {

pid_t spawn(std::vector<std::string> words, const Descriptor& output) {
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output.number(), STDOUT_FILENO);
  pid_t child = 0;
  errno = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ);
  const std::string failure = errno != 0 ? last_system_error() : "";
  posix_spawn_file_actions_destroy(&actions);
  if (!failure.empty()) throw InputError(fmt::format("cannot run {}: {}", words[0], failure));
  return child;
}

/// Nullopt if it fails. Its own messages go to standard error.
std::optional<std::string> output_of(const std::vector<std::string>& words) {
  int ends[2];
  if (::pipe(ends) != 0) throw InputError("cannot run git: " + last_system_error());
  const Descriptor reading(ends[0]);
  const pid_t child = spawn(words, Descriptor(ends[1]));
  std::string output = read_bytes(reading.number(), "the output of git");
  int status = 0;
  if (::waitpid(child, &status, 0) != child || status != 0) return std::nullopt;
  return output;
}

std::set<std::string> changed_in(const std::string& root, const std::string& revision, std::string_view flag) {
  const auto changed = output_of({"git", "-C", root, "diff", "--name-only", "-z", "--no-ext-diff", "--merge-base",
                                  "--end-of-options", revision, "--"});
  const auto untracked = output_of({"git", "-C", root, "ls-files", "--others", "--exclude-standard", "-z"});
  if (!changed || !untracked) {
    throw InputError(fmt::format("{}: git cannot compare with '{}'; a shallow clone may lack it", flag, revision));
  }
  std::set<std::string> locations;
  const std::string names = *changed + *untracked;
  for (const std::string_view name : split(names, {"\0", 1})) locations.insert(join_path(root, name));
  return locations;
}

}  // namespace

std::string lasting_path(const Document& document) {
  const std::string_view root = nearest_holding(parent_of(document.location()), ".git");
  return root.empty() ? document.path() : std::string(*path_under(root, document.location()));
}

void keep_changed(std::vector<const Document*>& documents, const std::string& revision, std::string_view flag) {
  std::map<std::string, std::set<std::string>> by_root;
  std::erase_if(documents, [&](const Document* document) {
    // One that is missing stays, to be reported.
    if (kind_of(document->location()) != PathKind::File) return false;
    const std::string location = real_path(document->location());
    const std::string root(nearest_holding(parent_of(location), ".git"));
    if (root.empty()) throw InputError(fmt::format("{}: {} is in no git repository", flag, document->path()));
    if (!by_root.contains(root)) by_root[root] = changed_in(root, revision, flag);
    return !by_root[root].contains(location);
  });
}

std::optional<std::string> bytes_at(const Document& document, const std::string& revision) {
  const std::string location = real_path(document.location());
  const std::string folder(parent_of(location));
  const std::string name = join_path(".", name_of(location));
  const auto base = output_of({"git", "-C", folder, "merge-base", "--end-of-options", revision, "HEAD"});
  const std::string commit(trim(base.value_or("")));
  const auto listed =
      base ? output_of({"git", "--literal-pathspecs", "-C", folder, "ls-tree", commit, "--", name}) : std::nullopt;
  if (listed && listed->empty()) return std::nullopt;
  auto bytes = listed ? output_of({"git", "-C", folder, "cat-file", "blob", commit + ":" + name}) : std::nullopt;
  if (!bytes) throw InputError(fmt::format("git cannot read {} at '{}'", document.path(), revision));
  return bytes;
}

}  // namespace mergelint::project
