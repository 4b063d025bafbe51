#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "project/index/words.hpp"
#include "text/memo.hpp"
#include "text/span.hpp"

namespace mergelint::project {

/// One version of one file, with all that has been worked out from its text. Sets of files share the versions that they
/// have in common, so a change costs only what depends on it. Nothing is read until it is asked for, and any call may
/// then throw InputError. Safe to share between threads.
class File {
 public:
  using Read = std::function<std::shared_ptr<const SourceFile>()>;

  /// `path` is for messages. Without `read`, it is read from the disk by that path.
  explicit File(std::string path, Read read = {}) : path_(std::move(path)), read_(std::move(read)) {}
  /// Text that is not on the disk.
  static std::shared_ptr<const File> of(const std::shared_ptr<const SourceFile>& text);

  const std::string& path() const { return path_; }
  const SourceFile& source() const;

  /// What is kept of every file for indexing, so that its whole text need not be.
  struct Summary {
    Words words;
    bool says_merge = false;
    /// See may_hold_other_load().
    bool says_other_load = false;
    bool has_directive = false;
    /// It has a word with which DDL, an UPDATE or a MERGE starts.
    bool may_define = false;
  };
  const Summary& summary() const;
  bool is_summarised() const { return summary_.is_made(); }
  /// Null if it cannot be read.
  const Summary* try_summary() const;
  const Words* try_words() const { return try_summary() != nullptr ? &summary().words : nullptr; }

  /// Caches a value that depends only on the text and the key. A key must always have the same type of value.
  template <class Value, class Make>
  const Value& derived(std::string_view key, const Make& make) const {
    const auto shared = [&]() -> std::shared_ptr<const void> { return std::make_shared<const Value>(make()); };
    return *static_cast<const Value*>(derived_.get(key, shared).get());
  }

  /// The last value that was cached from this text and other files. The caller checks that those are unchanged.
  std::shared_ptr<const void> latest() const;
  void set_latest(std::shared_ptr<const void> value) const;

 private:
  std::shared_ptr<const SourceFile> load() const;

  std::string path_;
  Read read_;
  Lazy<std::shared_ptr<const SourceFile>> source_;
  Lazy<Summary> summary_;
  Memo<std::shared_ptr<const void>> derived_;
  mutable std::mutex latest_mutex_;
  mutable std::shared_ptr<const void> latest_;
};

using FilePtr = std::shared_ptr<const File>;

/// Files that stand in for those on the disk, by location. Null where there is to be none.
using Overlay = std::map<std::string, FilePtr>;

}  // namespace mergelint::project
