#pragma once

#include <cstdint>
#include <vector>

#include "engine/probe.hpp"
#include "verify/survey.hpp"

namespace mergelint::verify {

/// What a site was seen to do, as bits.
using Seen = uint8_t;
namespace seen {
/// Of a relation: no rows.
inline constexpr Seen null = 1;
/// Also any other value that is not NULL. Of a relation: some rows.
inline constexpr Seen yes = 2;
inline constexpr Seen no = 4;
/// How the operands of a comparison stood. Of a relation: one row, two rows, and more.
inline constexpr Seen less = 8;
inline constexpr Seen equal = 16;
inline constexpr Seen greater = 32;
/// Of a call: its result was not its first argument; it was not what it was the time before.
inline constexpr Seen changed = 64;
inline constexpr Seen varied = 128;
}  // namespace seen

/// What the sites did on one case.
struct Reading {
  std::vector<Seen> bits;
  /// The value that each expression had last.
  std::vector<Value> last;
  /// How often each was true.
  std::vector<uint32_t> passes;
};

class Coverage final : public engine::Probe {
 public:
  /// The survey is complete.
  explicit Coverage(const Survey& survey);

  void evaluated(const plan::Expr& expr, const Value& value) override;
  void produced(const plan::Rel& rel, size_t rows) override;

  void begin_case();
  const Reading& reading() const { return reading_; }
  /// Adds the case to what was seen, and says whether anything in it is new. It `counts` if its result was known and
  /// no failure, so that a mistake at any of its sites could have shown.
  bool end_case(bool counts);

  /// Expressions evaluated and rows produced, over all cases.
  size_t work() const { return work_; }
  Seen tried(SiteId id) const { return tried_[id]; }
  Seen counted(SiteId id) const { return counted_[id]; }
  /// The most rows that a relation gave in a case that counts.
  size_t most_rows(SiteId id) const { return most_rows_[id]; }

 private:
  /// What the probe needs of a site, in an open hash table by address.
  struct Watched {
    const void* node = nullptr;
    SiteId id = 0;
    bool calls = false;
    /// Of a comparison or a call.
    const SiteId* operands = nullptr;
  };
  Watched& place_of(const void* node);

  std::vector<Watched> watched_;
  /// For each site, the results that make a case worth keeping.
  std::vector<Seen> telling_;
  size_t work_ = 0;
  Reading reading_;
  std::vector<size_t> rows_;
  std::vector<Seen> tried_;
  std::vector<Seen> counted_;
  std::vector<size_t> most_rows_;
};

}  // namespace mergelint::verify
