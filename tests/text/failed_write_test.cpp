// A child process has the kernel fail one kind of its own system calls, or kill it there, in the middle of a write.
#ifdef __linux__

#include <grp.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <cstddef>
#include <filesystem>
#include <functional>

#include "support/catch.hpp"
#include "support/folder.hpp"
#include "text/atomic_write.hpp"
#include "text/error.hpp"
#include "text/source_file.hpp"

namespace mergelint {
namespace {

namespace fs = std::filesystem;

#if defined(SYS_rename)
constexpr uint32_t rename_call = SYS_rename;
#elif defined(SYS_renameat)
constexpr uint32_t rename_call = SYS_renameat;
#else
constexpr uint32_t rename_call = SYS_renameat2;
#endif

enum class End { Written, Refused, Killed, Untested };

/// From now on, `call` ends in `action`.
void intercept(uint32_t call, uint32_t action) {
  std::array<sock_filter, 4> steps{{
      {BPF_LD | BPF_W | BPF_ABS, 0, 0, offsetof(seccomp_data, nr)},
      {BPF_JMP | BPF_JEQ | BPF_K, 0, 1, call},
      {BPF_RET | BPF_K, 0, 0, action},
      {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW},
  }};
  const sock_fprog program{steps.size(), steps.data()};
  if (::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || ::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0) {
    ::_exit(static_cast<int>(End::Untested));
  }
}

void fail(uint32_t call, uint32_t error) { intercept(call, SECCOMP_RET_ERRNO | error); }
void kill_at(uint32_t call) { intercept(call, SECCOMP_RET_KILL_PROCESS); }

/// Root may write anything, so it becomes a user who owns nothing.
void become_ordinary() {
  constexpr int nobody = 65534;
  if (::geteuid() == 0 && (::setgroups(0, nullptr) != 0 || ::setgid(nobody) != 0 || ::setuid(nobody) != 0))
    ::_exit(static_cast<int>(End::Untested));
}

struct Writing : test::Folder {
  End write_in_child(const std::function<void()>& prepare) const {
    const auto old = SourceFile::read(file);
    const pid_t child = ::fork();
    if (child == 0) {
      const rlimit no_core{};
      ::setrlimit(RLIMIT_CORE, &no_core);
      prepare();
      try {
        write_atomically(*old, "new");
        ::_exit(static_cast<int>(End::Written));
      } catch (const InputError&) {
        ::_exit(static_cast<int>(End::Refused));
      }
    }
    int status = 0;
    REQUIRE(::waitpid(child, &status, 0) == child);
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGSYS ? End::Killed
           : WIFEXITED(status)                               ? static_cast<End>(WEXITSTATUS(status))
                                                             : End::Untested;
  }

  std::ptrdiff_t strays() const { return std::distance(fs::directory_iterator(path()), {}) - 1; }

  std::string file = write("load.sql", "old");
};

TEST_CASE_METHOD(Writing, "a full disk leaves the old file and no other, at whichever step it shows") {
  const uint32_t call = GENERATE(as<uint32_t>(), SYS_write, SYS_fsync, rename_call);
  CAPTURE(call);
  CHECK(write_in_child([&] { fail(call, ENOSPC); }) == End::Refused);
  CHECK(read("load.sql") == "old");
  CHECK(strays() == 0);
}

TEST_CASE_METHOD(Writing, "a writer that is killed leaves the old file, and nothing that outlasts the next one") {
  const uint32_t call = GENERATE(as<uint32_t>(), SYS_flock, SYS_write, SYS_fchmod, SYS_fsync, rename_call);
  CAPTURE(call);
  CHECK(write_in_child([&] { kill_at(call); }) == End::Killed);
  CHECK(read("load.sql") == "old");
  CHECK(strays() == (call == SYS_flock ? 0 : 1));
  remove_unfinished_files({file});
  CHECK(strays() == 0);
}

TEST_CASE_METHOD(Writing, "a file system without locks is written too") {
  CHECK(write_in_child([] { fail(SYS_flock, ENOLCK); }) == End::Written);
  CHECK(read("load.sql") == "new");
  CHECK(strays() == 0);
}

TEST_CASE_METHOD(Writing, "an ordinary user writes only where both the file and its folder allow it") {
  const bool file_allows = GENERATE(false, true);
  const bool folder_allows = GENERATE(false, true);
  CAPTURE(file_allows, folder_allows);
  // The group's bit keeps the file from being read-only for everyone.
  fs::permissions(file, static_cast<fs::perms>(file_allows ? 0666 : 0464));
  fs::permissions(path(), static_cast<fs::perms>(folder_allows ? 0777 : 0555));
  const End end = write_in_child(become_ordinary);
  fs::permissions(path(), fs::perms::owner_all);
  CHECK(end == (file_allows && folder_allows ? End::Written : End::Refused));
  CHECK(read("load.sql") == (end == End::Written ? "new" : "old"));
  CHECK(strays() == 0);
}

TEST_CASE_METHOD(Writing, "extended attributes are kept") {
  if (::setxattr(file.c_str(), "user.owner", "docks", 5, 0) != 0) {
    WARN("the temporary folder has no extended attributes");
    return;
  }
  write_atomically(*SourceFile::read(file), "new");
  std::string value(5, ' ');
  ::getxattr(file.c_str(), "user.owner", value.data(), value.size());
  CHECK(value == "docks");
}

}  // namespace
}  // namespace mergelint

#endif
