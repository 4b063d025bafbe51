#pragma once

#include "catalog/measurements.hpp"
#include "project/exports/record.hpp"

namespace mergelint::project {

/// Whether the record is a row of what `probe` prints a query for.
bool is_probe_result(const Record& record);

/// Throws InputError if it lacks a figure that its measure has, since that must not pass for a count of none.
catalog::Measurement read_measurement(const Record& record);

}  // namespace mergelint::project
