#pragma once

#include <cstddef>
#include <string>
#include <unordered_map>
#include <vector>

#include "driver/cost/origins.hpp"

namespace mergelint::driver {

/// The runs of one statement.
struct TalliedMerge {
  project::history::Figures figures;
  Dialect engine = default_dialect;
  std::string target;
  project::history::TextState state{};
  /// One run's text, and its row as "history.csv:17". The text is empty unless it is whole and there was room for it.
  std::string text;
  std::string row;
  /// See Origins::find().
  std::vector<Origin> origins;
  /// How many runs came before its first, to order those of equal cost.
  size_t position = 0;
};

/// Sums the runs of each statement in bounded memory. Past its limits it forgets the texts of the cheapest statements,
/// and then those statements themselves.
class Tally {
 public:
  static constexpr size_t most_statements = 20'000;
  static constexpr size_t most_text = size_t{32} << 20U;

  void add(const project::history::Run& run, const Origins& origins);

  /// Costliest first. The statements that one MERGE of a file gave for one table are joined. Leaves the tally empty.
  std::vector<TalliedMerge> take_ranked();
  /// The runs of the statements that were forgotten.
  size_t forgotten_runs() const { return forgotten_runs_; }

 private:
  void make_room();

  std::unordered_map<size_t, TalliedMerge> merges_;
  size_t forgotten_runs_ = 0;
  size_t text_size_ = 0;
  size_t runs_ = 0;
};

}  // namespace mergelint::driver
