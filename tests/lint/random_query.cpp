#include "random_query.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

// The order in which arguments are evaluated is the compiler's choice, so two compilers may write other scripts for
// one seed. Each is as good a test as the other.
namespace mergelint::test {

using fmt::format;

std::string RandomMerge::tables() const {
  const char* ignoring_case = dialect_ == Dialect::Snowflake ? " COLLATE 'en-ci'" : "";
  return format(
      "CREATE TABLE heap (a INT, b INT, c INT, s VARCHAR(9));\n"
      "CREATE TABLE by_a (a INT NOT NULL PRIMARY KEY, b INT, c INT NOT NULL, s VARCHAR(9));\n"
      "CREATE TABLE by_ab (a INT NOT NULL, b INT NOT NULL, c INT, s VARCHAR(9){0}, PRIMARY KEY (a, b));\n"
      "CREATE TABLE by_a_or_null (a INT UNIQUE, b INT, c INT, s VARCHAR(9));\n"
      "CREATE TABLE by_s (a INT, b INT, c INT, s VARCHAR(9) NOT NULL PRIMARY KEY);\n"
      "CREATE TABLE goal (a INT, b INT, s VARCHAR(9), folded VARCHAR(9){0}, c INT);\n",
      ignoring_case);
}

std::string RandomMerge::number(const std::string& alias) {
  switch (below(16)) {
    case 0: return pick({"0", "1", "CAST(NULL AS INT)"});
    case 1: return format("COALESCE({}, {})", column(alias), pick({"0", column(alias)}));
    case 2: return format("{} {}", column(alias), pick({"+ 1", "- 1", "* 0", "% 2", "+ " + column(alias)}));
    case 3:
      return format("CASE WHEN {} THEN {} ELSE {} END", condition(alias), pick({"1", column(alias)}),
                    pick({"0", "NULL"}));
    case 4: return format("TRY_CAST({}.s AS INT)", alias);
    case 5: return format("CAST({} AS BIGINT)", column(alias));
    case 6: return dialect_ == Dialect::Snowflake ? "ABS(RANDOM() % 2)" : format("NULLIF({}, 1)", column(alias));
    default: return column(alias);
  }
}

std::string RandomMerge::text(const std::string& alias) {
  switch (below(10)) {
    case 0: return pick({"'x'", "'X'", "'1'"});
    case 1: return format("UPPER({}.s)", alias);
    case 2: return format("CAST({} AS VARCHAR(20))", column(alias));
    default: return alias + ".s";
  }
}

std::string RandomMerge::grain(const std::string& alias) {
  return format(fmt::runtime(pick({"{0}.a", "{0}.a", "{0}.a", "{0}.a, {0}.b", "{0}.b", "{0}.s", "COALESCE({0}.a, 0)",
                                   "{0}.a, {0}.s", "{0}.a % 2"})),
                alias);
}

std::string RandomMerge::condition(const std::string& alias) {
  switch (below(11)) {
    case 0: return column(alias) + pick({" IS NULL", " IS NOT NULL"});
    case 1: return equality(column(alias), column(alias));
    case 2: return format("{} {} {}", column(alias), pick({"<", "<=", ">", "<>"}), below(3));
    case 3: return format("({} {} {})", condition(alias), pick({"OR", "AND"}), condition(alias));
    case 4: return format("NOT ({})", condition(alias));
    case 5: return format("{} IN ({})", column(alias), pick({"1", "0, 1", "1, NULL"}));
    case 6: return format("{}.s = {}", alias, pick({"'x'", "'X'", "'1'"}));
    case 7:
      return format("{} = (SELECT MAX(m.b) FROM heap m{})", column(alias), pick({"", " WHERE m.a = " + column(alias)}));
    default: return format("{} = {}", number(alias), below(2));
  }
}

std::string RandomMerge::equality(const std::string& left, const std::string& right) {
  switch (below(12)) {
    case 0: return format("{} IS NOT DISTINCT FROM {}", left, right);
    case 1: return format("({0} = {1} OR ({0} IS NULL AND {1} IS NULL))", left, right);
    case 2: return format("COALESCE({}, 0) = COALESCE({}, 0)", left, right);
    case 3: return format("({0} = {1} OR {1} IS NULL)", left, right);
    default: return format("{} = {}", left, right);
  }
}

std::string RandomMerge::link(const std::string& left, const std::string& right) {
  std::string on = below(3) == 0 ? equality(number(left), number(right)) : equality(left + ".a", right + ".a");
  if (below(4) == 0) on += " AND " + equality(column(left), right + ".b");
  if (below(8) == 0) on += format(" AND {}.s = {}.s", left, right);
  if (below(5) == 0) on += " AND " + condition(pick({left, right}));
  return on;
}

std::string RandomMerge::items(const std::string& alias) {
  const auto mostly = [&](const char* name) { return below(4) == 0 ? number(alias) : alias + name; };
  return format("{} AS a, {} AS b, {} AS c, {} AS s", mostly(".a"), mostly(".b"), mostly(".c"), text(alias));
}

std::string RandomMerge::relation(int depth) {
  if (!ctes_.empty() && below(5) == 0) return format("q{}", below(ctes_.size()));
  if (depth <= 0 || below(5) == 0) return pick({"heap", "by_a", "by_a", "by_a", "by_ab", "by_a_or_null", "by_s"});
  std::string inner = query(depth - 1);
  if (below(3) > 0) return format("({})", inner);
  ctes_.push_back(format("q{} AS ({})", ctes_.size(), inner));
  return format("q{}", ctes_.size() - 1);
}

std::string RandomMerge::query(int depth) {
  switch (below(16)) {
    case 0: return format("SELECT {} FROM {} x", items("x"), relation(depth));
    case 1: return format("SELECT {} FROM {} x WHERE {}", items("x"), relation(depth), condition("x"));
    case 2:
      return format("SELECT DISTINCT x.a AS a, {} AS b, {} AS c, {} AS s FROM {} x", pick({"x.b", "1"}),
                    pick({"x.a + 1", "0", "x.c", "MAX(x.c) OVER (PARTITION BY x.a)",
                          "SUM(x.c) OVER (PARTITION BY x.a ORDER BY x.b)"}),
                    pick({"x.s", "'x'", "'x'"}), relation(depth));
    case 3: return format("SELECT * FROM {} x ORDER BY x.b LIMIT {}", relation(depth), 1 + below(2));
    case 4:
    case 5: return grouped(depth);
    case 6:
    case 7: return windowed(depth);
    case 8:
    case 9: return combined(depth);
    case 10: return complementary(depth);
    case 11: return below(2) == 0 ? literal_rows() : lateral(depth);
    default: return joined(depth);
  }
}

std::string RandomMerge::grouped(int depth) {
  const std::string from = relation(depth);
  switch (below(9)) {
    case 7:
    case 8:
      // y.c follows from x.a only if x.a alone decides whether there is a y.
      return format(
          "SELECT x.a AS a, y.c AS b, COUNT(*) AS c, 'x' AS s FROM {} x LEFT JOIN by_a y ON y.a = x.a{} GROUP BY x.a, "
          "y.c",
          pick({from, "heap"}), pick({"", " AND y.b = 1", " AND x.b = 1", " AND y.b = x.b"}));
    case 0: return format("SELECT MAX(x.a) AS a, COUNT(*) AS b, MIN(x.c) AS c, MAX(x.s) AS s FROM {} x", from);
    case 1: return format("SELECT MIN(x.a) AS a, COUNT(*) AS b, 0 AS c, x.s AS s FROM {} x GROUP BY x.s", from);
    case 2:
      return format("SELECT x.a AS a, x.b AS b, COUNT(*) AS c, 'x' AS s FROM {} x GROUP BY {}", from,
                    pick({"ROLLUP (x.a, x.b)", "GROUPING SETS ((x.a, x.b), (x.a, x.b))", "x.a, ROLLUP (x.b)"}));
    case 3: return format("SELECT x.a AS a, x.b AS b, MAX(x.c) AS c, MIN(x.s) AS s FROM {} x GROUP BY x.a, x.b", from);
    default:
      return format("SELECT x.a AS a, MAX(x.b) AS b, COUNT(*) AS c, MIN(x.s) AS s FROM {} x GROUP BY x.a{}", from,
                    pick({"", "", ", x.c", ", x.a + 1", " HAVING COUNT(*) = 1"}));
  }
}

std::string RandomMerge::windowed(int depth) {
  const std::string call = pick({"ROW_NUMBER()", "ROW_NUMBER()", "ROW_NUMBER()", "RANK()", "DENSE_RANK()", "COUNT(*)",
                                 "FIRST_VALUE(x.b)", "LAST_VALUE(x.b)", "MAX(x.b)", "LAG(x.b)", "COUNT(x.b)"});
  const bool ordered = call.find_first_of("CM") != 0 || below(3) == 0;
  std::string numbered = format("SELECT x.a AS a, x.b AS b, {} OVER (PARTITION BY {}{}) AS c, x.s AS s FROM {} x", call,
                                grain("x"), ordered ? " ORDER BY x." + pick({"b", "c DESC"}) : "", relation(depth));
  if (below(5) == 0) return numbered;
  return format("SELECT * FROM ({}) w WHERE {}", numbered,
                pick({"w.c = 1", "w.c = 1", "w.c < 2", "w.c <= 2", "2 > w.c", "NOT w.c > 1", "w.c = w.b", "w.c = 2",
                      "CASE WHEN w.c > 1 THEN 'n' ELSE 'y' END = 'y'", "(w.c = 1 OR w.b = 1)"}));
}

std::string RandomMerge::joined(int depth) {
  std::string from = relation(depth) + " x";
  const std::string kinds[] = {"JOIN",      "JOIN",       "LEFT JOIN", "LEFT JOIN",
                               "LEFT JOIN", "RIGHT JOIN", "FULL JOIN", "FULL JOIN"};
  from += format(" {} {} y ON {}", kinds[below(8)], relation(depth - 1), link("x", "y"));
  std::string key = pick({"x.a", "x.a", "x.a", "y.a", "COALESCE(x.a, y.a)", "COALESCE(y.a, x.a)", number("y")});
  std::string last = "y";
  if (below(3) == 0) {
    last = "z";
    from +=
        format(" {} {} z ON {}", kinds[below(8)], relation(0), pick({link("x", "z"), link("y", "z"), key + " = z.a"}));
    if (below(2) == 0) key = format("COALESCE({}, z.a)", key);
  }
  return format("SELECT {} AS a, {} AS b, {} AS c, {} AS s FROM {}{}", key, pick({"x.b", "y.b", last + ".a"}),
                number(last), text(pick({"x", "y"})), from,
                below(3) == 0 ? " WHERE " + condition(pick({"x", last})) : "");
}

std::string RandomMerge::combined(int depth) {
  const auto branch = [&] {
    return format("SELECT {} AS a, {} AS b, x.c AS c, {} AS s FROM {} x{}",
                  pick({"x.a", "x.a", "x.a", "CAST(NULL AS INT)", "1"}), pick({"0", "1", "2", "x.b"}),
                  pick({"x.s", "'x'", "'X'"}), relation(depth - 1), below(4) == 0 ? " WHERE " + condition("x") : "");
  };
  std::string all = branch();
  for (size_t more = 1 + below(2); more > 0; --more) {
    all += format(" {} {}", pick({"UNION ALL", "UNION ALL", "UNION ALL", "UNION", "EXCEPT", "INTERSECT"}), branch());
  }
  return all;
}

/// A union whose second branch leaves out keys, though not always those of the first.
std::string RandomMerge::complementary(int depth) {
  const std::string first = relation(depth - 1);
  const std::string other = below(4) == 0 ? relation(0) : first;
  const std::string on =
      format("y.{} = x.a{}", pick({"a", "a", "a", "b"}), pick({"", "", "", " AND y.b = x.b", " AND y.c = 1"}));
  const std::string absent =
      pick({format("WHERE NOT EXISTS (SELECT 1 FROM {} y WHERE {})", other, on),
            format("WHERE EXISTS (SELECT 1 FROM {} y WHERE {})", other, on),
            format("WHERE x.a NOT IN (SELECT y.a FROM {} y{})", other, pick({"", " WHERE y.b = 1"})),
            format("LEFT JOIN {} y ON {} WHERE y.{} IS NULL", other, on, pick({"a", "a", "b"}))});
  const std::string present = pick({first + " x", first + " x", format("by_a x JOIN {} y ON x.a = y.a", first),
                                    format("by_a x LEFT JOIN {} y ON x.a = y.a", first)});
  return format("SELECT x.a, x.b, x.c, x.s FROM {} UNION ALL SELECT x.a, x.b, x.c, x.s FROM {} x {}", present,
                relation(depth - 1), absent);
}

std::string RandomMerge::literal_rows() {
  std::vector<std::string> rows(1 + below(3));
  for (std::string& row : rows) {
    row = format("({}, {}, 1, {})", pick({"0", "1", "2", "CAST(NULL AS INT)"}), below(2),
                 pick({"'x'", "'X'", "'1'", "'01'"}));
  }
  return format("SELECT * FROM (VALUES {}) v (a, b, c, s)", fmt::join(rows, ", "));
}

std::string RandomMerge::lateral(int depth) {
  if (dialect_ == Dialect::Snowflake && below(2) == 0) {
    return format(
        "SELECT x.a AS a, {} AS b, x.c AS c, x.s AS s FROM {} x, LATERAL FLATTEN(INPUT => ARRAY_CONSTRUCT(x.b, x.c)) f",
        pick({"f.index", "f.value::INT"}), relation(depth));
  }
  return format(
      "SELECT {}.a AS a, y.b AS b, x.c AS c, y.s AS s FROM {} x {}JOIN LATERAL (SELECT * FROM {} i WHERE i.a = x.{}{}) "
      "y ON TRUE",
      pick({"x", "x", "y"}), relation(depth), pick({"", "LEFT "}), relation(0), pick({"a", "b"}),
      pick({"", " LIMIT 1"}));
}

std::string RandomMerge::script() {
  const std::string body = query(static_cast<int>(below(3)));
  const std::string with = ctes_.empty() ? "" : format("WITH {} ", fmt::join(ctes_, ", "));
  std::string on =
      below(8) == 0
          ? pick({"t.s = u.s", "t.folded = u.s", "t.a = TRY_CAST(u.s AS INT)", "t.s = CAST(u.a AS VARCHAR(20))"})
          : equality("t.a", below(6) == 0 ? number("u") : "u.a");
  if (below(3) == 0) on += " AND " + equality("t.b", "u.b");
  if (below(6) == 0) on += pick({" AND t.s = u.s", " AND t.folded = u.s"});
  if (below(6) == 0) on += " AND " + condition("u");
  std::string clauses;
  for (size_t guarded = below(4) == 0 ? 1 + below(2) : 0; guarded > 0; --guarded) {
    clauses += format("WHEN MATCHED AND {} THEN {}\n", pick({"u.c = 1", "u.b = t.b", condition("u")}),
                      guarded == 2 ? "DELETE" : "UPDATE SET c = u.c");
  }
  if (clauses.empty()) clauses = "WHEN MATCHED THEN UPDATE SET c = u.c";
  return format("{}MERGE INTO goal t USING ({}{}) u\nON {}\n{};", tables(), with, body, on, clauses);
}

}  // namespace mergelint::test
