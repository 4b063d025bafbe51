#include "analysis/keys/evidence.hpp"

#include <algorithm>

#include "text/ascii.hpp"

namespace mergelint::analysis::keys {
namespace {

class EvidenceFinder {
 public:
  explicit EvidenceFinder(RowPair& pair)
      : pair_(pair), block_(pair.block()), known_(pair.knowledge()), terms_(pair.solver().terms()) {}

  Outcome weigh() {
    if (!known_.impossible()) assume_unknown_keys();
    Outcome outcome = pair_.outcome();
    if (!outcome.same_row) outcome.evidence = find();
    return outcome;
  }

 private:
  bool any_column(size_t index, const std::function<bool(TermId)>& test) {
    return std::ranges::any_of(block_.members[index].columns,
                               [&](plan::ColumnId id) { return test(terms_.column(id)); });
  }

  bool is_compared(size_t index) {
    return any_column(index, [&](TermId term) { return known_.compared(term); });
  }

  void assume_same(Range rows) {
    if (pair_.same(rows)) return;
    pair_.set_same(rows);
    pair_.settle();
  }

  void assume_unknown_keys() {
    const auto is_placeholder = [&](TermId condition) {
      return terms_[condition].varies && terms_[condition].operands.empty();
    };
    if (std::ranges::any_of(block_.conditions, is_placeholder)) assume_same(block_.subject);
    trust_computed_keys();
    for (size_t index = block_.subject.begin; index < block_.subject.end; ++index) {
      trust_elements();
      if (may_be_joined_on_its_key(index)) assume_same({index, index + 1});
    }
    trust_elements();
  }

  /// Assumes that computed values such as each group's MAX(id) or a new UUID are unique, as they may be.
  void trust_computed_keys() {
    for (const Computed& computed : block_.computed) {
      const auto may_be_key = [&](TermId term) {
        const bool aggregate = computed.rel->as<plan::Group>() && terms_[term].kind == Term::Kind::Column;
        const bool fresh = terms_[term].expr && terms_[term].expr->as<plan::NextValue>();
        return (aggregate || fresh) && known_.compared(term);
      };
      if (std::ranges::any_of(computed.terms, may_be_key)) assume_same(computed.rows);
    }
  }

  /// Assumes that a key taken from a FLATTEN's elements also identifies the row that they come from.
  void trust_elements() {
    for (size_t index = block_.subject.end; index-- > block_.subject.begin;) {
      const Member& member = block_.members[index];
      if (member.lateral && !pair_.same({index, index + 1}) && !pair_.answer(index) && is_compared(index) &&
          !is_measured(index)) {
        assume_same(member.other_side);
      }
    }
  }

  bool is_measured(size_t index) {
    return any_column(index, [&](TermId term) { return known_[term].measured; });
  }

  bool may_be_joined_on_its_key(size_t index) {
    const Member& member = block_.members[index];
    if (pair_.same({index, index + 1}) || is_measured(index)) return false;
    if (member.kind == Member::Kind::Expansion) return is_compared(index);
    const bool unasked = member.lateral && !pair_.answer(index);
    if (block_.subject.end - block_.subject.begin == 1 || unasked) return false;
    const auto groups_it = [&](const Key& key) {
      return (key.kind == Key::Kind::GroupBy || key.kind == Key::Kind::Distinct) && key.rows.contains(index);
    };
    if (is_child(index) && std::ranges::any_of(block_.keys, groups_it)) return false;
    return is_hidden(index) || !member_evidence(index);
  }

  /// Whether the key's node may reduce several rows to one, as a GROUP BY or a filtered window does.
  bool collapses(const Key& key) {
    if (!key.window) return key.kind != Key::Kind::Table;
    const Knowledge::Entry& number = known_.entry(key.terms.back());
    return number.fact.alike || number.bounded;
  }

  /// Whether a later step may have removed the duplicates among `rows`. `above` is the first key to look at.
  bool is_hidden(Range rows, size_t above) {
    const auto spans = [&](Range outer) { return outer.begin <= rows.begin && rows.end <= outer.end; };
    const auto hides = [&](const Key& key) {
      const bool own = key.kind == Key::Kind::Other && key.rows.end - key.rows.begin == 1 && key.count == no_term;
      return spans(key.rows) && collapses(key) && !own && !grain_evidence_of(key);
    };
    const auto filters_by_window = [&](const Computed& computed) {
      const auto tested = [&](TermId term) {
        const Fact& fact = known_[term];
        return std::ranges::count(block_.counters, term) == 0 && (fact.not_null || fact.value != no_term);
      };
      return computed.rel->as<plan::Window>() && spans(computed.rows) && std::ranges::any_of(computed.terms, tested);
    };
    return std::ranges::any_of(std::span(block_.keys).subspan(above), hides) ||
           std::ranges::any_of(block_.computed, filters_by_window);
  }

  bool is_hidden(size_t index) { return is_hidden({index, index + 1}, 0); }

