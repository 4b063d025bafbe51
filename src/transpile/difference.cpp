#include "transpile/difference.hpp"

#include <algorithm>

namespace mergelint::transpile {
namespace {

constexpr DifferenceFacts differences[] = {
    {Difference::Unverified, "unverified", "a statement could not be compared with its original"},
    {Difference::DuplicateMatches, "duplicate-matches", "the engines treat two source rows for one key differently"},
    {Difference::NewErrors, "new-errors", "the translation fails on some values that the original takes"},
    {Difference::Conversions, "conversions", "the engines read other texts as numbers, dates or booleans"},
    {Difference::EdgeValues, "edge-values", "a function differs on unusual arguments", true},
    {Difference::Precision, "precision", "the new engine keeps another number of digits or characters"},
    {Difference::Rounding, "rounding", "a float is rounded by another rule", true},
    {Difference::TimeZones, "time-zones", "an offset is not kept, or a repeated hour is read otherwise", true},
    {Difference::JsonText, "json-text", "JSON's numbers and objects are spelled otherwise as text", true},
    {Difference::NonArrays, "non-arrays", "flattening a value that is no array gives other rows"},
    {Difference::MissingDdl, "missing-ddl", "a table's types or columns had to be assumed", true},
    {Difference::Parameters, "parameters", "a variable became a parameter, which the caller must give"},
    {Difference::Sequences, "sequences", "an identity column replaces a sequence, or restarts otherwise", true},
    {Difference::Streams, "streams", "a stream became a table or a change feed, which reading does not advance"},
    {Difference::StagedFiles, "staged-files", "staged files became a table, which the caller must load"},
    {Difference::ProceduralCode, "procedural-code", "the code around a load was left behind"},
    {Difference::ControlFlow, "control-flow", "a statement from a branch or a loop now runs once, always"},
    {Difference::Locks, "locks", "a lock or a lock hint was left out"},
    {Difference::Transactions, "transactions", "statements that were one transaction commit one by one"},
    {Difference::Constraints, "constraints", "a key, check, collation or CASCADE is enforced otherwise"},
    {Difference::Session, "session", "a temporary object stays, or a schema, database or location is another"},
};

}  // namespace

std::span<const DifferenceFacts> all_differences() { return differences; }

const DifferenceFacts& facts_of(Difference difference) {
  return *std::ranges::find(differences, difference, &DifferenceFacts::difference);
}

}  // namespace mergelint::transpile
