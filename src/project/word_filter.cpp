#include "project/word_filter.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "text/ascii.hpp"

namespace mergelint::project {
namespace {

/// A word's characters in lower case; 0 for all else. Other letters part words, in the text and in the name alike.
constexpr auto word_characters = [] {
  std::array<uint8_t, 256> table{};
  for (char c = 1; c < 127; ++c) {
    if (is_letter(c) || is_digit(c) || c == '_') table[static_cast<uint8_t>(c)] = static_cast<uint8_t>(to_lower(c));
  }
  return table;
}();

uint8_t word_character(char c) { return word_characters[static_cast<uint8_t>(c)]; }

/// Hashes the word at `at` and moves past it.
uint64_t take_word(std::string_view text, size_t& at) {
  uint64_t hash = 0;
  for (; at < text.size() && word_character(text[at]) != 0; ++at) hash = hash * 33 + word_character(text[at]);
  return hash * 0x9E3779B97F4A7C15U;
}

template <class Visit>
void for_each_word(std::string_view text, bool escapes, const Visit& visit) {
  for (size_t at = 0; at < text.size(); ++at) {
    if (word_character(text[at]) == 0) continue;
    // In a string, the word may begin after the n of \n.
    if (size_t second = at + 1; escapes && at > 0 && text[at - 1] == '\\') visit(take_word(text, second));
    visit(take_word(text, at));
  }
}

/// All of a word's bits lie in one element, so a test touches memory once.
size_t element_of(uint64_t hash, size_t elements) { return (hash >> 22U) & (elements - 1); }
uint64_t mask_of(uint64_t hash) {
  const auto bit = [hash](unsigned shift) { return uint64_t{1} << ((hash >> shift) & 63U); };
  return bit(58) | bit(52) | bit(46);
}

}  // namespace

WordFilter::Query::Query(std::string_view name) {
  for_each_word(name, false, [this](uint64_t hash) { hashes_.push_back(hash); });
}

WordFilter::WordFilter(std::string_view text) : bits_(std::bit_ceil(text.size() / 64 + 4)) {
  for_each_word(text, true, [this](uint64_t hash) { bits_[element_of(hash, bits_.size())] |= mask_of(hash); });
}

bool WordFilter::may_hold(const Query& query) const {
  return std::ranges::all_of(query.hashes_, [this](uint64_t hash) {
    return (bits_[element_of(hash, bits_.size())] & mask_of(hash)) == mask_of(hash);
  });
}

size_t find_ignoring_case(std::string_view text, std::string_view part) {
  // Two searches for one byte each are far faster than one loop that folds case.
  size_t lower = text.find(part.front());
  size_t upper = text.find(to_upper(part.front()));
  for (size_t at = std::min(lower, upper); at != std::string_view::npos; at = std::min(lower, upper)) {
    if (equals_ignoring_case(text.substr(at, part.size()), part)) return at;
    if (at == lower) lower = text.find(text[at], at + 1);
    if (at == upper) upper = text.find(text[at], at + 1);
  }
  return std::string_view::npos;
}

}  // namespace mergelint::project
