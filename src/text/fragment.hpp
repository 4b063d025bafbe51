#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "text/span.hpp"

namespace mergelint {

/// How text is written between the quotes around a fragment. The default is no quotes at all.
struct Quoting {
  /// What would end the quotes: `'`, `$$`, `"""`.
  std::string closer;
  /// The closer is written twice to stand for itself.
  bool doubles = false;
  /// A backslash starts an escape.
  bool backslashes = false;
  /// A line break would end the quotes.
  bool single_line = false;
};

/// Plain text that knows where each part of it came from: a whole file, a quoted body without its escapes, an expanded
/// template, or derived SQL. The fragments that it was made from must outlive it.
class Fragment {
 public:
  /// A whole file's text, which the file keeps.
  Fragment(const SourceFile& file, std::string_view text) : file_(&file), text_(text) {}
  Fragment(const Fragment&) = delete;
  Fragment& operator=(const Fragment&) = delete;

  std::string_view text() const { return text_; }
  Span whole() const { return {this, 0, static_cast<uint32_t>(text_.size())}; }
  /// Null unless this is a whole file.
  const SourceFile* file() const { return file_; }

  /// What a span of this fragment came from, one level out. Nowhere for a whole file.
  Span origin(Span span) const;
  /// The same change one level out, escaped for its quotes. Nothing if it touches text that cannot be edited.
  std::optional<Replacement> origin(const Replacement& change) const;

 private:
  friend class FragmentBuilder;

  struct Piece {
    uint32_t begin = 0;
    Span source;
    bool verbatim = false;
    bool editable = false;
  };

  Fragment() = default;
  size_t piece_at(uint32_t offset) const;
  uint32_t piece_end(size_t index) const;

  const SourceFile* file_ = nullptr;
  std::string_view text_;
  std::string storage_;
  std::vector<Piece> pieces_;
  Quoting quoting_;
};

/// Puts a fragment together from left to right. Sources may lie in different fragments and files.
class FragmentBuilder {
 public:
  explicit FragmentBuilder(Quoting quoting = {});

  /// Appends the source's own text.
  void copy(Span source);
  /// The same for text that must not be edited, such as a template's branch or a macro's body.
  void copy_locked(Span source);
  /// Appends a part of an unquoted fragment with the origins that it has there, so that fragment need not be kept.
  void splice(Span part);
  /// Appends what an escape sequence means.
  void unescape(std::string_view meaning, Span sequence);
  /// Appends text that stands for `source` and cannot be edited.
  void generate(std::string_view text, Span source);

  /// Nothing appended from now on can be edited.
  void lock() { locked_ = true; }

  std::string_view text() const { return fragment_->storage_; }
  /// The builder is of no further use.
  std::shared_ptr<const Fragment> finish();

 private:
  void append(std::string_view text, Span source, bool verbatim, bool editable);

  std::shared_ptr<Fragment> fragment_;
  bool locked_ = false;
};

/// A fragment of new text that stands for `source`, for the scanner or the parser to read.
std::shared_ptr<const Fragment> generated_text(std::string_view text, Span source = {});

}  // namespace mergelint
