#include "project/exports/exports.hpp"

#include <fmt/core.h>

#include "project/exports/queries.hpp"
#include "support/catch.hpp"
#include "support/sql.hpp"
#include "syntax/parse/parser.hpp"

namespace mergelint::project {
namespace {

using Files = std::vector<std::pair<std::string, std::string>>;

/// Exports in which the DDL of their own cells is all the DDL there is.
class Loaded final : public script::Library {
 public:
  explicit Loaded(const Files& files, Dialect dialect = default_dialect) : exports_(dialect) {
    for (const auto& [path, text] : files) exports_.add(*test::sql(text, path).fragment->file());
  }

  std::vector<const script::Script*> schema_scripts(std::string_view word) const override {
    return exports_.scripts(word);
  }
  std::vector<const script::Script*> project_scripts(std::string_view /*word*/) const override { return {}; }
  std::vector<Exported> exported_tables(std::string_view word) const override { return exports_.tables(word, *this); }
  std::vector<const catalog::Declaration*> declarations(std::string_view /*word*/) const override { return {}; }

  /// Each table of that name, on a line.
  std::string describe(std::string_view word) const {
    std::string text;
    for (const auto& [path, table] : exported_tables(word)) {
      text += fmt::format("{}{}{}", text.empty() ? "" : "\n", table->id, table->open ? " open" : "");
      for (const catalog::Column& column : table->columns)
        text += fmt::format(" {}{}", column.key, column.not_null ? "!" : "");
      for (const catalog::Layout& layout : table->layouts) {
        text += layout.kind == catalog::Layout::Kind::Cluster ? " cluster" : " other";
        for (const auto& part : layout.parts)
          text += fmt::format(":{}", part.expression ? part.expression->span.text() : part.column);
      }
      const catalog::Statistics& sizes = table->statistics;
      if (sizes.rows) text += fmt::format(" rows={}", *sizes.rows);
      if (sizes.partitions) text += fmt::format(" partitions={}", *sizes.partitions);
      if (sizes.average_depth) text += fmt::format(" depth={}", *sizes.average_depth);
    }
    return text;
  }

 private:
  Exports exports_;
};

std::string error_of(const std::string& path, const std::string& text) {
  try {
    return Loaded(Files{{path, text}}).describe("trips");
  } catch (const InputError& error) {
    return error.what();
  }
}

constexpr const char* columns_csv =
    "TABLE_CATALOG,TABLE_SCHEMA,TABLE_NAME,COLUMN_NAME,ORDINAL_POSITION,IS_NULLABLE,DATA_TYPE,NUMERIC_PRECISION,"
    "NUMERIC_SCALE,CHARACTER_MAXIMUM_LENGTH,COLUMN_DEFAULT\n"
    "FLEET,CORE,TRIPS,TABLE_NAME,3,YES,TEXT,,,20,'none'\n"
    "FLEET,CORE,TRIPS,FARE,1,NO,NUMBER,10,2,,\n"
    "FLEET,CORE,TRIPS,Left At,2,YES,TIMESTAMP_NTZ,NULL,NULL,NULL,NULL\n";
constexpr const char* report =
    R"json({"cluster_by_keys": "LINEAR(DAY)", "total_partition_count": 800, "average_depth": 1.5,
  "partition_depth_histogram": {"00001": 800}, "clustering_errors": []})json";

TEST_CASE("an export of COLUMNS gives a whole table") {
  const Loaded loaded(Files{{"columns.csv", columns_csv}});
  CHECK(loaded.describe("Trips") == "fleet.core.trips fare! \"Left At table_name");
  CHECK(loaded.describe("other").empty());
  const auto table = loaded.exported_tables("trips").front().table;
  CHECK(table->columns[0].type == Type{TypeKind::Decimal, 10, 2});
  CHECK(table->columns[0].origin.where() == "columns.csv:3");
  CHECK(table->columns[2].type.precision == 20);
  CHECK(table->columns[2].default_value->span.text() == "'none'");
}

