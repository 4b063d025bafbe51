#include "project/git/history.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "project/index/file_set.hpp"
#include "project/index/walk.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "text/process.hpp"
#include "text/source_file.hpp"
#include "text/split.hpp"

namespace mergelint::project {
namespace {

constexpr std::string_view absent = "000000";
constexpr std::string_view link = "120000";
constexpr std::string_view submodule = "160000";

/// Runs git in the repository whose work tree is `root`, and gives what it prints; nullopt if it fails. Throws
/// InputError if it cannot be started.
std::optional<std::string> run_git(const std::string& root, std::vector<std::string> arguments,
                                   std::string_view input = {}) {
  // A hook inherits these from the git that runs it, and in a submodule they would name the wrong repository.
  constexpr std::string_view inherited[] = {"GIT_DIR=", "GIT_WORK_TREE=", "GIT_INDEX_FILE=", "GIT_COMMON_DIR="};
  arguments.insert(arguments.begin(), {"git", "--literal-pathspecs", "-C", root});
  return run_program(std::move(arguments), input, inherited);
}

std::vector<std::string_view> fields_of(const std::string& output) { return split(output, {"\0", 1}); }

/// Blobs that one call of git reads, when the first of them is needed.
class Blobs {
 public:
  explicit Blobs(std::string root) : root_(std::move(root)) {}
  void add(std::string_view id) { ids_.append(id).append("\n"); }

  std::string bytes(const std::string& id, const std::string& path) const {
    const auto& all = contents_.get([this] { return read(); });
    const auto found = all.find(id);
    if (found == all.end()) throw InputError(fmt::format("git cannot read the older {}", path));
    return found->second;
  }

 private:
  std::map<std::string, std::string, std::less<>> read() const {
    const std::string output = run_git(root_, {"cat-file", "--batch"}, ids_).value_or("");
    std::map<std::string, std::string, std::less<>> all;
    for (std::string_view rest = output; !rest.empty();) {
      const std::string_view head = rest.substr(0, rest.find('\n'));
      rest.remove_prefix(std::min(rest.size(), head.size() + 1));
      size_t size = 0;
      const std::string_view last = head.substr(head.rfind(' ') + 1);
      if (std::from_chars(last.data(), last.data() + last.size(), size).ec != std::errc()) continue;
      all.emplace(head.substr(0, head.find(' ')), rest.substr(0, size));
      rest.remove_prefix(std::min(rest.size(), size + 1));
    }
    return all;
  }

  std::string root_;
  std::string ids_;
  Lazy<std::map<std::string, std::string, std::less<>>> contents_;
};

class HistoryReader {
 public:
  HistoryReader(OlderTree& tree, const FileSet& files, std::string root)
      : tree_(tree), files_(files), root_(std::move(root)), texts_(std::make_shared<Blobs>(root_)) {}

  /// False if git cannot compare with the commit.
  bool add_changes(const std::string& commit) {
    const auto output = run_git(root_, {"diff", "--raw", "-z", "--no-abbrev", "--find-renames", "--no-ext-diff",
                                        "--no-relative", "--ignore-submodules=none", commit, "--"});
    if (!output) return false;
    const std::vector<std::string_view> fields = fields_of(*output);
    for (size_t at = 0; at + 1 < fields.size();) {
      // :OLD_MODE NEW_MODE OLD_ID NEW_ID STATUS, the older path, and the newer if that is another.
      const std::vector<std::string_view> head = split(fields[at++], ": ");
      const std::string before = join_path(root_, fields[at++]);
      const std::string after = head.at(4).starts_with('R') ? join_path(root_, fields.at(at++)) : before;
      if (after != before) tree_.former_locations[after] = before;
      if (head[0] == submodule || head[1] == submodule) {
        add_submodule(before, after, head[0] == submodule ? std::string(head[2]) : "");
        continue;
      }
      tree_.files.try_emplace(after);
      if (head[0] == link) tree_.files[before] = files_.file(before);
      if (head[0] != absent && head[0] != link) tree_.files[before] = older_file(before, std::string(head[2]));
    }
    return true;
  }

