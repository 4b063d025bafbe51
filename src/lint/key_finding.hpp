#pragma once

#include <functional>
#include <string>
#include <vector>

#include "lint/rule.hpp"
#include "verify/witness/search.hpp"

/// The wording that the rules about source keys share.
namespace mergelint::lint {

/// The place, the cause and the way out, for a MERGE whose key has evidence against it.
Finding describe_evidence(const Context& context, std::string message);

/// What the engine did in a search that found two rows that match one, or that are both inserted.
Witness duplicate_witness(const Context& context, const verify::Search& search);

/// What the engine does when two rows match one, as a sentence.
std::string multi_match_outcome(const Context& context);

/// A dbt model has no ON: this says unique_key in its place.
std::string in_terms_of_file(const Context& context, std::string text);

/// Points at `cause` if it lies in the MERGE. Else points at the source, with a note at the cause.
void point_at(const Context& context, Span cause, std::string label, Finding& finding);

/// For Goal::about, so that a witness shows who wins: the first value that a clause writes and that passes `test`, and
/// the target's column that takes it.
std::vector<plan::ExprPtr> written_value(const Context& context, const std::function<bool(const plan::ExprPtr&)>& test);
/// The same for any value of the source that is not in the key.
std::vector<plan::ExprPtr> written_value(const Context& context);

/// The source's side of what ON equates, in the user's names.
std::vector<std::string> key_names(const Context& context);

}  // namespace mergelint::lint
