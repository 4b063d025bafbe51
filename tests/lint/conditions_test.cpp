#include "analysis/conditions.hpp"

#include <fmt/format.h>

#include <array>

#include "analysis/bound_merge.hpp"
#include "analysis/known_conditions.hpp"
#include "engine/executor.hpp"
#include "support/catch.hpp"
#include "value/function.hpp"

namespace mergelint::analysis {
namespace {

/// The conditions are the guards of its two clauses.
std::string merge_with(std::string_view first, std::string_view second, std::string_view source = "probe") {
  return fmt::format(
      "CREATE TABLE probe (a INT, b INT, flag BOOLEAN); MERGE INTO kiln t USING {} s ON t.k = s.a "
      "WHEN MATCHED AND {} THEN DELETE WHEN MATCHED AND {} THEN DELETE",
      source, first, second);
}

bool follows(std::string_view premise, std::string_view conclusion) {
  const test::BoundMerge bound(merge_with(premise, conclusion));
  return implies({bound.merge().clauses[0].guard}, bound.merge().clauses[1].guard, default_dialect);
}

bool is_known(std::string_view source, std::string_view condition) {
  const test::BoundMerge bound(merge_with(condition, "TRUE", source));
  return implies(known_conditions(bound.statement(), *bound.merge().source), bound.merge().clauses[0].guard,
                 default_dialect);
}

class RandomCondition {
 public:
  std::string condition(int depth) {
    switch (below(depth == 0 ? 5 : 9)) {
      case 0: return "s.flag";
      case 1: return two("{} IS {}NULL", value(depth), [&] { return below(2) == 0 ? "" : "NOT "; });
      case 2: return two("{} IN (1, {})", value(depth), [&] { return value(0); });
      case 3:
      case 4: {
        constexpr std::array ops{"=", "<>", "<", "<=", ">", ">=", "IS DISTINCT FROM", "IS NOT DISTINCT FROM"};
        const std::string left = two("{} {}", value(depth), [&] { return ops.at(below(ops.size())); });
        return fmt::format("{} {}", left, value(0));
      }
      case 5: return fmt::format("NOT ({})", condition(depth - 1));
      case 6: return fmt::format("COALESCE({}, FALSE)", condition(depth - 1));
      case 7: return two("({} AND {})", condition(depth - 1), [&] { return condition(depth - 1); });
      default: return two("({} OR {})", condition(depth - 1), [&] { return condition(depth - 1); });
    }
  }

 private:
  size_t below(size_t limit) { return entropy_.next() % limit; }

  /// The second is drawn after the first, on every compiler.
  template <class Draw>
  static std::string two(std::string_view pattern, const std::string& first, Draw second) {
    return fmt::format(fmt::runtime(pattern), first, second());
  }

  std::string value(int depth) {
    constexpr std::array plain{"s.a", "s.a", "s.b", "1", "2", "NULL"};
    const size_t kind = below(depth == 0 ? plain.size() : plain.size() + 2);
    if (kind < plain.size()) return plain.at(kind);
    if (kind == plain.size()) return fmt::format("COALESCE(s.a, {})", value(0));
    return two("IFF({}, {}, 1)", condition(depth - 1), [&] { return value(0); });
  }

  Entropy entropy_{7};
};

bool has_counterexample(const test::BoundMerge& bound) {
  const plan::Merge& merge = bound.merge();
  engine::PreparedExprs guards(bound.statement(), merge.source->columns);
  const std::array numbers{Value(), Value::integer(0), Value::integer(1), Value::integer(2), Value::integer(3)};
  for (const Value& a : numbers) {
    for (const Value& b : numbers) {
      for (const Value& flag : {Value(), Value::boolean(false), Value::boolean(true)}) {
        const std::array row{a, b, flag};
        if (guards.value(*merge.clauses[0].guard, row, {}, {}, {}).is_true() &&
            !guards.value(*merge.clauses[1].guard, row, {}, {}, {}).is_true()) {
          return true;
        }
      }
    }
  }
  return false;
}

}  // namespace

TEST_CASE("a condition follows from a narrower one") {
  CHECK(follows("s.a BETWEEN 3 AND 5", "s.a > 2"));
  CHECK(follows("s.a IN (1, 2)", "s.a <> 3"));
  CHECK(follows("s.a > s.b", "s.b IS NOT NULL"));
  CHECK(follows("s.flag <> FALSE", "s.flag"));
  CHECK(follows("t.day > CURRENT_DATE - 3", "t.day > CURRENT_DATE - 7"));
  CHECK_FALSE(follows("s.a > 2", "s.a > 3"));
  CHECK_FALSE(follows("TRUE", "s.a > 2 OR s.a <= 2"));
  CHECK_FALSE(follows("t.day > CURRENT_DATE", "t.day > DATE '2001-01-01'"));
  CHECK_FALSE(follows("t.code = 'a'", "t.code <> 'A'"));
}

TEST_CASE("a long condition is weighed within bounds, and what is left out proves nothing") {
  std::string unequal = "s.b > 0";
  std::string arms;
  for (int i = 1; i <= 2000; ++i) {
    unequal += fmt::format(" AND s.a <> {}", i);
    arms += fmt::format(" WHEN s.a = {0} THEN {0}", i);
  }
  CHECK(follows(unequal, "s.a <> 1000"));
  CHECK_FALSE(follows(unequal, "s.a <> 2001"));
  const std::string choice = fmt::format("CASE{} END", arms);
  CHECK(follows(choice + " = 7", choice + " > 6"));
  CHECK_FALSE(follows(choice + " = 7", "s.a = 8"));
}

TEST_CASE("filters are known of the source's rows, unless a later step undoes them") {
  CHECK(is_known("(SELECT b AS a FROM probe WHERE b > 4 GROUP BY b)", "s.a > 4"));
  CHECK(is_known("(SELECT p.a FROM probe p JOIN probe q ON q.b = p.a WHERE q.b = 2)", "s.a = 2"));
  CHECK(is_known("(SELECT 1 AS a UNION ALL SELECT a FROM probe WHERE a = 2)", "s.a IN (1, 2)"));
  CHECK_FALSE(is_known("(SELECT 1 AS a UNION ALL SELECT a FROM probe)", "s.a = 1"));
  CHECK_FALSE(is_known("(SELECT q.a FROM probe p LEFT JOIN probe q ON q.a = 2)", "s.a = 2"));
  CHECK_FALSE(is_known("(SELECT a FROM probe WHERE a = 2 GROUP BY ROLLUP (a))", "s.a = 2"));
}

TEST_CASE("the executor refutes no implication between random conditions") {
  RandomCondition random;
  size_t implied = 0;
  for (int round = 0; round < 300; ++round) {
    const std::string premise = random.condition(2);
    const std::string conclusion = random.condition(2);
    const test::BoundMerge bound(merge_with(premise, conclusion));
    if (!implies({bound.merge().clauses[0].guard}, bound.merge().clauses[1].guard, default_dialect)) continue;
    ++implied;
    INFO(premise << "  =>  " << conclusion);
    CHECK_FALSE(has_counterexample(bound));
  }
  CHECK(implied > 30);
}

}  // namespace mergelint::analysis