  std::optional<KeyEvidence> grain_evidence_of(const Key& key) {
    const bool has_grain = key.window || key.kind == Key::Kind::GroupBy || key.kind == Key::Kind::Distinct;
    if (!has_grain || !collapses(key) || pair_.same(key.rows)) return std::nullopt;
    return grain_evidence(pair_, key);
  }

  /// Whether the member is joined to all of another table's key, as children are to their parent.
  bool is_child(size_t index) {
    const auto is_key = [&](TermId term) {
      if (terms_[term].kind != Term::Kind::Column) return false;
      const Origin& origin = pair_.solver().lineage().origins(terms_[term].column).front();
      const auto is_this_column = [&](const catalog::Key& key) {
        return key.columns == std::vector{origin.column().key};
      };
      return origin.table && !origin.table->uncertain && std::ranges::any_of(origin.table->keys, is_this_column);
    };
    const auto links = [&](TermId condition) {
      const Term& test = terms_[condition];
      if (test.kind != Term::Kind::Compare || test.op != plan::CompareOp::Equal) return false;
      const size_t own = known_.entry(test.operands[0]).home == index ? 0 : 1;
      return known_.entry(test.operands[own]).home == index && is_key(test.operands[1 - own]);
    };
    return std::ranges::any_of(block_.conditions, links) ||
           std::ranges::any_of(block_.members[index].conditions, links);
  }

  std::optional<KeyEvidence> own_evidence(size_t index) {
    const Member& member = block_.members[index];
    if (const Outcome* answer = pair_.answer(index); answer && answer->evidence) return answer->evidence;
    if (member.kind != Member::Kind::Expansion) return table_evidence(pair_, index);
    const plan::Expand::Kind kind = member.rel->as<plan::Expand>()->kind;
    if (is_compared(index) || kind == plan::Expand::Kind::Series || kind == plan::Expand::Kind::Repeat) {
      return std::nullopt;
    }
    const char* name = kind == plan::Expand::Kind::Flatten ? "FLATTEN" : "UNNEST";
    return KeyEvidence{.kind = KeyEvidence::Kind::Expansion, .span = member.rel->span, .name = name, .rel = member.rel};
  }

  std::optional<KeyEvidence> member_evidence(size_t index) {
    if (pair_.same({index, index + 1})) return std::nullopt;
    if (std::optional<KeyEvidence> ties = extreme_ties(pair_, index)) return ties;
    std::optional<KeyEvidence> found = own_evidence(index);
    if (!found || index == block_.subject.begin || found->kind != KeyEvidence::Kind::TableKey) return found;
    // A join on a column other than the declared key is usually on a natural key, and so is no evidence.
    if (found->is_weak && !is_child(index)) return std::nullopt;
    found->kind = KeyEvidence::Kind::JoinedKey;
    found->is_weak = false;
    return found;
  }

  /// A FIRST_VALUE for each key makes sense only where a key has several rows, and it leaves them all.
  std::optional<KeyEvidence> pick_evidence(const Computed& window) {
    const auto is_alike = [&](TermId term) { return known_[term].alike; };
    const auto is_in_partition = [&](plan::ColumnId id) {
      const auto reads = [&](TermId part) { return terms_.reads(part, terms_.column(id)); };
      return !known_.compared(terms_.column(id)) || std::ranges::any_of(window.partition, reads);
    };
    if (window.partition.empty() || !std::ranges::all_of(window.partition, is_alike) || pair_.same(window.rows) ||
        is_hidden(window.rows, 0))
      return std::nullopt;
    for (size_t index = window.rows.begin; index < window.rows.end; ++index) {
      if (!std::ranges::all_of(block_.members[index].columns, is_in_partition)) return std::nullopt;
    }
    return KeyEvidence{.kind = KeyEvidence::Kind::WindowRows,
                       .span = window.pick->call.span,
                       .name = to_upper(window.pick->call.name),
                       .rel = window.rel};
  }

  /// The outermost evidence of duplicates, since the outermost step is the one that is meant to set the grain.
  std::optional<KeyEvidence> find() {
    for (size_t at = block_.keys.size(); at-- > 0;) {
      const Key& key = block_.keys[at];
      std::optional<KeyEvidence> evidence = grain_evidence_of(key);
      if (evidence && !is_hidden(key.rows, at + 1)) return evidence;
    }
    for (const Computed& computed : block_.computed) {
      if (std::optional<KeyEvidence> evidence = pick_evidence(computed)) return evidence;
    }
    std::optional<KeyEvidence> weak;
    for (size_t index = block_.subject.begin; index < block_.subject.end; ++index) {
      std::optional<KeyEvidence> found = member_evidence(index);
      if (!found || (is_hidden(index) && found->kind != KeyEvidence::Kind::ExtremeTies)) continue;
      if (!found->is_weak) return found;
      weak = std::move(found);
    }
    return weak;
  }

  RowPair& pair_;
  const Block& block_;
  Knowledge& known_;
  Terms& terms_;
};

}  // namespace

Outcome weigh_evidence(RowPair& pair) { return EvidenceFinder(pair).weigh(); }

}  // namespace mergelint::analysis::keys
