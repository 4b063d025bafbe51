#pragma once

#include <chrono>
#include <functional>
#include <string>

namespace mergelint::cli {

/// A line on standard error that is redrawn in place. It appears only on a terminal, and only once the work is slow.
class ProgressLine {
 public:
  ProgressLine();
  ~ProgressLine() { clear(); }
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

  void show(const std::string& text);
  /// Call it before printing anything else.
  void clear();

 private:
  bool enabled_;
  bool shown_ = false;
  std::chrono::steady_clock::time_point next_draw_;
};

/// Shows "`verb` 3 of 10" on such a line, and clears it at the end.
std::function<void(size_t done, size_t total)> progress_of(const char* verb);

}  // namespace mergelint::cli
