// Catalog exports, mergelint.toml, baselines and dbt's files. The input is one file of a small project, which is
// checked.

#include <array>

#include "driver/baseline.hpp"
#include "driver/check.hpp"
#include "driver/rules.hpp"
#include "fuzz/outcome.hpp"
#include "support/folder.hpp"

namespace mergelint::fuzz {
namespace {

struct File {
  std::string_view name;
  std::string_view usual;
};

/// seeds.py knows this order.
constexpr std::array<File, 9> files{{
    {"schema/trips.csv", ""},
    {"schema/trips.json", "[]"},
    {"mergelint.toml", ""},
    {"baseline.json", R"({"version": 1, "baseline": []})"},
    {"dbt_project.yml", "name: works"},
    {"models/properties.yml", ""},
    {"models/moves.sql", "{{ config(materialized='incremental', unique_key='id') }} SELECT id FROM {{ ref('trips') }}"},
    {"target/manifest.json", "{}"},
    {"profiles.yml", ""},
}};

struct Project : test::Folder {
  Project() {
    write("load.sql", "MERGE INTO trips t USING moves s ON t.id = s.id WHEN MATCHED THEN DELETE");
    for (const File& file : files) write(file.name, file.usual);
  }

  const File* replaced = files.data();
};

}  // namespace

void run(const Input& input) {
  static Project folder;
  folder.write(folder.replaced->name, folder.replaced->usual);
  folder.replaced = &files.at(input.choice % files.size());
  folder.write(folder.replaced->name, input.bytes);

  const project::Workspace workspace({.schema = {folder.path("schema")}, .rule_names = driver::rule_names()},
                                     {folder.path()});
  // Rules that search for rows would take all of the time.
  driver::Outcome outcome =
      driver::check(workspace.select(), {.rules = {.select = {"unparsed-merge", "invalid-merge"}}, .jobs = 1});
  driver::Baseline::read(folder.path("baseline.json")).hide_from(outcome);
  require_no_bug(outcome);
}

}  // namespace mergelint::fuzz
