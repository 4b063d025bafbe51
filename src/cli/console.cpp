#include "cli/console.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "text/error.hpp"

namespace mergelint::cli {
namespace {

/// Returns 0 or an errno.
int write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = ::write(descriptor, text.data(), text.size());
    if (written < 0 && errno != EINTR) return errno;
    if (written > 0) text.remove_prefix(static_cast<size_t>(written));
  }
  return 0;
}

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

report::Palette palette_of(int descriptor) {
  return {isatty(descriptor) == 1 && environment("NO_COLOR").empty() && environment("TERM") != "dumb"};
}

}  // namespace

void print(std::string_view text) {
  const int error = write_all(STDOUT_FILENO, text);
  if (error != 0 && error != EPIPE) {
    throw InputError("cannot write to standard output: " + std::generic_category().message(error));
  }
}

void print_aside(std::string_view text) { write_all(STDERR_FILENO, text); }

void print_error(std::string_view message) {
  print_aside(fmt::format("{}: {}\n", aside_palette().paint(report::Tone::Error, "error"), report::printable(message)));
}

report::Palette output_palette() { return palette_of(STDOUT_FILENO); }
report::Palette aside_palette() { return palette_of(STDERR_FILENO); }

}  // namespace mergelint::cli
