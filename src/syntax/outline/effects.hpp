#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "syntax/outline/outline.hpp"

/// What is known of the statements that the grammar does not read.
namespace mergelint::syntax {

/// Something that takes part in a table's reads or writes, and is not modelled.
struct Attachment {
  enum class Kind { Trigger, Rule, Policy, Partition, ChildTable } kind{};
  ast::QualifiedName name;
  /// Empty where a DROP does not say.
  ast::QualifiedName table;
  bool dropped = false;
};

/// For messages: "child table".
std::string_view attachment_name(Attachment::Kind kind);
/// The attachments that a CREATE or a DROP statement is about.
std::vector<Attachment> attachments_in(Span statement, Dialect dialect);

/// Where a table's DDL has the engine write to it unasked: a row version, a history, or a commit that empties it.
Span automatic_writes(const FoundStatement& ddl, Dialect dialect);

/// Whether it changes no rows or names: it is about privileges, comments, statistics, caches, locks or output.
bool is_idle(const FoundStatement& found, Dialect dialect);
/// Whether it changes no table, but may keep later statements from running.
bool may_stop(const FoundStatement& found, Dialect dialect);
bool is_procedure_or_task(const FoundStatement& found, Dialect dialect);
bool has_arguments(const FoundStatement& call, Dialect dialect);

struct CreatedSchema {
  ast::QualifiedName name;
  bool is_database = false;
  /// Nothing follows the name.
  bool is_plain = false;
};
std::optional<CreatedSchema> created_schema(Span statement, Dialect dialect);

}  // namespace mergelint::syntax
