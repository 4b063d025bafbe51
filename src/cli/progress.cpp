#include "cli/progress.hpp"

#include <memory>

#include <fmt/format.h>
#include <unistd.h>

#include "cli/console.hpp"
#include "report/terminal.hpp"

namespace mergelint::cli {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

ProgressLine::ProgressLine() : enabled_(isatty(STDERR_FILENO) == 1), next_draw_(Clock::now() + milliseconds(400)) {}

void ProgressLine::show(const std::string& text) {
  if (!enabled_ || Clock::now() < next_draw_) return;
  next_draw_ = Clock::now() + milliseconds(100);
  shown_ = true;
  print_stderr("\r" + text + "\x1b[K");
}

void ProgressLine::clear() {
  if (shown_) print_stderr("\r\x1b[K");
  shown_ = false;
}

std::function<void(size_t, size_t)> progress_of(const char* verb) {
  return [verb, line = std::make_shared<ProgressLine>()](size_t done, size_t total) {
    if (done == total) return line->clear();
    line->show(fmt::format("{} {} of {}", verb, grouped(done), grouped(total)));
  };
}

}  // namespace mergelint::cli
