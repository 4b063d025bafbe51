#pragma once

#include <optional>
#include <string>

#include "lint/rule.hpp"

/// Parts of a bound MERGE as SQL that can stand anywhere in it, spelled as the statement spells them.
namespace mergelint::lint {

/// Without a qualifier.
std::string spell_column(const Context& context, std::string_view name, std::string_view key);
std::string spell_target_column(const Context& context, size_t column);

/// An expression over the target's and the source's columns, each with its qualifier. It may come from DDL. Nullopt if
/// it has no text of its own, or reads a source that has no name.
std::optional<std::string> spell_qualified(const Context& context, const plan::Expr& expr);

/// The target as the statement names it.
std::string target_name(const Context& context);

}  // namespace mergelint::lint
