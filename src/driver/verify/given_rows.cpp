#include "driver/verify/given_rows.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/load/data_file.hpp"
#include "project/table_file.hpp"

namespace mergelint::driver {

namespace {

using Kind = syntax::StatementKind;

bool creates(const script::Script& script, size_t setup_end, const catalog::Table& table) {
  for (size_t index = 0; index < setup_end; ++index) {
    const syntax::FoundStatement& found = script.statements()[index];
    if ((found.kind != Kind::CreateTable && found.kind != Kind::CreateStream) || found.objects.empty()) continue;
    if (catalog::id_of(script.search_path(index).complete(found.objects[0])) == table.id) return true;
  }
  return false;
}

}  // namespace

GivenRows::GivenRows(const script::Script& script, size_t setup_end, std::span<const plan::Statement> statements,
                     const std::vector<std::string>& files, const engine::Environment& environment)
    : session_(script.dialect(), environment) {
  const std::span<const syntax::FoundStatement> setup(script.statements().data(), setup_end);
  const auto writes = [](const syntax::FoundStatement& found) {
    return found.scope == 0 && (found.kind == Kind::Insert || found.kind == Kind::CreateTable);
  };
  if (files.empty() && std::ranges::none_of(setup, writes)) return;

  std::vector<catalog::TablePtr> tables;
  for (const plan::Statement& statement : statements) {
    for (const catalog::TablePtr& table : statement.tables) {
      if (std::ranges::count(tables, table->id, &catalog::Table::id) > 0) continue;
      tables.push_back(table);
      if (creates(script, setup_end, *table)) continue;
      catalog::Table plain = *table;
      plain.kind = catalog::Table::Kind::Table;
      plain.contents = {};
      session_.create(std::move(plain));
    }
  }
  std::string failure;
  const auto observe = [&](const engine::Executed& executed) {
    const std::optional<SqlError>& error = executed.result.error;
    if (error && failure.empty()) failure = fmt::format("{}: {}", error->span.where(), error->what());
    return true;
  };
  if (setup_end > 0) session_.run(script, observe, 0, setup_end);
  for (const std::string& argument : files) load(argument, script.dialect(), tables);

  has_rows_ = std::ranges::any_of(session_.database().tables(),
                                  [](const engine::VersionPtr& rows) { return rows->row_count() > 0; });
  if (has_rows_ && !failure.empty())
    notes_.push_back("the first case lacks what a failed statement would have done: " + failure);
}

void GivenRows::load(const std::string& argument, Dialect dialect, std::span<const catalog::TablePtr> tables) {
  const auto [name, file] = project::read_table_file(argument, dialect);
  const engine::Loaded loaded = engine::load_data_file(session_, dialect, name, *file);
  notes_.insert(notes_.end(), loaded.notes.begin(), loaded.notes.end());
  if (std::ranges::count(tables, loaded.table->id, &catalog::Table::id) == 0) {
    notes_.push_back(fmt::format("--table {}: the statements compared do not read this table", argument));
  }
}

}  // namespace mergelint::driver
