#pragma once

#include <vector>

#include "lint/duplicates.hpp"
#include "lint/wanted_keys.hpp"

/// What a probe's count of a source's keys adds to the findings. It may refute a key, but never proves one.
namespace mergelint::lint {

bool has_measured_duplicates(const Context& context);

/// Adds a finding if a probe found duplicates that do this harm, and the statement's own evidence does not cover them.
void report_measured_duplicates(const Context& context, Duplicates::Harm harm, Findings& findings);

/// Gives a finding that rests on the statement a note with what was measured, if anything.
void add_key_measurement(const Context& context, Finding& finding);

/// The same where the source has no known key and no duplicate was found. It takes out of `keys` those that their table
/// was found to break. False if the source was not measured, or was empty.
bool add_clean_measurement(const Context& context, std::vector<WantedKey>& keys, Finding& finding);

}  // namespace mergelint::lint
