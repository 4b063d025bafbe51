#pragma once

#include <string>

#include "driver/explain.hpp"
#include "report/terminal.hpp"

namespace mergelint::report {

std::string render_explanation(const driver::Explanation& explanation, const Palette& palette);
std::string render_explanation_json(const driver::Explanation& explanation);
/// The map of partitions as a picture. The explanation has partition counts.
std::string render_explanation_svg(const driver::Explanation& explanation);

/// What the counts were made on, as a phrase.
std::string counted_on(const verify::PartitionCounts& counts);

/// At most `cells` cells in the partitions' order, each with the most costly fate among those that it stands for.
using PartitionMap = std::vector<engine::MergeTrace::Access>;
PartitionMap condensed(const PartitionMap& map, size_t cells);

}  // namespace mergelint::report
