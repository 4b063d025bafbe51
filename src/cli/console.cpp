#include "cli/console.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "text/descriptor.hpp"
#include "text/error.hpp"

namespace mergelint::cli {
namespace {

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

report::Palette palette_of(int descriptor) {
  return {isatty(descriptor) == 1 && environment("NO_COLOR").empty() && environment("TERM") != "dumb"};
}

}  // namespace

void print(std::string_view text) {
  if (!write_all(STDOUT_FILENO, text) && errno != EPIPE) {
    throw InputError("cannot write to standard output: " + last_system_error());
  }
}

void print_stderr(std::string_view text) { write_all(STDERR_FILENO, text); }

void print_error(std::string_view message) {
  print_stderr(
      fmt::format("{}: {}\n", stderr_palette().paint(report::Tone::Error, "error"), report::printable(message)));
}

report::Palette output_palette() { return palette_of(STDOUT_FILENO); }
report::Palette stderr_palette() { return palette_of(STDERR_FILENO); }

}  // namespace mergelint::cli
