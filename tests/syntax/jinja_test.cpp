#include "support/catch.hpp"
#include "support/sql.hpp"
#include "syntax/jinja/render.hpp"
#include "syntax/outline/outline.hpp"
#include "text/edit.hpp"
#include "text/error.hpp"

namespace mergelint::syntax {
namespace {

std::string expand(const std::string& text) {
  const Span source = test::sql(text);
  jinja::Host no_values;
  jinja::Answers wishes;
  return std::string(
      jinja::render(jinja::parse_template(source), source, no_values, wishes, Dialect::Snowflake).main.text->text());
}

Outline read(const std::string& text) { return outline(test::sql(text), Dialect::Snowflake); }

TEST_CASE("null, and a key that a written dict lacks, are undefined") {
  CHECK(expand("{% set c = null %}{% if c %}a{% else %}b{% endif %}{{ c }}{{ c is none }}") == "bFalse");
  CHECK(expand("{% set d = {'a': 1} %}{{ d['b'] | default('x') }}{{ d.b is defined }}{{ d.a }}") == "xFalse1");
  CHECK(expand("{% set d = {key: 1} %}{{ d.b }}").starts_with("{{"));
}

TEST_CASE("what a template knows is evaluated") {
  CHECK(expand("{% set c = ['a', 'b'] + ['c'] %}{% for x in c if x != 'b' %}{{ x | upper }}{{ ',' if not loop.last }}"
               "{% endfor %}") == "A,C");
  CHECK(expand("{% for k, v in {'a': 1 + 2 * 3}.items() %}{{ k ~ v }}{% endfor %}") == "a7");
  CHECK(expand("{% macro eq(c, op='=') %}t.{{ c }} {{ op }} s.{{ c }}{% endmacro %}{{ eq('id') }}") == "t.id = s.id");
  CHECK(
      expand(
          "{% macro m() %}{{ return([1]) }}x{% endmacro %}{% set l = m() %}{% do l.append(2) %}{{ l | join('-') }}") ==
      "1-2");
  CHECK(expand("{% set d = dict({'a': 1, 'b': 2}, b=3) %}{% do d.update({'c': 4}) %}{{ d.a }}{{ d.b }}{{ d.c }}") ==
        "134");
  CHECK(expand("{% if 1 > 2 %}a{% elif 'x' in 'xy' %}b{% else %}c{% endif %}") == "b");
  CHECK(expand("a {#- it's -#} {%- set x %} b {% endset -%} {{- x -}} c") == "a b c");
  CHECK(expand("{% set d = 3 %}{% with d = 7, e = d %}{{ d }}{{ e }}{% endwith %}{{ d }}") == "733");
  CHECK(expand("{% raw %}{{ x }}{% if %}{% endraw %} LIKE '{%'") == "{{ x }}{% if %} LIKE '{%'");
}

TEST_CASE("what it does not know is a placeholder, a first arm or one turn") {
  CHECK(expand("{{ cfg.db }}.{{ var('a b') }}") == "{{ cfg.db }}.{{ var(a_b) }}");
  CHECK(expand("{% if x %}a{% else %}b{% endif %}") == "a");
  CHECK(expand("{% for c in cols %}{{ c }}{% if not loop.last %},{% endif %}{% endfor %}") == "{{ c }}");
  CHECK(expand("{% for c in [1, 2] %}{{ f(c) }}{% endfor %}") == "{{ f(1) }}{{ f(2) }}");
}

TEST_CASE("a guess marks the statements that it reaches") {
  const Outline found = read(
      "{% if a %}{% set k = 1 %}{% endif %}SELECT 0; SELECT {{ k }};\n"
      "SELECT 2 {% if a %}+ 1{% endif %}; SELECT {% if true %}3{% endif %};");
  REQUIRE(found.statements.size() == 4);
  CHECK_FALSE(found.statements[0].templated);
  CHECK(found.statements[1].one_of_several());
  CHECK(found.statements[2].one_of_several());
  CHECK(found.statements[3].templated);
  CHECK_FALSE(found.statements[3].one_of_several());

  const Span third = found.statements[2].span;
  CHECK(third.where() == "test.sql:2");
  CHECK(file_edit({found.statements[2].keyword, "select"}));
  CHECK_FALSE(file_edit({{third.fragment, third.end, third.end}, " + 2"}));
}

TEST_CASE("a MERGE is found once wherever a template holds it") {
  const std::string merge = "\nMERGE INTO t USING s ON a = b WHEN MATCHED THEN DELETE;\n";
  const auto [before, after] =
      GENERATE(table<std::string, std::string>({{"{% if a %}SELECT 1;{% else %}", "{% endif %}"},
                                                {"{% macro m(t) %}", "{% endmacro %}{{ m(1) }}"},
                                                {"{% set q %}", "{% endset %}{% do run(q) %}"},
                                                {"{% for i in [1, 2] %}", "{% endfor %}"},
                                                {"{% if a %}", ""}}));
  std::vector<int> lines;
  const Outline found = read(before + merge + after);
  for (const FoundStatement& statement : found.statements) {
    if (statement.kind == StatementKind::Merge) lines.push_back(statement.keyword.place().line);
  }
  CHECK(lines == std::vector{2});
}

TEST_CASE("a broken or runaway template is named") {
  CHECK(read("MERGE INTO t USING s ON a\n{% if b %} AND c").statements[0].unreadable ==
        "the template's {% if %} on line 2 is never closed");
  CHECK_THROWS_AS(expand("{% for a in range(9999) %}{% for b in range(9999) %}" + std::string(4000, 'x') +
                         "{% endfor %}{% endfor %}"),
                  SqlError);
  CHECK_THROWS_AS(expand("{% for a in range(999) %}{% for b in range(999) %}{% endfor %}{% endfor %}"), SqlError);
  CHECK(expand("{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}") == "{{ m() }}");
  CHECK(expand("{{ " + std::string(5000, '(') + " }}").starts_with("{{ _(("));
}

}  // namespace
}  // namespace mergelint::syntax
