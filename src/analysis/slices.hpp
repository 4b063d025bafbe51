#pragma once

#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "analysis/time_grain.hpp"

namespace mergelint::analysis {

/// A filter by which a load reads only recent rows: `picked_at > (SELECT MAX(picked_at) FROM target)`.
struct Slice {
  /// The Filter or Join that holds it, and the whole conjunct.
  const plan::Rel* rel = nullptr;
  plan::ExprPtr condition;
  /// Read with the subject on its left: Greater, GreaterOrEqual or Equal.
  plan::ExprPtr subject;
  plan::CompareOp op{};
  plan::ExprPtr bound;
  TimeValue time;
  /// The bound reads the target, as a watermark does; or the clock; or a value that is not known.
  bool reads_target = false;
  bool reads_clock = false;
  bool reads_unknown = false;
  /// The MAX over the target that makes the condition NULL while the target is empty; else null.
  const plan::AggregateCall* bare_watermark = nullptr;
  /// The conjunct is an OR, so other rows pass too.
  bool has_alternatives = false;
  /// A full build has it too, so it says what the table holds, and not what one run reads.
  bool is_permanent = false;

  /// The name of the column that it bounds.
  const std::string& column_name() const { return time.columns.front().column().name; }
};

/// How a slice divides the rows that agree on some values.
struct Cut {
  const Slice* slice = nullptr;
  /// The unit of time that the values fix; Instant if they fix none, so that such rows may be any time apart.
  Grain bucket = Grain::Instant;
};

/// Whether a column that is named like its table's key is taken for it. A window that sorts a key's rows by time shows
/// that there are several.
enum class KeyNames { Trusted, Doubted };

/// As Cut::bucket, for the rows behind `time` that agree on `keys`. Nullopt if they are likely to share one time.
std::optional<Grain> bucket_of(const Lineage& lineage, const TimeValue& time, std::span<const plan::ExprPtr> keys,
                               KeyNames names = KeyNames::Trusted);

/// The slices of a MERGE's source, and how far up they reach. The lineage must outlive it.
class Slices {
 public:
  /// `full_build` is the query's text in a full refresh. Without it, a slice is a filter whose bound moves.
  Slices(const Lineage& lineage, std::string_view full_build);

  const std::vector<Slice>& all() const { return slices_; }
  /// Those that limit the relation's rows.
  std::vector<const Slice*> of(const plan::Rel& rel) const;
  /// The first slice that lets through only some of the rows of `rel` that agree on `keys`, as far as names and types
  /// tell. One that a later filter makes up for does not count.
  std::optional<Cut> cut(const plan::Rel& rel, std::span<const plan::ExprPtr> keys,
                         KeyNames names = KeyNames::Trusted) const;
  /// Whether the source reads the target for more than a watermark, and so may make up for what a slice leaves out.
  bool looks_up_target() const { return looks_up_target_; }

 private:
  /// A slice, and the unit on whose edges it cuts by the time that it has come this far.
  struct Reach {
    size_t slice = 0;
    Grain edge = Grain::Instant;
    /// The bound is unknown, and may lie on a coarser edge.
    bool may_be_coarser = false;
  };

  void read(const plan::Rel& rel, const plan::ExprPtr& condition, std::string_view full_build);
  const std::vector<Reach>& reach(const plan::Rel& rel) const;
  std::vector<Reach> through_keys(const plan::Rel& input, std::span<const plan::ExprPtr> keys) const;
  bool is_filtered_again(const Slice& slice, const plan::Rel& rel) const;

  const Lineage& lineage_;
  std::vector<Slice> slices_;
  /// The scans of the target that the bounds read.
  std::vector<const plan::Rel*> watermark_scans_;
  bool looks_up_target_ = false;
  mutable std::unordered_map<const plan::Rel*, std::vector<Reach>> reaches_;
};

}  // namespace mergelint::analysis
