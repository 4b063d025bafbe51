#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/database.hpp"
#include "engine/environment.hpp"
#include "engine/result.hpp"
#include "plan/statement.hpp"
#include "verify/partitions/basis.hpp"
#include "verify/program.hpp"

/// How much of its target a MERGE reads and writes, as counted by the executor.
namespace mergelint::verify {

struct PartitionCounts {
  Basis basis{};
  /// Such as "4 rows on 2 values of sold_on".
  std::string batch;
  /// What the synthetic table takes for granted, such as "ticket_id is unrelated to sold_on"; may be empty.
  std::string assumes;
  engine::StorageCounts before;
  engine::StorageCounts after;
  /// What became of each partition.
  std::vector<engine::MergeTrace::Access> before_map;
  std::vector<engine::MergeTrace::Access> after_map;
};

enum class Batch {
  New,
  Repeated,  ///< The MERGE has loaded it once already. A target without a layout is then stored in its key's order.
};

struct CountOptions {
  engine::Environment environment;
  /// Keys of the target's columns whose values rise with the layout's.
  std::vector<std::string> companions;
  Batch batch = Batch::New;
};

/// Runs a MERGE, and a program that ends in another version of it, on a seeded table that is laid out as the target is,
/// with its other keys scattered. It has 1,000 partitions, or is shaped by the target's statistics. The batch is a few
/// rows on two values of the layout column. Nullopt where no layout is known, or no such batch gets through the source.
std::optional<PartitionCounts> count_partitions(const plan::Statement& before, const Program& after,
                                                const CountOptions& options = {});

/// The same on rows at hand, in the partitions that they have. Nullopt if the target is empty or a statement fails.
std::optional<PartitionCounts> count_partitions(const plan::Statement& before, const plan::Statement& after,
                                                const engine::Database& database,
                                                const engine::Environment& environment);

}  // namespace mergelint::verify
