// Checks a case against the Constraints, or repairs it.

#include <algorithm>
#include <unordered_set>

#include "value/cast.hpp"
#include "value/collation.hpp"
#include "verify/inputs/constraints.hpp"

namespace mergelint::verify {

namespace {

constexpr size_t repair_attempts = 40;
constexpr size_t max_source_outcomes = 16;
/// In a longer table, keys are first compared by their hashes.
constexpr size_t most_rows_by_pairs = 128;

bool same_key_part(const Value& a, const Value& b, const Type& type, Dialect dialect) {
  if (a.kind() != TypeKind::Text || b.kind() != TypeKind::Text) return a == b;
  const TextComparison rule = text_comparison(dialect, type);
  return comparison_key(a, rule) == comparison_key(b, rule);
}

}  // namespace

bool Constraints::enforce(Case& values, Sandbox& sandbox, Domains& domains, Rng* rng) {
  try {
    for (OfTable& of : tables_) {
      const Input& input = space_.inputs()[of.input];
      engine::Rows& rows = values[of.input];
      spend(8 + rows.size() * (2 * rows.width() + 8 * of.keys.size() * std::min(rows.size(), most_rows_by_pairs)));
      for (size_t row = 0; row < rows.size(); ++row) {
        for (size_t column = 0; column < rows.width(); ++column) {
          const Slot& slot = space_.slot(input.columns[column]);
          if (!slot.not_null || slot.derived || !rows[row][column].is_null()) continue;
          if (!rng) return false;
          rows.edit(row)[column] = domains.plain(input.columns[column], 0);
        }
      }
      if (!enforce_rules(of, values, sandbox, domains, rng)) return false;
      if (of.changes && !normalise_changes(*input.table, *of.changes, rows)) return false;
      for (const Key& key : of.keys) {
        if (!enforce_key(of, key, rows, domains, rng)) return false;
      }
      if (of.base) copy_to_base(of, values, domains);
    }
    sandbox.load(values);
  } catch (const SqlError&) {
    return false;
  }
  bool kept = true;
  for (Immutable& immutable : immutables_) kept = carries(immutable, values, sandbox) && kept;
  return kept;
}

void Constraints::copy_to_base(const OfTable& of, Case& values, Domains& domains) const {
  const catalog::Table& stream = *space_.inputs()[of.input].table;
  const Input& base = space_.inputs()[*of.base];
  engine::Rows& stored = values[*of.base];
  size_t next = 0;
  for (size_t row = 0; row < values[of.input].size(); ++row) {
    const engine::Row change = values[of.input][row];
    if (of.changes->deletes(change)) continue;
    if (next == stored.size()) {
      std::ranges::transform(base.columns, stored.add().begin(), [&](SlotId id) { return domains.plain(id, 0); });
    }
    for (size_t column = 0; column < change.size(); ++column) {
      if (const auto same = base.table->find_column(stream.columns[column].key))
        stored.edit(next)[*same] = change[column];
    }
    ++next;
  }
}

bool Constraints::enforce_rules(OfTable& of, Case& values, const Sandbox& sandbox, Domains& domains, Rng* rng) {
  engine::Rows& rows = values[of.input];
  const auto obeys = [&](const Rule& rule, size_t row) {
    const Value value = of.exprs->value(*rule.expr, rows[row], {}, sandbox.database(), sandbox.environment());
    if (!rule.column) return value.is_null() || value.is_true();
    const Slot& slot = space_.slot(space_.inputs()[of.input].columns[*rule.column]);
    rows.edit(row)[*rule.column] = assignment_cast(value, slot.type, space_.dialect());
    return !slot.not_null || !value.is_null();
  };
  for (const Rule& rule : of.rules) {
    for (size_t row = 0; row < rows.size(); ++row) {
      for (size_t attempt = 0; !obeys(rule, row); ++attempt) {
        if (!rng || rule.reads.empty() || attempt == repair_attempts) return false;
        const SlotId id = rng->pick(rule.reads);
        if (space_.slot(id).input == of.input) domains.set(values, {id, row}, domains.draw(id, *rng));
      }
    }
  }
  return true;
}

bool Constraints::clashes(const OfTable& of, const Key& key, const engine::Rows& rows, size_t row) const {
  if (key.nulls_repeat && std::ranges::any_of(key.columns, [&](size_t i) { return rows[row][i].is_null(); }))
    return false;
  const Input& input = space_.inputs()[of.input];
  for (size_t earlier = 0; earlier < row; ++earlier) {
    // A stream's DELETE rows are of one version of its table, and its INSERT rows of another.
    if (of.changes && of.changes->deletes(rows[earlier]) != of.changes->deletes(rows[row])) continue;
    const auto agree = [&](size_t i) {
      return same_key_part(rows[earlier][i], rows[row][i], space_.slot(input.columns[i]).type, space_.dialect());
    };
    if (std::ranges::all_of(key.columns, agree)) return true;
  }
  return false;
}

bool Constraints::enforce_key(const OfTable& of, const Key& key, engine::Rows& rows, Domains& domains, Rng* rng) const {
  if (rows.size() > most_rows_by_pairs) {
    std::unordered_set<uint64_t> hashes;
    for (size_t row = 0; row < rows.size(); ++row) {
      uint64_t own = 0;
      for (const size_t i : key.columns) {
        const Type& type = space_.slot(space_.inputs()[of.input].columns[i]).type;
        own = hash_combine(own, comparison_key(rows[row][i], text_comparison(space_.dialect(), type)));
      }
      hashes.insert(own);
    }
    if (hashes.size() == rows.size()) return true;
    spend(8 * rows.size() * rows.size());
  }
  for (size_t row = 1; row < rows.size(); ++row) {
    for (size_t attempt = 0; clashes(of, key, rows, row); ++attempt) {
      if (!rng || attempt == repair_attempts) return false;
      const size_t column = rng->pick(key.columns);
      rows.edit(row)[column] = domains.plain(space_.inputs()[of.input].columns[column], row + attempt);
    }
  }
  return true;
}

/// Enforces `immutable`: a target row that matches a source row is given that row's value. True if none needed it.
bool Constraints::carries(Immutable& immutable, Case& values, const Sandbox& sandbox) {
  engine::Rows& target = values[immutable.input];
  bool kept = true;
  const auto check_pair = [&](size_t row, engine::Row source) {
    const auto value_of = [&](const plan::ExprPtr& expr) {
      return immutable.exprs.value(*expr, target[row], source, sandbox.database(), sandbox.environment());
    };
    if (!std::ranges::all_of(immutable.on, [&](const plan::ExprPtr& test) { return value_of(test).is_true(); })) return;
    for (const Immutable::Column& column : immutable.columns) {
      const Type& type = space_.slot(space_.inputs()[immutable.input].columns[column.index]).type;
      const Value carried = assignment_cast(value_of(column.carried), type, space_.dialect());
      if (carried == target[row][column.index]) continue;
      kept = false;
      if (!carried.is_null()) target.edit(row)[column.index] = carried;
    }
  };

  engine::Chooser chooser;
  for (size_t pass = 0; pass == 0 || (pass < max_source_outcomes && chooser.next()); ++pass) {
    engine::Rows source;
    try {
      source = immutable.source.rows(sandbox.database(), sandbox.environment(), chooser);
    } catch (const SqlError& error) {
      // The MERGE may run all the same, if it never reads the column that is not modelled.
      if (error.code == ErrorCode::Unsupported) return false;
      continue;  // The MERGE fails too, and matches nothing.
    }
    try {
      for (size_t row = 0; row < target.size(); ++row) {
        for (size_t i = 0; i < source.size(); ++i) check_pair(row, source[i]);
      }
    } catch (const SqlError&) {
      return false;
    }
  }
  return kept;
}

}  // namespace mergelint::verify
