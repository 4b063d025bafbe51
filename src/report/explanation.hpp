#pragma once

#include <string>

#include "driver/explain.hpp"
#include "report/terminal.hpp"

namespace mergelint::report {

std::string render_explanation(const driver::Explanation& explanation, const Palette& palette);
std::string render_explanation_json(const driver::Explanation& explanation);
/// The map of partitions as an image. The explanation must have partition counts.
std::string render_explanation_svg(const driver::Explanation& explanation);

/// What the counts were made on, as a phrase.
std::string counted_on(const verify::PartitionCounts& counts);

/// Shrinks a map to at most `cells` cells, each showing the costliest access among the partitions that it covers.
using PartitionMap = std::vector<engine::MergeTrace::Access>;
PartitionMap condensed(const PartitionMap& map, size_t cells);

}  // namespace mergelint::report