TEST_CASE("a table with a gap in its columns, or a view, stays open") {
  CHECK(Loaded(Files{{"a.csv", "table_name,column_name,ordinal_position\nt,a,1\nt,c,3"}}).describe("t") ==
        "t open a c");
  CHECK(Loaded(Files{{"a.csv", "table_name,table_type,column_name\nv,VIEW,a"}}).describe("v") == "v open a");
}

TEST_CASE("exports of one table add up, whatever their order") {
  Files files{{"columns.csv", columns_csv},
              {"show.json", R"json([{"name": "TRIPS", "database_name": "FLEET", "schema_name": "CORE", "rows": 9000,
                                     "cluster_by": "LINEAR(DAY)", "comment": "create table x"}])json"},
              {"trips.clustering.json", report}};
  const std::string expected =
      "fleet.core.trips fare! \"Left At table_name cluster:day rows=9000 partitions=800 depth=1.5";
  CHECK(Loaded(files).describe("trips") == expected);
  std::swap(files.front(), files.back());
  CHECK(Loaded(files).describe("trips") == expected);
  CHECK(Loaded(files).schema_scripts("x").empty());
}

TEST_CASE("an export reads the same however it was saved") {
  const std::string expected = "core.trips open cluster:CAST(TS AS DATE):zone rows=1234567";
  // NOLINTBEGIN(bugprone-suspicious-missing-comma): a long form runs over several literals.
  const std::vector<std::string> forms{
      "TABLE_SCHEMA,TABLE_NAME,CLUSTERING_KEY,ROW_COUNT\nCORE,TRIPS,\"LINEAR(CAST(TS AS DATE), ZONE)\",1234567\n",
      "\xEF\xBB\xBFTables\r\n\r\nTable Schema;Table Name;Clustering Key;Row Count;\r\n"
      "core;trips;(CAST(TS AS DATE), ZONE);1.234.567;\r\n;;;;\r\n",
      "* SnowSQL * v1\nType SQL statements\n\"name\"\t\"schema_name\"\t\"cluster_by\"\t\"rows\"\n"
      "\"TRIPS\"\t\"CORE\"\t\"LINEAR(CAST(TS AS DATE), ZONE)\"\t\"1.234567E+06\"\n1 Row(s) produced.\nGoodbye!\n",
      R"json({"data": [[{"TABLE_SCHEMA": "CORE", "TABLE_NAME": "TRIPS", "ROW_COUNT": "1,234,567",
                        "CLUSTERING_KEY": "LINEAR(CAST(TS AS DATE), ZONE)"}]]})json",
      R"json(* SnowSQL * v1
      {"table_schema": "CORE", "table_name": "TRIPS", "clustering_key": null, "row_count": 1234567.0}
      {"table_schema": "CORE", "table_name": "TRIPS", "clustering_key": "LINEAR(CAST(TS AS DATE), ZONE)"}
      Goodbye!)json"};
  // NOLINTEND(bugprone-suspicious-missing-comma)
  for (const std::string& form : forms) CHECK(Loaded(Files{{"tables.csv", form}}).describe("trips") == expected);
}

TEST_CASE("a clustering report finds its table") {
  const std::string measured = "trips open cluster:day partitions=800 depth=1.5";
  const std::string cell = R"csv("{
    ""cluster_by_keys"" : ""LINEAR(DAY)"", ""total_partition_count"" : 800, ""average_depth"" : 1.5 }")csv";
  SECTION("by the heading") {
    CHECK(Loaded(Files{{"a.csv", "SYSTEM$CLUSTERING_INFORMATION('CORE.TRIPS')\n" + cell}}).describe("trips") ==
          "core." + measured);
    CHECK(Loaded(Files{{"a.csv", "\"SYSTEM$CLUSTERING_INFORMATION('TRIPS', '(DAY)')\"\n" + cell}}).describe("trips") ==
          "trips open other:day partitions=800 depth=1.5");
  }
  SECTION("by the row") {
    CHECK(Loaded(Files{{"a.json", fmt::format(R"([{{"info": {}, "table_name": "trips"}}])", report)}})
              .describe("trips") == measured);
  }
  SECTION("by the file's name, before its key") {
    const Loaded loaded(
        {{"clustering_trips.json", report}, {"t.csv", "table_name,clustering_key\ntrips,\nstops,LINEAR(DAY)"}});
    CHECK(loaded.describe("trips") == measured);
    CHECK(loaded.describe("stops") == "stops open cluster:day");
  }
  SECTION("by its key") {
    const Loaded loaded(Files{{"result.json", report},
                              {"ddl.csv",
                               "\"GET_DDL('SCHEMA', 'CORE')\"\n\"create table trips (day date) cluster by (day);\n"
                               "create table stops (k int) cluster by (k);\""}});
    CHECK(loaded.describe("trips") == measured);
    CHECK(loaded.describe("stops").empty());
  }
}

