#include "lint/rule.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace mergelint::rules::unreadable_definition {
namespace {

void check(const lint::Context& context, lint::Findings& findings) {
  const plan::Statement& statement = context.statement();
  for (const catalog::TablePtr& table : statement.named) {
    if (!table->unreadable) continue;
    const auto mention = std::ranges::find_if(statement.table_mentions, [&](const plan::TableMention& each) {
      return each.id == table->id && statement.span.contains(each.span);
    });
    findings.push_back(
        {.severity = lint::Severity::Info,
         .message = fmt::format("the definition of {} could not be read", table->name),
         .span = mention != statement.table_mentions.end() ? mention->span : context.found().keyword,
         .label = "checked without that table's columns, keys and layout",
         .notes = {{table->unreadable->what(), table->unreadable->span}},
         .help = "correct it; or if the engine accepts it, name the engine, or declare the table's key"});
  }
}

}  // namespace

extern const lint::Rule rule{
    .name = "unreadable-definition",
    .level = lint::Severity::Info,
    .summary = "DDL or a model that a MERGE needs could not be read",
    .check = check,
};

}  // namespace mergelint::rules::unreadable_definition
