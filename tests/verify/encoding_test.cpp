// The encoding must allow whatever the executor does, or a proof could rest on something false.

#include <fmt/format.h>

#include "engine/executor.hpp"
#include "plan/walk.hpp"
#include "support/catch.hpp"
#include "value/cast.hpp"
#include "verify/inputs/samples.hpp"
#include "verify/proof/encoder.hpp"
#include "verify/proof/solver.hpp"
#include "verify/search/rng.hpp"
#include "verify/support.hpp"

namespace mergelint::verify {
namespace {

/// Each capital stands for a smaller expression: a number, a moment, a text or a condition.
const std::map<char, std::vector<std::string>> leaves{{'N', {"i", "j", "p", "q", "0", "3", "-7", "2.5", "100"}},
                                                      {'M', {"d", "e", "at", "cast('2025-01-02' as date)"}},
                                                      {'T', {"s", "u", "'a'", "'A'", "'a '"}},
                                                      {'C', {"i > j", "s is null", "p = q"}}};
const std::map<char, std::vector<std::string>> forms{
    {'N',
     {"(N + N)",
      "(N - N)",
      "(N * 3)",
      "(N * 0.25)",
      "(N * N)",
      "(N / 4)",
      "(N / N)",
      "mod(i, 3)",
      "(- N)",
      "round(N, 1)",
      "round(N, 0)",
      "round(N, -1)",
      "floor(N)",
      "ceiling(N)",
      "trunc(N, 1)",
      "abs(N)",
      "cast(N as int)",
      "cast(N as smallint)",
      "cast(N as decimal(5, 1))",
      "try_cast(N as smallint)",
      "coalesce(N, N)",
      "nullif(N, N)",
      "greatest(N, N)",
      "least(N, N, N)",
      "case when C then N else N end",
      "case when C then N end",
      "length(T)",
      "(d - e)",
      "zeroifnull(N)"}},
    {'M',
     {"(M + interval '2' day)", "(M - interval '5' hour)", "(d + 3)", "(d - 40)", "dateadd(day, -3, M)",
      "dateadd(hour, 30, M)", "date_trunc('day', M)", "date_trunc('hour', M)", "date_trunc('month', M)",
      "date_sub(d, interval 2 day)", "cast(M as date)", "to_date(M)", "coalesce(M, M)", "greatest(M, M)"}},
    {'T',
     {"upper(T)", "trim(T)", "concat(T, T)", "coalesce(T, T)", "nullif(T, T)", "cast(T as varchar(2))",
      "cast(N as varchar(30))", "case when C then T else T end"}},
    {'C',
     {"(C and C)",
      "(C or C)",
      "(not C)",
      "N < N",
      "N >= N",
      "N = N",
      "N <> N",
      "M <= M",
      "M = M",
      "T = T",
      "T < T",
      "N is null",
      "T is not null",
      "N is distinct from N",
      "T is not distinct from T",
      "N in (N, null, N)",
      "T not in (T, T)",
      "N between N and N",
      "T like 'a%'",
      "f < f",
      "f = 1.5"}}};

std::string random_expression(char kind, size_t depth, Rng& rng) {
  if (depth == 0) return rng.pick(leaves.at(kind));
  std::string text;
  bool is_quoted = false;
  for (const char c : rng.pick(forms.at(kind))) {
    is_quoted = is_quoted != (c == '\'');
    text +=
        !is_quoted && forms.contains(c) ? "(" + random_expression(c, rng.below(depth), rng) + ")" : std::string(1, c);
  }
  return text;
}

Value random_cell(const Type& type, Dialect dialect, Rng& rng) {
  std::vector<Value> samples = hostile_samples(type.kind, type, 0);
  for (size_t rank = 0; rank < 3; ++rank) samples.push_back(plain_sample(type.kind, rank, INT64_MAX));
  samples.resize(samples.size() + 3);
  return try_cast(rng.pick(samples), type, dialect).value_or(Value());
}

/// That the term is the value, as far as its encoding tells values apart.
Node is_value(Theory& theory, const Term& term, const Value& value) {
  const Term known = theory.literal(value, term.type);
  const bool is_told = is_ordered_type(term.type, theory.dialect);
  return is_told ? theory.looks_like(term, known) : theory.formula.equal(term.null, known.null);
}

struct Tally {
  size_t rows = 0;
  size_t interpreted = 0;
};

/// That the expression does on one random row what the executor does. `yes` if it cannot be run.
Node agrees_with_executor(Theory& theory, const plan::Statement& statement, Rng& rng, Tally& tally, std::string& log) {
  const plan::Project& project = *statement.as<plan::Query>()->rows->as<plan::Project>();
  Formula& f = theory.formula;
  Encoder encoder(theory, statement);
  std::vector<Value> row;
  Nodes facts;
  for (const plan::ColumnId id : project.input->columns) {
    row.push_back(random_cell(statement.columns[id].type, theory.dialect, rng));
    encoder.bind(id, theory.input(statement.columns[id].type));
    if (std::ranges::count(plan::columns_read(*project.values[0]), id) == 0) continue;
    facts.push_back(is_value(theory, encoder.column(id), row.back()));
    log += fmt::format(" {} = {};", statement.columns[id].name, to_text(row.back()));
  }
  const Term& term = encoder.term(project.values[0]);
  try {
    const Value value =
        engine::PreparedExprs(statement, project.input->columns).value(*project.values[0], row, {}, {}, {});
    facts.insert(facts.end(), {is_value(theory, term, value), f.negation(term.fails.must)});
    log += fmt::format(" gives {}\n", to_text(value));
  } catch (const SqlError& error) {
    if (error.is_unmodelled()) return Formula::yes;
    facts.push_back(term.fails.may);
    log += fmt::format(" fails: {}\n", error.what());
  }
  ++tally.rows;
  tally.interpreted += f.is_abstract(term.value) ? 0 : 1;
  return f.all(facts);
}

Tally check_encoding(Dialect dialect, size_t expressions) {
  constexpr size_t rows_per_expression = 6;
  constexpr size_t expressions_per_script = 10;
  const auto sql_of = [&](TypeKind kind) { return type_sql(dialect, default_type(dialect, kind)); };
  const std::string table = fmt::format(
      "CREATE TABLE mix (i INT, j SMALLINT, p DECIMAL(9, 3), q DECIMAL(4, 1), d DATE, e DATE, at {0}, s {1}, u {1}, f "
      "{2});",
      sql_of(TypeKind::Timestamp), sql_of(TypeKind::Text), sql_of(TypeKind::Float));
  Rng rng(static_cast<uint64_t>(dialect));
  Tally tally;
  for (size_t done = 0; done < expressions; done += expressions_per_script) {
    Theory theory(dialect);
    std::vector<std::pair<Node, std::string>> checks;
    Nodes all;
    for (size_t i = 0; i < expressions_per_script; ++i) {
      const std::string text = random_expression("NNMTCC"[rng.below(6)], 3, rng);
      const test::Bound bound(fmt::format("{} SELECT {} FROM mix", table, text), dialect);
      for (size_t row = 0; row < rows_per_expression && bound.merge().problems.empty(); ++row) {
        std::string log = text + " where";
        all.push_back(agrees_with_executor(theory, bound.merge(), rng, tally, log));
        checks.emplace_back(all.back(), log);
      }
    }
    // Together they also show that functions are consistent, but one alone makes the better report.
    if (solve(theory.formula, theory.formula.all(all)).status == Solution::Status::Possible) continue;
    for (const auto& [claim, log] : checks) {
      INFO(engine_name(dialect) << ": " << log);
      CHECK(solve(theory.formula, claim).status == Solution::Status::Possible);
    }
    CHECK(solve(theory.formula, theory.formula.all(all)).status != Solution::Status::Impossible);
  }
  return tally;
}

void check_every_dialect(size_t expressions) {
  Tally total;
  for (const Dialect dialect : all_dialects()) {
    const Tally tally = check_encoding(dialect, expressions);
    CHECK(tally.interpreted > expressions);
    total = {total.rows + tally.rows, total.interpreted + tally.interpreted};
  }
  if (expressions > 100)
    fmt::print("{} rows, {} of them with no uninterpreted function\n", total.rows, total.interpreted);
}

TEST_CASE("The encoding allows what the executor does") { check_every_dialect(40); }

TEST_CASE("The encoding allows what the executor does, at length", "[.encoding]") { check_every_dialect(500); }

}  // namespace
}  // namespace mergelint::verify
