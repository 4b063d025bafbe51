#include "transpile/writer.hpp"

#include <fmt/core.h>

namespace mergelint::transpile {

Writer::Writer(Job& script_job, const plan::Statement& bound, std::span<const plan::FromItem> items,
               const Comments& statement_comments)
    : job(script_job),
      statement(bound),
      comments(statement_comments),
      from(script_job.from),
      to(script_job.to),
      bindings(bound.columns.size()) {
  for (const plan::FromItem& item : items) from_items.emplace(item.rel.get(), item.syntax);
}

void Writer::lacks(std::string_view what, Span span) const {
  refuse(fmt::format("{} has no {}", engine(), what), span);
}

}  // namespace mergelint::transpile
