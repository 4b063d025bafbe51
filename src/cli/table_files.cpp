#include "cli/table_files.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/console.hpp"
#include "engine/load/data_file.hpp"

namespace mergelint::cli {
namespace {

bool creates(const syntax::FoundStatement& statement, const ast::QualifiedName& name) {
  return statement.kind == syntax::StatementKind::CreateTable && !statement.objects.empty() &&
         catalog::may_be_same(catalog::path_of(statement.objects[0]), catalog::path_of(name));
}

}  // namespace

TableFiles::TableFiles(std::span<const std::string> options, Dialect dialect) : dialect_(dialect) {
  for (const std::string& option : options) pending_.push_back(project::read_table_file(option, dialect));
}

void TableFiles::load_before(std::span<const project::Document* const> documents, engine::Session& session) {
  std::erase_if(pending_, [&](const project::TableFile& table) {
    for (const project::Document* document : documents) {
      if (std::ranges::any_of(document->script().statements(),
                              [&](const auto& found) { return creates(found, table.name); }))
        return false;
    }
    load(table, table.name, session);
    return true;
  });
}

void TableFiles::load_after(const engine::Executed& executed, engine::Session& session) {
  std::erase_if(pending_, [&](const project::TableFile& table) {
    if (executed.result.error || !creates(*executed.statement, table.name)) return false;
    load(table, executed.statement->objects[0], session);
    return true;
  });
}

void TableFiles::load(const project::TableFile& table, const ast::QualifiedName& name, engine::Session& session) const {
  const engine::Loaded loaded = engine::load_data_file(session, dialect_, name, *table.file);
  for (const std::string& note : loaded.notes) print_stderr(fmt::format("note: {}\n", report::printable(note)));
  print_stderr(fmt::format("Loaded {} from {} into {}.\n", counted(loaded.rows, "row"),
                           report::printable(table.file->path()), report::printable(loaded.table->name)));
}

}  // namespace mergelint::cli
