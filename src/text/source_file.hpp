#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "text/encoding.hpp"
#include "text/fragment.hpp"
#include "text/memo.hpp"

namespace mergelint {

inline constexpr size_t max_file_size = size_t{256} << 20U;

/// All that a file descriptor gives. Throws InputError, naming `path`, on a failure or past the size limit.
std::string read_bytes(int descriptor, const std::string& path);

/// Throws InputError, with the place of the first such byte, if the text is not UTF-8. For code that needs to know
/// which characters a text holds.
void require_utf8(Span text);

/// A user's file. UTF-16 with a byte order mark is decoded. All other bytes pass through unchanged, since no code page
/// is guessed. Safe to share between threads.
class SourceFile {
 public:
  /// Throws InputError if the file cannot be read, is past the size limit or is not text.
  static std::shared_ptr<const SourceFile> read(const std::string& path);
  static std::shared_ptr<const SourceFile> from_bytes(std::string path, std::string bytes);

  const std::string& path() const { return path_; }
  /// As on disk.
  std::string_view bytes() const { return bytes_; }
  Encoding encoding() const { return encoding_; }
  /// Without a byte order mark or a trailing Ctrl-Z. Line ends are as saved.
  std::string_view text() const { return root_.text(); }
  Span whole() const { return root_.whole(); }

  int line_count() const;
  /// Counted from 1, without its line end; empty if there is no such line.
  std::string_view line(int number) const;
  /// Columns count characters, or bytes in a file that is not valid UTF-8.
  Place place(uint32_t begin, uint32_t end) const;
  /// The line end in use at an offset of the text.
  std::string_view line_end_at(uint32_t offset) const;

  /// From an offset of the text to an offset of the bytes.
  size_t byte_offset(uint32_t offset) const;
  /// Text as this file's bytes; nothing if that would mix two encodings in the file.
  std::optional<std::string> encode(std::string_view new_text) const;

 private:
  /// The length of some text in characters, and as it is saved.
  struct Extent {
    uint32_t code_points = 0;
    uint32_t bytes = 0;
  };

  SourceFile(std::string path, std::string bytes);
  std::string_view visible_text() const;
  bool is_unicode() const;
  const std::vector<uint32_t>& line_starts() const;
  Extent extent_before(uint32_t offset) const;
  size_t code_points_between(uint32_t begin, uint32_t end) const;

  std::string path_;
  std::string bytes_;
  Encoding encoding_;
  /// Empty for UTF-8, which is read in place.
  std::string decoded_;
  Fragment root_;
  Lazy<bool> is_unicode_;
  Lazy<std::vector<uint32_t>> line_starts_;
  /// What lies before each block of the text, so that a column on a long line or an edit's bytes are found at once.
  Lazy<std::vector<Extent>> block_starts_;
};

}  // namespace mergelint
