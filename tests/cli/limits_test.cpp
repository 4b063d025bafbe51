#include <fmt/format.h>

#include <random>

#include "cli/shell.hpp"
#include "support/catch.hpp"

namespace mergelint::test {
namespace {

// A sanitizer reserves terabytes, so no cap can be put on it.
#ifdef MERGELINT_SANITIZED
constexpr std::string_view memory_cap = "true";
#else
constexpr std::string_view memory_cap = "ulimit -d 2097152";
#endif

std::string repeated(std::string_view text, size_t count) {
  std::string all;
  all.reserve(text.size() * count);
  while (count-- > 0) all += text;
  return all;
}

/// In the pattern, {0} counts from 0 and {1} from 1.
std::string listed(std::string_view pattern, size_t count, std::string_view separator = ", ") {
  std::string all;
  for (size_t at = 0; at < count; ++at)
    all.append(at == 0 ? "" : separator).append(fmt::format(fmt::runtime(pattern), at, at + 1));
  return all;
}

std::string nested(std::string_view opener, std::string_view inner, std::string_view closer, size_t depth) {
  return repeated(opener, depth).append(inner).append(repeated(closer, depth));
}

std::string merge_from(std::string_view source, std::string_view value = "s.heat", std::string_view more_on = "") {
  return fmt::format("MERGE INTO kiln t USING {} s ON t.id = s.id{} WHEN MATCHED THEN UPDATE SET heat = {};", source,
                     more_on, value);
}

std::string merge_of(std::string_view value) { return merge_from("firing", value); }

/// Each link reads the one before it, as c{0}.
std::string cte_chain(const std::string& link, size_t count) {
  return merge_from(fmt::format("(WITH c0 AS (SELECT * FROM firing), {} SELECT * FROM c{})",
                                listed("c{1} AS (" + link + ")", count), count));
}

std::string chain_of(const std::string& kind, const std::string& link, size_t count) {
  return "CREATE VIEW c0 AS SELECT * FROM firing; " + listed("CREATE " + kind + " c{1} AS " + link + "; ", count, "") +
         merge_from(fmt::format("c{}", count));
}

std::string wide_merge(size_t columns) {
  return fmt::format(
      "MERGE INTO wide t USING (SELECT DISTINCT id, {0} FROM staged) s ON t.id = s.id WHEN MATCHED AND ({1}) THEN "
      "UPDATE SET {2} "
      "WHEN NOT MATCHED THEN INSERT (id, {0}) VALUES (s.id, {3});",
      listed("c{0}", columns), listed("t.c{0} <> s.c{0}", columns, " OR "), listed("c{0} = s.c{0}", columns),
      listed("s.c{0}", columns));
}

/// input.sql, beside a file whose MERGE must be checked whatever that holds.
struct Limits : Shell {
  Limits() {
    write("tables.sql",
          "CREATE TABLE kiln (id INT NOT NULL, built_on DATE, heat INT) CLUSTER BY (built_on);\n"
          "CREATE TABLE firing (id INT NOT NULL, built_on DATE, heat INT);");
    write("other.sql", "MERGE INTO shelf t USING (SELECT 1 AS id) s ON t.id = s.id WHEN MATCHED THEN DELETE");
  }

  Ran capped(std::string_view arguments) const {
    Ran ran = run(fmt::format("{} && mergelint {}", memory_cap, arguments));
    ran.out += ran.err;
    UNSCOPED_INFO(ran.out.substr(0, 1500));
    return ran;
  }

  Ran check(std::string_view sql) const {
    write("input.sql", sql);
    return capped("check --jobs 2");
  }

