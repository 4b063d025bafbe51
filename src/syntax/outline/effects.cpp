#include "syntax/outline/effects.hpp"

#include <array>

#include "syntax/outline/classify.hpp"

namespace mergelint::syntax {
namespace {

constexpr std::array<std::string_view, 5> attachment_names{"trigger", "rule", "policy", "partition", "child table"};

ast::QualifiedName read_object_name(Cursor& words) {
  while (words.accept_any({"if", "not", "exists"})) continue;
  return words.read_name();
}

std::vector<Attachment> parents_of_table(Cursor& words) {
  const ast::QualifiedName name = read_object_name(words);
  if (words.accept("partition") && words.accept("of")) return {{Attachment::Kind::Partition, name, words.read_name()}};
  std::vector<Attachment> parents;
  if (!words.skip_past("inherits")) return parents;
  while (words.accept_any({"(", ","})) parents.push_back({Attachment::Kind::ChildTable, name, words.read_name()});
  return parents;
}

}  // namespace

std::string_view attachment_name(Attachment::Kind kind) { return attachment_names.at(static_cast<size_t>(kind)); }

std::vector<Attachment> attachments_in(Span statement, Dialect dialect) {
  using enum Attachment::Kind;
  Cursor words(statement, dialect);
  const bool drops = words.is("drop");
  if (!drops && !words.any({"create", "alter"})) return {};
  skip_to_object_kind(words);
  std::vector<Attachment> found;
  if (!drops && words.accept("table")) found = parents_of_table(words);
  for (const Attachment::Kind kind : {Trigger, Rule, Policy}) {
    if (!found.empty() || !words.accept(attachment_name(kind))) continue;
    Attachment& attachment = found.emplace_back(Attachment{kind, read_object_name(words), {}, drops});
    if (words.skip_past(kind == Rule && !drops ? "to" : "on")) attachment.table = words.read_name();
  }
  std::erase_if(found,
                [](const Attachment& each) { return each.name.empty() || (each.table.empty() && !each.dropped); });
  return found;
}

Span automatic_writes(const FoundStatement& ddl, Dialect dialect) {
  bool preserves = false;
  for (Cursor words(ddl.span, dialect); !words.at_end(); words.advance()) {
    const Token& token = words.token();
    const bool empties = words.previous() == "commit" && words.any({"delete", "drop"});
    if (empties || token.spells("rowversion") || token.spells("system_versioning")) return token.span;
    preserves = preserves || words.is("preserve");
  }
  return ddl.temporary && !preserves && lexicon(dialect).pl_sql_blocks ? ddl.keyword : Span();
}

bool is_idle(const FoundStatement& found, Dialect dialect) {
  Cursor words(found.span, dialect);
  if (found.kind == StatementKind::Use) return words.ahead().is("warehouse");
  if (found.kind != StatementKind::Harmless) return false;
  if (!words.any({"create", "alter", "drop"})) {
    return words.any({"grant",    "revoke", "deny",       "comment", "show",    "describe", "desc",
                      "list",     "ls",     "print",      "null",    "analyze", "update",   "vacuum",
                      "optimize", "reorg",  "checkpoint", "cache",   "uncache", "lock"});
  }
  skip_to_object_kind(words);
  return words.any({"index", "clustered", "nonclustered", "statistics", "warehouse", "role", "user"});
}

bool may_stop(const FoundStatement& found, Dialect dialect) {
  const Cursor words(found.span, dialect);
  return words.any({"throw", "assert", "signal"}) || (words.is("raise") && !words.ahead().any({"notice", "info"}));
}

bool is_procedure_or_task(const FoundStatement& found, Dialect dialect) {
  Cursor words(found.span, dialect);
  skip_to_object_kind(words);
  return words.any({"procedure", "proc", "task"});
}

bool has_arguments(const FoundStatement& call, Dialect dialect) {
  Cursor words({call.span.fragment, call.objects[0].span.end, call.span.end}, dialect);
  while (words.token().kind == TokenKind::Symbol) words.advance();
  return !words.at_end();
}

std::optional<CreatedSchema> created_schema(Span statement, Dialect dialect) {
  Cursor words(statement, dialect);
  if (!words.is("create")) return std::nullopt;
  const bool has_modifiers = !words.ahead().is("schema");
  skip_to_object_kind(words);
  const bool is_database = words.is("database");
  if (!words.accept_any({"schema", "database"}) || words.is("role")) return std::nullopt;
  ast::QualifiedName name = read_object_name(words);
  if (name.empty()) return std::nullopt;
  return CreatedSchema{std::move(name), is_database, !has_modifiers && words.at_end()};
}

}  // namespace mergelint::syntax
