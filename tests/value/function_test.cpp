#include "value/function.hpp"

#include <algorithm>
#include <fstream>

#include "dialect/word_list.hpp"
#include "notation.hpp"
#include "support/catch.hpp"
#include "text/ascii.hpp"
#include "text/split.hpp"
#include "value/aggregate.hpp"
#include "value/functions/families.hpp"

namespace mergelint {
namespace {

using enum Dialect;
using test::fails;
using test::unmodelled;

struct Case {
  Dialect dialect;
  std::string_view name;
  /// Separated by semicolons. Of an aggregate, one for each row.
  std::string_view arguments;
  std::string_view expected;
};

struct Arguments {
  std::vector<Value> values;
  std::vector<Type> types;

  void add(Dialect dialect, Value value) {
    types.push_back(type_of(dialect, value));
    values.push_back(std::move(value));
  }
};

Arguments arguments_of(const Case& c) {
  Arguments arguments;
  for (std::string_view rest = c.arguments; !rest.empty();) {
    const size_t end = std::min(rest.find("; "), rest.size());
    arguments.add(c.dialect, test::value(c.dialect, rest.substr(0, end)));
    rest.remove_prefix(std::min(end + 2, rest.size()));
  }
  return arguments;
}

/// The result must not depend on whether the arguments' types were known.
void check_calls(std::span<const Case> cases) {
  for (const Case& c : cases) {
    INFO(dialect_name(c.dialect) << ": " << c.name << "(" << c.arguments << ")");
    const Arguments arguments = arguments_of(c);
    const Function* function = find_function(c.dialect, c.name, arguments.values.size());
    REQUIRE(function != nullptr);
    for (const std::vector<Type>& types : {arguments.types, std::vector<Type>(arguments.types.size())}) {
      const Type result = function->result_type(types, c.dialect, arguments.values);
      CHECK(test::outcome([&] { return function->evaluate(arguments.values, {c.dialect, result}); }) == c.expected);
    }
  }
}

TEST_CASE("the conformance suite calls each function on each engine that it runs") {
  const Dialect dialect = GENERATE(Postgres, DuckDb, Trino);
  std::string calls;
  for (const std::string file : {"calls.txt", "edges.txt"}) {
    std::ifstream lines("tests/conformance/transpiler/" + file);
    for (std::string line; std::getline(lines, line);) {
      const std::string head = line.substr(0, line.find(": "));
      if (is_listed(head, dialect_name(dialect)) != head.starts_with("all")) calls += to_lower(line) + '\n';
    }
  }
  for (const auto family : functions::families) {
    for (const Function& function : family()) {
      bool is_spelled = false;
      bool is_called = false;
      for (const FunctionSpelling& spelling : function.spellings) {
        if (!dialect_set::contains(spelling.dialects, dialect)) continue;
        for (const std::string_view name : split(spelling.names, ",")) {
          // These are the binder's names for syntax, or for what it makes of a table function.
          if (name.find(' ') != std::string_view::npos || is_listed("negate path subscript object any all ilike", name))
            continue;
          is_spelled = true;
          is_called = is_called || calls.find(name) != std::string::npos;
        }
      }
      INFO(dialect_name(dialect) << ": " << function.name);
      CHECK(is_called == is_spelled);
    }
  }
}

TEST_CASE("DuckDB has its own REVERSE and UNICODE") {
  constexpr Case cases[] = {
      {DuckDb, "reverse", "'né'", "én"},
      {DuckDb, "reverse", "'e\u0301x'", unmodelled},
      {DuckDb, "unicode", "''", "-1"},
      {DuckDb, "ascii", "''", "0"},
  };
  check_calls(cases);
}

TEST_CASE("a result has the kind that the engine gives it, which decides how it divides") {
  using enum TypeKind;
  const auto kind_of = [](Dialect dialect, std::string_view name, const std::vector<Type>& types,
                          const std::vector<Value>& constants = {}) {
    return find_function(dialect, name, types.size())->result_type(types, dialect, constants).kind;
  };
  CHECK(kind_of(Postgres, "sign", {{Integer, 10, 0}}) == Float);
  CHECK(kind_of(Postgres, "sign", {{Decimal, 8, 2}}) == Decimal);
  CHECK(kind_of(SqlServer, "sign", {{Decimal, 8, 2}}) == Decimal);
  CHECK(kind_of(SqlServer, "sign", {{Integer, 10, 0}}) == Integer);
  CHECK(kind_of(DuckDb, "sign", {{Float}}) == Integer);
  CHECK(kind_of(Postgres, "div", {{Integer, 10, 0}, {Integer, 10, 0}}) == Decimal);
  CHECK(kind_of(BigQuery, "div", {{Integer, 19, 0}, {Integer, 19, 0}}) == Integer);
  // `m` is a month on SQL Server, and a minute on Snowflake.
  CHECK(kind_of(SqlServer, "dateadd", {{Text}, {Integer, 10, 0}, {Date}}, {Value::text("m")}) == Date);
  CHECK(kind_of(Snowflake, "dateadd", {{Text}, {Integer, 10, 0}, {Date}}, {Value::text("m")}) == Timestamp);
}

TEST_CASE("Arithmetic") {
  constexpr Case cases[] = {
      {Snowflake, "/", "7; 2", "3.500000"},
      {Snowflake, "/", "1.25; 3", "0.41666667"},
      {Postgres, "/", "-7; 2", "-3"},
      {Postgres, "/", "7.0; 2", "3.5000000000000000"},
      {Postgres, "/", "1.0; 3", "0.33333333333333333333"},
      {Postgres, "/", "123456.0; 7", "17636.571428571429"},
      {DuckDb, "/", "7; 2", "3.5"},
      {Trino, "/", "1.00; 3", "0.33"},
      {SqlServer, "/", "7.0; 2.0", "3.500000"},
      {Oracle, "/", "7; 2", "3.5"},
      {Snowflake, "/", "1; 0", fails},
      {DuckDb, "/", "1; 0", "Infinity"},
      {Trino, "/", "double 1; 0", "Infinity"},
      {DuckDb, "%", "1; 0", "NULL"},
      {Postgres, "%", "-7; 2", "-1"},
      {Postgres, "*", "1.50; 1.5", "2.250"},
      {Snowflake, "+", "9223372036854775807; 1", "9223372036854775808"},
      {Snowflake, "+", "'2'; 1", "3"},
      {Snowflake, "+", "json null; 1", "NULL"},
      {SqlServer, "+", "'2'; '1'", "21"},
      {Snowflake, "negate", "1.5", "-1.5"},
      {Snowflake, "div0", "1; 0", "0.000000"},
      {BigQuery, "safe_divide", "1; 0", "NULL"},
      {Snowflake, "round", "-2.55; 1", "-2.6"},
      {Snowflake, "round", "149; -2", "100"},
      {Postgres, "round", "float 2.5", "2"},
      {Postgres, "round", "2.5; 2", "2.50"},
      {Snowflake, "floor", "-0.5", "-1"},
      {Postgres, "trunc", "-1.99; 1", "-1.9"},
      {Postgres, "abs", "-1.50", "1.50"},
      {Postgres, "justify_days", "json null", unmodelled},
      {Postgres, "justify_hours", "json null", unmodelled},
      {Snowflake, "sqrt", "-1", unmodelled},
      {Snowflake, "greatest", "1; null", "NULL"},
      {Postgres, "greatest", "1; null; 3", "3"},
      {Snowflake, "nullif", "1; null", "1"},
      {SqlServer, "nullif", "'a'; 'A '", "NULL"},
  };
  check_calls(cases);
}

TEST_CASE("Dates") {
  constexpr Case cases[] = {
      {Snowflake, "+", "date 2024-02-28; 2", "2024-03-01"},
      {Snowflake, "+", "date 2024-01-31; interval 1 month", "2024-02-29"},
      {Postgres, "+", "interval 1 day; date 2024-01-31", "2024-02-01 00:00:00"},
      {Postgres, "-", "date 2024-03-01; date 2023-03-01", "366"},
      {Postgres, "-", "timestamp 2024-03-01 01:00; timestamp 2024-02-28", "2 days 01:00:00"},
      {Oracle, "-", "date 2024-03-01; 0.25", "2024-02-29 18:00:00"},
      {Oracle, "+", "date 2024-03-01; 1", "2024-03-02 00:00:00"},
      {Postgres, "*", "3; interval 1 day 2 hours", "3 days 06:00:00"},
      {Snowflake, "dateadd", "'day'; -1; date 2024-03-01", "2024-02-29"},
      {Snowflake, "dateadd", "'hh'; 1; date 2024-03-01", "2024-03-01 01:00:00"},
      {Snowflake, "dateadd", "'year'; 9000; date 2024-03-01", unmodelled},
      {SqlServer, "dateadd", "'m'; 1; date 2024-03-31", "2024-04-30"},
      {Snowflake, "add_months", "date 2024-02-29; 1", "2024-03-31"},
      {Databricks, "add_months", "date 2024-02-29; 1", "2024-03-29"},
      {Snowflake, "datediff", "'month'; date 2024-01-31; date 2024-02-01", "1"},
      {Trino, "date_diff", "'month'; date 2024-01-31; date 2024-02-01", "0"},
      {BigQuery, "date_diff", "date 2024-01-31; date 2024-02-01; 'DAY'", "-1"},
      {DuckDb, "date_diff", "'week'; date 2025-01-05; date 2025-01-06", "0"},
      {Snowflake, "datediff", "'week'; date 2025-01-05; date 2025-01-06", "1"},
      {Snowflake, "date_trunc", "'week'; date 2025-01-05", "2024-12-30"},
      {BigQuery, "date_trunc", "date 2025-01-05; 'WEEK'", "2025-01-05"},
      {Postgres, "date_trunc", "'quarter'; date 2025-06-30", "2025-04-01 00:00:00"},
      {Postgres, "extract", "'week'; date 2021-01-03", "53"},
      {Postgres, "extract", "'second'; timestamp 2021-01-03 00:00:01.5", "1.500000"},
      {Snowflake, "dayofweek", "date 2025-01-05", "0"},
      {Trino, "day_of_week", "date 2025-01-05", "7"},
      {Snowflake, "last_day", "timestamp 2100-02-03 10:00", "2100-02-28"},
      {Snowflake, "time_slice", "timestamp 2025-03-04 15:29:07; 15; 'minute'", "2025-03-04 15:15:00"},
      {Postgres, "-", "timestamp 2025-03-04 15:00; '2 hours'", "2025-03-04 13:00:00"},
      {Postgres, "-", "date 2025-03-04; '2025-03-01'", "3"},
      {Trino, "date_add", "'hour'; 1; date 2025-03-04", fails},
      {Trino, "+", "date 2025-03-04; interval 24 hours", "2025-03-05"},
      {Snowflake, "date_from_parts", "2024; 14; 0", "2025-01-31"},
      {Snowflake, "to_char", "timestamp 2025-03-04 15:06:07; 'DD MON YYYY HH24:MI'", "04 Mar 2025 15:06"},
      {Postgres, "to_char", "timestamp 2025-03-04 00:06:07; 'DD MON YY HH12 am'", "04 MAR 25 12 am"},
      {Postgres, "to_char", "date 2025-03-04; 'IYYY-IW'", "2025-10"},
      {Postgres, "to_char", "date 2025-03-04; 'RM'", unmodelled},
      {Snowflake, "to_date", "'04/03/2025'; 'DD/MM/YYYY'", "2025-03-04"},
      {Snowflake, "to_date", "20250304; 'YYYYMMDD'", "2025-03-04"},
      {Snowflake, "try_to_date", "'31/02/2025'; 'DD/MM/YYYY'", "NULL"},
      {Snowflake, "to_timestamp", "1500; 3", "1970-01-01 00:00:01.5"},
      {BigQuery, "parse_date", "'%Y%m%d'; '20250304'", "2025-03-04"},
      {BigQuery, "format_date", "'%F, %a'; date 2025-03-04", "2025-03-04, Tue"},
      {Databricks, "date_format", "date 2025-03-04; 'yyyy-M'", "2025-3"},
      {Trino, "date_parse", "'2025-03-04 12:30 AM'; '%Y-%m-%d %h:%i %p'", "2025-03-04 00:30:00"},
  };
  check_calls(cases);
}

TEST_CASE("Text") {
  constexpr Case cases[] = {
      {Snowflake, "||", "'a'; 1.5", "a1.5"},
      {Snowflake, "concat", "'a'; null", "NULL"},
      {Postgres, "concat", "'a'; null", "a"},
      {Oracle, "||", "null; 'a'", "a"},
      {Oracle, "trim", "' '", "NULL"},
      {Snowflake, "concat_ws", "'-'; 'a'; null", "NULL"},
      {Postgres, "concat_ws", "'-'; null; 'a'; null; ''", "a-"},
      {Snowflake, "upper", "'éa'", "ÉA"},
      {Snowflake, "length", "'éa '", "3"},
      {SqlServer, "len", "'éa '", "2"},
      {Snowflake, "trim", "'xéyaéx'; 'éx'", "ya"},
      {Snowflake, "substr", "'héron'; 0; 2", "hé"},
      {Postgres, "substr", "'héron'; 0; 2", "h"},
      {Snowflake, "substr", "'héron'; -2", "on"},
      {Postgres, "substr", "'héron'; -2", "héron"},
      {Postgres, "substr", "'héron'; 1; -1", fails},
      {BigQuery, "substr", "'héron'; 1; -1", fails},
      {Postgres, "right", "'héron'; -2", "ron"},
      {Snowflake, "lpad", "'7'; 4; 'ab'", "aba7"},
      {Snowflake, "rpad", "'héron'; 2", "hé"},
      {Snowflake, "replace", "'aaa'; 'aa'; 'b'", "ba"},
      {Snowflake, "split_part", "'a,b,c'; ','; -1", "c"},
      {Postgres, "position", "'r'; 'héron'", "3"},
      {Postgres, "translate", "'héron'; 'éo'; 'e'", "hern"},
      {Postgres, "repeat", "'ab'; 999999999", fails},
      {Snowflake, "like", "'héron'; 'h_r%n'", "true"},
      {Snowflake, "like", "'abab'; '%ab_'", "false"},
      {Postgres, "like", "'a_'; 'a\\_'", "true"},
      {Snowflake, "like", "'a_'; 'a\\_'", "false"},
      {Snowflake, "like", "'5%'; '_!%'; '!'", "true"},
      {SqlServer, "like", "'B7'; '[a-c][^0-6]'", "true"},
      {SqlServer, "like", "'d'; '[a-c]'", "false"},
      {SqlServer, "like", "'é'; '[a-z]'", unmodelled},
      {Snowflake, "ilike", "'É'; 'é'", "true"},
      {Snowflake, "regexp_like", "'ab'; 'a'", "false"},
      {Postgres, "regexp_like", "'ab'; 'A'; 'i'", "true"},
      {Snowflake, "regexp_replace", "'a1b22'; '([0-9])+'; '<\\1>'", "a<1>b<2>"},
      {Postgres, "regexp_replace", "'a1b22'; '[0-9]+'; ''", "ab22"},
      {Trino, "regexp_replace", "'ab'; '(a)(b)'; '$2$1'", "ba"},
      {Snowflake, "regexp_substr", "'a1b22'; '[0-9]+'; 1; 2", "22"},
      {Postgres, "regexp_like", "'ab'; 'a(?=b)'", unmodelled},
      {Postgres, "regexp_substr", "'abc'; 'a|ab'", "ab"},
      {Postgres, "regexp_like", "'a b'; '\\bb'", unmodelled},
      {Postgres, "concat", "bool true; 1", "t1"},
      {Snowflake, "md5", "'abc'", "900150983cd24fb0d6963f7d28e17f72"},
      {Oracle, "standard_hash", "'abc'; 'MD5'", "900150983CD24FB0D6963F7D28E17F72"},
      {Oracle, "standard_hash", "1; 'MD5'", unmodelled},
      {DuckDb, "hex", "255", unmodelled},
      {Postgres, "convert_to", "'é'; 'UTF8'", "C3A9"},
      {Postgres, "pg_input_is_valid", "'1.5'; 'INTEGER'", "false"},
      {Postgres, "pg_input_is_valid", "'1.5'; 'NUMERIC(2, 1)'", "true"},
      {Postgres, "pg_input_is_valid", "'11.5'; 'NUMERIC(2, 1)'", "false"},
      {Trino, "split_part", "'a-b'; '-'; 3", "NULL"},
      {SqlServer, "round", "2.79e0; 1; 1", "2.7"},
      {Oracle, "mod", "7; 0", "7"},
      {Oracle, "to_char", "-0.5", "-.5"},
      {Snowflake, "sha1", "'abc'", "a9993e364706816aba3e25717850c26c9cd0d89d"},
      {Snowflake, "sha2", "'abc'; 224", "23097d223405d8228642a477bda255b32aadbce4bda0b3f7e36c9da7"},
      {Snowflake, "to_number", "'1.255'; 5; 2", "1.26"},
      {Snowflake, "try_to_number", "'x'", "NULL"},
      {Snowflake, "try_to_number", "'$1'; '$9'", unmodelled},
  };
  check_calls(cases);
}

TEST_CASE("JSON") {
  constexpr Case cases[] = {
      {Snowflake, "path", R"(json {"a":null}; 'a')", "null"},
      {Snowflake, "path", R"(json {"a":1}; 'A')", "NULL"},
      {Snowflake, "subscript", "json [5,6]; 1", "6"},
      {Snowflake, "get_path", R"(json {"a":[{"b c":2}]}; 'a[0]."b c"')", "2"},
      {Snowflake, "parse_json", "'nonsense'", fails},
      {Snowflake, "try_parse_json", "'nonsense'", "NULL"},
      {Snowflake, "is_null_value", "json null", "true"},
      {Snowflake, "object_construct", "'b'; 1; 'a'; 'x'; 'c'; null", R"({"a":"x","b":1})"},
      {Snowflake, "split", "'a,b'; ','", R"(["a","b"])"},
      {Snowflake, "object_insert", R"(json {"a":1}; 'b'; 2)", R"({"a":1,"b":2})"},
      {Snowflake, "object_insert", R"(json {"a":1}; 'a'; 2)", fails},
      {Snowflake, "array_append", "json [1]; 'x'", R"([1,"x"])"},
      {Snowflake, "array_size", "json {}", "NULL"},
      {Postgres, "->>", R"(json ["a","b"]; -1)", "b"},
      {BigQuery, "json_value", R"('{"a":{"b":1}}'; '$.a')", "NULL"},
      {BigQuery, "json_value", R"('{"a":[1]}'; '$.a[*]')", unmodelled},
  };
  check_calls(cases);
}

TEST_CASE("Aggregates") {
  constexpr Case cases[] = {
      {Snowflake, "count", "1; null", "1"},
      {Snowflake, "sum", "null", "NULL"},
      {Postgres, "sum", "2147483647; 1", "2147483648"},
      {Snowflake, "avg", "1; 2; null", "1.500000"},
      {Postgres, "avg", "1; 2", "1.5000000000000000"},
      {DuckDb, "avg", "1; 2", "1.5"},
      {SqlServer, "avg", "1; 2", "1"},
      {Snowflake, "max", "'a'; 'B'; null", "a"},
      {SqlServer, "max", "'a'; 'B'", "B"},
      {Snowflake, "listagg", "null", ""},
      {DuckDb, "string_agg", "'a'; null; 'b'", "a,b"},
      {Snowflake, "array_agg", "1; null", "[1]"},
      {Postgres, "array_agg", "1; null", "[1,null]"},
      {Postgres, "bool_and", "bool true; null; bool false", "false"},
  };
  for (const Case& c : cases) {
    INFO(dialect_name(c.dialect) << ": " << c.name << "(" << c.arguments << ")");
    const Arguments rows = arguments_of(c);
    const Aggregate& aggregate = *find_aggregate(c.dialect, c.name, 1);
    const Type result = aggregate.result_type({rows.types.data(), 1}, c.dialect);
    Accumulator accumulator(aggregate);
    for (const Value& value : rows.values) accumulator.add({&value, 1}, {c.dialect, result});
    CHECK(to_text(accumulator.result({c.dialect, result})) == c.expected);
  }
}

std::vector<std::pair<const Function*, FunctionSpelling>> all_spellings() {
  std::vector<std::pair<const Function*, FunctionSpelling>> found;
  for (const auto family : functions::families) {
    for (const Function& function : family()) {
      for (const FunctionSpelling& spelling : function.spellings) found.emplace_back(&function, spelling);
    }
  }
  return found;
}

/// The functions that the first name of a spelling finds, each with a number of arguments that it takes.
std::vector<std::pair<const Function*, size_t>> functions_of(const Function& own, const FunctionSpelling& spelling,
                                                             Dialect dialect) {
  std::vector<std::pair<const Function*, size_t>> found;
  for (size_t count = 0; count <= 6; ++count) {
    const Function* function = find_function(dialect, spelling.first_name(), count);
    if (function == &own) found.emplace_back(function, count);
  }
  return found;
}

void check_traits(const Function& function, const Arguments& arguments, Dialect dialect) {
  Entropy entropy;
  std::string call(function.name);
  bool has_null = false;
  for (const Value& value : arguments.values) {
    call.append(" ").append(sql_literal(dialect, value));
    has_null = has_null || unwrap(value).is_null();
  }
  INFO(dialect_name(dialect) << ": " << call);
  try {
    const Type type = function.result_type(arguments.types, dialect, arguments.values);
    const Value result = function.evaluate(arguments.values, {dialect, type, 0, &entropy});
    if (result.is_null() && !has_null && dialect != Oracle) CHECK_FALSE(function.never_null);
    if (!result.is_null() && type.kind != TypeKind::Unknown && result.kind() != type.kind) {
      CHECK((is_exact(result.kind()) && is_exact(type.kind)));
    }
  } catch (const SqlError& error) {
    CHECK(error.code != ErrorCode::Syntax);
  }
}

TEST_CASE("Every function keeps to its type and traits on awkward arguments") {
  std::vector<Value> pool = {Value(), Value::integer(INT64_MIN), Value::integer(INT64_MAX), Value::binary("\xFF")};
  for (const std::string_view text : {"0",
                                      "-1",
                                      "2",
                                      "1.5",
                                      "99999999999999999999999999999999999999",
                                      "float nan",
                                      "float 1e308",
                                      "''",
                                      "'é%'",
                                      "'day'",
                                      "'hour'",
                                      "'7'",
                                      "bool true",
                                      "date 0001-01-01",
                                      "date 9999-12-31",
                                      "timestamp 2024-02-29 12:00",
                                      "time 12:00",
                                      "interval 1 month",
                                      "json null",
                                      "json []",
                                      R"(json {"day":[1]})"}) {
    pool.push_back(test::value(Postgres, text));
  }
  Entropy random(3);
  for (const auto& [own, spelling] : all_spellings()) {
    for (const Dialect dialect : all_dialects()) {
      if (!dialect_set::contains(spelling.dialects, dialect) || random.next() % 2 == 0) continue;
      for (const auto& [function, count] : functions_of(*own, spelling, dialect)) {
        for (size_t round = 0; round < 8 * count + 1; ++round) {
          Arguments arguments;
          while (arguments.values.size() < count) arguments.add(dialect, pool[random.next() % pool.size()]);
          check_traits(*function, arguments, dialect);
        }
      }
    }
  }
}

TEST_CASE("Every spelling leads to its function") {
  for (const auto& entry : all_spellings()) {
    const Function* own = entry.first;
    const FunctionSpelling& spelling = entry.second;
    INFO(own->name);
    CHECK(std::ranges::any_of(all_dialects(),
                              [&](Dialect dialect) { return !functions_of(*own, spelling, dialect).empty(); }));
  }
}

TEST_CASE("Built-in names are known without a model") {
  CHECK(is_known_deterministic(Snowflake, "soundex"));
  CHECK(is_known_deterministic(Snowflake, "upper"));
  CHECK_FALSE(is_known_deterministic(Snowflake, "uuid_string"));
  CHECK_FALSE(is_known_deterministic(Snowflake, "next_ticket"));
  CHECK(is_aggregate_name("stddev"));
  CHECK_FALSE(is_aggregate_name("dev"));
  CHECK(is_niladic(Oracle, "sysdate"));
  CHECK_FALSE(is_niladic(Snowflake, "user"));
}

}  // namespace
}  // namespace mergelint
