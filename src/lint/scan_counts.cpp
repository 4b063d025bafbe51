#include "lint/scan_counts.hpp"

#include "analysis/layout.hpp"
#include "lint/rewrite.hpp"
#include "lint/witness.hpp"

namespace mergelint::lint {

std::optional<verify::PartitionCounts> count_partitions(const Context& context, std::span<const Replacement> change,
                                                        verify::Batch batch) {
  const verify::CountOptions options{environment_of(context), analysis::companion_keys(context.lineage()), batch};
  const auto count = [&](bool any_source) -> std::optional<verify::PartitionCounts> {
    try {
      const Rewrite rewrite(context, change, {.any_source = any_source});
      return verify::count_partitions(rewrite.before(), rewrite.program(), options);
    } catch (const SqlError&) {
      return std::nullopt;
    }
  };
  // Any batch will do, so a source that the executor cannot run is no obstacle, and a model's need not be run.
  const bool is_model = context.found().derived;
  std::optional<verify::PartitionCounts> counts = count(is_model);
  return counts ? counts : count(!is_model);
}

std::optional<ScanCounts> count_scans(const Context& context, std::span<const Replacement> change,
                                      verify::Batch batch) {
  const std::optional<verify::PartitionCounts> counts = count_partitions(context, change, batch);
  if (!counts) return std::nullopt;
  return ScanCounts{.basis = counts->basis,
                    .batch = counts->batch,
                    .assumes = counts->assumes,
                    .total = counts->before.total,
                    .before = counts->before.scanned,
                    .after = counts->after.scanned,
                    .rewritten = counts->after.rewritten,
                    .rewritten_before = counts->before.rewritten,
                    .change = {change.begin(), change.end()}};
}

}  // namespace mergelint::lint
