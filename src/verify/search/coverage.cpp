#include "verify/search/coverage.hpp"

#include <algorithm>
#include <cstring>

#include "value/variant.hpp"

namespace mergelint::verify {

namespace {

Seen order_bit(long long order) {
  if (order == 0) return seen::equal;
  return order < 0 ? seen::less : seen::greater;
}

/// Whether a call may return its first argument unchanged, as TRIM does. A case where it does not is new coverage.
bool may_pass_through(const Site& site, const InputAnalysis& analysis) {
  if (!site.expr->as<plan::Call>() || site.operands.empty() || site.flow.constant) return false;
  const TypeKind from = analysis.sites()[site.operands[0]].expr->type.kind;
  return from == TypeKind::Text || (from != TypeKind::Variant && site.expr->type.kind != TypeKind::Variant);
}

uint64_t word_at(const std::vector<Seen>& bits, size_t index) {
  uint64_t word = 0;
  std::memcpy(&word, &bits[index], sizeof word);
  return word;
}

/// Padded to a multiple of 8 bytes, so that end_case() can compare eight sites at a time.
std::vector<Seen> bits_for(const InputAnalysis& analysis) {
  return std::vector<Seen>((analysis.sites().size() + 7) / 8 * 8);
}

}  // namespace

Coverage::Coverage(const InputAnalysis& analysis)
    : analysis_(analysis),
      watched_(analysis.sites().size()),
      interesting_(bits_for(analysis)),
      hits_{bits_for(analysis), std::vector<Value>(1), {}},
      rows_(analysis.sites().size()),
      tried_(bits_for(analysis)),
      counted_(bits_for(analysis)),
      most_rows_(analysis.sites().size()) {
  for (SiteId id = 0; id < watched_.size(); ++id) watch(id);
  hits_.passes.resize(hits_.last.size());
}

void Coverage::watch(SiteId id) {
  const Site& site = analysis_.sites()[id];
  const bool is_column = site.as<plan::ColumnRef>() != nullptr;
  // Columns and constants add no coverage of their own: the expression around them shows it.
  const bool tells = site.atom || site.rel || (!is_column && !site.flow.constant);
  interesting_[id] = tells ? static_cast<Seen>(~seen::varied) : Seen{0};
  Watched& own = watched_[id];
  own.is_reported = own.is_reported || tells || site.gate;
  if (site.rel) relations_.push_back(id);
  if (site.atom) keep_value(id);
  if (site.rel || is_column || site.flow.constant || site.expr->as<plan::Subquery>()) return;

  const bool lists = site.expr->as<plan::InList>() != nullptr;
  for (const SiteId operand : site.operands) {
    const bool is_constant = analysis_.sites()[operand].flow.constant;
    if (!is_constant) watched_[operand].is_reported = true;
    if ((site.atom || site.expr->as<plan::Coalesce>()) && !(lists && is_constant)) keep_value(operand);
  }
  if (site.expr->as<plan::Compare>()) {
    own.role = Watched::Role::Comparison;
    own.left = keep_value(site.operands[0]);
    own.right = keep_value(site.operands[1]);
  } else if (may_pass_through(site, analysis_)) {
    own.role = Watched::Role::Call;
    own.left = keep_value(site.operands[0]);
    keep_value(id);
  }
}

uint32_t Coverage::keep_value(SiteId id) {
  Watched& own = watched_[id];
  if (own.place != 0) return own.place;
  const auto* constant = analysis_.sites()[id].expr->as<plan::Constant>();
  own.is_reported = own.is_reported || !constant;
  hits_.last.push_back(constant ? constant->value : Value());
  return own.place = static_cast<uint32_t>(hits_.last.size() - 1);
}

SiteId Coverage::site_of(const plan::Expr& expr) const {
  const std::optional<SiteId> id = analysis_.find(&expr);
  return id && watched_[*id].is_reported ? *id : unwatched;
}

SiteId Coverage::site_of(const plan::Rel& rel) const { return analysis_.find(&rel).value_or(unwatched); }

void Coverage::evaluated(SiteId id, const Value& value) {
  const Watched& site = watched_[id];
  Seen bits = seen::null;
  if (!value.is_null()) bits = value.kind() == TypeKind::Boolean && !value.as_boolean() ? seen::no : seen::yes;
  if (site.place != 0) {
    Value& last = hits_.last[site.place];
    const Value& left = hits_.last[site.left];
    if (site.role == Watched::Role::Call && !value.is_null()) {
      if ((counted_[id] & seen::changed) == 0 && value != left) bits |= seen::changed;
      if ((counted_[id] & seen::varied) == 0 && !last.is_null() && value != last) bits |= seen::varied;
    } else if (const Value& right = hits_.last[site.right]; !left.is_null() && !right.is_null()) {
      bits |= order_bit(left.kind() == right.kind() ? compare(left, right) : compare(unwrap(left), unwrap(right)));
    }
    last = value;
    if (value.is_true()) ++hits_.passes[site.place];
  }
  hits_.bits[id] |= bits;
}

void Coverage::produced(SiteId id, size_t rows) {
  hits_.bits[id] |= rows == 0 ? seen::null : static_cast<Seen>(seen::yes | order_bit(static_cast<long long>(rows) - 2));
  rows_[id] = std::max(rows_[id], rows);
}

void Coverage::begin_case() {
  std::ranges::fill(hits_.bits, Seen{0});
  std::ranges::fill(hits_.passes, 0U);
  for (const SiteId id : relations_) rows_[id] = 0;
}

bool Coverage::end_case(bool counts) {
  bool is_new = false;
  const auto add = [](std::vector<Seen>& known, size_t index, uint64_t bits) {
    bits |= word_at(known, index);
    std::memcpy(&known[index], &bits, sizeof bits);
  };
  for (size_t index = 0; index < tried_.size(); index += sizeof(uint64_t)) {
    const uint64_t bits = word_at(hits_.bits, index);
    is_new = is_new || (bits & word_at(interesting_, index) & ~word_at(counts ? counted_ : tried_, index)) != 0;
    add(tried_, index, bits);
    if (counts) add(counted_, index, bits);
  }
  for (size_t i = 0; counts && i < relations_.size(); ++i) {
    most_rows_[relations_[i]] = std::max(most_rows_[relations_[i]], rows_[relations_[i]]);
  }
  return is_new;
}

}  // namespace mergelint::verify
