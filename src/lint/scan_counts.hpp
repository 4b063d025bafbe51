#pragma once

#include <optional>
#include <span>

#include "lint/rule.hpp"
#include "verify/partitions/partitions.hpp"

/// Counts a MERGE's partitions without and with a change, on a synthetic table. Nullopt where they cannot be counted.
namespace mergelint::lint {

std::optional<verify::PartitionCounts> count_partitions(const Context& context, std::span<const Replacement> change,
                                                        verify::Batch batch = verify::Batch::New);

/// The same, for a finding.
std::optional<ScanCounts> count_scans(const Context& context, std::span<const Replacement> change,
                                      verify::Batch batch = verify::Batch::New);

}  // namespace mergelint::lint
