#pragma once

#include <optional>
#include <string>

#include "project/history/figures.hpp"
#include "project/history/row.hpp"

namespace mergelint::project::history {

/// Whether the statement was still queued or running at the time of the export.
bool is_unfinished(const Row& row);

/// The figures of one run. Throws InputError, naming `file` and the line, for a cell that cannot be read.
Figures figures_of(const Row& row, Dialect engine, const std::string& file);

}  // namespace mergelint::project::history
