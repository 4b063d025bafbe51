#pragma once

#include <string_view>

#include "syntax/outline/outline.hpp"

/// Tells by their words which statements are loads, besides MERGE.
namespace mergelint::syntax {

/// The form of an INSERT or UPDATE that is a load by itself; Merge for any other statement.
LoadForm written_form(const FoundStatement& statement, Dialect dialect);

/// The DELETE of some rows of the INSERT's table that ends the outline so far; nowhere if there is none.
Span deletion_before(const FoundStatement& insert, const Outline& outline);
/// Whether it is an INSERT ... SELECT that comes some statements after such a DELETE.
bool refills_table(const FoundStatement& insert, const Outline& outline);

/// Whether the text holds one of these loads.
bool holds_other_form(Span text, Dialect dialect);

/// Whether it has a word that each of them has, which a part of their text must then have.
bool may_start_other_form(std::string_view text);

}  // namespace mergelint::syntax
