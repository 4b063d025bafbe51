#pragma once

#include <array>
#include <cstddef>
#include <optional>

namespace mergelint::project::history {

enum class Figure {
  Milliseconds,
  SlotMilliseconds,
  Credits,
  BytesBilled,
  BytesScanned,
  BytesWritten,
  RowsChanged,
  /// Of all the tables that the statement reads.
  PartitionsScanned,
  PartitionsTotal,
  TargetScanned,
  TargetTotal,
};

/// Sums over some runs of a statement.
struct Figures {
  size_t runs = 0;
  size_t failures = 0;
  /// The failures in which two source rows matched one target row.
  size_t multi_matches = 0;
  size_t runs_with_credits = 0;
  /// Nullopt where no run has the figure.
  std::array<std::optional<double>, static_cast<size_t>(Figure::TargetTotal) + 1> sums;

  std::optional<double> operator[](Figure figure) const { return sums[static_cast<size_t>(figure)]; }

  void add(Figure figure, std::optional<double> amount) {
    if (amount) sums[static_cast<size_t>(figure)] = (*this)[figure].value_or(0) + *amount;
  }

  void add(const Figures& other) {
    runs += other.runs;
    failures += other.failures;
    multi_matches += other.multi_matches;
    runs_with_credits += other.runs_with_credits;
    for (size_t i = 0; i < sums.size(); ++i) add(static_cast<Figure>(i), other.sums[i]);
  }
};

}  // namespace mergelint::project::history
