#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "syntax/parse/kind.hpp"

namespace mergelint::syntax {

/// The grammar's literals, cut into terms (single words and symbols) and indexed by their first.
class Phrases {
 public:
  /// 0 stands for all text that is in no literal.
  using Term = uint16_t;

  struct Phrase {
    Kind kind;
    std::vector<Term> terms;
  };

  static const Phrases& of_grammar();

  /// In any letter case.
  Term find(std::string_view text) const { return slots_[slot_of(text)]; }
  /// Longest first.
  const std::vector<Phrase>& starting_with(Term term) const { return terms_[term].phrases; }
  /// The literal that is this term alone, or End.
  Kind alone(Term term) const { return terms_[term].alone; }
  bool is_reserved(Term term) const { return terms_[term].reserved; }

 private:
  struct Entry {
    std::string_view text;
    std::vector<Phrase> phrases;
    Kind alone;
    bool reserved = false;
  };

  Phrases();
  size_t slot_of(std::string_view text) const;
  Term add(std::string_view text);

  std::vector<Entry> terms_;
  /// Each single character has a slot of its own.
  static constexpr size_t character_slots = 256;
  static constexpr size_t hashed_slots = 4096;
  std::array<Term, character_slots + hashed_slots> slots_{};
};

}  // namespace mergelint::syntax
