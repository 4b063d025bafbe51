#include "lint/witness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "dialect/execution.hpp"
#include "text/ascii.hpp"
#include "verify/witness/example_sql.hpp"

namespace mergelint::lint {

namespace {

std::optional<std::string> cell_text(const Value& value) {
  if (value.is_null()) return std::nullopt;
  std::string text = to_text(value);
  // Quote a text that is empty or has blanks at its ends, which would be invisible.
  const bool needs_quotes = value.kind() == TypeKind::Text && (text.empty() || trim(text).size() != text.size());
  return needs_quotes ? "'" + text + "'" : text;
}

bool has_unenforced_key(const plan::Statement& statement) {
  const auto is_unenforced = [](const catalog::Key& key) { return key.trust == catalog::Trust::Unenforced; };
  return std::ranges::any_of(statement.tables, [&](const catalog::TablePtr& table) {
    return std::ranges::any_of(table->stream_of ? table->stream_of->keys : table->keys, is_unenforced);
  });
}

verify::Search search_for(const Context& context, const verify::Goal& goal, UnenforcedKeys unenforced) {
  verify::Premises premises{.environment = environment_of(context)};
  if (const std::optional<size_t> cases = cases_worth_trying(context.statement())) {
    verify::Goal glance = goal;
    glance.budget = std::min(goal.budget, *cases);
    verify::Search search = verify::search(context.statement(), glance, premises);
    return search.found() ? search : verify::Search{.reason = "the statement is too large to try enough cases"};
  }
  if (unenforced == UnenforcedKeys::Hold || !has_unenforced_key(context.statement())) {
    return verify::search(context.statement(), goal, premises);
  }
  verify::Goal brief = goal;
  brief.budget /= 5;
  verify::Search search = verify::search(context.statement(), brief, premises);
  premises.unenforced_constraints = false;
  return search.found() ? search : verify::search(context.statement(), goal, premises);
}

/// Adds a column in which two results differ, if those that are shown make them look alike.
void show_difference(const engine::Rows& first, const engine::Rows& second, std::vector<size_t>& shown) {
  const auto differs = [&](size_t column) {
    for (size_t row = 0; row < std::min(first.size(), second.size()); ++row) {
      if (first[row][column] != second[row][column]) return true;
    }
    return false;
  };
  const auto columns = std::views::iota(size_t{0}, first.width());
  const auto found = std::ranges::find_if(columns, differs);
  if (found != columns.end() && std::ranges::none_of(shown, differs)) shown.push_back(*found);
}

/// What the searches of one MERGE have cost, in units of a Budget.
struct SearchWork {
  explicit SearchWork(const Context& /*context*/) {}
  mutable uint64_t spent = 0;
};

}  // namespace

std::optional<size_t> cases_worth_trying(const plan::Statement& statement) {
  constexpr size_t many_tables = 16;
  constexpr size_t many_columns = 2500;
  constexpr size_t cells = 500'000;
  if (statement.tables.size() <= many_tables || statement.columns.size() <= many_columns) return std::nullopt;
  return cells / statement.columns.size() + 1;
}

engine::Environment environment_of(const Context& context) {
  engine::Environment environment{.older_runtime = context.older_runtime()};
  const std::string_view name = duplicate_policy(context.dialect()).setting;
  const auto setting = name.empty() ? std::nullopt : context.timeline().setting(context.index(), name);
  environment.checks_duplicates = !setting || setting->value != "false";
  return environment;
}

verify::Search find_witness(const Context& context, const verify::Goal& goal, UnenforcedKeys unenforced) {
  constexpr uint64_t most_work = 600'000'000;
  uint64_t& spent = context.shared<SearchWork>().spent;
  if (spent > most_work) return {.reason = "the statement is too large to search for so many findings"};
  const uint64_t before = Budget::units_spent();
  verify::Search search = search_for(context, goal, unenforced);
  spent += Budget::units_spent() - before;
  return search;
}

Witness::Table shown_table(std::string title, const verify::Example::Table& table, const engine::Rows& rows) {
  std::vector<size_t> columns = table.shown;
  if (columns.empty()) columns.push_back(0);
  Witness::Table shown{.title = std::move(title)};
  for (const size_t column : columns) shown.columns.push_back(table.table->columns[column].name);
  for (size_t row = 0; row < rows.size(); ++row) {
    auto& cells = shown.rows.emplace_back();
    for (const size_t column : columns) cells.push_back(cell_text(rows[row][column]));
  }
  return shown;
}

Witness::Table shown_outcome(std::string title, const verify::Example::Table& table, const engine::Rows& rows,
                             const engine::Rows& other) {
  if (std::max(rows.size(), other.size()) <= most_shown_rows) return shown_table(std::move(title), table, rows);
  const auto is_less = [](engine::Row a, engine::Row b) { return engine::compare_rows(a, b) < 0; };
  std::multiset<engine::Row, decltype(is_less)> others(is_less);
  for (size_t row = 0; row < other.size(); ++row) others.insert(other[row]);
  engine::Rows own(rows.width());
  for (size_t row = 0; row < rows.size(); ++row) {
    if (!others.extract(rows[row])) own.add(rows[row]);
  }
  if (const size_t shared = rows.size() - own.size())
    title += fmt::format(", besides {} shared row{}", shared, shared == 1 ? "" : "s");
  return shown_table(std::move(title), table, own);
}

std::vector<Witness::Table> shown_tables(const verify::Example& example) {
  std::vector<Witness::Table> tables;
  for (const verify::Example::Table& table : example.tables) {
    if (&table == example.tables.data() || !table.rows.empty())
      tables.push_back(shown_table(table.table->name, table, table.rows));
  }
  if (std::optional<Witness::Table> given = shown_parameters(example)) tables.push_back(std::move(*given));
  return tables;
}

std::optional<Witness::Table> shown_parameters(const verify::Example& example) {
  Witness::Table given{.title = "given", .rows = {{}}};
  const auto add = [&](std::string name, const Value& value) {
    given.columns.push_back(std::move(name));
    given.rows[0].push_back(cell_text(value));
  };
  for (const verify::Example::Unknown& parameter : example.parameters) {
    if (parameter.shown) add(parameter.name, parameter.value);
  }
  for (const verify::Example::Unknown& function : example.functions) {
    if (function.shown) add(function.name + "(...)", function.value);
  }
  if (example.clock) add("now", example.now());
  if (example.time_zone != TimeZone()) add("time zone", Value::text(example.time_zone.name()));
  return given.columns.empty() ? std::nullopt : std::optional(std::move(given));
}

std::string stops_here(const Context& context, const SqlError& error) {
  return fmt::format("{} stops here: {}", context.engine(), error.what());
}

std::string outcome_of(const Context& context, const verify::Search& search, std::string_view deed) {
  const std::optional<SqlError>& error = search.first.result.error;
  return error ? stops_here(context, *error) : fmt::format("{} {}", context.engine(), deed);
}

std::string witness_sql(const Context& context, const verify::Example& example, const plan::Statement& statement,
                        size_t runs) {
  std::string sql = verify::script_sql(example, statement, runs);
  if (environment_of(context).checks_duplicates) return sql;
  return fmt::format("ALTER SESSION SET {} = FALSE;\n{}", to_upper(duplicate_policy(context.dialect()).setting), sql);
}

std::optional<Witness> make_witness(const Context& context, const verify::Search& search, std::string outcome,
                                    Shows shows) {
  if (!search.found()) return std::nullopt;
  Witness witness{.tables = shown_tables(search.example),
                  .sql = witness_sql(context, search.example, context.statement(), shows == Shows::TwoRuns ? 2 : 1),
                  .outcome = std::move(outcome)};
  if (shows == Shows::Input) return witness;
  verify::Example::Table target = search.example.tables[0];
  if (search.outcomes.size() > 1) show_difference(search.outcomes[0].after, search.outcomes[1].after, target.shown);
  const auto add = [&](std::string title, const verify::Run& run) {
    if (!run.result.error) witness.tables.push_back(shown_table(std::move(title), target, run.after));
  };
  if (shows == Shows::TwoRuns) {
    add("after one run", search.first);
    add("after two", search.second);
  } else if (search.outcomes.size() > 1) {
    add("ends as", search.outcomes[0]);
    add("or as", search.outcomes[1]);
  } else {
    add("ends as", search.first);
  }
  return witness;
}

verify::Search show_rows(const Context& context, const verify::Goal& goal, std::string outcome, Finding& finding) {
  verify::Search search = find_witness(context, goal);
  finding.witness = make_witness(context, search, std::move(outcome));
  return search;
}

bool defers_evidence(const Context& context, Finding& finding) {
  if (!context.wants_evidence()) finding.deferred = Finding::Deferred{};
  return !context.wants_evidence();
}

void illustrate(const Context& context, const verify::Goal& goal, std::string outcome, Finding& finding) {
  if (!defers_evidence(context, finding)) show_rows(context, goal, std::move(outcome), finding);
}

}  // namespace mergelint::lint