  void analysed(std::string_view sql) const {
    const Ran ran = check(sql);
    CHECK((ran.status <= 1 && holds(ran.out, "2 analysed, 0 skipped") && ran.out.size() < 20'000));
  }

  void skipped(std::string_view sql, std::string_view reason) const {
    const Ran ran = check(sql);
    CHECK((ran.status <= 1 && holds(ran.out, reason) && holds(ran.out, "--> input.sql:1:") &&
           holds(ran.out, "1 analysed, 1 skipped") && ran.out.size() < 2000));
  }

  void refused(std::string_view sql, std::string_view error) const {
    const Ran ran = check(sql);
    CHECK((ran.status == 2 && holds(ran.err, error) && holds(ran.out, "1 analysed, 0 skipped")));
  }

  void stops(std::string_view arguments, std::string_view error) const {
    const Ran ran = capped(arguments);
    CHECK((ran.status == 2 && holds(ran.err, error)));
  }
};

TEST_CASE_METHOD(Limits, "ordinary giants are analysed") {
  SECTION("2,000 columns") {
    analysed(wide_merge(2000));
    analysed(fmt::format("CREATE TABLE wide (id INT, {0}); CREATE TABLE staged (id INT, {0}); {1}",
                         listed("c{0} INT", 2000), wide_merge(2000)));
  }
  SECTION("1,000 ORs") { analysed(merge_from("firing", "1", " AND (" + listed("s.heat = {0}", 1000, " OR ") + ")")); }
  SECTION("1,000 UNIONs") {
    analysed(merge_from("(" + listed("SELECT * FROM firing WHERE heat = {0}", 1000, " UNION ALL ") + ")"));
  }
  SECTION("500 joins") {
    analysed(
        merge_from("(SELECT j0.* FROM firing j0 " + listed("JOIN firing j{1} ON j{1}.id = j{0}.id", 500, " ") + ")"));
  }
  SECTION("50,000 literal rows") {
    analysed(merge_from("(SELECT * FROM VALUES " + listed("({0}, 7)", 50'000) + " AS v (id, heat))"));
    analysed(merge_from("(SELECT * FROM VALUES " + listed("({0}, '2025-01-01'::DATE, 7)", 50'000) +
                        " AS v (id, built_on, heat))"));
  }
  SECTION("40 queries that each read the last twice") {
    const std::string link = "SELECT a.id, a.built_on, b.heat FROM c{0} a JOIN c{0} b ON a.id = b.id";
    analysed(cte_chain(link, 40));
    analysed(cte_chain("SELECT * FROM c{0} UNION ALL SELECT * FROM c{0}", 40));
    analysed(chain_of("VIEW", link, 40));
  }
  SECTION("a dump of 30 MB") {
    analysed(repeated("INSERT INTO firing VALUES (1, '2025-01-01', 900);\n", 630'000) + merge_of("1"));
  }
}

TEST_CASE_METHOD(Limits, "what is just within a limit is analysed") {
  analysed(merge_of(nested("(", "s.heat", ")", 256)));
  analysed(merge_of(nested("CASE WHEN s.heat = 1 THEN 2 ELSE ", "3", " END", 256)));
  analysed(merge_from(nested("(SELECT * FROM ", "firing", ")", 256)));
  analysed(merge_of("s.heat" + repeated(" + 1", 10'000)));
  analysed(merge_of("s.heat" + repeated("::INT", 1190)));
  analysed(merge_from("firing", "1", listed(" AND s.heat <> {0}", 9990, "")));
  analysed(merge_from("(SELECT j0.* FROM firing j0 " + listed("FULL JOIN firing j{1} ON j{1}.id = j{0}.id", 9990, " ") +
                      ")"));
  analysed(cte_chain("SELECT * FROM c{0}", 4900));
  analysed(chain_of("VIEW", "SELECT id, built_on, heat" + repeated("::INT", 1190) + " AS heat FROM c{0}", 4));
  analysed(chain_of("VIEW", "SELECT * FROM c{0}", 255));
  analysed(chain_of("TEMPORARY TABLE", "SELECT * FROM c{0}", 5000));
  analysed(nested("BEGIN ", merge_of("1"), " END;", 256));
}

TEST_CASE_METHOD(Limits, "a statement that is too deep is skipped, with its place") {
  constexpr size_t deep = 100'000;
  for (const auto& [opener, closer] : {std::pair{"(", ")"},
                                       {"CASE WHEN a THEN ", " END"},
                                       {"ABS(", ")"},
                                       {"(SELECT ", ")"},
                                       {"[", "]"},
                                       {"NOT ", ""}}) {
    skipped(merge_of(nested(opener, "s.heat", closer, deep)), "nested more than 256 levels deep");
  }
  skipped(merge_of("s.heat::" + nested("ARRAY<", "INT", ">", deep)), "nested more than 256 levels deep");
  skipped(merge_from(nested("(SELECT * FROM ", "firing", ")", deep)), "nested more than 256 levels deep");
  for (const char* link : {"::INT", "[0]", " IS NULL", " COLLATE 'en'"}) {
    skipped(merge_of("s.heat" + repeated(link, 9000)), "more than 1200 deep");
  }
  skipped(merge_of("s.heat" + repeated(".a", 90'000)), "more than 5000 levels deep");
  skipped(nested("BEGIN ", merge_of("1"), " END;", deep), "deeper than the limit of 256");
  std::string body = merge_of("1");
  for (int level = 0; level < 1000; ++level) body = fmt::format("DO $q{0}$ BEGIN {1} END $q{0}$;", level, body);
  skipped("/* mergelint: dialect postgres */ " + body, "quoted bodies are nested deeper than the limit of 16");
}

TEST_CASE_METHOD(Limits, "a statement that is too long is skipped, with its place") {
  skipped(merge_of("1" + repeated(" + 1", 10'001)), "a chain of more than 10000 operands");
  skipped(merge_of("'a'" + repeated(" || 'a'", 10'001)), "a chain of more than 10000 operands");
  skipped(merge_from("firing", "1", repeated(" AND a", 10'001)), "a chain of more than 10000 conditions");
  skipped(merge_from("(SELECT 1" + repeated(" UNION SELECT 1", 10'001) + ")"), "a chain of more than 10000 queries");
  skipped(merge_from("(SELECT 1 FROM a" + repeated(" CROSS JOIN a", 10'001) + ")"), "a chain of more than 10000 joins");
  skipped(merge_of("1 IN (1" + repeated(", 1", 100'000) + ")"), "a list of more than 100000 items");
  skipped(merge_of("'" + std::string(size_t{16} << 20U, 'x') + "'"), "larger than the limit of 16 MB");
}

TEST_CASE_METHOD(Limits, "a short statement that stands for a huge one is skipped, with its place") {
  constexpr std::string_view too_large = "more than 2000000 columns and operations";
  skipped(cte_chain("SELECT * FROM c{0} a, c{0} b", 40), too_large);
  skipped(merge_of(nested("(", "s.heat", " BETWEEN 1 AND 2)", 100)), too_large);
  skipped(merge_of(nested("DECODE(", "s.heat", ", 1, 2, 3, 4)", 100)), too_large);
  skipped(merge_of(nested("CASE ", "s.heat", " WHEN 1 THEN 2 WHEN 3 THEN 4 END", 100)), too_large);
  skipped(merge_of(nested("(", "s.heat", " LIKE ANY ('a', 'b'))", 100)), too_large);

  constexpr std::string_view too_deep = "more than 5000 levels deep";
  skipped(cte_chain("SELECT * FROM c{0}", 6000), too_deep);
  skipped(chain_of("VIEW", nested("SELECT * FROM (", "SELECT * FROM c{0}", ")", 240), 30), too_deep);
  skipped(chain_of("VIEW", "SELECT id, heat" + repeated("::INT", 1000) + " AS heat FROM c{0}", 6), too_deep);
  skipped(chain_of("VIEW", "SELECT * FROM c{0}", 300), "built on each other more than 256 deep");
}

TEST_CASE_METHOD(Limits, "views in a circle are named") {
  write("views.sql", "CREATE VIEW inner_ring AS SELECT * FROM outer_ring;");
  const Ran ran = check("CREATE VIEW outer_ring AS SELECT * FROM inner_ring;\n" + merge_from("outer_ring"));
  CHECK(holds(ran.out, "the view outer_ring is defined in terms of itself"));
  CHECK(holds(ran.out, "views.sql:1"));
  CHECK(holds(ran.out, "2 analysed"));
}

TEST_CASE_METHOD(Limits, "what is left open is named, and hides no MERGE") {
  for (const char* opener : {"'", "\"", "$$", "/*", "{{ ", "{# ", "{% ", "{% if late %}", "{% raw %}", "("}) {
    CAPTURE(opener);
    skipped(merge_of(opener + std::string("s.heat")), "is never closed");
  }
  for (const char* opener : {"/* note ", "SELECT 'note ", "{# note "}) analysed(opener + merge_of("1"));
  refused(repeated("SELECT /*;\n", 50'000) + merge_of("1"), "input.sql:101: more than 100 quotes, comments or tags");
}

TEST_CASE_METHOD(Limits, "a statement that lacks a name is passed over") {
  analysed("CREATE STREAM fresh CLONE stale; " + merge_from("fresh"));
  analysed("EXEC \"\"; EXECUTE IDENTIFIER(''); " + merge_of("1"));
}

TEST_CASE_METHOD(Limits, "a MERGE that reads as a declaration is skipped") {
  skipped("MERGE .lot, s.grade x;", "cannot be read past its first word");
}

TEST_CASE_METHOD(Limits, "a template that would never end is given up") {
  const std::string doubling = "{% set x = 'ab' %}" + repeated("{% set x = x ~ x %}", 100);
  analysed(doubling + merge_of("{{ x }}"));
  analysed("{% macro m() %}{{ m() }}{% endmacro %}" + merge_of("{{ m() }}"));
  analysed("{% set x = " + nested("(", "1", ")", 100'000) + " %}" + merge_of("{{ x }}"));
  skipped(merge_of(nested("{% if a %}", "1", "{% endif %}", 20'000)), "nested too deeply");
  skipped(merge_of(nested("{% for x in range(1000) %}", "1", "{% endfor %}", 9)), "takes too long to expand");
}

TEST_CASE_METHOD(Limits, "a file that is no script is refused, and the others are checked") {
  std::minstd_rand random(1);
  std::string junk(100'000, ' ');
  for (char& byte : junk) byte = static_cast<char>(random() >> 8U);
  refused(junk + merge_of("1"), "binary data, not text");
  refused(repeated("a;", 2'000'001) + merge_of("1"), "input.sql:1: more than 2000000 statements");
  refused(repeated("--\n", 10'000'001) + merge_of("1"), "input.sql:10000001: more than 10000000 comments");

  const Ran ran = run("truncate -s 257M input.sql && mergelint check");
  CHECK(ran.status == 2);
  CHECK(holds(ran.err, "input.sql: larger than the limit of 256 MB"));
  CHECK(holds(ran.out, "1 analysed"));
}

TEST_CASE_METHOD(Limits, "deep or swollen metadata ends in an error") {
  const std::string deep = nested("[", "", "]", 500'000);
  write("query.sql", "SELECT 1");
  write("deep.json", R"({"version": )" + deep + R"(, "a": 1, "b": 2, "baseline": []})");
  stops("check --baseline deep.json", "deep.json: not a baseline: it is nested too deeply");
  stops("run query.sql --table rows=deep.json", "deep.json:1: a value is nested more than 256 deep");
  write("deep.json", nested(R"({"a": )", "1", "}", 100'000));
  stops("check --schema deep.json", "deep.json:1: this JSON is nested too deeply");
  write("wide.json", "{" + listed(R"("k{0}": 1)", 100'000) + "}");
  stops("run query.sql --table rows=wide.json", "wide.json:1: the records have more than 10000 keys");
  write("wide.csv", std::string(1'000'000, ','));
  stops("check --schema wide.csv", "wide.csv:1: this row has more than 100000 fields");

  write("deep.toml", "a = " + deep);
  stops("check --config deep.toml", "deep.toml:1:");
  write("deep.toml", "a" + repeated(".a", 2'000'000) + " = 1");
  stops("check --config deep.toml", "deep.toml:1: more than 100000 dots");

  write("dbt_project.yml", "a: " + nested("{a: ", "1", "}", 5000));
  stops("check", "this is nested too deeply");
  write("dbt_project.yml", "a0: &a0 [1]\n" + listed("a{1}: &a{1} [*a{0}, *a{0}]\n", 28, ""));
  stops("check", "the aliases expand too far");
  write("dbt_project.yml", "a: &a " + std::string(200'000, 'x') + "\nb: [" + repeated("*a, ", 20'000) + "]");
  stops("check", "dbt_project.yml:2:4: the aliases expand too far");
}

}  // namespace
}  // namespace mergelint::test