TEST_CASE("the depth of other columns is not the key's") {
  CHECK(Loaded(Files{{"trips.json", report}, {"t.csv", "table_name,clustering_key\ntrips,LINEAR(ZONE)"}})
            .describe("trips") == "trips open cluster:zone partitions=800");
}

TEST_CASE("DDL in a cell is read as a script that points at its row") {
  const Loaded loaded(Files{{"ddl.json", "[\n{\"D\": \"create or replace TABLE TRIPS (\\n\\tK INT\\n);\"}]"}});
  const auto scripts = loaded.schema_scripts("trips");
  REQUIRE(scripts.size() == 1);
  CHECK(scripts.front()->parse(0).as<ast::CreateTable>()->columns.front().name.span.where() == "ddl.json:2");
}

TEST_CASE("SHOW PRIMARY KEYS gives a key, not columns") {
  const Loaded loaded(Files{{"keys.csv", "table_name,column_name,key_sequence,constraint_name\nT,A,1,PK\nT,B,2,PK"}});
  CHECK(loaded.describe("t") == "t open");
  CHECK(loaded.exported_tables("t").front().table->keys.at(0).columns == std::vector<std::string>{"a", "b"});
}

TEST_CASE("BigQuery's COLUMNS gives the layout") {
  const Loaded loaded(Files{{"c.csv",
                             "table_name,column_name,is_partitioning_column,clustering_ordinal_position\n"
                             "Trips,Day,YES,\nTrips,Zone,NO,2\nTrips,Car,NO,1"}},
                      find_dialect("bigquery").value());
  CHECK(loaded.describe("trips") == "trips day zone car other:day cluster:car:zone");
}

TEST_CASE("a bad export is refused with its place") {
  CHECK(error_of("a.csv", "table_name,row_count\ntrips,many") ==
        "a.csv:2: ROW_COUNT should be a whole number, not \"many\"");
  CHECK(error_of("a.csv", "table_name,clustering_key\ntrips,LINEAR(") ==
        "a.csv:2: the clustering key LINEAR( cannot be read");
  CHECK(error_of("a.csv", "table_name,clustering_key\nstops,k\ntrips,LINEAR(a, b)")
            .starts_with("a.csv:3: this row has 3 cells"));
  CHECK(error_of("a.json", "[\n{\"table_name\": ").starts_with("a.json:2: this is not valid JSON"));
  CHECK(error_of("a.csv", "name,type\nk,INT").starts_with("a.csv: no row describes a table"));
  CHECK(error_of("a.json", "").starts_with("a.json: no row describes a table"));
}

TEST_CASE("the export query quotes the names that it is given") {
  const std::string query = export_query(R"(fleet."it's")", {R"("a""b")"});
  CHECK(query.find(R"(FROM "FLEET".information_schema.columns)") != std::string::npos);
  CHECK(query.find("WHERE c.table_schema = 'it''s'") != std::string::npos);
  CHECK(query.find(R"(SYSTEM$CLUSTERING_INFORMATION('"FLEET"."it''s"."a""b"'))") != std::string::npos);
  CHECK(syntax::parse_statement(test::sql(query.substr(0, query.rfind(';'))), default_dialect)->as<ast::QueryPtr>() !=
        nullptr);
  CHECK_THROWS_AS(export_query("a b", {}), InputError);
  CHECK_THROWS_AS(export_query("a.b.c", {}), InputError);
  CHECK_THROWS_AS(export_query("a", {"other.s.t"}), InputError);
}

}  // namespace
}  // namespace mergelint::project
