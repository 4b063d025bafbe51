#pragma once

#include <array>
#include <map>

#include "analysis/keys/block.hpp"

namespace mergelint::analysis::keys {

/// What is known about one term's values in the two rows of a pair.
struct Fact {
  /// They compare equal, or both are NULL.
  bool alike = false;
  /// They are the very same value. 'a' and 'A' may compare equal, but a function can tell them apart.
  bool identical = false;
  bool not_null = false;
  /// Evidence mode only: the term is aggregated or ranked by, which shows that its table has many rows per key.
  bool measured = false;
  /// The constant that both equal. A condition that holds has the value TRUE.
  TermId value = no_term;

  auto operator<=>(const Fact&) const = default;
  /// Returns whether that added anything.
  bool add(const Fact& other);
};

/// In Proof mode, facts must follow for certain. In Evidence mode, every doubt is settled in favour of the rows being
/// the same, so that whatever can still differ is evidence of duplicates.
enum class Mode { Proof, Evidence };

/// The facts about a block's terms, closed under what each operator implies.
class Knowledge {
 public:
  /// For Entry::home: it reads no column of the block.
  static constexpr size_t nowhere = Block::mixed - 1;

  struct Entry {
    Fact fact;
    /// The member that alone decides its value, Block::mixed, or `nowhere`.
    size_t home = nowhere;
    /// It is a row number or count that a condition keeps below some limit.
    bool bounded = false;
  };

  Knowledge(Terms& terms, const Block& block, Mode mode) : terms_(terms), block_(block), mode_(mode) {}
  Knowledge(const Knowledge&) = delete;
  Knowledge& operator=(const Knowledge&) = delete;

  /// Adds an entry for the term if it has none.
  const Entry& entry(TermId term) { return changeable(term); }
  const Fact& operator[](TermId term) { return entry(term).fact; }
  const std::map<TermId, Entry>& entries() const { return entries_; }

  void learn(TermId term, Fact fact);
  void hold(TermId condition) { learn(condition, {.value = true_}); }
  bool holds(TermId condition) { return (*this)[condition].value == true_; }
  /// Whether the rows agree on the term, other than by both equalling a constant.
  bool compared(TermId term);

  /// One round of inference: from each term to its operands, and back.
  void propagate();
  /// Grows whenever something is learnt.
  size_t version() const { return version_; }
  /// No row satisfies the facts.
  bool impossible() const { return impossible_; }
  void set_impossible() { impossible_ = true; }

 private:
  using Entries = std::map<TermId, Entry>;

  Entry& changeable(TermId term) {
    Entries::value_type* const recent = recent_[term % recent_.size()];
    return recent != nullptr && recent->first == term ? recent->second : find_or_add(term);
  }
  Entry& find_or_add(TermId term);
  size_t home_of(TermId id);
  void derive_from_operands(TermId id);
  void pass_to_operands(TermId id);
  void pass_truth(const Term& term, bool truth);
  void pass_disjunction(const Term& term);
  void pass_comparison(const Term& term, bool truth);
  void pass_choice(TermId id);
  void pass_agreement(TermId id);
  void pass_doubt(TermId id);
  void bound_counter(TermId counter, TermId limit, bool inclusive);
  void equate(TermId from, TermId to);

  Terms& terms_;
  const Block& block_;
  Mode mode_;
  TermId true_ = terms_.truth(true);
  TermId false_ = terms_.truth(false);
  TermId null_ = terms_.null();
  /// In the order of ids, so operands come first.
  Entries entries_;
  /// A small cache in front of `entries_`.
  std::array<Entries::value_type*, 128> recent_{};
  size_t version_ = 0;
  bool impossible_ = false;
};

}  // namespace mergelint::analysis::keys
