#include "engine/session/unparsed.hpp"

#include "dialect/execution.hpp"
#include "syntax/outline/cursor.hpp"

namespace mergelint::engine {
namespace {

using syntax::Cursor;

ast::QualifiedName read_object_name(Cursor& words) {
  while (words.accept_any({"if", "not", "exists"})) continue;
  return words.read_name();
}

bool skip_past(Cursor& words, std::string_view keyword) {
  while (!words.at_end() && !words.is(keyword)) words.advance();
  return words.accept(keyword);
}

void attach(World& world, const ast::QualifiedName& table, std::string kind, const ast::QualifiedName& name) {
  if (table.empty() || name.empty()) return;
  world.attachments.push_back({world.objects.id_for(table), std::move(kind), name.last().key});
}

void note_create(World& world, Cursor& words) {
  const std::string kind(words.spelling().view());
  if (!words.accept_any({"schema", "table", "trigger", "policy", "rule"})) return;
  const ast::QualifiedName name = read_object_name(words);
  if (name.empty()) return;
  if (kind == "schema") {
    if (execution(world.dialect).enters_created_schema) world.objects.entered_schema = name.last().key;
  } else if (kind != "table") {
    if (skip_past(words, kind == "rule" ? "to" : "on")) attach(world, words.read_name(), kind, name);
  } else if (words.accept("partition") && words.accept("of")) {
    attach(world, words.read_name(), "partition", name);
  } else if (skip_past(words, "inherits")) {
    while (words.accept_any({"(", ","})) attach(world, words.read_name(), "child table", name);
  }
}

void note_drop(World& world, Cursor& words) {
  const std::string kind(words.spelling().view());
  if (!words.accept_any({"trigger", "policy", "rule"})) return;
  const ast::QualifiedName name = read_object_name(words);
  const std::string table_id = words.accept("on") ? world.objects.id_for(words.read_name()) : "";
  std::erase_if(world.attachments, [&](const World::Attachment& attachment) {
    return !name.empty() && attachment.kind == kind && attachment.key == name.last().key &&
           (table_id.empty() || attachment.table_id == table_id);
  });
}

}  // namespace

void note_side_effects(World& world, Span statement) {
  Cursor words(statement, world.dialect);
  if (words.accept("drop")) {
    note_drop(world, words);
  } else if (words.accept("create")) {
    while (words.accept_any({"or", "replace", "alter", "transient", "constraint", "temp", "temporary"})) continue;
    note_create(world, words);
  }
}

}  // namespace mergelint::engine
