#include "project/workspace.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "project/paths.hpp"
#include "support/catch.hpp"
#include "support/folder.hpp"

namespace mergelint::project {
namespace {

using Names = std::vector<std::string>;

struct Tree : test::Folder {
  Names selected(const std::string& name = ".") const {
    const Workspace workspace(options, {path(name)});
    Names names;
    for (const Document* each : workspace.select().documents) names.push_back(relative_path(each->location(), path()));
    return names;
  }

  /// The files in which the word is looked up, when only `name` is given.
  Names holding(const std::string& name, std::string_view word) const {
    const Workspace workspace(options, {path(name)});
    Names names;
    for (const auto* script : workspace.open(path(name)).library().project_scripts(word)) {
      names.push_back(relative_path(workspace.locate(script->path()), path()));
    }
    return names;
  }

  std::string dialect(const std::string& name) const {
    const Workspace workspace(options, {path(name)});
    const DialectChoice& choice = workspace.open(path(name)).dialect();
    return fmt::format("{} {}", dialect_name(choice.dialect), choice.reason);
  }

  std::string config_error(std::string_view text) const {
    write("mergelint.toml", text);
    try {
      selected();
      return "";
    } catch (const InputError& error) {
      const std::string message = error.what();
      return message.substr(message.find("mergelint.toml"));
    }
  }

  void touch(const Names& names) const {
    for (const std::string& name : names) write(name, "");
  }

