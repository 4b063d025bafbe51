#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace mergelint {

class Fragment;
class SourceFile;

/// A range of a user's file. Offsets are into its decoded UTF-8 text; lines and columns (code points) count from 1.
struct Place {
  const SourceFile* file = nullptr;
  uint32_t begin = 0;
  uint32_t end = 0;
  int line = 0;
  int column = 0;
  int end_line = 0;
  int end_column = 0;
};

/// A range of a fragment: plain SQL that knows where in a user's file it came from, through any quoted body or
/// template. It is valid while the fragment lives. A default span is nowhere.
struct Span {
  const Fragment* fragment = nullptr;
  uint32_t begin = 0;
  uint32_t end = 0;

  explicit operator bool() const { return fragment != nullptr; }
  bool operator==(const Span&) const = default;

  /// The SQL as the engine sees it: a body's doubled quotes are single here.
  std::string_view text() const;
  Place place() const;
  /// "path:line", for messages.
  std::string where() const;

  /// The empty spans at its two ends, where text can be inserted.
  Span start() const { return {fragment, begin, begin}; }
  Span finish() const { return {fragment, end, end}; }
  /// Between two offsets of its text. `to` may lie past the end.
  Span part(size_t from, size_t to = SIZE_MAX) const {
    return {fragment, begin + static_cast<uint32_t>(from), to < end - begin ? begin + static_cast<uint32_t>(to) : end};
  }
  Span through(Span last) const { return {fragment, begin, last.end}; }
  bool contains(Span other) const { return fragment == other.fragment && begin <= other.begin && other.end <= end; }
};

/// Replaces a span with plain SQL. An empty span inserts.
struct Replacement {
  Span span;
  std::string text;
};

}  // namespace mergelint
