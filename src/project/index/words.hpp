#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

/// An inverted index of words. It only spares reading the statements of files that cannot hold a name, and decides
/// nothing else.
namespace mergelint::project {

/// The distinct words of a text, as hashes without letter case.
class Words {
 public:
  explicit Words(std::string_view text = {});

  /// Never false if the text holds one of these words.
  bool may_hold_any(std::initializer_list<std::string_view> words) const;

 private:
  friend class WordIndex;
  std::vector<uint32_t> hashes_;
};

/// From a word to the texts that hold it.
class WordIndex {
 public:
  /// Each text is identified by its index in `texts`. Null stands for an empty one.
  explicit WordIndex(const std::vector<const Words*>& texts = {});

  /// In order, at least those that hold all the words of `names`, in any letter case.
  std::vector<size_t> holding(std::string_view names) const;

 private:
  struct Posting {
    uint32_t hash = 0;
    uint32_t text = 0;
  };
  size_t bucket_of(uint32_t hash) const { return hash & (starts_.size() - 2); }

  size_t texts_ = 0;
  /// Sorted by bucket, then by text. The number of buckets is a power of two.
  std::vector<Posting> postings_;
  std::vector<uint32_t> starts_;
};

/// Where the lower-case `part` first stands in the text, in any letter case; npos if nowhere.
size_t find_ignoring_case(std::string_view text, std::string_view part);
inline bool says(std::string_view text, std::string_view part) {
  return find_ignoring_case(text, part) != std::string_view::npos;
}

}  // namespace mergelint::project
