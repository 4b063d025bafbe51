#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <thread>

#include "support/catch.hpp"
#include "text/atomic_write.hpp"
#include "text/error.hpp"
#include "text/source_file.hpp"

namespace mergelint {
namespace {

namespace fs = std::filesystem;

struct OneFile {
  OneFile() {
    fs::create_directories(folder);
    std::ofstream(path) << "old";
  }
  ~OneFile() {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
  }

  std::string content() const { return std::string(SourceFile::read(path)->bytes()); }
  bool alone() const { return std::distance(fs::directory_iterator(folder), {}) == 1; }

  fs::path folder = fs::temp_directory_path() / ("mergelint-write-" + std::to_string(::getpid()));
  fs::path path = folder / "load.sql";
};

TEST_CASE_METHOD(OneFile, "a write goes through a link and keeps the mode") {
  fs::permissions(path, fs::perms::owner_all);
  fs::create_symlink("load.sql", folder / "link.sql");
  write_atomically(*SourceFile::read(folder / "link.sql"), "new");
  CHECK(content() == "new");
  CHECK(fs::is_symlink(folder / "link.sql"));
  CHECK(fs::status(path).permissions() == fs::perms::owner_all);
}

TEST_CASE_METHOD(OneFile, "a read-only file is left alone") {
  fs::permissions(path, fs::perms::owner_read);
  CHECK_THROWS_AS(write_atomically(*SourceFile::read(path), "new"), InputError);
  CHECK(content() == "old");
}

TEST_CASE_METHOD(OneFile, "a file edited meanwhile is left alone") {
  const auto file = SourceFile::read(path);
  std::ofstream(path) << "odd";
  CHECK_THROWS_AS(write_atomically(*file, "new"), InputError);
  CHECK(content() == "odd");
  CHECK(alone());
}

TEST_CASE_METHOD(OneFile, "a write that runs out of room leaves the old file") {
  const auto file = SourceFile::read(path);
  rlimit usual{};
  ::getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{8, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  ::setrlimit(RLIMIT_FSIZE, &tight);
  std::string failure;
  try {
    write_atomically(*file, std::string(100, 'x'));
  } catch (const InputError& error) {
    failure = error.what();
  }
  ::setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  CHECK(failure.find("left unchanged") != std::string::npos);
  CHECK(content() == "old");
  CHECK(alone());
}

TEST_CASE_METHOD(OneFile, "of two writers, one wins") {
  const auto file = SourceFile::read(path);
  std::atomic<int> refused = 0;
  const auto write = [&](const char* text) {
    try {
      write_atomically(*file, text);
    } catch (const InputError&) {
      ++refused;
    }
  };
  std::thread other(write, "first");
  write("second");
  other.join();
  CHECK(refused == 1);
  CHECK((content() == "first" || content() == "second"));
  CHECK(alone());
}

}  // namespace
}  // namespace mergelint
