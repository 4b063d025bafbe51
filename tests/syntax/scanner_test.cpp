#include "syntax/scan/scanner.hpp"

#include "support/catch.hpp"
#include "support/sql.hpp"

namespace mergelint::syntax {
namespace {

/// The tokens with a bar between them, and a tilde before each that holds a placeholder.
std::string cut(const std::string& text, Dialect dialect = Dialect::Snowflake) {
  std::string result;
  for (const Token& token : scan(test::sql(text), dialect)) {
    if (token.kind == TokenKind::End) break;
    if (!result.empty()) result += '|';
    if (token.placeholder) result += '~';
    result += token.span.text();
  }
  return result;
}

Token first(const std::string& text, Dialect dialect) { return scan(test::sql(text), dialect).front(); }
std::string value(const std::string& text, Dialect dialect) { return string_value(first(text, dialect), dialect); }

std::string keys(std::string_view text, Dialect dialect) {
  std::string result;
  for (const ast::Name& part : parse_name(text, dialect).parts) result += part.key + '/';
  return result;
}

TEST_CASE("words, numbers and symbols") {
  CHECK(cut("a.b<=>1.5e-3::x||.5") == "a|.|b|<=>|1.5e-3|::|x||||.5");
  CHECK(cut("s.METADATA$ACTION, $1, $day, v:a[0]") == "s|.|METADATA$ACTION|,|$1|,|$day|,|v|:|a|[|0|]");
  CHECK(cut("FROM @db.\"My Stage\"/a=1/b.csv (x)") == "FROM|@db.\"My Stage\"/a=1/b.csv|(|x|)");
  CHECK(cut("\x1B[1;32mMERGE\x1B[0m t") == "MERGE|t");
  CHECK(cut("1..n") == "1|.|.|n");
  CHECK(cut("a\xC2\xA0\xC3\xA9t\xC3\xA9\xE2\x80\x8B b") == "a|\xC3\xA9t\xC3\xA9|b");
  CHECK(cut("\xA0x\xA0\xA0voil\xC3\xA0 \xE9t\xE9") == "x|voil\xC3\xA0|\xE9t\xE9");
  CHECK(cut("#t.[a]]b]<@@x", Dialect::SqlServer) == "#t|.|[a]]b]|<|@@x");
  CHECK(cut("a<@b", Dialect::Postgres) == "a|<@|b");
  CHECK(cut("my-app-7.ds.2024_t, a-b.c", Dialect::BigQuery) == "my-app-7|.|ds|.|2024_t|,|a|-|b|.|c");
  CHECK(first("10L", Dialect::Databricks).kind == TokenKind::Number);
}

TEST_CASE("comments follow the dialect") {
  CHECK(cut("a // b\rc /* /* */ d") == "a|c|d");
  CHECK(cut("a /* /* */ b */ // c", Dialect::DuckDb) == "a|//|c");
  CHECK(cut("a # b\nc {# d #}", Dialect::BigQuery) == "a|c");
}

TEST_CASE("strings follow the dialect") {
  CHECK(value(R"('a''b\'c\n\u00e9')", Dialect::Snowflake) == "a'b'c\n\xC3\xA9");
  CHECK(value(R"('a\' x)", Dialect::Postgres) == "a\\");
  CHECK(value(R"(E'a\'')", Dialect::Postgres) == "a'");
  CHECK(value("$f$ $$ ' $f$", Dialect::Postgres) == " $$ ' ");
  CHECK(value(R"(r"""a\d"b""")", Dialect::BigQuery) == R"(a\d"b)");
  CHECK(value("''", Dialect::BigQuery).empty());
  CHECK(value("q'[it's]'", Dialect::Oracle) == "it's");
  CHECK(value("N'a''b'", Dialect::SqlServer) == "a'b");
  for (const char* open : {"'a", "\"a", "/* a", "$$ a", "{{ a", "'a\\"}) {
    CHECK(first(open, Dialect::Snowflake).kind == TokenKind::Unterminated);
  }
}

TEST_CASE("a placeholder is part of its word") {
  CHECK(cut("${db}_raw.t_{{ env('a') }}.&{x}") == "~${db}_raw|.|~t_{{ env('a') }}|.|~&{x}");
  CHECK(cut("{a.b} %s %(day)s <% x %> $(Db) &owner..t") == "~{a.b}|~%s|~%(day)s|~<% x %>|~$(Db)|~&owner.|.|t");
  CHECK(cut("'{{ var('d') }}' \"H_{{ x }}\" '&day'") == "~'{{ var('d') }}'|~\"H_{{ x }}\"|~'&day'");
}

TEST_CASE("ordinary SQL holds no placeholder") {
  CHECK(cut("n%s.k, {'a':1}, {}") == "n|%|s|.|k|,|{|'a'|:|1|}|,|{|}");
  CHECK(cut("'%s' 'R&D' '[0-9]{3}' '${', '}'") == "'%s'|'R&D'|'[0-9]{3}'|'${'|,|'}'");
  CHECK(cut("a &b '{x}' '{{a,b},{c,d}}'", Dialect::Postgres) == "a|&|b|'{x}'|'{{a,b},{c,d}}'");
}

TEST_CASE("two spellings of a name share a key") {
  CHECK(keys(R"(Db."RAW"."a""b")", Dialect::Snowflake) == "db/raw/\"a\"b/");
  CHECK(keys(R"("raw"."RAW")", Dialect::Postgres) == "raw/\"RAW/");
  CHECK(keys("[My Db].dbo", Dialect::SqlServer) == "my db/dbo/");
  CHECK(keys("`p-1.{{ c.ds }}.T`", Dialect::BigQuery) == "p-1/{{c.ds}}/t/");
  CHECK(keys("raw.2024_sales", Dialect::Databricks) == "raw/2024_sales/");
}

}  // namespace
}  // namespace mergelint::syntax
