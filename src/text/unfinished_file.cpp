#include "text/unfinished_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <set>
#include <utility>

namespace mergelint {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view prefix = ".mergelint-unfinished-";

std::string path_beside(const std::string& path, std::string_view suffix) {
  return fmt::format("{}/{}{}", path.substr(0, path.rfind('/')), prefix, suffix);
}

/// Returns -1 where a file without a name cannot be made, or could not be given one later.
int create_nameless([[maybe_unused]] const std::string& neighbour) {
#ifdef O_TMPFILE
  if (::access("/proc/self/fd", X_OK) == 0) {
    return ::open(fs::path(neighbour).parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
  }
#endif
  return -1;
}

void remove_if_abandoned(const fs::path& path) {
  const Descriptor file(::open(path.c_str(), O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  if (file && ::flock(file.number(), LOCK_EX | LOCK_NB) == 0) ::unlink(path.c_str());
}

}  // namespace

UnfinishedFile::UnfinishedFile(std::string destination) : destination_(std::move(destination)), descriptor_(create()) {
  // The lock ends with the process, and so tells a file in use from an abandoned one.
  if (descriptor_) ::flock(number(), LOCK_EX);
}

UnfinishedFile::~UnfinishedFile() {
  if (!path_.empty()) ::unlink(path_.c_str());
}

int UnfinishedFile::create() {
  if (const int nameless = create_nameless(destination_); nameless >= 0) return nameless;
  std::string path = path_beside(destination_, "XXXXXX");
  const int named = ::mkstemp(path.data());
  if (named >= 0) path_ = std::move(path);
  return named;
}

/// No call replaces a file with a nameless one. No other file has this one's inode, which makes the name unique.
bool UnfinishedFile::take_a_name() {
  struct stat status{};
  if (::fstat(number(), &status) != 0) return false;
  std::string path = path_beside(destination_, std::to_string(status.st_ino));
  const std::string self = fmt::format("/proc/self/fd/{}", number());
  if (::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) != 0) return false;
  path_ = std::move(path);
  return true;
}

bool UnfinishedFile::move_into_place() {
  if (path_.empty() && !take_a_name()) return false;
  if (std::rename(path_.c_str(), destination_.c_str()) != 0) return false;
  path_.clear();
  return true;
}

void remove_unfinished_files(const std::vector<std::string>& neighbours) {
  std::error_code error;
  std::set<fs::path> folders;
  for (const std::string& path : neighbours) folders.insert(fs::canonical(path, error).parent_path());
  for (const fs::path& folder : folders) {
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::end(entry); entry.increment(error)) {
      if (entry->path().filename().native().starts_with(prefix)) remove_if_abandoned(entry->path());
    }
  }
}

}  // namespace mergelint
