#include "verify/search/hard_cases.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "value/datetime/infinity.hpp"
#include "value/decimal.hpp"
#include "verify/inputs/hard_samples.hpp"
#include "verify/inputs/samples.hpp"
#include "verify/search/row_edits.hpp"

namespace mergelint::verify {
namespace {

constexpr size_t most_shifted_slots = 24;
constexpr size_t most_constants = 60;
constexpr size_t longest_table = 10'100;
/// Longer tables are tried last, and few of them.
constexpr size_t longest_cheap_table = 300;
constexpr uint64_t steps_per_row = 100;
constexpr size_t tables_of_a_length = 60;

/// Nullopt if the two have no such order. Of floats, it halves the number of values between them.
std::optional<Value> halfway(const Value& a, const Value& b) {
  if (a.kind() != b.kind() || is_infinite_date(a) || is_infinite_date(b)) return std::nullopt;
  const auto mean = [](Int128 x, Int128 y) { return x + (y / 2 - x / 2); };
  const auto middle = [&](int64_t x, int64_t y) { return static_cast<int64_t>((Int128{x} + y) / 2); };
  switch (a.kind()) {
    case TypeKind::Integer: return Value::integer(middle(a.as_integer(), b.as_integer()));
    case TypeKind::Decimal: {
      const int scale = std::max(a.as_decimal().scale, b.as_decimal().scale);
      const std::optional<Decimal> x = rescale(a.as_decimal(), scale);
      const std::optional<Decimal> y = rescale(b.as_decimal(), scale);
      return x && y ? std::optional(Value::decimal({mean(x->unscaled, y->unscaled), scale})) : std::nullopt;
    }
    case TypeKind::Float:
      if (a.as_double() * b.as_double() < 0) return Value::floating(0);
      return Value::floating(
          std::copysign(std::bit_cast<double>(middle(std::bit_cast<int64_t>(std::abs(a.as_double())),
                                                     std::bit_cast<int64_t>(std::abs(b.as_double())))),
                        a.as_double() + b.as_double()));
    case TypeKind::Date: return Value::date(middle(a.as_days(), b.as_days()));
    case TypeKind::Time: return Value::time(middle(a.as_micros(), b.as_micros()));
    case TypeKind::Timestamp: return Value::timestamp(middle(a.as_micros(), b.as_micros()), a.is_zoned());
    default: return std::nullopt;
  }
}

/// The constants of the programs, those of the slots first.
std::vector<Value> constants_for(const Harness& harness, const Slots& slots) {
  std::vector<Value> constants;
  const auto add = [&](const Value& value) {
    if (constants.size() < most_constants && !value.is_null() && std::ranges::count(constants, value) == 0)
      constants.push_back(value);
  };
  for (const SlotId id : slots) std::ranges::for_each(harness.space.slot(id).hints, add);
  for (const bool reads_slots : {true, false}) {
    for (const Site& site : harness.analysis.sites()) {
      if (!reads_slots && site.flow.constant) add(site.flow.constants[0]);
      if (!reads_slots || !overlap(site.flow.reads, slots)) continue;
      for (const SiteId operand : site.operands) {
        if (const Flow& flow = harness.analysis.sites()[operand].flow; flow.constant) add(flow.constants[0]);
      }
    }
  }
  return constants;
}

/// Each number that may count rows. None if no operator looks at several rows.
std::set<size_t> table_lengths(const Harness& harness, std::span<const Value> constants) {
  std::set<size_t> lengths;
  const auto add = [&](double count) {
    if (count > 3 && count + 2 <= longest_table) lengths.insert(static_cast<size_t>(count));
  };
  for (const Site& site : harness.analysis.sites()) {
    const auto* window = site.as<plan::Window>();
    if (window || site.as<plan::Group>() || site.as<plan::Sort>() || site.as<plan::Recursion>())
      lengths.insert({8, 22, 120});
    if (!window) continue;
    for (const plan::WindowCall& call : window->calls)
      add(std::abs(static_cast<double>(call.frame_start.value_or(0))) +
          std::abs(static_cast<double>(call.frame_end.value_or(0))));
  }
  for (const Value& constant : constants) {
    if (!lengths.empty() && is_exact(constant.kind())) add(constant.as_double());
  }
  return lengths;
}

/// Those that a GROUP BY or a PARTITION BY reads.
Slots grouping_slots(const Harness& harness) {
  Slots slots;
  const auto add = [&](const plan::ExprPtr& key) {
    if (harness.analysis.find(key.get())) unite(slots, harness.analysis.flow(*key).reads);
  };
  for (const Site& site : harness.analysis.sites()) {
    if (const auto* group = site.as<plan::Group>()) std::ranges::for_each(group->keys, add);
    if (!site.as<plan::Window>()) continue;
    for (const plan::WindowCall& call : site.as<plan::Window>()->calls) std::ranges::for_each(call.partition_by, add);
  }
  return slots;
}

}  // namespace

HardCases::HardCases(Harness& harness, std::vector<Case> bases, const Slots& slots, Run run,
                     std::function<bool()> is_over)
    : harness_(harness), bases_(std::move(bases)), slots_(slots), run_(std::move(run)), is_over_(std::move(is_over)) {}

std::optional<Reaction> HardCases::run(Case values) {
  if (!goes_on()) return std::nullopt;
  --left_;
  return run_(values);
}

Case HardCases::with(Case values, SlotId id, const Value& value) const {
  const Slot& slot = harness_.space.slot(id);
  const bool is_json = value.kind() == TypeKind::Variant && slot.type.kind == TypeKind::Variant;
  const std::optional<Value> fitting = is_json ? value : harness_.domains.fit(id, value);
  for (size_t row = 0; fitting && row < values[slot.input].size(); ++row)
    harness_.domains.set(values, {id, row}, *fitting);
  return values;
}

void HardCases::try_non_finite() {
  constexpr size_t most_cases = 400;
  left_ = most_cases;
  for (size_t rank = 0; rank < 3; ++rank) {
    for (const Case& base : bases_) {
      Case all = base;
      size_t changed = 0;
      for (const SlotId id : slots_) {
        const Slot& slot = harness_.space.slot(id);
        const catalog::TablePtr& table = harness_.space.owner(id).table;
        const std::vector<Value> values = non_finite_samples(slot.type, harness_.space.dialect());
        if (rank >= values.size() || !table || !table->columns[slot.column].type_known) continue;
        run(with(base, id, values[rank]));
        all = with(std::move(all), id, values[rank]);
        if (++changed > 1) run(all);
      }
    }
  }
}

void HardCases::try_all(std::span<const Value> leads, size_t budget) {
  const std::vector<Value> constants = constants_for(harness_, slots_);
  for (size_t i = 0; i < slots_.size() && !is_over_(); ++i) {
    std::vector<Value>& own = samples_.emplace_back(leads.begin(), leads.end());
    std::ranges::copy(hard_samples(harness_.space.slot(slots_[i]), constants, harness_.space.dialect(), budget),
                      std::back_inserter(own));
    own.resize(std::min(own.size(), leads.size() + budget));
    spend(32 * own.size());
  }
  const std::set<size_t> lengths = table_lengths(harness_, constants);
  const auto lengthen_all = [&](bool cheap) {
    left_ = budget / 10;
    for (const size_t rows : lengths) {
      if (cheap != (rows <= longest_cheap_table)) continue;
      if (!cheap) harness_.sandbox.set_step_budget(steps_per_row * std::max<uint64_t>(rows, 1000));
      const size_t tries = std::clamp<size_t>(longest_table / rows, 6, tables_of_a_length);
      for (size_t i = 0; i < tries && goes_on(); ++i) lengthen(rows + (i + 1) % 3, i / 3);
    }
  };
  lengthen_all(true);
  left_ = budget;
  for (const Case& base : bases_) {
    if (slots_.size() <= most_shifted_slots) shift_separators(base);
  }
  sweep_samples();
  left_ = budget;
  for (size_t i = 0; i < budget / 4 && !slots_.empty() && goes_on(); ++i) bisect();
  lengthen_all(false);
}

/// Two texts that are joined give the same as two others, if a separator moves from the end of one into the next.
void HardCases::shift_separators(const Case& base) {
  for (const SlotId first : slots_) {
    for (const SlotId second : slots_) {
      const Slot& slot = harness_.space.slot(first);
      if (first == second || slot.input != harness_.space.slot(second).input || !goes_on()) continue;
      std::vector<Value> separators{Value::text("")};
      std::ranges::copy_if(slot.hints, std::back_inserter(separators),
                           [](const Value& hint) { return hint.kind() == TypeKind::Text; });
      for (const Value& separator : separators) {
        const std::string between(separator.as_text());
        Case values = base;
        for (const SlotId id : slots_) {
          const Slot& other = harness_.space.slot(id);
          if (other.input == slot.input) continue;
          if (other.family_id == slot.family_id) values = with(std::move(values), id, Value::text("1"));
          if (other.family_id == harness_.space.slot(second).family_id)
            values = with(std::move(values), id, Value::text("2" + between + "3"));
        }
        run(with(with(std::move(values), first, Value::text("1" + between + "2")), second, Value::text("3")));
      }
    }
  }
}

Case HardCases::mixed() {
  Case values = rng_.pick(bases_);
  Value last;
  for (size_t i = 0; i < slots_.size(); ++i) {
    if (samples_[i].empty() || rng_.chance(20)) continue;
    // The first samples are the likeliest to matter.
    Value value = samples_[i][rng_.below(1 + rng_.below(samples_[i].size()))];
    if (last.kind() == value.kind() && rng_.chance(25)) {
      const std::vector<Value> near = neighbours(last);
      value = near.empty() || rng_.chance(20) ? last : rng_.pick(near);
    }
    values = with(std::move(values), slots_[i], last = value);
  }
  return values;
}

Case HardCases::alike(size_t index, const Value& value) {
  const Slot& first = harness_.space.slot(slots_[index]);
  Case values = rng_.pick(bases_);
  for (const SlotId id : slots_) {
    const Slot& slot = harness_.space.slot(id);
    if (slot.input == first.input && slot.content == first.content) values = with(std::move(values), id, value);
  }
  return values;
}

void HardCases::sweep_samples() {
  constexpr size_t ranks_on_every_base = 300;
  for (size_t rank = 0, tried = 1; tried > 0 && goes_on(); ++rank) {
    tried = 0;
    for (size_t i = 0; i < slots_.size() && goes_on(); ++i) {
      if (rank >= samples_[i].size()) continue;
      for (size_t base = 0; base < bases_.size(); ++base) {
        // A target row that is there, and one that is not.
        if (rank < ranks_on_every_base || base == 1 || base == 2 || rng_.chance(15))
          run(with(bases_[base], slots_[i], samples_[i][rank]));
      }
      if (slots_.size() > 1) run(mixed());
      if (slots_.size() > 1 && rank < ranks_on_every_base) run(alike(i, samples_[i][rank]));
      ++tried;
    }
  }
}

/// Closes in on a value at which the first program's result changes. If the second's changes beside it, and not there,
/// some step falls between the two.
void HardCases::bisect() {
  const size_t index = rng_.below(slots_.size());
  if (samples_[index].empty()) return;
  const SlotId id = slots_[index];
  const Case base = mixed();
  std::array<Value, 2> ends;
  for (Value& end : ends) end = harness_.domains.fit(id, rng_.pick(samples_[index])).value_or(Value());
  if (!halfway(ends[0], ends[1])) {
    run(base);
    return;
  }
  const std::optional<Reaction> low = run(with(base, id, ends[0]));
  const std::optional<Reaction> high = run(with(base, id, ends[1]));
  if (!low || !high || (low->tests == high->tests && (low->outcome == high->outcome || rng_.chance(70)))) return;
  const auto sign = low->tests != high->tests ? &Reaction::tests : &Reaction::outcome;
  while (true) {
    const std::optional<Value> middle = harness_.domains.fit(id, halfway(ends[0], ends[1]));
    if (!middle || *middle == ends[0] || *middle == ends[1]) return;
    const std::optional<Reaction> reaction = run(with(base, id, *middle));
    if (!reaction) return;
    ends[(*reaction).*sign == (*low).*sign ? 0 : 1] = *middle;
  }
}

/// Each column of a long table follows one pattern. A chain, in which each row names the one before, is a deep tree.
/// The first round makes one group of distinct rows, the second as many groups as rows, and later ones are random.
void HardCases::lengthen(size_t rows, size_t round) {
  enum Pattern : size_t { Rising, Constant, Chain, Pairs, Cycle, Falling, Scattered, Squares, Outlier, Sparse };
  constexpr std::array patterns{Rising, Rising,  Rising,    Constant, Constant, Chain,   Chain, Pairs,
                                Cycle,  Falling, Scattered, Squares,  Outlier,  Outlier, Sparse};
  const Slots grouped = grouping_slots(harness_);
  Case values = round < 2 ? bases_[1] : rng_.pick(bases_);
  for (size_t input = 0; input < values.size(); ++input) {
    const Input& table = harness_.space.inputs()[input];
    const bool is_read = overlap(slots_, table.columns) || overlap(grouped, table.columns) || round < 2;
    if (!table.has_free_rows() || table.changes ||
        (round < 2 ? table.written : !rng_.chance(table.written ? 15 : (is_read ? 90 : 50))))
      continue;
    const std::vector<Value> first = values[input].empty() ? harness_.plain_row(input, 0) : copy_of(values[input][0]);
    values[input].reset(first.size());
    for (size_t row = 0; row < rows; ++row) values[input].add(first);
    for (size_t column = 0; column < first.size(); ++column) {
      const SlotId id = table.columns[column];
      const auto ends_key = [&](const catalog::Key& key) {
        return !key.columns.empty() && key.columns.back() == table.table->columns[column].key;
      };
      Pattern pattern = round < 2 ? Rising : rng_.pick(patterns);
      const bool stays = contains(grouped, id) ? round == 0 || (round > 1 && rng_.chance(70))
                                               : harness_.space.slot(id).tested && rng_.chance(40);
      if (stays || !harness_.space.slot(id).live) pattern = Constant;
      if (std::ranges::any_of(table.table->keys, ends_key)) pattern = Rising;
      const Value odd = harness_.domains.draw(id, rng_);
      for (size_t row = 0; row < rows && pattern != Constant; ++row) {
        Value& cell = values[input].edit(row)[column];
        const size_t ranks[] = {
            row, 0, row - 1, row / 2, row % 3, rows - 1 - row, rng_.below(rows), row * row % 30'000};
        if (pattern == Sparse || (pattern == Chain && row == 0)) {
          if (row > 0 || pattern == Chain) cell = Value();
        } else if (pattern != Outlier || row == 0) {
          cell = pattern == Outlier ? odd : harness_.domains.plain(id, ranks[pattern]);
        }
      }
    }
  }
  run(std::move(values));
}

}  // namespace mergelint::verify
