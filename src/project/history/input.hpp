#pragma once

#include <string>
#include <string_view>

#include "text/descriptor.hpp"
#include "text/encoding.hpp"

namespace mergelint::project::history {

/// The most that is held of one row. The engines cut a statement's text at 1 MB or less.
inline constexpr size_t largest_row = size_t{32} << 20U;

/// A window that moves over a file of any size, decoded as SourceFile would decode it.
class Input {
 public:
  /// The path `-` is standard input. Throws InputError if the file cannot be read, or is in a binary format.
  explicit Input(const std::string& path);

  /// For messages.
  const std::string& name() const { return name_; }
  /// The text that has been read and not yet dropped.
  std::string_view text() const { return text_; }
  bool is_at_end() const { return is_at_end_; }

  /// Makes the window at least twice as large, or a block if it is empty. False if there was no more.
  bool read_more();
  void drop(size_t size) { text_.erase(0, size); }

 private:
  void read_bytes(std::string& bytes, size_t count);
  void decode_whole_characters();

  std::string name_;
  Descriptor file_;
  Encoding encoding_ = Encoding::Utf8;
  std::string undecoded_;
  std::string text_;
  bool is_at_end_ = false;
};

}  // namespace mergelint::project::history
