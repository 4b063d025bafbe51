#include "script/ddl_statement.hpp"
#include "text/ascii.hpp"

namespace mergelint::script {

using syntax::StatementKind;

bool creates(StatementKind kind) {
  return kind == StatementKind::CreateTable || kind == StatementKind::CreateView ||
         kind == StatementKind::CreateStream || kind == StatementKind::CreateSequence;
}

bool is_ddl(StatementKind kind) {
  return creates(kind) || kind == StatementKind::AlterTable || kind == StatementKind::Drop;
}

bool defines(Position position) {
  const syntax::FoundStatement& found = found_at(position);
  return creates(found.kind) || (found.kind == StatementKind::AlterTable && found.objects.size() > 1);
}

bool is_temporary(Position position) {
  const std::string& name = found_at(position).objects.front().last().text;
  return name.starts_with('#') || name.starts_with('@') || found_at(position).temporary;
}

}  // namespace mergelint::script
