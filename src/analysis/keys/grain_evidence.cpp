#include "analysis/keys/evidence.hpp"

#include <algorithm>

#include <fmt/format.h>
#include "analysis/expression.hpp"
#include "analysis/history.hpp"
#include "analysis/names.hpp"
#include "analysis/naming_hints.hpp"
#include "text/ascii.hpp"

namespace mergelint::analysis::keys {
namespace {

using Evidence = KeyEvidence::Kind;

/// A GROUP BY or DISTINCT on more columns than this likely just carries them along, and does not state a grain.
constexpr size_t widest_grain = 3;

/// A term of a key, as the user wrote it.
struct Part {
  TermId term = no_term;
  std::string name;
  Span span;
  plan::ExprPtr value;
};

class Grain {
 public:
  Grain(RowPair& pair, const Key& key)
      : pair_(pair), known_(pair.knowledge()), terms_(pair.solver().terms()), key_(key) {
    for (size_t i = 0; i < key.terms.size() - (key.window ? 1 : 0); ++i) {
      const TermId term = key.terms[i];
      const auto listed_before = [&](const Part& part) { return part.term == term; };
      if (!known_[term].alike && std::ranges::none_of(uncovered_, listed_before)) uncovered_.push_back(part(i));
      if (known_.compared(term)) covered_.push_back(part(i));
    }
  }

  std::optional<KeyEvidence> of_list() {
    const bool grouped = key_.kind == Key::Kind::GroupBy;
    const bool carries = carries_columns_along();
    std::erase_if(uncovered_, [&](const Part& part) { return grouped ? describes_key(part) : is_coarser_time(part); });
    const auto is_hash = [](const Part& part) { return names_hash_key(part.name); };
    if (uncovered_.size() > widest_grain || std::ranges::any_of(covered_, is_hash)) return std::nullopt;
    std::optional<KeyEvidence> evidence = partly_covered(grouped ? Evidence::GroupBy : Evidence::Distinct);
    const auto is_attribute = [](const Part& part) { return names_attribute(part.name) || names_time(part.name); };
    if (evidence && carries && std::ranges::all_of(uncovered_, is_attribute))
      evidence->excuse = "the list holds other columns that the key fixes, so it seems only to carry them along";
    return evidence;
  }

  std::optional<KeyEvidence> of_numbering() {
    // If ON also compares an id that is not in PARTITION BY, that id may tell the rows apart.
    const std::vector<std::string> others = compared_beside_partition();
    const auto identifies = [](const std::string& name) {
      return names_identifier(name) || (names_event(name) && !names_time(name));
    };
    if (std::ranges::any_of(others, identifies)) return std::nullopt;
    if (!uncovered_.empty()) return excused_if_described(partly_covered(Evidence::Partition), others);
    if (covered_.empty() || !others.empty()) return std::nullopt;
    KeyEvidence evidence{.span = key_.window->call.span, .name = to_upper(key_.window->call.name), .rel = key_.rel};
    evidence.kind = known_[key_.terms.back()].alike ? Evidence::RankTies : Evidence::SeveralRanks;
    for (const plan::SortKey& order : key_.window->order_by) evidence.values.push_back(order.value);
    evidence.parts = names_of(statement(), evidence.values);
    return evidence;
  }

  std::optional<KeyEvidence> of_table(Span place) {
    if (uncovered_.empty()) return std::nullopt;
    KeyEvidence evidence = with_uncovered(Evidence::TableKey);
    evidence.span = place;
    evidence.related = key_.fact.span;
    return excused_if_described(std::move(evidence));
  }

  size_t covered_count() const { return covered_.size(); }
  bool is_partly_covered() const { return !covered_.empty(); }

 private:
  const plan::Statement& statement() const { return pair_.solver().statement(); }

  Part part(size_t index) const {
    plan::ExprPtr written;
    if (key_.window) {
      written = key_.window->partition_by[index];
    } else if (const auto* group = key_.rel->as<plan::Group>()) {
      written = group->keys[index];
    }
    if (written) {
      const bool by_ordinal = !key_.window && written->span && std::ranges::all_of(written->span.text(), is_digit);
      const std::string alias = by_ordinal ? alias_of(key_.rel->columns[index]) : std::string();
      return {key_.terms[index], alias.empty() ? name_of(statement(), *written) : alias, written->span, written};
    }
    const bool distinct = key_.kind == Key::Kind::Distinct;
    const plan::ColumnId id = distinct ? key_.rel->columns[index] : terms_[key_.terms[index]].column;
    const plan::Column& column = statement().columns[id];
    return {key_.terms[index], column.name.empty() ? "a computed column" : column.name, column.span,
            reference_to(statement(), id)};
  }

