#pragma once

#include <optional>

#include "plan/binder/binder.hpp"

/// The engines' own ways to give a row for each element of a JSON array. Each becomes an Unnest of a
/// `json_array_or_...` call, which says what anything but an array gives, with columns that are computed from the
/// element.
namespace mergelint::plan {

/// Nullopt for any other function, and for a form that is not modelled.
std::optional<Bound> bind_json_rows(Binder& binder, const Scope& scope, const ast::Call& call, bool numbered,
                                    Span span);

/// `alias.column.key AS element`.
Bound bind_named_array(Binder& binder, const Scope& scope, const ast::QualifiedName& name, const ast::Name& element);

/// Whether the items of an array that UNNEST reads are JSON.
bool holds_json(const ast::Expr& written, const Expr& bound);

}  // namespace mergelint::plan
