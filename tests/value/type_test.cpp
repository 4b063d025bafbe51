#include "notation.hpp"
#include "support/catch.hpp"

namespace mergelint {
namespace {

using enum Dialect;
using test::fails;
using test::unmodelled;

TEST_CASE("A type's spelling reads back as the same type") {
  for (const Dialect dialect : all_dialects()) {
    for (const std::string_view name : {"int", "bigint", "numeric(9,2)", "float", "date", "timestamp", "varchar(12)"}) {
      const Type type = test::type(dialect, name);
      std::string spelling = type_sql(dialect, type);
      for (char& c : spelling) c = static_cast<char>(std::tolower(c));
      INFO(dialect_name(dialect) << " " << name << " " << spelling);
      if (type.kind != TypeKind::Other) CHECK(test::type(dialect, spelling) == type);
    }
  }
}

TEST_CASE("Types go by each engine's names") {
  CHECK(test::type(Snowflake, "number(38,0)") == test::type(Snowflake, "smallint"));
  CHECK(test::type(Snowflake, "varchar(16777216)") == test::type(Snowflake, "string"));
  CHECK(test::type(Oracle, "date").kind == TypeKind::Timestamp);
  CHECK(test::type(BigQuery, "timestamp").zoned);
  CHECK(test::type(SqlServer, "timestamp").kind == TypeKind::Other);
  CHECK(type_sql(BigQuery, test::type(Postgres, "numeric(38,2)")) == "BIGNUMERIC(38, 2)");
  CHECK(type_sql(SqlServer, test::type(Postgres, "varchar(9000)")) == "NVARCHAR(MAX)");
  CHECK(type_sql(SqlServer, {}) == "NVARCHAR(MAX)");
  CHECK(type_sql(Postgres, test::type(Snowflake, "int")) == "NUMERIC(38, 0)");
  CHECK(type_sql(Trino, test::type(BigQuery, "timestamp")) == "TIMESTAMP(6) WITH TIME ZONE");
}

TEST_CASE("Two types meet where the engine lets them") {
  const auto common = [](Dialect dialect, std::string_view a, std::string_view b) {
    const std::optional<Type> type = common_type(dialect, test::type(dialect, a), test::type(dialect, b));
    return type ? type_sql(dialect, *type) : "none";
  };
  CHECK(common(Postgres, "int", "numeric(4,2)") == "NUMERIC");
  CHECK(common(DuckDb, "int", "numeric(4,2)") == "DECIMAL(12, 2)");
  CHECK(common(Postgres, "date", "timestamp") == "TIMESTAMP");
  CHECK(common(Postgres, "int", "text") == "none");
  CHECK(common(Snowflake, "text", "date") == "DATE");
  CHECK(common(SqlServer, "bit", "int") == "INTEGER");
  CHECK(common(Trino, "varchar(3)", "varchar(9)") == "VARCHAR(9)");
}

TEST_CASE("Only casts that keep values apart are injective") {
  const auto injective = [](std::string_view from, std::string_view to) {
    return is_injective_cast(test::type(Postgres, from), test::type(Postgres, to));
  };
  CHECK(injective("bigint", "int"));
  CHECK(injective("int", "float"));
  CHECK(injective("int", "text"));
  CHECK(injective("date", "timestamp"));
  CHECK(injective("varchar(3)", "varchar(4)"));
  CHECK_FALSE(injective("text", "int"));
  CHECK_FALSE(injective("bigint", "float"));
  CHECK_FALSE(injective("numeric", "numeric(9,2)"));
  CHECK_FALSE(injective("numeric(9,2)", "int"));
  CHECK_FALSE(injective("int", "numeric(12,-1)"));
  CHECK_FALSE(injective("numeric(5,2)", "numeric(9,-2)"));
  CHECK_FALSE(injective("int", "varchar(3)"));
  CHECK_FALSE(injective("varchar(4)", "varchar(3)"));
  CHECK_FALSE(injective("varchar(3)", "char(3)"));
  CHECK_FALSE(injective("timestamp", "date"));
  CHECK_FALSE(injective("timestamp", "timestamp(0)"));
  CHECK_FALSE(injective("timestamp", "timestamptz"));
  CHECK_FALSE(is_injective_cast({}, {}));
  CHECK_FALSE(is_widening_cast(test::type(Postgres, "numeric(10,0)"), test::type(Postgres, "int")));
}

TEST_CASE("Casts") {
  struct Case {
    Dialect dialect;
    std::string_view value;
    std::string_view type;
    std::string_view expected;
  };
  constexpr Case cases[] = {
      {Postgres, "2.5", "int", "3"},
      {Postgres, "float 2.5", "int", "2"},
      {Snowflake, "float 2.5", "int", "3"},
      {SqlServer, "2.9", "int", "2"},
      {Postgres, "'2.5'", "int", fails},
      {Snowflake, "' 2.5 '", "int", "3"},
      {Postgres, "2147483648", "int", fails},
      {Snowflake, "123456789012345678901234567890", "int", "123456789012345678901234567890"},
      {SqlServer, "200", "tinyint", "200"},
      {DuckDb, "200", "tinyint", fails},
      {Postgres, "99.995", "numeric(4,2)", fails},
      {Postgres, "9.995", "numeric(4,2)", "10.00"},
      {BigQuery, "'1.50'", "numeric", "1.5"},
      {Postgres, "0.1", "real", "0.1"},
      {DuckDb, "double 3", "text", "3.0"},
      {Trino, "double 3", "varchar", unmodelled},
      {Postgres, "'éléphant'", "varchar(3)", "élé"},
      {Snowflake, "'elephant'", "varchar(3)", fails},
      {SqlServer, "'a'", "char(3)", "a  "},
      {Oracle, "''", "varchar2(3)", "NULL"},
      {Snowflake, "'Yes'", "boolean", "true"},
      {Snowflake, "'2024-02-30'", "date", fails},
      {Snowflake, "'soon'", "date", fails},
      {Postgres, "'03/04/2025'", "date", "2025-03-04"},
      {Postgres, "'03/04/25'", "date", unmodelled},
      {Trino, "'03/04/2025'", "date", unmodelled},
      {SqlServer, "'99991231 23:59'", "datetime2", "9999-12-31 23:59:00"},
      {SqlServer, "'2025-01-02 23:59:59.999'", "datetime", "2025-01-03 00:00:00"},
      {SqlServer, "'2025-01-02 23:59:59.998'", "datetime", "2025-01-02 23:59:59.997"},
      {Trino, "12345", "varchar(3)", fails},
      {Postgres, "12345", "varchar(3)", "123"},
      {Trino, "' 1'", "int", unmodelled},
      {SqlServer, "datetime 2025-01-02 03:04", "varchar", unmodelled},
      {Snowflake, "'31-DEC-2025'", "date", "2025-12-31"},
      {Snowflake, "'1700000000000'", "timestamp", "2023-11-14 22:13:20"},
      {Snowflake, "'2025-01-02T03:04:05+02:00'", "timestamp_ntz", "2025-01-02 03:04:05"},
      {Postgres, "'2025-01-02T03:04:05+02:00'", "timestamptz", "2025-01-02 01:04:05"},
      {Postgres, "'2025-01-02 23:59:59.6'", "timestamp(0)", "2025-01-03 00:00:00"},
      {Snowflake, "'2025-01-02 03:04:05.123456789'", "timestamp", unmodelled},
      {Snowflake, "timestamp 2025-01-02 03:04:05", "varchar", "2025-01-02 03:04:05.000"},
      {Postgres, "timestamp 1969-12-31 23:00", "date", "1969-12-31"},
      {Postgres, "'1 year 14 months -2 days 01:30'", "interval", "2 years 2 mons -2 days +01:30:00"},
      {Snowflake, "json \"12\"", "number", "12"},
      {Snowflake, "json \"a\"", "string", "a"},
      {Postgres, "json \"a\"", "text", "\"a\""},
      {Snowflake, "json null", "string", "NULL"},
      {Snowflake, "json [1]", "int", fails},
      {Snowflake, "'[1]'", "variant", "\"[1]\""},
      {Postgres, "'[1]'", "jsonb", "[1]"},
      {Postgres, "'A0EEBC999C0B4EF8BB6D6BB9BD380A11'", "uuid", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"},
      {Postgres, "'(1,2)'", "point", unmodelled},
  };
  for (const Case& c : cases) {
    INFO(dialect_name(c.dialect) << ": " << c.value << " as " << c.type);
    CHECK(test::outcome([&] {
            return cast(test::value(c.dialect, c.value), test::type(c.dialect, c.type), c.dialect);
          }) == c.expected);
  }
}

TEST_CASE("A column refuses a text that a cast would cut") {
  const Type column = test::type(Postgres, "varchar(2)");
  CHECK_THROWS_AS(assignment_cast(Value::text("abc"), column, Postgres), SqlError);
  CHECK(assignment_cast(Value::text("ab  "), column, Postgres).as_text() == "ab");
}

TEST_CASE("Values of unknown type are brought to one kind to be compared") {
  CHECK(compare_coerced(Value::text("01"), Value::integer(1), Snowflake) == 0);
  CHECK(compare_coerced(Value::date(1), Value::text("1970-01-01"), Snowflake) > 0);
  CHECK(compare_coerced(*parse_json("\"a\""), Value::text("a"), Snowflake) == 0);
  CHECK_THROWS_AS(compare_coerced(Value::text("one"), Value::integer(1), Snowflake), SqlError);
}

}  // namespace
}  // namespace mergelint
