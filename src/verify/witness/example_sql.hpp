#pragma once

#include <string>

#include "verify/witness/example.hpp"

/// An example as SQL that runs on an empty database. Every statement ends with a semicolon and a line break.
namespace mergelint::verify {

/// Creates every table whole and fills it; a stream gets a history that gives its rows. The names are those of the
/// user's SQL, for the statements to be run as they are.
std::string tables_sql(const Example& example, Dialect dialect);

/// The same under names that need no schema, then the views and snapshots that the statement reads, then the statement
/// `runs` times, as the user wrote it but for those names, its parameters and its opaque functions.
std::string script_sql(const Example& example, const plan::Statement& statement, size_t runs = 1);

/// The same for a load that runs twice: the first rows, a build, the later rows and the load, and then a full build.
/// Each of the two results is selected. The examples differ only in their rows, and their first table is the target.
std::string replay_sql(const Example& first, const Example& second, const plan::Statement& full,
                       const plan::Statement& load);

}  // namespace mergelint::verify