  void add_new_files(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"ls-files", "-z", "--others", "--exclude-standard"});
    const std::string output = run_git(root_, std::move(arguments)).value_or("");
    for (const std::string_view path : fields_of(output)) {
      const std::string location = join_path(root_, path.substr(0, path.size() - (path.ends_with('/') ? 1 : 0)));
      if (path.ends_with('/')) {
        add_submodule(location, location, "");
      } else {
        tree_.files.try_emplace(location);
      }
    }
  }

 private:
  /// `commit` is empty for one that is new.
  void add_submodule(const std::string& before, const std::string& after, const std::string& commit) {
    const bool is_there = holds(after, ".git");
    if (!commit.empty() && (!is_there || before != after)) tree_.lost_folders.push_back(before);
    if (!is_there) return;
    HistoryReader inner(tree_, files_, after);
    if (commit.empty() || before != after) return inner.add_new_files({"--cached"});
    if (!inner.add_changes(commit)) {
      throw InputError(
          fmt::format("{}: the submodule lacks its older commit {}; fetch its history", files_.shown(after), commit));
    }
    inner.add_new_files({});
  }

  FilePtr older_file(const std::string& location, const std::string& id) {
    // Any other file may be huge, and is seldom needed.
    const auto blobs = is_sql_file(location) || is_yaml_file(location) ? texts_ : std::make_shared<Blobs>(root_);
    blobs->add(id);
    const std::string path = files_.shown(location);
    return std::make_shared<const File>(path, [=] { return SourceFile::from_bytes(path, blobs->bytes(id, path)); });
  }

  OlderTree& tree_;
  const FileSet& files_;
  std::string root_;
  std::shared_ptr<Blobs> texts_;
};

std::optional<std::string> try_git(const std::string& root, std::vector<std::string> arguments) {
  try {
    return run_git(root, std::move(arguments));
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace

void add_history(OlderTree& tree, const FileSet& files, const std::string& root, const std::string& revision,
                 const std::vector<std::string>& untracked_in) {
  const auto base = revision == "HEAD" ? revision : run_git(root, {"merge-base", "--end-of-options", revision, "HEAD"});
  HistoryReader reader(tree, files, root);
  if (!base || !reader.add_changes(std::string(trim(*base)))) {
    throw InputError(fmt::format("git cannot compare {} with '{}'; a shallow clone may lack it",
                                 root == files.working_folder() ? "this repository" : files.shown(root), revision));
  }
  // Git names the index to a hook of a commit, and a file that is not in it is no part of that commit.
  if (std::getenv("GIT_INDEX_FILE") != nullptr) return;
  constexpr size_t most_pathspecs = 100;
  std::vector<std::string> pathspecs{"--"};
  if (untracked_in.size() <= most_pathspecs) std::ranges::copy(untracked_in, std::back_inserter(pathspecs));
  reader.add_new_files(std::move(pathspecs));
}

bool has_commits(const std::string& root) {
  return try_git(root, {"--git-dir=.git", "rev-parse", "--verify", "--quiet", "HEAD"}).has_value();
}

std::vector<std::string> tracked_paths(const std::string& root) {
  const std::string output = try_git(root, {"--git-dir=.git", "ls-files", "-z"}).value_or("");
  const std::vector<std::string_view> fields = fields_of(output);
  std::vector<std::string> paths(fields.begin(), fields.end());
  std::ranges::sort(paths);
  return paths;
}

std::string repository_of(const std::string& location, const std::string& working_folder) {
  const std::string_view outer = nearest_holding(working_folder, ".git");
  const std::string_view own = nearest_holding(location, ".git");
  const bool is_submodule = !outer.empty() && path_under(outer, own) && holds(outer, ".gitmodules");
  return std::string(is_submodule ? outer : own);
}

}  // namespace mergelint::project
