#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#ifdef __linux__
#include <sys/xattr.h>
#endif

#include <climits>
#include <cstdlib>

#include "text/descriptor.hpp"
#include "text/edit.hpp"
#include "text/error.hpp"
#include "text/source_file.hpp"
#include "text/unfinished_file.hpp"

namespace mergelint {
namespace {

[[noreturn]] void refuse(const SourceFile& file, const std::string& reason) {
  throw InputError(file.path() + ": left unchanged: " + reason);
}

/// Extended attributes hold the access list. Those that this user may not set are passed over.
void copy_attributes([[maybe_unused]] int from, [[maybe_unused]] int to) {
#ifdef __linux__
  constexpr size_t largest = 65536;
  std::string names(largest, '\0');
  const ssize_t size = ::flistxattr(from, names.data(), names.size());
  if (size <= 0) return;
  std::string value(largest, '\0');
  for (size_t at = 0; at < static_cast<size_t>(size); at = names.find('\0', at) + 1) {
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

bool is_unchanged(const SourceFile& file, const std::string& path) {
  const Descriptor current(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  return current && read_bytes(current.number(), file.path()) == file.bytes();
}

}  // namespace

void write_atomically(const SourceFile& file, std::string_view bytes) {
  std::string resolved(PATH_MAX, '\0');
  if (!::realpath(file.path().c_str(), resolved.data())) refuse(file, last_system_error());
  resolved.resize(resolved.find('\0'));

  struct stat status{};
  if (::stat(resolved.c_str(), &status) != 0) refuse(file, last_system_error());
  if (!S_ISREG(status.st_mode)) refuse(file, "it is not an ordinary file");
  if ((status.st_mode & 0222U) == 0 || ::access(resolved.c_str(), W_OK) != 0) refuse(file, "it is read-only");

  // Of two writers, the second waits here and then finds the file changed. Some file systems have no locks.
  const Descriptor original(::open(resolved.c_str(), O_RDWR | O_CLOEXEC));
  if (!original) refuse(file, last_system_error());
  ::flock(original.number(), LOCK_EX);

  UnfinishedFile replacement(resolved);
  if (!replacement) refuse(file, last_system_error());
  copy_attributes(original.number(), replacement.number());
  if (!fill(replacement.number(), bytes, status)) refuse(file, last_system_error());
  if (!is_unchanged(file, resolved)) refuse(file, "it was edited after it was read");
  if (!replacement.move_into_place()) refuse(file, last_system_error());
}

}  // namespace mergelint
