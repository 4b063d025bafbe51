#include "text/atomic_write.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#ifdef __linux__
#include <sys/xattr.h>
#endif

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <set>

#include "text/ascii.hpp"
#include "text/descriptor.hpp"
#include "text/error.hpp"
#include "text/source_file.hpp"

namespace mergelint {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view temporary_prefix = ".mergelint-unfinished-";

[[noreturn]] void refuse(const SourceFile& file, const std::string& reason) {
  throw InputError(file.path() + ": left unchanged: " + reason);
}

/// Extended attributes hold the access list. Those that this user may not set are passed over.
void copy_attributes([[maybe_unused]] int from, [[maybe_unused]] int to) {
#ifdef __linux__
  constexpr size_t largest = 65536;
  std::string names(largest, '\0');
  std::string value(largest, '\0');
  const ssize_t size = ::flistxattr(from, names.data(), names.size());
  for (size_t at = 0; static_cast<ssize_t>(at) < size; at = names.find('\0', at) + 1) {
    const ssize_t length = ::fgetxattr(from, &names[at], value.data(), value.size());
    if (length >= 0) ::fsetxattr(to, &names[at], value.data(), static_cast<size_t>(length), 0);
  }
#endif
}

/// Fills the file that will take the original's place.
bool fill(int descriptor, std::string_view bytes, const struct stat& original) {
  // Only root may give a file away; for anyone else the group is the most that can be kept.
  const bool owned = ::fchown(descriptor, original.st_uid, original.st_gid) == 0 ||
                     ::fchown(descriptor, static_cast<uid_t>(-1), original.st_gid) == 0;
  const mode_t mode = original.st_mode & (owned ? 07777U : 0777U);
  return write_all(descriptor, bytes) && ::fchmod(descriptor, mode) == 0 && ::fsync(descriptor) == 0;
}

bool is_unchanged(const SourceFile& file, const fs::path& path) {
  const Descriptor current(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  return current && read_bytes(current.number(), file.path()) == file.bytes();
}

}  // namespace

void write_atomically(const SourceFile& file, std::string_view bytes) {
  std::error_code error;
  const fs::path path = fs::canonical(file.path(), error);
  struct stat status{};
  if (error || ::stat(path.c_str(), &status) != 0) refuse(file, error ? error.message() : last_system_error());
  if (!S_ISREG(status.st_mode)) refuse(file, "it is not an ordinary file");
  if ((status.st_mode & 0222U) == 0 || ::access(path.c_str(), W_OK) != 0) refuse(file, "it is read-only");

  // Of two writers, the second waits here and then finds the file changed. Some file systems have no locks.
  const Descriptor original(::open(path.c_str(), O_RDWR | O_CLOEXEC));
  if (!original) refuse(file, last_system_error());
  ::flock(original.number(), LOCK_EX);

  std::string temporary = (path.parent_path() / temporary_prefix).string() + "XXXXXX";
  const Descriptor replacement(::mkstemp(temporary.data()));
  if (!replacement) refuse(file, last_system_error());
  // This lock ends with the process, and so tells a temporary file in use from an abandoned one.
  ::flock(replacement.number(), LOCK_EX);
  try {
    copy_attributes(original.number(), replacement.number());
    if (!fill(replacement.number(), bytes, status)) refuse(file, last_system_error());
    if (!is_unchanged(file, path)) refuse(file, "it was edited after it was read");
    if (std::rename(temporary.c_str(), path.c_str()) != 0) refuse(file, last_system_error());
  } catch (...) {
    ::unlink(temporary.c_str());
    throw;
  }
}

void write_output_file(const std::string& path, std::string_view text, std::string_view marker, std::string_view noun) {
  const Descriptor made(::open(path.c_str(), O_RDONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666));
  struct stat status{};
  if (!made || ::fstat(made.number(), &status) != 0) throw InputError(fmt::format("{}: {}", path, last_system_error()));
  if (!S_ISREG(status.st_mode)) throw InputError(path + ": not an ordinary file");
  const auto old = SourceFile::read(path);
  if (!trim(old->text()).empty() && old->text().find(marker) == std::string_view::npos)
    refuse(*old, fmt::format("it is not {}", noun));
  remove_unfinished_files({path});
  write_atomically(*old, text);
}

void remove_unfinished_files(const std::vector<std::string>& neighbours) {
  std::error_code error;
  std::set<fs::path> folders;
  for (const std::string& path : neighbours) folders.insert(fs::canonical(path, error).parent_path());
  for (const fs::path& folder : folders) {
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::end(entry); entry.increment(error)) {
      if (!entry->path().filename().native().starts_with(temporary_prefix)) continue;
      const Descriptor file(::open(entry->path().c_str(), O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
      if (file && ::flock(file.number(), LOCK_EX | LOCK_NB) == 0) ::unlink(entry->path().c_str());
    }
  }
}

}  // namespace mergelint
