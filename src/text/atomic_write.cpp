#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <climits>
#include <cstdio>
#include <cstdlib>

#include "text/descriptor.hpp"
#include "text/edit.hpp"
#include "text/error.hpp"
#include "text/source_file.hpp"

namespace mergelint {
namespace {

[[noreturn]] void refuse(const SourceFile& file, const std::string& reason) {
  throw InputError(file.path() + ": left unchanged: " + reason);
}

/// Fills the file that will take the original's place.
bool fill(int descriptor, std::string_view bytes, const struct stat& original) {
  // Only root may give a file away; for anyone else the group is the most that can be kept.
  const bool owned = ::fchown(descriptor, original.st_uid, original.st_gid) == 0 ||
                     ::fchown(descriptor, static_cast<uid_t>(-1), original.st_gid) == 0;
  const mode_t mode = original.st_mode & (owned ? 07777U : 0777U);
  return ::fchmod(descriptor, mode) == 0 && write_all(descriptor, bytes) && ::fsync(descriptor) == 0;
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

  std::string temporary = resolved.substr(0, resolved.rfind('/')) + "/.mergelint-XXXXXX";
  const Descriptor replacement(::mkstemp(temporary.data()));
  if (!replacement) refuse(file, last_system_error());
  try {
    if (!fill(replacement.number(), bytes, status)) refuse(file, last_system_error());
    if (!is_unchanged(file, resolved)) refuse(file, "it was edited after it was read");
    if (std::rename(temporary.c_str(), resolved.c_str()) != 0) refuse(file, last_system_error());
  } catch (...) {
    ::unlink(temporary.c_str());
    throw;
  }
}

}  // namespace mergelint
