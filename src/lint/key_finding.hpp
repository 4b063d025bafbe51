#pragma once

#include <functional>
#include <string>
#include <vector>

#include "lint/duplicates.hpp"
#include "lint/rule.hpp"
#include "verify/witness/search.hpp"

/// The wording that the rules about source keys share.
namespace mergelint::lint {

/// "two source rows can update one row of t". `happens` is for rows that the script itself holds.
std::string harm_message(const Context& context, Duplicates::Harm harm, bool happens);

/// Notes each stated key that the source's uniqueness would rest on, and that the engine does not check.
void note_unenforced_keys(const Context& context, Finding& finding);

/// A finding, with its place, cause and help, for a MERGE whose source has evidence of duplicate keys.
Finding describe_evidence(const Context& context);

/// What the engine did in a search that found two rows that match one, or that are both inserted.
std::optional<Witness> duplicate_witness(const Context& context, const verify::Search& search);

/// What the engine does when two rows match one, as a sentence.
std::string multi_match_outcome(const Context& context);

/// Replaces "ON" in the text by "unique_key" if the MERGE is derived from a dbt model.
std::string in_terms_of_file(const Context& context, std::string text);

/// Points at `cause` if it lies in the MERGE. Else points at the source, with a note at the cause.
void point_at(const Context& context, Span cause, std::string label, Finding& finding);

/// Makes the finding an info, with a note of why it may well be harmless.
void excuse(std::string_view reason, Finding& finding);

/// For Goal::about, so that a witness shows which duplicate wins: the first written value that passes `test`, and the
/// target column that it is stored in.
std::vector<plan::ExprPtr> written_value(const Context& context, const std::function<bool(const plan::ExprPtr&)>& test);
/// The same for any value of the source that is not in the key.
std::vector<plan::ExprPtr> written_value(const Context& context);

/// The source's side of what ON equates, in the user's names.
std::vector<std::string> key_names(const Context& context);
/// "dock_id and day"
std::string listed_key(const Context& context);

/// Whether ON compares each of the target's columns that are named like those of the key.
bool compares_key(const Context& context, const catalog::Key& key);

/// Whether that holds of one of the target's own keys.
bool compares_target_key(const Context& context);

}  // namespace mergelint::lint