  /// The name under which a select list passes on a column that has none of its own.
  std::string alias_of(plan::ColumnId unnamed) const {
    const std::vector<plan::Column>& columns = statement().columns;
    for (plan::ColumnId id = unnamed + 1; columns[unnamed].name.empty() && id < columns.size(); ++id) {
      const auto [rel, position] = pair_.solver().lineage().producer(id);
      const auto* project = rel ? rel->as<plan::Project>() : nullptr;
      const auto* copied = project ? project->values[position]->as<plan::ColumnRef>() : nullptr;
      if (copied && copied->id == unnamed) return columns[id].name;
    }
    return columns[unnamed].name;
  }

  bool describes_key(const Part& extra) const {
    return std::ranges::any_of(covered_, [&](const Part& part) { return describes(extra.name, part.name); });
  }

  bool is_coarser_time(const Part& extra) const {
    return std::ranges::any_of(covered_, [&](const Part& part) { return names_coarser_time(extra.name, part.name); });
  }

  /// Whether the list holds an id and a time that ON compares, and beside them a coarser unit of that time.
  bool carries_columns_along() const {
    const auto is_id = [](const Part& part) { return names_identifier(part.name); };
    const auto is_coarser = [&](const Part& part) { return is_coarser_time(part); };
    const auto follows_from_time = [&](const Part& part) {
      const auto is_other_time = [&](const Part& other) {
        return other.term != part.term && names_time(other.name) && terms_.reads(part.term, other.term);
      };
      return std::ranges::any_of(covered_, is_other_time);
    };
    return std::ranges::any_of(covered_, is_id) &&
           (std::ranges::any_of(uncovered_, is_coarser) || std::ranges::any_of(covered_, is_coarser) ||
            std::ranges::any_of(covered_, follows_from_time));
  }

  /// `others` are compared too, though they are no part of this key.
  std::optional<KeyEvidence> excused_if_described(std::optional<KeyEvidence> evidence,
                                                  const std::vector<std::string>& others = {}) const {
    const auto is_described = [&](const Part& part) {
      return describes_key(part) ||
             std::ranges::any_of(others, [&](const std::string& other) { return describes(part.name, other); });
    };
    if (evidence && std::ranges::all_of(uncovered_, is_described))
      evidence->excuse = fmt::format("by the names, the key fixes {}", listed(evidence->parts));
    return evidence;
  }

  /// Whether the term holds a guessed column or a placeholder, and so may be determined by the key.
  bool is_uncertain(TermId root) const {
    return terms_.any_beneath(root, [&](TermId id) {
      const Term& term = terms_[id];
      if (term.kind == Term::Kind::Guess || (term.varies && term.operands.empty())) return true;
      if (term.kind != Term::Kind::Column || known_[id].alike) return false;
      const plan::AggregateCall* call = pair_.solver().lineage().call_of(term.column);
      return statement().columns[term.column].rest || (call && !call->function);
    });
  }

  KeyEvidence with_uncovered(Evidence kind) const {
    KeyEvidence evidence{.kind = kind, .span = uncovered_.front().span, .rel = key_.rel};
    for (const Part& part : uncovered_) {
      evidence.parts.push_back(part.name);
      evidence.values.push_back(part.value);
    }
    if (!evidence.span || kind == Evidence::Distinct) evidence.related = key_.fact.span;
    if (!evidence.span) evidence.span = key_.fact.span;
    return evidence;
  }

  /// Evidence if ON compares some parts of the grain but not all. If it compares none, the grain is some other key's.
  std::optional<KeyEvidence> partly_covered(Evidence kind) const {
    const auto uncertain = [&](const Part& part) { return is_uncertain(part.term) || names_placeholder(part.name); };
    if (covered_.empty() || uncovered_.empty() || std::ranges::any_of(uncovered_, uncertain)) return std::nullopt;
    return with_uncovered(kind);
  }

  std::vector<std::string> compared_beside_partition() const {
    std::vector<std::string> names;
    const auto ranked_by = [&](TermId column) {
      const auto reads = [&](TermId root) { return terms_.reads(root, column); };
      return std::ranges::any_of(key_.terms, reads) || std::ranges::any_of(key_.measures, reads);
    };
    for (size_t index = key_.rows.begin; index < key_.rows.end; ++index) {
      if (pair_.same({index, index + 1})) continue;
      for (const plan::ColumnId id : pair_.block().members[index].columns) {
        if (known_.compared(terms_.column(id)) && !ranked_by(terms_.column(id)))
          names.push_back(statement().columns[id].name);
      }
    }
    return names;
  }

