#include "syntax/parse/phrases.hpp"

#include <algorithm>

#include "text/ascii.hpp"
#include "text/split.hpp"

namespace mergelint::syntax {
namespace {

/// No engine takes these as bare names in an expression. Refusing them puts an error where the text went wrong.
constexpr std::array<std::string_view, 25> reserved_words{
    "AND", "AS",   "BETWEEN", "CASE", "DISTINCT", "ELSE",  "FROM",   "GROUP", "HAVING", "IN",    "INTO", "IS",  "JOIN",
    "NOT", "NULL", "ON",      "OR",   "ORDER",    "UNION", "SELECT", "THEN",  "USING",  "WHERE", "WHEN", "WITH"};

}  // namespace

const Phrases& Phrases::of_grammar() {
  static const Phrases phrases;
  return phrases;
}

Phrases::Phrases() : terms_(1) {
  terms_.reserve(token_count);
  for (size_t type = 0; type < token_count; ++type) {
    Phrase phrase{Kind(type), {}};
    for (const std::string_view word : split(spellings[type], " ")) phrase.terms.push_back(add(word));
    if (phrase.terms.empty()) continue;
    Entry& first = terms_[phrase.terms.front()];
    if (phrase.terms.size() == 1) first.alone = phrase.kind;
    const auto shorter = std::find_if(first.phrases.begin(), first.phrases.end(),
                                      [&](const Phrase& other) { return other.terms.size() < phrase.terms.size(); });
    first.phrases.insert(shorter, std::move(phrase));
  }
  for (const std::string_view word : reserved_words) terms_[add(word)].reserved = true;
}

size_t Phrases::slot_of(std::string_view text) const {
  if (text.size() == 1) return static_cast<unsigned char>(to_upper(text[0]));
  size_t slot = 0;
  // Clearing bit 0x20 makes the hash ignore the case of letters.
  for (const char c : text) slot = slot * 33 + (static_cast<unsigned char>(c) & ~0x20U);
  const auto wrapped = [](size_t any) { return character_slots + any % hashed_slots; };
  slot = wrapped(slot);
  while (slots_[slot] != 0 && !equals_ignoring_case(terms_[slots_[slot]].text, text)) slot = wrapped(slot + 1);
  return slot;
}

Phrases::Term Phrases::add(std::string_view text) {
  Term& term = slots_[slot_of(text)];
  if (term == 0) {
    term = static_cast<Term>(terms_.size());
    terms_.push_back({text, {}, {}, false});
  }
  return term;
}

}  // namespace mergelint::syntax
