#pragma once

#include <string_view>

#include "lint/rule.hpp"

/// The loads that are written in SQL, but not as a MERGE: see syntax::FoundStatement::is_other_form.
namespace mergelint::lint {

/// Whether the rule is run on a load of this form.
bool applies_to(std::string_view rule, LoadForm form);

/// What a message calls such a load: "UPDATE".
std::string_view load_noun(LoadForm form);

/// Puts the form's own words in place of MERGE and ON. Takes the fix away, since that is written for a MERGE.
void adapt_to(LoadForm form, Finding& finding);

}  // namespace mergelint::lint
