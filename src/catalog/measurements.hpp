#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/path.hpp"
#include "catalog/table.hpp"

namespace mergelint::catalog {

/// What one row of a probe's result counts.
enum class Measure {
  // Of one load.
  SourceKey,    ///< The source's rows that may change a target row, by the key that ON compares.
  MatchedKey,   ///< The same by the target row that they match, where ON is more than a key.
  InsertedKey,  ///< The source's rows that may be inserted, by that key.
  TableKey,     ///< A table that the source reads, by the key that could be declared.
  Column,       ///< A column of the target against the source's value for it.
  // Of its target, whatever loads it.
  Size,
  Order,     ///< How well the rows are ordered by a column,
  KeyOrder,  ///< or by one that ON compares.
};

constexpr bool is_of_target(Measure measure) { return measure >= Measure::Size; }

/// As the result spells it: "source key".
std::string_view measure_name(Measure measure);
std::optional<Measure> find_measure(std::string_view name);

/// What was true of real rows at one time. It can refute an assumption, but proves none.
struct Measurement {
  Measure measure{};
  /// Identifies the load's text. `file` and `target` tell which load it was once that has changed.
  std::string load;
  std::string file;
  std::string target;
  /// The key or the column.
  std::string subject;
  /// For a Column, the matching pairs.
  long long rows = 0;
  long long repeated_keys = 0;
  long long most_copies = 0;
  long long differing_rows = 0;
  long long null_rows = 0;
  long long partitions = 0;
  double depth = 0;
  Span origin;

  bool shows_change() const { return measure == Measure::Column && differing_rows + null_rows > 0; }
};

/// The saved results of probes, by the target's path (see id_of).
class Measurements {
 public:
  void add(Measurement measurement);
  bool empty() const { return by_target_.empty(); }
  std::span<const Measurement> of_target(std::string_view id) const;
  /// Those of the loads, in any version, that stood in this file and wrote a table of this name in any schema.
  std::vector<const Measurement*> of_loads(std::string_view file, std::string_view target) const;

  /// Gives the table its measured size, and if it has no layout, the order in which its rows were found.
  void apply(const Path& path, Table& table) const;

 private:
  std::map<std::string, std::vector<Measurement>, std::less<>> by_target_;
  /// Its keys, by their last part.
  std::multimap<std::string, std::string, std::less<>> targets_;
};

}  // namespace mergelint::catalog
