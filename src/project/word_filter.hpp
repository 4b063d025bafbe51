#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace mergelint::project {

/// A Bloom filter of a text's words, an eighth to a quarter of its size. Looking a name up in a whole project then
/// costs a few bit tests for each file, and no file's text is kept.
class WordFilter {
 public:
  /// A name, hashed once for all filters.
  class Query {
   public:
    explicit Query(std::string_view name);

   private:
    friend class WordFilter;
    std::vector<uint64_t> hashes_;
  };

  explicit WordFilter(std::string_view text = {});

  /// Never false if the text holds the name, in any letter case.
  bool may_hold(const Query& query) const;

 private:
  std::vector<uint64_t> bits_;
};

/// Where the lower-case `part` first stands in the text, in any letter case; npos if nowhere.
size_t find_ignoring_case(std::string_view text, std::string_view part);

}  // namespace mergelint::project