  RowPair& pair_;
  Knowledge& known_;
  Terms& terms_;
  const Key& key_;
  std::vector<Part> covered_;
  std::vector<Part> uncovered_;
};

/// Whether the value looks like the mark of a current or primary row: TRUE, NULL, 1, 'Y' or a far date.
bool is_flag(const Value& value) {
  if (value.kind() != TypeKind::Text)
    return !is_numeric(value.kind()) || value == Value::integer(0) || value == Value::integer(1);
  const std::string text = to_lower(value.as_text());
  return text.size() == 1 || text == "yes" || text == "true" || text == "current" || text == "active" ||
         (!text.empty() && is_digit(text.front()));
}

/// Which of a table's columns the conditions compare, and whether they fix any to a constant.
struct Comparisons {
  std::vector<std::string> compared;
  bool pins_some = false;
  bool pins_flag = false;
};

Comparisons comparisons_of(RowPair& pair, const Member& member) {
  Comparisons result;
  Terms& terms = pair.solver().terms();
  for (const plan::ColumnId id : member.columns) {
    const Fact& fact = pair.knowledge()[terms.column(id)];
    if (fact.value != no_term) {
      result.pins_some = true;
      result.pins_flag |= is_flag(terms[fact.value].value);
    } else if (fact.alike) {
      result.compared.push_back(pair.solver().statement().columns[id].name);
    }
  }
  return result;
}

/// Whether one of the columns may be the key of a single version: it is made up, or is the table's only identifier.
bool may_name_version(const catalog::Table& table, const std::vector<std::string>& columns) {
  const auto is_made_up = [](const catalog::Column& column) {
    return column.identity || names_surrogate_key(column.name);
  };
  const bool has_made_up = std::ranges::any_of(table.columns, is_made_up);
  return std::ranges::any_of(table.columns, [&](const catalog::Column& column) {
    return std::ranges::count(columns, column.name) > 0 &&
           (has_made_up ? is_made_up(column) : names_key_of(column.name, table.name));
  });
}

/// It blames the start of a version, where the table is known to have one, so that a witness shows two that differ.
KeyEvidence versions_evidence(const plan::Statement& statement, const Member& member, const catalog::Table& table) {
  KeyEvidence evidence{.kind = Evidence::Versions,
                       .span = member.rel->span,
                       .name = table.name,
                       .related = table.origin,
                       .rel = member.rel};
  const auto start = std::ranges::find_if(
      member.columns, [&](plan::ColumnId id) { return names_version_start(statement.columns[id].name); });
  if (start != member.columns.end()) {
    evidence.parts = {statement.columns[*start].name};
    evidence.values = {reference_to(statement, *start)};
  }
  return evidence;
}

std::optional<KeyEvidence> stream_evidence(RowPair& pair, const Member& member, const catalog::Table& stream) {
  const auto agrees_on = [&](std::string_view key) {
    const std::optional<size_t> position = stream.find_column(key);
    return !position || pair.knowledge()[pair.solver().terms().column(member.columns[*position])].alike;
  };
  if (stream.append_only || agrees_on(stream_action) || agrees_on(stream_row_id)) return std::nullopt;
  return KeyEvidence{.kind = Evidence::StreamRows, .span = member.rel->span, .name = stream.name, .rel = member.rel};
}

}  // namespace

std::optional<KeyEvidence> grain_evidence(RowPair& pair, const Key& key) {
  Grain grain(pair, key);
  return key.window ? grain.of_numbering() : grain.of_list();
}

std::optional<KeyEvidence> table_evidence(RowPair& pair, size_t member) {
  const Member& rows = pair.block().members[member];
  if (rows.kind != Member::Kind::Table) return std::nullopt;
  const catalog::Table* table = rows.rel->as<plan::Scan>()->table.get();
  if (table->uncertain) return std::nullopt;
  const Comparisons comparisons = comparisons_of(pair, rows);
  if (comparisons.compared.empty()) return std::nullopt;
  if (table->kind == catalog::Table::Kind::Stream) {
    if (auto evidence = stream_evidence(pair, rows, *table)) return evidence;
  }
  if (comparisons.pins_flag || std::ranges::any_of(comparisons.compared, names_hash_key)) return std::nullopt;
  if (!may_name_version(*table, comparisons.compared) && reads_every_version(pair.solver().lineage(), *rows.rel)) {
    return versions_evidence(pair.solver().statement(), rows, *table);
  }

  std::optional<KeyEvidence> best;
  for (const Key& key : pair.block().keys) {
    if (key.kind != Key::Kind::Table || !key.rows.contains(member)) continue;
    Grain grain(pair, key);
    std::optional<KeyEvidence> evidence = grain.of_table(rows.rel->span);
    if (!evidence) continue;
    evidence->name = table->name;
    const auto is_made_up = [&](const catalog::Column& column) {
      return std::ranges::count(evidence->parts, column.name) > 0 &&
             (grain.is_partly_covered() ? column.identity.has_value() : is_surrogate(column));
    };
    if (std::ranges::any_of(table->columns, is_made_up)) continue;
    // One key is no evidence against another, which the columns that are compared beside it may complete.
    if (grain.is_partly_covered() && comparisons.compared.size() > grain.covered_count()) continue;
    if (grain.is_partly_covered()) return evidence;
    // Only a single compared column is evidence: several together may well be a natural key.
    const bool telling = comparisons.compared.size() == 1 && !comparisons.pins_some;
    evidence->is_weak = true;
    if (!best && telling) best = std::move(evidence);
  }
  return best;
}

}  // namespace mergelint::analysis::keys
