// Sets the key analysis against the executor, with which it shares no reasoning.

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "analysis/bound_merge.hpp"
#include "analysis/duplicates.hpp"
#include "analysis/source_key.hpp"
#include "engine/executor.hpp"
#include "random_query.hpp"
#include "support/catch.hpp"
#include "value/collation.hpp"

namespace mergelint {
namespace {

using analysis::KeyVerdict;

constexpr size_t databases_per_query = 25;

const std::vector<Value> numbers{Value::integer(1), Value::integer(0), Value(), Value::integer(2)};
const std::vector<Value> texts{Value::text("x"), Value::text("X"), Value::text("1"), Value::text("01"), Value()};

/// A row for nearly every key that a source can hold.
engine::Rows target_rows() {
  engine::Rows rows(5);
  for (const Value& a : numbers) {
    for (const Value& b : std::span(numbers).first(3)) {
      for (const Value& s : {texts[0], texts[2]}) rows.add(std::vector{a, b, s, s, Value()});
    }
  }
  return rows;
}

bool breaks_key(const catalog::Table& table, const catalog::Key& key, engine::Row a, engine::Row b, Dialect dialect) {
  return std::ranges::all_of(key.columns, [&](const std::string& name) {
    const size_t at = *table.find_column(name);
    const TextComparison rule = text_comparison(dialect, table.columns[at].type);
    return !(key.nulls_repeat && a[at].is_null()) && comparison_key(a[at], rule) == comparison_key(b[at], rule);
  });
}

/// A few rows out of tiny domains, which honour the constraints that the verdict may rest on.
engine::Rows hostile_rows(const catalog::Table& table, KeyVerdict verdict, Dialect dialect, Entropy& entropy) {
  engine::Rows rows(table.columns.size());
  const size_t spread = 2 + entropy.next() % 4;
  for (size_t tries = entropy.next() % 7; tries > 0; --tries) {
    std::vector<Value> row;
    for (const catalog::Column& column : table.columns) {
      const std::vector<Value>& domain = column.type.kind == TypeKind::Text ? texts : numbers;
      const Value& value = domain[entropy.next() % std::min(spread, domain.size())];
      row.push_back(value.is_null() && column.not_null ? domain.front() : value);
    }
    bool allowed = true;
    for (const catalog::Key& key : table.keys) {
      if (verdict == KeyVerdict::Proven && key.trust != catalog::Trust::Enforced) continue;
      for (size_t i = 0; i < rows.size(); ++i) allowed &= !breaks_key(table, key, row, rows[i], dialect);
    }
    if (allowed) rows.add(row);
  }
  return rows;
}

struct Observed {
  bool matched = false;
  bool duplicate = false;
};

Observed run(const test::BoundMerge& bound, KeyVerdict verdict, uint64_t seed) {
  const plan::Statement& statement = bound.statement();
  engine::PreparedStatement prepared(statement);
  engine::Database start;
  start.load(bound.merge().target.table->id, target_rows());
  Entropy entropy(seed);
  Observed observed;
  for (size_t round = 0; round < databases_per_query && !observed.duplicate; ++round) {
    engine::Database database = start;
    for (const catalog::TablePtr& table : statement.tables) {
      if (table->id == bound.merge().target.table->id) continue;
      database.load(table->id, hostile_rows(*table, verdict, statement.dialect, entropy));
    }
    engine::Chooser chooser;
    engine::MergeTrace trace;
    const engine::Result result = prepared.run(database, {.seed = round}, chooser, &trace);
    if (result.error && result.error->code != ErrorCode::MultiMatch) continue;
    std::set<size_t> changed;
    for (const engine::MergeTrace::Pair& pair : trace.pairs) {
      observed.duplicate |= pair.clause && !changed.insert(pair.target_row).second;
    }
    observed.matched |= !changed.empty();
  }
  return observed;
}

size_t from_environment(const char* name, size_t otherwise) {
  const char* text = std::getenv(name);
  return text ? std::strtoull(text, nullptr, 10) : otherwise;
}

TEST_CASE("no source that can hold duplicates is called unique") {
  const size_t first_seed = from_environment("MERGELINT_FIRST_SEED", 0);
  const size_t queries = from_environment("MERGELINT_QUERIES", 240);
  size_t unique = 0;
  size_t unique_and_matched = 0;
  size_t with_duplicates = 0;
  size_t evidence = 0;
  size_t evidence_borne_out = 0;
  for (size_t seed = first_seed; seed < first_seed + queries; ++seed) {
    const Dialect dialect =
        std::array{Dialect::Snowflake, Dialect::Postgres, Dialect::Snowflake, Dialect::SqlServer}[seed % 4];
    const std::string script = test::RandomMerge(dialect, seed).script();
    INFO(fmt::format("seed {}, {}\n{}", seed, dialect_name(dialect), script.substr(script.find("MERGE"))));
    const test::BoundMerge bound(script, dialect);
    const auto guards = analysis::matching_guards(bound.merge(), DuplicateRule::TwoAct);
    const KeyVerdict verdict = analysis::source_key(bound.lineage(), guards).verdict;
    const Observed observed = run(bound, verdict, seed);
    if (verdict >= KeyVerdict::Declared) {
      CHECK_FALSE(observed.duplicate);
      ++unique;
      unique_and_matched += observed.matched ? 1 : 0;
    }
    with_duplicates += observed.duplicate ? 1 : 0;
    evidence += verdict == KeyVerdict::Evidence ? 1 : 0;
    evidence_borne_out += verdict == KeyVerdict::Evidence && observed.duplicate ? 1 : 0;
  }
  const std::string figures = fmt::format(
      "{} queries: {} called unique, {} of them seen to match; {} seen with duplicates; evidence for {}, {} "
      "of them seen with duplicates",
      queries, unique, unique_and_matched, with_duplicates, evidence, evidence_borne_out);
  INFO(figures);
  if (std::getenv("MERGELINT_QUERIES")) WARN(figures);
  // Neither an analysis that proves nothing nor data that shows nothing passes.
  CHECK(unique_and_matched > queries / 4);
  CHECK(with_duplicates > queries / 4);
  CHECK(evidence_borne_out > evidence / 2);
}

}  // namespace
}  // namespace mergelint
