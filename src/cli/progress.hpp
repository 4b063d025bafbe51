#pragma once

#include <chrono>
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

}  // namespace mergelint::cli
