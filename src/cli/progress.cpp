#include "cli/progress.hpp"

#include <unistd.h>

#include "cli/console.hpp"

namespace mergelint::cli {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

ProgressLine::ProgressLine() : enabled_(isatty(STDERR_FILENO) == 1), next_draw_(Clock::now() + milliseconds(400)) {}

void ProgressLine::show(const std::string& text) {
  if (!enabled_ || Clock::now() < next_draw_) return;
  next_draw_ = Clock::now() + milliseconds(100);
  shown_ = true;
  print_aside("\r" + text + "\x1b[K");
}

void ProgressLine::clear() {
  if (shown_) print_aside("\r\x1b[K");
  shown_ = false;
}

}  // namespace mergelint::cli