  Options options{.rule_names = {"multi-match"}};
};

TEST_CASE_METHOD(Tree, "a walk finds SQL files by any name") {
  touch({"A.SQL", "b.sql.j2", "notes.txt", "._A.SQL", "[x] *.sql/größe 1.sql", ".hidden/c.sql", "node_modules/d.sql"});
  CHECK(selected() == Names{".hidden/c.sql", "A.SQL", "[x] *.sql/größe 1.sql", "b.sql.j2"});
  CHECK(selected("notes.txt") == Names{"notes.txt"});
}

TEST_CASE_METHOD(Tree, "a walk honours each .gitignore from the repository's root down") {
  write(".git/info/exclude", "mine.sql\n");
  write(".gitignore", "out/\r\n*.tmp.sql\r\n");
  write("a/.gitignore", "!keep.tmp.sql\n");
  touch({"a/keep.tmp.sql", "a/x.tmp.sql", "a/out/x.sql", "a/mine.sql", "a/y.sql"});
  CHECK(selected() == Names{"a/keep.tmp.sql", "a/y.sql"});
  CHECK(selected("a") == Names{"a/keep.tmp.sql", "a/y.sql"});
  CHECK(selected("a/out") == Names{"a/out/x.sql"});
}

TEST_CASE_METHOD(Tree, "a walk follows no link to a folder, and lists a linked file once") {
  touch({"a/x.sql", "elsewhere.txt"});
  REQUIRE(::symlink("..", path("a/loop").c_str()) == 0);
  REQUIRE(::symlink("x.sql", path("a/twin.sql").c_str()) == 0);
  REQUIRE(::symlink("../elsewhere.txt", path("a/y.sql").c_str()) == 0);
  REQUIRE(::symlink("nowhere", path("a/broken.sql").c_str()) == 0);
  CHECK(selected() == Names{"a/x.sql", "a/y.sql"});
}

TEST_CASE_METHOD(Tree, "target/ is left out only beside a dbt_project.yml") {
  touch({"target/x.sql", "dbt/dbt_project.yml", "dbt/target/x.sql", "dbt/dbt_packages/x.sql", "dbt/models/x.sql"});
  CHECK(selected() == Names{"dbt/models/x.sql", "target/x.sql"});
}

TEST_CASE_METHOD(Tree, "the configuration excludes and includes, also for a file that is named") {
  write("mergelint.toml", "exclude = ['old/']\ninclude = ['*.snow']");
  touch({"old/deep/x.sql", "x.snow", "y.sql"});
  CHECK(selected() == Names{"x.snow", "y.sql"});
  CHECK(selected("old/deep/x.sql").empty());
}

TEST_CASE_METHOD(Tree, "names are looked up in the nearest project, whatever path is given") {
  write("ddl/kiln.sql", "create table KILN (id int);");
  write("ddl/other.sql", "create table kiln_log (id int);");
  write("ddl/junk.sql", std::string(64, '\0') + " kiln");
  write("ddl/odd.sql", "-- mergelint: dialect klingon\ncreate table kiln (id int);");
  write("loads/x.sql", "select 1;");
  CHECK(holding("loads/x.sql", "kiln").empty());
  write(".git/HEAD", "");
  CHECK(holding("loads/x.sql", "kiln") == Names{"ddl/kiln.sql"});
  write("loads/mergelint.toml", "");
  CHECK(holding("loads/x.sql", "kiln").empty());
}

TEST_CASE_METHOD(Tree, "a folder that git ignores is searched once it is asked for") {
  write(".git/HEAD", "");
  write(".gitignore", "out/");
  write("out/ddl/kiln.sql", "create table kiln (id int);");
  write("x.sql", "");
  CHECK(holding("x.sql", "kiln").empty());
  CHECK(holding("out/ddl", "kiln") == Names{"out/ddl/kiln.sql"});
}

TEST_CASE_METHOD(Tree, "a bad configuration elsewhere in the project stops no lookup") {
  touch({".git/HEAD", "x.sql"});
  write("other/mergelint.toml", "nonsense");
  write("other/kiln.sql", "create table kiln (id int);");
  write("kiln.sql", "create table kiln (id int);");
  CHECK(holding("x.sql", "kiln") == Names{"kiln.sql"});
}

TEST_CASE_METHOD(Tree, "the configuration gives schema paths and declarations") {
  write("mergelint.toml", "exclude = 'ddl'\nschema = 'ddl'\n\ndeclarations = ['unique raw.Firing(id)']");
  write("ddl/kiln.sql", "create table kiln (id int);");
  const Workspace workspace(options, {path()});
  const script::Library& library = workspace.open(path("x.sql")).library();
  CHECK(library.schema_scripts("kiln").size() == 1);
  CHECK(library.project_scripts("kiln").empty());
  REQUIRE(library.declarations("firing").size() == 1);
  CHECK(library.declarations("firing")[0]->origin.place().line == 4);
}

TEST_CASE_METHOD(Tree, "a dbt project without a named adapter takes the dialect of most of its models") {
  write("etl/dbt_project.yml", "name: works");
  write("etl/models/plain.sql", "select 1 from {{ ref('by_day') }}");
  CHECK(dialect("etl/models/plain.sql") == "snowflake the default");
  write("etl/models/by_day.sql", "{{ config(partition_by={'field': 'day'}) }} select 1");
  write("etl/models/cast.sql", "select safe_cast(a as int64) from {{ ref('by_day') }}");
  write("etl/models/stray.sql", "select a::jsonb from {{ ref('by_day') }}");
  write("etl/scripts/own.sql", "create table t (a varchar2(9));");
  CHECK(dialect("etl/models/plain.sql") == "bigquery guessed from the project's models");
  CHECK(dialect("etl/models/stray.sql") == "bigquery guessed from the project's models");
  CHECK(dialect("etl/scripts/own.sql") == "oracle guessed from the syntax");
  write("etl/dbt_project.yml", "name: works\nmodels: {+enabled: \"{{ target.type == 'snowflake' }}\"}");
  CHECK(dialect("etl/models/plain.sql") == "snowflake the default");
  write("etl/dbt_project.yml", "name: works");
  write("etl/models/indexed.sql", "{{ config(indexes=[{'columns': ['a']}]) }} select 1");
  CHECK(dialect("etl/models/plain.sql") == "snowflake the default");
  write(".git/HEAD", "");
  write("requirements.txt", "dbt-redshift\n");
  CHECK(dialect("etl/models/plain.sql") == "redshift from requirements.txt");
}

TEST_CASE_METHOD(Tree, "a folder's name tells Redshift from PostgreSQL, and overrules no other syntax") {
  const std::string routine = "create procedure p() language plpgsql as $$ begin perform 1; end $$;";
  write("sql/redshift/a.sql", routine);
  write("sql/local/a.sql", routine);
  write("sql/redshift/b.sql", "create table t (a varchar2(9));");
  CHECK(dialect("sql/redshift/a.sql") == "redshift guessed from the syntax and the folder's name");
  CHECK(dialect("sql/local/a.sql") == "postgres guessed from the syntax");
  CHECK(dialect("sql/redshift/b.sql") == "oracle guessed from the syntax");
}

TEST_CASE_METHOD(Tree, "each source of the dialect outranks the one before") {
  write("a/x.sql", "select 1;");
  CHECK(dialect("a/x.sql") == "snowflake the default");
  write("a/x.sql", "merge into `p.d.t` t using `p.d.s` s on false when not matched then insert row;");
  CHECK(dialect("a/x.sql") == "bigquery guessed from the syntax");
  write("dbt_project.yml", "profile: works");
  write("requirements.txt", "dbt-core\ndbt-redshift==1.8\n");
  CHECK(dialect("a/x.sql") == "redshift from requirements.txt");
  write("profiles.yml", "works:\n  target: b\n  outputs:\n    a: {type: duckdb}\n    b: {type: databricks}\n");
  CHECK(dialect("a/x.sql") == "databricks from profiles.yml");
  write(".sqlfluff", "[sqlfluff:rules]\ndialect = oracle\n[sqlfluff]\ndialect = postgres\n");
  CHECK(dialect("a/x.sql") == "postgres from .sqlfluff");
  write("mergelint.toml", "dialect = 'trino'\n[[overrides]]\npaths = ['b/']\ndialect = 'lance'");
  write("b/x.sql", "");
  CHECK(dialect("a/x.sql") == "trino from mergelint.toml");
  CHECK(dialect("b/x.sql") == "lance from mergelint.toml");
  options.dialect = Dialect::Oracle;
  CHECK(dialect("a/x.sql") == "oracle from --dialect");
  write("a/x.sql", "select 1; /* MergeLint: dialect TSQL */");
  CHECK(dialect("a/x.sql") == "tsql from a comment");
}

TEST_CASE_METHOD(Tree, "a fault in the configuration is named with its place") {
  CHECK(config_error("\nexlude = []") == "mergelint.toml:2:1: unknown key 'exlude'; did you mean 'exclude'?");
  CHECK(config_error("[rules]\nmulti_match = 'off'") ==
        "mergelint.toml:2:1: unknown rule 'multi_match'; did you mean 'multi-match'?");
  CHECK(config_error("rules.multi-match = 'warn'") ==
        "mergelint.toml:1:21: unknown level 'warn'; did you mean 'warning'?");
  CHECK(config_error("dialect = 'snowflak'") ==
        "mergelint.toml:1:11: unknown dialect 'snowflak'; did you mean 'snowflake'?");
  for (const char* broken : {"é = 1", "dialect = é", "dialect é", "exclude = [1é]", "[.]", "exclude = [}", "a = {=}"}) {
    CHECK(config_error(broken).starts_with("mergelint.toml:1:"));
  }
  CHECK(config_error("exclude = [1]") == "mergelint.toml:1:12: 'exclude' takes text in quotes");
  CHECK(config_error("schema = ['gone']") == "mergelint.toml:1:11: 'gone' does not exist");
  CHECK(config_error("[[overrides]]\ndialect = 'trino'") == "mergelint.toml:1:1: this override has no 'paths'");
  CHECK(config_error("declarations = ['unique t']").starts_with("mergelint.toml:1:17: "));
  CHECK(config_error("dialect = ").starts_with("mergelint.toml:1:"));
  CHECK(config_error("\xEF\xBB\xBF"
                     "dialect = 'trino'\r\n")
            .empty());
}

}  // namespace
}  // namespace mergelint::project
