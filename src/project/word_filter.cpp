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

constexpr uint64_t spread = 0x9E3779B97F4A7C15U;

/// The loop over the characters has no branch, since one at the end of each word would mostly be mispredicted.
template <class Visit>
void for_each_word(std::string_view text, const Visit& visit) {
  std::array<uint64_t, 512> hashes;  // NOLINT(cppcoreguidelines-pro-type-member-init): written before it is read.
  uint64_t hash = 0;
  for (; !text.empty(); text.remove_prefix(std::min(text.size(), hashes.size()))) {
    size_t count = 0;
    for (const char c : text.substr(0, hashes.size())) {
      const uint64_t letter = word_character(c);
      const uint64_t goes_on = -static_cast<uint64_t>(letter != 0);
      hashes[count] = hash;
      count += static_cast<size_t>((hash & ~goes_on) != 0);
      hash = (hash * 33 + letter) & goes_on;
    }
    for (size_t i = 0; i < count; ++i) visit(hashes[i] * spread);
  }
  if (hash != 0) visit(hash * spread);
}

/// All of a word's bits lie in one element, so a test touches memory once.
size_t element_of(uint64_t hash, size_t elements) { return (hash >> 22U) & (elements - 1); }
uint64_t mask_of(uint64_t hash) {
  const auto bit = [hash](unsigned shift) { return uint64_t{1} << ((hash >> shift) & 63U); };
  return bit(58) | bit(52) | bit(46);
}

}  // namespace

WordFilter::Query::Query(std::string_view name) {
  for_each_word(name, [this](uint64_t hash) { hashes_.push_back(hash); });
}

WordFilter::WordFilter(std::string_view text) : bits_(std::bit_ceil(text.size() / 64 + 4)) {
  const auto add = [bits = bits_.data(), size = bits_.size()](uint64_t hash) {
    bits[element_of(hash, size)] |= mask_of(hash);
  };
  for_each_word(text, add);
  // In a string, a word may begin after the n of \n.
  for (size_t at = text.find('\\'); at != std::string_view::npos; at = text.find('\\', at + 1)) {
    size_t end = at + 1;
    while (end < text.size() && word_character(text[end]) != 0) ++end;
    if (end > at + 2) for_each_word(text.substr(at + 2, end - at - 2), add);
  }
}

bool WordFilter::may_hold(const Query& query) const {
  return std::ranges::all_of(query.hashes_, [this](uint64_t hash) {
    return (bits_[element_of(hash, bits_.size())] & mask_of(hash)) == mask_of(hash);
  });
}

size_t find_ignoring_case(std::string_view text, std::string_view part) {
  // Two searches for one byte each are far faster than one loop that folds case, the more so for a rare byte.
  constexpr std::string_view rarest_first = "q:zjxkgv";
  size_t offset = 0;
  for (size_t i = 0; i < part.size(); ++i)
    offset = rarest_first.find(part[i]) < rarest_first.find(part[offset]) ? i : offset;
  size_t lower = text.find(part[offset], offset);
  size_t upper = text.find(to_upper(part[offset]), offset);
  for (size_t at = std::min(lower, upper); at != std::string_view::npos; at = std::min(lower, upper)) {
    if (equals_ignoring_case(text.substr(at - offset, part.size()), part)) return at - offset;
    if (at == lower) lower = text.find(text[at], at + 1);
    if (at == upper) upper = text.find(text[at], at + 1);
  }
  return std::string_view::npos;
}

}  // namespace mergelint::project
