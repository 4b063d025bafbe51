#include "script/migration.hpp"
#include "script/project.hpp"
#include "support/catch.hpp"
#include "syntax/scan/scanner.hpp"

namespace mergelint::test {
namespace {

constexpr const char* merge = "MERGE INTO yard t USING crane s ON t.id = s.id WHEN MATCHED THEN DELETE;";

catalog::TablePtr find(const Project& project, const std::string& name) {
  return project.timeline().catalog_before(project.subject())->find(syntax::parse_name(name, Dialect::Snowflake));
}

bool is_snapshot(const std::string& before, const std::string& after = "") {
  const Project project(before + merge + after);
  return find(project, "crane")->contents.query != nullptr;
}

TEST_CASE("the file's own DDL comes before the project's") {
  const Project project({{"load.sql", std::string("CREATE TABLE crane (id INT, own INT);") + merge},
                         {"ddl.sql", "CREATE TABLE crane (id INT, other INT); CREATE TABLE yard (id INT);"}});
  CHECK(column_list(*find(project, "crane")) == "id own");
  CHECK(find(project, "yard")->defined);
  CHECK_FALSE(find(project, "quay")->defined);
}

TEST_CASE("ALTER, RENAME, SWAP and DROP are replayed in order") {
  const Project project(std::string("CREATE TABLE a (id INT PRIMARY KEY, x INT); ALTER TABLE a ADD COLUMN y INT;"
                                    "ALTER TABLE a RENAME COLUMN id TO no; ALTER TABLE a DROP COLUMN x;"
                                    "ALTER TABLE a RENAME TO b; CREATE TABLE c (z INT); ALTER TABLE c SWAP WITH b;"
                                    "CREATE TABLE d (w INT); DROP TABLE d;") +
                        merge);
  CHECK_FALSE(find(project, "a")->defined);
  CHECK(column_list(*find(project, "b")) == "z");
  CHECK(column_list(*find(project, "c")) == "no y");
  CHECK(find(project, "c")->keys.at(0).columns == std::vector<std::string>{"no"});
  CHECK_FALSE(find(project, "d")->defined);
}

TEST_CASE("conflicting definitions keep only what they share") {
  const Project project({{"load.sql", merge},
                         {"a.sql", "CREATE TABLE crane (id INT PRIMARY KEY, x INT); CREATE TABLE yard (id INT)"},
                         {"b.sql", "CREATE TABLE crane (id INT, y INT); create table YARD (ID int)"}});
  const catalog::TablePtr crane = find(project, "crane");
  CHECK(column_list(*crane) == "id");
  CHECK(crane->keys.empty());
  CHECK(crane->open);
  CHECK(crane->uncertain);
  CHECK_FALSE(find(project, "yard")->uncertain);
}

TEST_CASE("a temporary table stays in its file") {
  const Project project({{"load.sql", merge}, {"a.sql", "CREATE TEMPORARY TABLE crane (id INT PRIMARY KEY)"}});
  CHECK_FALSE(find(project, "crane")->defined);
}

TEST_CASE("USE tells two tables of one name apart") {
  const Project project({{"load.sql", std::string("USE SCHEMA east;") + merge},
                         {"a.sql", "CREATE TABLE east.crane (e INT); USE SCHEMA west; CREATE TABLE crane (w INT)"}});
  CHECK(column_list(*find(project, "crane")) == "e");
  CHECK(column_list(*find(project, "west.crane")) == "w");
  CHECK_FALSE(find(project, "north.crane")->defined);
}

TEST_CASE("DDL without a schema does not make two schemas' tables one") {
  const Project project({{"load.sql", merge}, {"a.sql", "CREATE TABLE crane (id INT PRIMARY KEY)"}}, Dialect::Postgres);
  CHECK(find(project, "east.crane")->id != find(project, "west.crane")->id);
  CHECK(find(project, "east.crane")->keys.empty());
  CHECK(find(project, "public.crane")->keys.at(0).trust == catalog::Trust::Enforced);
}

TEST_CASE("a key lapses with its index, and where other tables inherit") {
  const auto keys_after = [](const std::string& statements) {
    const std::string table =
        "CREATE TABLE crane (id INT); DROP INDEX IF EXISTS one; CREATE UNIQUE INDEX one ON crane (id);";
    return find(Project(table + statements + merge, Dialect::Postgres), "crane")->keys.size();
  };
  CHECK(keys_after("DROP INDEX other;") == 1);
  CHECK(keys_after("DROP INDEX public.one;") == 0);
  CHECK(keys_after("CREATE TABLE hoist () INHERITS (crane);") == 0);
}

TEST_CASE("migrations replay in version order, up to the one at hand") {
  const std::vector<Project::File> migrations{{"V1.10__c.sql", "ALTER TABLE crane DROP COLUMN x"},
                                              {"V1.2__a.sql", "CREATE TABLE crane (id INT)"},
                                              {"V1.9__b.sql", "ALTER TABLE crane ADD COLUMN x INT"}};
  const auto columns_seen_by = [&](const std::string& path) {
    std::vector<Project::File> files{{path, merge}};
    files.insert(files.end(), migrations.begin(), migrations.end());
    return column_list(*find(Project(files), "crane"));
  };
  CHECK(columns_seen_by("V1.9.1__load.sql") == "id x");
  CHECK(columns_seen_by("load.sql") == "id");
}

TEST_CASE("a key is gone however a migration drops it, and whatever would undo that") {
  const auto keys_after = [](const std::string& change, const std::string& undo = "") {
    const Project project({{"load.sql", merge},
                           {"V1__a.sql", "CREATE TABLE crane (id INT, bay INT, CONSTRAINT one UNIQUE (id, bay))"},
                           {"V2__markdown.sql", change},
                           {"U2__markdown.sql", undo}});
    return find(project, "crane")->keys.size();
  };
  const std::string drop = "ALTER TABLE crane DROP CONSTRAINT one;\n";
  const std::string add = "ALTER TABLE crane ADD CONSTRAINT two UNIQUE (id);\n";
  CHECK(keys_after("-- +goose Up\n" + drop + "-- +goose Down\n" + add) == 0);
  CHECK(keys_after("-- migrate:up\n" + add + "-- migrate:down\nDROP TABLE crane;") == 2);
  CHECK(keys_after(drop, add) == 0);
  CHECK(keys_after("ALTER TABLE crane RENAME CONSTRAINT one TO two; ALTER TABLE crane DROP CONSTRAINT two") == 0);
  CHECK(keys_after(add + "ALTER TABLE crane DROP CONSTRAINT two, one") == 0);
  CHECK(keys_after("ALTER TABLE crane DROP UNIQUE (bay, id)") == 0);
  CHECK(script::migration_version("V2__markdown.sql"));
}

TEST_CASE("a version is read from a migration's path only") {
  using Version = std::vector<unsigned long long>;
  CHECK(script::migration_version("db/V2_10_1__add.sql") == Version{2, 10, 1});
  CHECK(script::migration_version("db/0042_add.up.sql") == Version{42});
  CHECK(script::migration_version("migrations/20240101_add/migration.sql") == Version{20240101});
  CHECK_FALSE(script::migration_version("migrations/0042_add.down.sql"));
  CHECK_FALSE(script::migration_version("steps/02_load.sql"));
  CHECK_FALSE(script::migration_version("v2_report.sql"));
}

TEST_CASE("a later migration supersedes a task") {
  const std::string task = std::string("CREATE OR REPLACE TASK sweep AS ") + merge;
  const Project old({{"V1__a.sql", task}, {"V2__b.sql", "ALTER TASK sweep RESUME"}, {"V3__c.sql", task}});
  CHECK(old.timeline().superseded_by(old.subject()).where() == "V3__c.sql:1");
  const Project newest({{"V3__c.sql", task}, {"V1__a.sql", task}});
  CHECK_FALSE(newest.timeline().superseded_by(newest.subject()));
}

TEST_CASE("a table stands for its query only while nothing may have changed it") {
  const std::string made = "CREATE TEMP TABLE crane AS SELECT DISTINCT id FROM lift;";
  const std::string filled = "INSERT INTO crane SELECT DISTINCT id FROM lift;";
  CHECK(is_snapshot(made));
  CHECK(is_snapshot(made + "INSERT INTO log VALUES (1);"));
  CHECK(is_snapshot("CREATE TABLE crane (id INT);" + filled));
  CHECK(is_snapshot("CREATE TABLE IF NOT EXISTS crane (id INT); TRUNCATE TABLE crane;" + filled));

  CHECK_FALSE(is_snapshot(made + filled));
  CHECK_FALSE(is_snapshot(made + "UPDATE crane SET id = 1;"));
  CHECK_FALSE(is_snapshot(made + "COPY INTO crane FROM @dock;"));
  CHECK_FALSE(is_snapshot(made + "CALL top_up();"));
  CHECK_FALSE(is_snapshot(made + "INSERT INTO IDENTIFIER($name) VALUES (1);"));
  CHECK_FALSE(is_snapshot("CREATE TABLE IF NOT EXISTS crane (id INT);" + filled));
  CHECK_FALSE(is_snapshot("CREATE TABLE crane (id INT); INSERT INTO crane VALUES (1);"));
  CHECK_FALSE(is_snapshot(made + "CREATE TASK later AS "));
  CHECK_FALSE(is_snapshot("BEGIN IF (x) THEN " + made + " END IF; ", " END;"));
  CHECK_FALSE(is_snapshot("BEGIN " + made + " LOOP ", filled + " END LOOP; END;"));
}

TEST_CASE("a declaration holds in the whole project, for the table that it names") {
  const Project project(
      {{"load.sql", merge}, {"facts.sql", "-- mergelint: unique crane(id, \"Bay\")  checked nightly"}});
  CHECK(find(project, "port.crane")->keys.empty());
  const catalog::TablePtr crane = find(project, "crane");
  CHECK(crane->keys.at(0).trust == catalog::Trust::Declared);
  CHECK(column_list(*crane) == "id \"Bay");
}

TEST_CASE("a malformed declaration is an error at its comment") {
  const Project project(std::string("\n-- mergelint: unique crane(id\n") + merge);
  const auto& errors = project.timeline().script().declaration_errors();
  REQUIRE(errors.size() == 1);
  CHECK(errors.front().span.where() == "load.sql:2");
}

TEST_CASE("a session parameter holds until it is unset, and a task has its own") {
  const auto setting = [](const std::string& before) {
    const Project project(before + merge);
    const auto found = project.timeline().setting(project.subject(), "error_on_nondeterministic_merge");
    return found ? found->value : "unset";
  };
  const std::string off = "ALTER SESSION SET ERROR_ON_NONDETERMINISTIC_MERGE = FALSE;";
  CHECK(setting(off) == "false");
  CHECK(setting(off + "ALTER SESSION UNSET ERROR_ON_NONDETERMINISTIC_MERGE;") == "unset");
  CHECK(setting(off + "CREATE TASK sweep AS ") == "unset");
  CHECK(setting("CREATE TASK sweep ERROR_ON_NONDETERMINISTIC_MERGE = FALSE AS ") == "false");
}

}  // namespace
}  // namespace mergelint::test
