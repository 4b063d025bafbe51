#pragma once

#include <cstdint>
#include <vector>

#include "engine/probe.hpp"
#include "verify/inputs/input_analysis.hpp"

namespace mergelint::verify {

/// The results that a site was seen to give, as the bits below.
using Seen = uint8_t;
namespace seen {
/// It was NULL. For a relation: it had no rows.
inline constexpr Seen null = 1;
/// It was TRUE, or another value that is not NULL or FALSE. For a relation: it had rows.
inline constexpr Seen yes = 2;
inline constexpr Seen no = 4;
/// How a comparison's operands compared. For a relation: it had one row, two rows, or more.
inline constexpr Seen less = 8;
inline constexpr Seen equal = 16;
inline constexpr Seen greater = 32;
/// For a call: its result differed from its first argument; and from its previous result.
inline constexpr Seen changed = 64;
inline constexpr Seen varied = 128;
}  // namespace seen

/// The coverage of one case, by site.
struct CaseCoverage {
  std::vector<Seen> bits;
  /// Only of the sites that can be steered: see Coverage::last() and passes().
  std::vector<Value> last;
  std::vector<uint32_t> passes;
};

class Coverage final : public engine::Probe {
 public:
  /// Nothing may be added to the analysis afterwards.
  explicit Coverage(const InputAnalysis& analysis);

  SiteId site_of(const plan::Expr& expr) const override;
  SiteId site_of(const plan::Rel& rel) const override;
  void evaluated(SiteId id, const Value& value) override;
  void produced(SiteId id, size_t rows) override;

  void begin_case();
  const CaseCoverage& hits() const { return hits_; }
  /// Adds the case to the total coverage, and says whether it added anything. A case `counts` if it ran without an
  /// error to a known result, so that a difference at any of its sites could have shown.
  bool end_case(bool counts);

  /// The value that a test, or one of its operands, had last; NULL for other sites.
  const Value& last(const CaseCoverage& hits, SiteId id) const { return hits.last[watched_[id].place]; }
  /// How often a test was true.
  uint32_t passes(const CaseCoverage& hits, SiteId id) const { return hits.passes[watched_[id].place]; }
  /// Whether the site is reported at all, so that having no bits means that it was not evaluated.
  bool is_watched(SiteId id) const { return watched_[id].is_reported; }
  Seen tried(SiteId id) const { return tried_[id]; }
  Seen counted(SiteId id) const { return counted_[id]; }
  /// The most rows that a relation gave in a case that counts.
  size_t most_rows(SiteId id) const { return most_rows_[id]; }

 private:
  struct Watched {
    enum class Role : uint8_t { Plain, Comparison, Call } role = Role::Plain;
    bool is_reported = false;
    /// Indexes CaseCoverage::last. Sites whose values are not kept share place 0, which stays NULL.
    uint32_t place = 0;
    /// The places of a comparison's operands, or of a call's first.
    uint32_t left = 0;
    uint32_t right = 0;
  };

  void watch(SiteId id);
  uint32_t keep_value(SiteId id);

  const InputAnalysis& analysis_;
  std::vector<Watched> watched_;
  std::vector<SiteId> relations_;
  /// For each site, the results that make a case worth keeping.
  std::vector<Seen> interesting_;
  CaseCoverage hits_;
  std::vector<size_t> rows_;
  std::vector<Seen> tried_;
  std::vector<Seen> counted_;
  std::vector<size_t> most_rows_;
};

}  // namespace mergelint::verify
