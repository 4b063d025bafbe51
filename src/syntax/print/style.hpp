#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "dialect/dialect.hpp"
#include "syntax/ast/statement.hpp"
#include "syntax/print/names.hpp"

/// Structured edits, written the way the statement around them is. Each is made of insertions only.
namespace mergelint::syntax {

/// The white space before a span that starts its line.
std::optional<std::string> indentation(Span span);

/// ON ... AND `condition`. Empty for a MERGE without ON.
std::vector<Replacement> add_on_conjunct(const ast::Merge& merge, const ast::Expr& condition, Dialect dialect);

/// Gives a WHEN clause the guard `condition`, or adds it to the guard that it has.
std::vector<Replacement> add_guard(const ast::Merge& merge, const ast::MergeClause& clause, const ast::Expr& condition,
                                   Dialect dialect);

/// Adds SQL at the end of a list with commas, which is not empty. `limit` is where the text after the list ends.
std::vector<Replacement> add_list_item(std::span<const Span> items, const std::string& text, uint32_t limit,
                                       Dialect dialect);
/// Adds an item at the end of a select list.
std::vector<Replacement> add_select_item(const ast::Select& select, const ast::Expr& item, Dialect dialect);

/// Turns `inner` into `whole`, which holds a copy of it, by an insertion on each side.
std::vector<Replacement> wrap(Span inner, const ast::Expr& whole, Span keyword, Dialect dialect);

/// `sql` with its keywords and function names in lower case, if `keyword` is written so.
std::string in_case_of(Span keyword, std::string_view sql, Dialect dialect);

/// As spell_name, but spelled as `context` already spells it; if it is not there, a bare name takes the case of
/// `model`, a name that will stand beside it.
std::string spell_name_like(std::string_view text, std::string_view key, Span context, std::string_view model,
                            Dialect dialect);

}  // namespace mergelint::syntax
