#include "analysis/keys/evidence.hpp"

#include <algorithm>
#include <set>

#include "analysis/names.hpp"
#include "text/ascii.hpp"
#include "value/aggregate.hpp"

namespace mergelint::analysis::keys {
namespace {

using TableColumns = std::set<std::pair<std::string, size_t>>;

void add_table_columns(const std::vector<Origin>& origins, TableColumns& columns) {
  for (const Origin& origin : origins) {
    if (origin.table) columns.emplace(origin.table->id, origin.position);
  }
}

TableColumns copied_columns(const Lineage& lineage, plan::ColumnId id) {
  TableColumns columns;
  add_table_columns(lineage.origins(id), columns);
  return columns;
}

/// A MAX or MIN, and the columns that it is grouped or partitioned by.
struct Extreme {
  const plan::AggregateCall* call = nullptr;
  TableColumns per;
};

std::optional<Extreme> extreme_of(const Lineage& lineage, plan::ColumnId id) {
  const std::vector<Origin>& origins = lineage.origins(id);
  if (origins.size() != 1 || origins[0].kind != Origin::Kind::Computed || !origins[0].rel) return std::nullopt;
  const plan::Rel& rel = *origins[0].rel;
  Extreme extreme{lineage.call_of(origins[0])};
  if (!is_call_of(extreme.call, Agg::Max, Agg::Min) || extreme.call->arguments.size() != 1) return std::nullopt;
  const plan::WindowCall* window = lineage.window_call_of(rel.columns[origins[0].position]);
  const std::vector<plan::ExprPtr>& keys = window ? window->partition_by : rel.as<plan::Group>()->keys;
  for (const plan::ExprPtr& key : keys) add_table_columns(lineage.origins(*key), extreme.per);
  return extreme;
}

class Finder {
 public:
  Finder(RowPair& pair, size_t member)
      : pair_(pair), terms_(pair.solver().terms()), lineage_(pair.solver().lineage()), member_(member) {}

  std::optional<KeyEvidence> find() {
    for (const auto& [id, known] : pair_.knowledge().entries()) {
      const Term& term = terms_[id];
      if (known.fact.value != terms_.truth(true) || term.op != plan::CompareOp::Equal || !term.expr) continue;
      if (auto found = term.kind == Term::Kind::Compare ? in_equality(term) : in_list(term)) return found;
    }
    return std::nullopt;
  }

 private:
  std::optional<KeyEvidence> in_equality(const Term& equality) {
    for (size_t side = 0; side < 2; ++side) {
      const Term& other = terms_[equality.operands[1 - side]];
      const auto* subquery = other.expr ? other.expr->as<plan::Subquery>() : nullptr;
      if (!subquery && other.kind != Term::Kind::Column) continue;
      const plan::ColumnId column = subquery ? subquery->query->columns.front() : other.column;
      if (auto found = judge(equality, equality.operands[side], column, subquery)) return found;
    }
    return std::nullopt;
  }

  /// Finds ties in `(id, day) IN (SELECT id, MAX(day) ...)`.
  std::optional<KeyEvidence> in_list(const Term& test) {
    const auto* subquery = test.expr->as<plan::Subquery>();
    if (!subquery || subquery->kind != plan::Subquery::Kind::Any) return std::nullopt;
    for (size_t i = 0; i < std::min(subquery->operands.size(), subquery->query->columns.size()); ++i) {
      if (auto found = judge(test, test.operands[i], subquery->query->columns[i], subquery)) return found;
    }
    return std::nullopt;
  }

  std::optional<KeyEvidence> judge(const Term& condition, TermId own, plan::ColumnId other,
                                   const plan::Subquery* subquery) {
    if (terms_[own].kind != Term::Kind::Column || pair_.knowledge().entry(own).home != member_) return std::nullopt;
    std::optional<Extreme> extreme = extreme_of(lineage_, other);
    if (!extreme) return std::nullopt;
    TableColumns ranked;
    add_table_columns(lineage_.origins(*extreme->call->arguments[0]), ranked);
    if (ranked.empty() || ranked != copied_columns(lineage_, terms_[own].column)) return std::nullopt;
    for (size_t i = 0; subquery && i < subquery->correlated.size(); ++i) {
      add_table_columns(lineage_.origins(subquery->correlated[i]), extreme->per);
    }
    if (!is_taken_per_key(*extreme, own)) return std::nullopt;
    return KeyEvidence{.kind = KeyEvidence::Kind::ExtremeTies,
                       .span = condition.expr->span,
                       .parts = {name_of(lineage_.statement(), *extreme->call->arguments[0])},
                       .name = to_upper(extreme->call->function->name),
                       .rel = pair_.block().members[member_].rel,
                       .values = extreme->call->arguments};
  }

  /// Whether the MAX or MIN is taken per merge key. Choosing the newest batch or day is no attempt to deduplicate.
  bool is_taken_per_key(const Extreme& extreme, TermId own) {
    bool has_key = false;
    for (const plan::ColumnId id : pair_.block().members[member_].columns) {
      if (terms_.column(id) == own || !pair_.knowledge().compared(terms_.column(id))) continue;
      const TableColumns columns = copied_columns(lineage_, id);
      if (columns.empty() || !std::ranges::includes(extreme.per, columns)) return false;
      has_key = true;
    }
    return has_key;
  }

  RowPair& pair_;
  Terms& terms_;
  const Lineage& lineage_;
  size_t member_;
};

}  // namespace

std::optional<KeyEvidence> extreme_ties(RowPair& pair, size_t member) { return Finder(pair, member).find(); }

}  // namespace mergelint::analysis::keys
