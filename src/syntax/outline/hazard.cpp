#include "syntax/outline/hazard.hpp"

#include "dialect/word_list.hpp"
#include "syntax/outline/classify.hpp"
#include "syntax/outline/merge_text.hpp"
#include "text/ascii.hpp"
#include "text/split.hpp"

namespace mergelint::syntax {

Hazard hazard_of(const FoundStatement& found, Dialect dialect) {
  using Kind = StatementKind;
  const bool may_mask = found.kind == Kind::CreateTable || found.kind == Kind::CreateView ||
                        found.kind == Kind::AlterTable || found.kind == Kind::Load;
  if (may_mask && !found.derived && mentions(found.span, "masking") && mentions(found.span, "policy"))
    return Hazard::Masks;
  if (found.kind == Kind::CreateTable) return mentions(found.span, "inherits") ? Hazard::Inherits : Hazard::None;
  if (found.kind == Kind::Query) return found.objects.empty() ? Hazard::None : Hazard::SelectInto;
  if (found.kind == Kind::Call) return mentions(found.span, "sp_rename") ? Hazard::TableName : Hazard::None;
  if (found.kind != Kind::AlterTable && (is_parsed(found.kind) || found.kind == Kind::Routine || found.derived))
    return Hazard::None;
  Cursor words(found.span, dialect);
  if (words.is("rename")) return Hazard::TableName;
  if (!words.any({"create", "alter", "drop"})) return Hazard::None;
  const bool creates = words.is("create");
  const bool alters = words.is("alter");
  const bool replaces = words.ahead().is("or") && words.ahead(2).is("replace");
  skip_to_object_kind(words);
  words.accept("public");
  if (words.is("synonym")) return Hazard::TableName;
  if (words.any({"schema", "database"})) {
    if (alters && mentions(found.span, "transfer")) return Hazard::TableName;
    const bool moves = alters ? mentions(found.span, "rename") || mentions(found.span, "swap") : !creates || replaces;
    return moves ? Hazard::SchemaName : Hazard::None;
  }
  if (!creates && words.is("index")) return Hazard::Index;
  if (!alters || !words.any({"table", "view"})) return Hazard::None;
  const bool is_view = words.is("view");
  for (; !words.at_end(); words.advance()) {
    if (words.is("inherit")) return Hazard::Inherits;
    if ((words.is("set") && words.ahead().is("schema")) || (is_view && words.is("rename"))) return Hazard::TableName;
  }
  return Hazard::None;
}

std::vector<std::string> endangered_names(const FoundStatement& found, Dialect dialect) {
  constexpr std::string_view keywords =
      "alter cascade concurrently create database drop exec execute exists for if index object on or rename replace "
      "restrict schema set sp_rename swap synonym table to transfer view with";
  const Hazard kind = hazard_of(found, dialect);
  if ((kind == Hazard::SelectInto || kind == Hazard::Masks) && !found.objects.empty())
    return {found.objects.front().last().text};
  std::vector<std::string> names;
  bool seen = kind != Hazard::Inherits;
  for (const Token& token : scan(found.span, dialect)) {
    const bool is_quoted = token.kind == TokenKind::QuotedName || token.kind == TokenKind::String;
    if (seen && (is_quoted || (token.kind == TokenKind::Word && !is_listed(keywords, to_lower(token.span.text()))))) {
      for (const std::string_view part : split(token.span.text(), ".'\"`[]")) names.emplace_back(part);
    }
    seen = seen || token.spells("inherits") || token.spells("inherit");
  }
  return names;
}

}  // namespace mergelint::syntax
