#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "text/ascii.hpp"

namespace mergelint {

/// Reads a short text, such as a date or a path, from its start. A step that fails takes nothing.
class TextCursor {
 public:
  explicit TextCursor(std::string_view text) : rest_(text) {}

  bool done() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }

  std::string_view take_bytes(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  /// In any case.
  bool take(std::string_view word) {
    if (!equals_ignoring_case(rest_.substr(0, word.size()), word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  template <class Test>
  std::string_view take_while(Test test, size_t most = std::string_view::npos) {
    size_t count = 0;
    while (count < rest_.size() && count < most && test(rest_[count])) ++count;
    return take_bytes(count);
  }

  std::string_view take_spaces() { return take_while(is_space); }

  /// Of 1 to `most` digits, where `most` is at most 18.
  std::optional<int64_t> take_number(size_t most) {
    const std::string_view digits = take_while(is_digit, most);
    if (digits.empty()) return std::nullopt;
    int64_t number = 0;
    for (const char digit : digits) number = number * 10 + (digit - '0');
    return number;
  }

 private:
  std::string_view rest_;
};

}  // namespace mergelint
