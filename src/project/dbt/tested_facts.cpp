#include "project/dbt/tested_facts.hpp"

#include <set>
#include <utility>

#include "dialect/word_list.hpp"
#include "project/dbt/table_names.hpp"
#include "script/name_index.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/ascii.hpp"

namespace mergelint::project::dbt {
namespace {

using Fact = catalog::Declaration::Kind;

/// A test's option may stand beside its name, or under `config` or `arguments`.
const Value& option(const Value& options, std::string_view name) {
  for (const std::string_view group : {"config", "arguments"}) {
    if (const Value* found = under(options, {group}).find(name)) return *found;
  }
  return under(options, {name});
}

/// Whether the option makes a test prove nothing about the table, by skipping rows or letting failures pass.
bool weakens(std::string_view name, const Value& value) {
  if (name == "enabled" || name == "limit") return value.number == 0;
  if (name == "severity") return !equals_ignoring_case(value.text, "error");
  return is_listed("where row_condition error_if fail_calc ignore_row_if", name);
}

/// Collects the options by which dbt_project.yml weakens tests. They are applied to all folders, to be safe.
void add_weakened(const Value& section, std::set<std::string>& names) {
  const std::vector<Value>& entries = section.items();
  for (size_t i = 0; section.is(Value::Kind::Dict) && i + 1 < entries.size(); i += 2) {
    const std::string name = entries[i].text.substr(entries[i].text.starts_with('+') ? 1 : 0);
    if (entries[i + 1].is(Value::Kind::Dict)) {
      add_weakened(entries[i + 1], names);
    } else if (weakens(name, entries[i + 1])) {
      names.insert(name);
    }
  }
}

bool always_holds(const Value& options, const std::set<std::string>& weakened) {
  for (const char* name :
       {"enabled", "limit", "severity", "where", "row_condition", "error_if", "fail_calc", "ignore_row_if"}) {
    const Value& own = option(options, name);
    if (own.is(Value::Kind::None) ? weakened.contains(name) : weakens(name, own)) return false;
  }
  return true;
}

class FactReader {
 public:
  FactReader(std::string table, Dialect dialect, const std::set<std::string>& weakened,
             std::vector<catalog::Declaration>& facts)
      : table_(std::move(table)), dialect_(dialect), weakened_(weakened), facts_(facts) {}

  /// `owner` is a table or a column; `columns` is empty or that column.
  void read(const Value& owner, const std::vector<Value>& columns) {
    for (const std::string_view list : {"tests", "data_tests"}) {
      for (const Value& test : under(owner, {list}).items()) read_test(test, columns);
    }
    for (const Value& constraint : under(owner, {"constraints"}).items()) {
      const Value& type = under(constraint, {"type"});
      const std::vector<Value> named = columns.empty() ? as_list(under(constraint, {"columns"})) : columns;
      if (type.text == "primary_key") add(Fact::Unique, named, type.origin);
      if (type.text == "unique") add(Fact::UniqueOrNull, named, type.origin);
      if (type.text == "not_null") add(Fact::NotNull, named, type.origin);
    }
  }

 private:
  void read_test(const Value& test, std::vector<Value> columns) {
    const bool keyed = test.is(Value::Kind::Dict) && test.items().size() == 2 && !test.find("test_name");
    const std::string& name = keyed           ? test.items()[0].text
                              : test.contents ? under(test, {"test_name"}).text
                                              : test.text;
    const Value& options = keyed ? test.items()[1] : test;
    if (!always_holds(options, weakened_)) return;
    for (const std::string_view list : {"column_name", "column_names", "combination_of_columns", "column_list"}) {
      if (!option(options, list).is(Value::Kind::None)) columns = as_list(option(options, list));
    }
    if (name == "not_null" || name == "dbt_expectations.expect_column_values_to_not_be_null") {
      add(Fact::NotNull, columns, test.origin);
    } else if (name == "dbt_constraints.primary_key") {
      add(Fact::Unique, columns, test.origin);
    } else if (name == "unique" || name == "dbt_constraints.unique_key" ||
               name == "dbt_utils.unique_combination_of_columns" ||
               name == "dbt_expectations.expect_column_values_to_be_unique" ||
               name == "dbt_expectations.expect_compound_columns_to_be_unique") {
      add(Fact::UniqueOrNull, columns, test.origin);
    }
  }

  void add(Fact kind, const std::vector<Value>& columns, Span origin) {
    catalog::Declaration fact{kind, syntax::parse_name(table_, dialect_, origin), {}, origin};
    fact.path = catalog::path_of(fact.table);
    for (const Value& column : columns) {
      ast::QualifiedName name = syntax::parse_name(column.text, dialect_, origin);
      // Ignore a test on an expression rather than a column.
      if (name.parts.size() != 1 || column.text.find_first_of("|(+,") != std::string::npos) return;
      fact.columns.push_back(std::move(name.parts.front()));
    }
    if (!fact.columns.empty() && !fact.table.empty()) facts_.push_back(std::move(fact));
  }

  std::string table_;
  Dialect dialect_;
  const std::set<std::string>& weakened_;
  std::vector<catalog::Declaration>& facts_;
};

}  // namespace

std::vector<catalog::Declaration> tested_facts(const Files& files, const Described& table, Dialect dialect) {
  std::set<std::string> weakened;
  for (const char* key : {"tests", "data_tests"}) add_weakened(files.setting(key), weakened);
  std::vector<catalog::Declaration> facts;
  FactReader reader(table_of(files, table, dialect), dialect, weakened, facts);
  const auto read = [&](const Value& owner) {
    reader.read(owner, {});
    for (const Value& column : under(owner, {"columns"}).items()) reader.read(column, {under(column, {"name"})});
  };
  // A version that lists tests or columns of its own may leave out the model's.
  const auto overrides = [&](const char* key) { return table.version != nullptr && table.version->find(key); };
  const bool has_own =
      overrides("tests") || overrides("data_tests") || overrides("columns") || overrides("constraints");
  read(has_own ? *table.version : *table.entry);
  return facts;
}

std::vector<catalog::Declaration> tested_facts(const Files& files, const catalog::Path& path, Dialect dialect) {
  const std::string_view name = script::word_of(path);
  if (path.size() > 2 || path.back().starts_with('?')) return {};
  std::vector<Described> tables;
  if (path.size() == 2) {
    tables = files.properties().find(name, path.front() + " sources").entries;
  } else if (files.has_model(name)) {
    tables = files.model_entries(name).entries;
  } else if (const size_t joint = name.find("__"); joint != std::string_view::npos) {
    // A source table that shares a model's name goes by schema__name.
    tables = files.properties().find(name.substr(joint + 2), name.substr(0, joint)).entries;
  }
  for (const char* kind : {"seeds", "snapshots"}) {
    if (path.size() > 1 || files.has_model(name)) break;
    std::ranges::copy_if(
        files.properties().find(name, kind).entries, std::back_inserter(tables),
        [&](const Described& each) { return std::ranges::count(tables, each.entry, &Described::entry) == 0; });
  }
  std::vector<catalog::Declaration> facts;
  for (const Described& table : tables) {
    std::ranges::copy_if(tested_facts(files, table, dialect), std::back_inserter(facts),
                         [&](const catalog::Declaration& fact) { return fact.path == path; });
  }
  return facts;
}

}  // namespace mergelint::project::dbt
