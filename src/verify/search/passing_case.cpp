#include "verify/search/passing_case.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "plan/walk.hpp"
#include "value/variant.hpp"
#include "verify/inputs/samples.hpp"
#include "verify/search/row_edits.hpp"

namespace mergelint::verify {
namespace {

/// `slot op value` should be true.
struct Demand {
  SlotId slot = 0;
  plan::CompareOp op = plan::CompareOp::Equal;
  Value value;
};

class CaseBuilder {
 public:
  explicit CaseBuilder(Harness& harness) : harness_(harness), values_(harness.plain_case()) {}

  std::optional<Case> build() {
    for (const Site& site : harness_.analysis.sites()) {
      if (!site.as<plan::Filter>() && !site.as<plan::Join>()) continue;
      std::vector<Demand> demands;
      plan::for_each_expr(*site.rel, [&](const plan::ExprPtr& condition) { read(*condition, true, demands); });
      std::map<size_t, std::vector<Demand>> by_input;
      for (Demand& each : demands) by_input[harness_.space.slot(each.slot).input].push_back(std::move(each));
      for (const auto& [input, own] : by_input) meet_all(input, own);
    }
    return is_changed_ ? std::optional(std::move(values_)) : std::nullopt;
  }

 private:
  static constexpr size_t most_rows = 4;

  void read(const plan::Expr& test, bool wanted, std::vector<Demand>& demands) const {
    const auto demand = [&](const plan::Expr& subject, plan::CompareOp op, const Value& value) {
      for (const SlotId id : harness_.analysis.flow(subject).carriers) {
        if (!value.is_null() && harness_.space.slot(id).children.empty()) demands.push_back({id, op, value});
      }
    };
    if (const auto* logical = test.as<plan::Logical>()) {
      const size_t before = demands.size();
      const bool needs_all = (logical->op == plan::Logical::Op::And) == wanted;
      for (const plan::ExprPtr& operand : logical->operands) {
        if (needs_all || demands.size() == before) read(*operand, wanted, demands);
      }
    } else if (const auto* negation = test.as<plan::Not>()) {
      read(*negation->operand, !wanted, demands);
    } else if (const auto* compare = test.as<plan::Compare>()) {
      if (!wanted) return;
      demand(*compare->left, compare->op, constant(*compare->right));
      demand(*compare->right, plan::mirrored(compare->op), constant(*compare->left));
    } else if (const auto* list = test.as<plan::InList>()) {
      if (wanted) demand(*list->operand, plan::CompareOp::Equal, constant(*list->items.front()));
    } else if (test.calls(Fn::Like, Fn::Ilike)) {
      const std::vector<plan::ExprPtr>& operands = test.as<plan::Call>()->arguments;
      if (const Value pattern = constant(*operands[1]); wanted && pattern.kind() == TypeKind::Text)
        demand(*operands[0], plan::CompareOp::Equal, Value::text(matching_pattern(pattern.as_text(), "")));
    } else if (test.as<plan::ColumnRef>()) {
      demand(test, plan::CompareOp::Equal, Value::boolean(wanted));
    }
  }

  /// NULL if it is none.
  Value constant(const plan::Expr& value) const {
    const Flow& flow = harness_.analysis.flow(value);
    return flow.constant ? unwrap(flow.constants[0]) : Value();
  }

  Value meaning(SlotId id, size_t row) const { return harness_.domains.meaning(values_, {id, row}); }

  /// Whether the value, once it is stored, meets the demand. One that cannot be compared is let pass.
  bool meets(const Demand& demand, const Value& value) const {
    const auto stored = [&](const Value& given) {
      return harness_.domains.meaning(demand.slot, harness_.domains.fit(demand.slot, given).value_or(Value()));
    };
    const Value own = stored(value);
    const Value bound = is_datetime(demand.value.kind()) ? demand.value : stored(demand.value);
    return own.is_null() || bound.is_null() || family_of(own.kind()) != family_of(bound.kind()) ||
           plan::satisfies(demand.op, compare(own, bound));
  }

  void meet_all(size_t input, const std::vector<Demand>& demands) {
    const auto fits = [&](size_t row) {
      return std::ranges::all_of(demands, [&](const Demand& each) {
        return !settled_.contains({each.slot, row}) || meets(each, meaning(each.slot, row));
      });
    };
    std::vector<size_t> rows;
    for (size_t row = 0; row < values_[input].size(); ++row) {
      if (fits(row)) rows.push_back(row);
    }
    if (rows.empty() && harness_.space.inputs()[input].has_free_rows() && values_[input].size() < most_rows) {
      rows.push_back(values_[input].size());
      values_[input].add(copy_of(values_[input][0]));
    }
    for (const size_t row : rows) {
      for (const Demand& each : demands) meet(each, row);
    }
  }

  void meet(const Demand& demand, size_t row) {
    const Value old = meaning(demand.slot, row);
    if (demand.op == plan::CompareOp::Equal) settled_.insert({demand.slot, row});
    if (meets(demand, old)) return;
    std::vector<std::optional<Value>> choices{demand.value, step_from(demand.value, true),
                                              step_from(demand.value, false)};
    if (is_datetime(old.kind())) {
      // A recent time leaves room for earlier rows and for later ones.
      const int64_t now = harness_.sandbox.environment().clock;
      const int64_t today = now - now % micros_per_day;
      choices.insert(choices.begin(), {Value::timestamp(today - micros_per_day), Value::timestamp(today),
                                       Value::timestamp(now - 60 * micros_per_second)});
    }
    const auto chosen =
        std::ranges::find_if(choices, [&](const std::optional<Value>& each) { return each && meets(demand, *each); });
    if (chosen == choices.end()) return;
    set(demand.slot, row, **chosen);
    // The rows of other tables that joined to it still do.
    for (const auto& [related, other, element] : harness_.space.cells(values_, harness_.space.family(demand.slot))) {
      if (related != demand.slot && !settled_.contains({related, other}) && meaning(related, other) == old)
        set(related, other, **chosen);
    }
  }

  void set(SlotId id, size_t row, const Value& value) {
    const std::optional<Value> fitted = harness_.domains.fit(id, value);
    const Slot& slot = harness_.space.slot(id);
    if (!fitted || slot.derived) return;
    for (size_t element = 0; element < slot.elements; ++element)
      harness_.domains.set(values_, {id, row, element}, *fitted);
    is_changed_ = true;
  }

  Harness& harness_;
  Case values_;
  /// The cells that an equality has fixed, by slot and row.
  std::set<std::pair<SlotId, size_t>> settled_;
  bool is_changed_ = false;
};

}  // namespace

std::optional<Case> passing_case(Harness& harness) { return CaseBuilder(harness).build(); }

}  // namespace mergelint::verify
