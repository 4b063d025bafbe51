#pragma once

#include <functional>

#include "engine/planner.hpp"
#include "engine/result.hpp"

namespace mergelint::engine {

/// The work of one statement. Gives the next version of the table that it writes; null if there is none, or the result
/// holds a multi-match error.
using Runner = std::function<VersionPtr(Context&, Result&, MergeTrace*)>;

Runner make_runner(Planner& planner, const plan::Merge& merge);
/// UPDATE and DELETE are MERGEs with one MATCHED clause, from a source of one empty row if they have no FROM.
Runner make_runner(Planner& planner, const plan::Update& update);
Runner make_runner(Planner& planner, const plan::Delete& deletion);

}  // namespace mergelint::engine
