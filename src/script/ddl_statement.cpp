#include "script/ddl_statement.hpp"

#include <algorithm>

#include "syntax/scanner.hpp"
#include "text/ascii.hpp"

namespace mergelint::script {

using Kind = syntax::StatementKind;

bool creates(Kind kind) {
  return kind == Kind::CreateTable || kind == Kind::CreateView || kind == Kind::CreateStream ||
         kind == Kind::CreateSequence;
}

bool is_ddl(Kind kind) { return creates(kind) || kind == Kind::AlterTable || kind == Kind::Drop; }

bool has_modifier(Position position, std::initializer_list<std::string_view> words) {
  const syntax::FoundStatement& found = found_at(position);
  const Span name = found.objects.front().span;
  if (!creates(found.kind) || !found.span.contains(name)) return false;
  for (const syntax::Token& token :
       syntax::scan({name.fragment, found.span.begin, name.begin}, position.script->dialect())) {
    const auto is_it = [&](std::string_view word) { return token.spells(word); };
    if (std::any_of(words.begin(), words.end(), is_it)) return true;
  }
  return false;
}

bool defines(Position position) {
  const syntax::FoundStatement& found = found_at(position);
  return creates(found.kind) || (found.kind == Kind::AlterTable && found.objects.size() > 1);
}

bool is_temporary(Position position) {
  const std::string& name = found_at(position).objects.front().last().text;
  return name.starts_with('#') || name.starts_with('@') || has_modifier(position, {"temp", "temporary", "volatile"});
}

}  // namespace mergelint::script
