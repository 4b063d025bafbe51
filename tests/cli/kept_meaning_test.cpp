// Two texts that mean different things must never get one plan.

#include <fmt/format.h>

#include "cli/repository.hpp"

namespace mergelint::test {
namespace {

struct KeptMeaning : Repository {
  KeptMeaning() {
    write("tables.ddl",
          "CREATE TABLE vat (id INT PRIMARY KEY, note VARCHAR(40));\n"
          "CREATE TABLE pour (id INT PRIMARY KEY, a INT, b INT, c INT, tag VARCHAR(9), made DATE, seen DATETIME2,\n"
          "  ounces DECIMAL(5, 1), ok BOOLEAN);");
  }

  static std::string noting(const std::string& value, const std::string& rest = "") {
    return fmt::format(
        "MERGE INTO vat USING (SELECT id, {} AS v FROM pour {}) s ON vat.id = s.id "
        "WHEN MATCHED THEN UPDATE SET note = s.v;",
        value, rest);
  }
  bool are_same(const std::string& dialect, const std::string& before, const std::string& after) const {
    write("a.txt", before);
    write("b.txt", after);
    return json("verify a.txt b.txt --schema tables.ddl --dialect " + dialect)["verdict"] == "same";
  }
  bool agree(const std::string& dialect, const std::string& before, const std::string& after) const {
    return are_same(dialect, noting(before), noting(after));
  }
};

TEST_CASE_METHOD(KeptMeaning, "prefixes, tests and zones bind as on their engine") {
  CHECK(agree("postgres", "~a + b", "~(a + b)"));
  CHECK(agree("postgres", "c * ~ -a + b & c", "(c * (~((-a) + b))) & c"));
  CHECK_FALSE(agree("postgres", "~a + b", "(~a) + b"));
  CHECK(agree("bigquery", "~a + b", "(~a) + b"));
  CHECK(agree("tsql", "a / -b * c + id", "a / (-(b * c)) + id"));
  CHECK_FALSE(agree("tsql", "a / -b * c", "a / (-b) * c"));
  CHECK(agree("postgres", "a / -b * c", "a / (-b) * c"));
  CHECK(agree("postgres", "ok = a IN (1) IS NULL", "(ok = (a IN (1))) IS NULL"));
  CHECK(agree("postgres", "ok IS DISTINCT FROM a = b", "ok IS DISTINCT FROM (a = b)"));
  CHECK(agree("postgres", "made::timestamp AT TIME ZONE 'UTC'::text", "made::timestamp AT TIME ZONE ('UTC'::text)"));
}

TEST_CASE_METHOD(KeptMeaning, "no argument or option of a call is passed over") {
  const std::string over = " OVER (ORDER BY id)";
  CHECK_FALSE(agree("snowflake", "NTH_VALUE(a, 2) FROM LAST" + over, "NTH_VALUE(a, 2)" + over));
  CHECK_FALSE(agree("databricks", "LAST_VALUE(a, true)" + over, "LAST_VALUE(a)" + over));
  CHECK(agree("databricks", "LAST_VALUE(a, true)" + over, "LAST_VALUE(a) IGNORE NULLS" + over));
  CHECK(agree("databricks", "TRIM('x' FROM tag)", "TRIM('x', tag)"));
  CHECK_FALSE(are_same("bigquery", noting("ARRAY_AGG(tag IGNORE NULLS ORDER BY b LIMIT 1)[OFFSET(0)]", "GROUP BY id"),
                       noting("ARRAY_AGG(tag ORDER BY b LIMIT 1)[OFFSET(0)]", "GROUP BY id")));
}

TEST_CASE_METHOD(KeptMeaning, "ISNULL has the type of its first argument") {
  for (const std::string arguments : {"(tag, 0)", "(made, seen)", "(ounces, 0.25)"}) {
    CAPTURE(arguments);
    CHECK_FALSE(agree("tsql", "ISNULL" + arguments, "COALESCE" + arguments));
  }
  CHECK(agree("tsql", "ISNULL(a, 0)", "COALESCE(a, 0)"));
}

TEST_CASE_METHOD(KeptMeaning, "a star that leaves out one table's column keeps the other's") {
  const auto without = [](const std::string& column) {
    return "MERGE INTO vat USING (SELECT * EXCLUDE (" + column +
           ") FROM (SELECT id, tag AS note FROM pour) p, (SELECT note FROM vat) q) s ON vat.id = s.id "
           "WHEN MATCHED THEN UPDATE SET note = s.note;";
  };
  CHECK_FALSE(are_same("duckdb", without("p.note"), without("q.note")));
}

TEST_CASE_METHOD(KeptMeaning, "a placeholder changes with all that went into it") {
  for (const std::string_view text : {
           "{% set n = 1 %}{{ pick('a # 1') }}",
           "{% set l = ['a', '#'] %}{{ l[1:] | join }}",
           "{% set l = ['a', '#'] %}{{ pick(*l) }}",
           "{% set l = ['<', '>'] %}{% do l.remove('#') %}{{ l | join }}",
           "{% set l = given %}{% do l.append('#') %}{{ l | join }}",
           "{% set n = namespace(op='=') %}{% set n.op = '#' %}a {{ n.op }} b",
           "{% call pick() %}a # b{% endcall %}",
           "{% set t | replace('=', '#') %}a = b{% endset %}{{ t }}",
       }) {
    CAPTURE(text);
    const auto with = [&](char sign) {
      std::string changed(text);
      changed.at(changed.find('#')) = sign;
      return changed;
    };
    CHECK(agree("snowflake", with('<'), with('<')));
    CHECK_FALSE(agree("snowflake", with('<'), with('>')));
  }
  CHECK(agree("snowflake", "{% for c in ('tag',) %}{{ c }}{% endfor %}", "tag"));
}

TEST_CASE_METHOD(KeptMeaning, "SQL Server's ALTER COLUMN drops a NOT NULL that it does not repeat") {
  const auto after = [&](const std::string& change) {
    write("tables.ddl",
          "CREATE TABLE vat (id INT PRIMARY KEY, note INT); CREATE TABLE pour (id INT PRIMARY KEY, a INT NOT NULL);\n"
          "ALTER TABLE pour ALTER COLUMN a " +
              change);
    return agree("tsql", "COALESCE(a, 0)", "a");
  };
  CHECK(after("BIGINT NOT NULL"));
  CHECK_FALSE(after("BIGINT"));
}

TEST_CASE_METHOD(KeptMeaning, "a load on the line of a cell's magic is found") {
  write(
      "fill.ipynb",
      R"({"cells": [{"cell_type": "code", "source": ["%%sql UPDATE vat SET note = p.tag FROM pour p WHERE p.id = vat.id"]}]})");
  CHECK(targets("fill.ipynb --dialect postgres") == "vat");
}

}  // namespace
}  // namespace mergelint::test
