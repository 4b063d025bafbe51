#include "verify/search/explorer.hpp"

#include <algorithm>
#include <array>

#include "verify/search/passing_case.hpp"

namespace mergelint::verify {

namespace {

constexpr size_t attempts_per_case = 200;
constexpr size_t most_retries = 4;
constexpr size_t max_corpus = 400;
constexpr size_t max_split = 40;
/// A case with more rows in a table is kept in the corpus only if it adds coverage.
constexpr size_t usual_rows = 8;

/// A factor on the cost of a case, for plans too large for the processor's caches.
uint64_t slowdown(const Harness& harness) {
  constexpr size_t sites_in_cache = 25'000;
  return std::min<uint64_t>(1 + harness.analysis.sites().size() / sites_in_cache, 4);
}

/// One matching row everywhere; that with empty targets; only targets; and no rows at all. Then the first two again,
/// with values that pass the filters.
std::vector<Case> starting_cases(Harness& harness) {
  const auto without = [&](Case values, bool targets) {
    for (size_t i = 0; i < values.size(); ++i) {
      const Input& input = harness.space.inputs()[i];
      if (input.has_free_rows() && input.written == targets) values[i].reset(input.columns.size());
    }
    return values;
  };
  const Case plain = harness.plain_case();
  std::vector<Case> cases{plain, without(plain, true), without(plain, false), without(without(plain, true), false)};
  if (const std::optional<Case> passing = passing_case(harness))
    cases.insert(cases.end(), {without(*passing, true), *passing});
  return cases;
}

}  // namespace

Explorer::Explorer(Harness& harness, Focus focus, size_t cases, uint64_t work_per_case)
    : harness_(harness),
      focus_(std::move(focus)),
      most_work_(std::clamp<uint64_t>(cases, 1000, UINT32_MAX) * work_per_case / slowdown(harness)),
      mutator_(harness, focus_.slots, rng_),
      sweep_(harness, focus_, mutator_, rng_),
      seeds_(starting_cases(harness)) {
  const std::vector<Site>& sites = harness.analysis.sites();
  for (SiteId id = 0; id < sites.size(); ++id) {
    const Site& site = sites[id];
    if (site.rel || (site.gate && site.atom)) milestones_.push_back(id);
    if (!site.atom || (site.flow.reads.empty() && !site.flow.counts)) continue;
    tests_.push_back(id);
    if (site.gate) gates_.push_back(id);
    const bool focused =
        std::ranges::any_of(focus_.tests, [&](const auto& own) { return std::ranges::binary_search(own, id); });
    const size_t weight = (focused ? 4 : 1) * (site.gate ? 2 : 1);
    branch_goals_.push_back({id, seen::yes, 30 * weight});
    branch_goals_.push_back({id, seen::no, 10 * weight});
    if (!site.expr->as<plan::IsNull>()) branch_goals_.push_back({id, seen::null, 2 * weight});
    if (!site.expr->as<plan::Compare>()) continue;
    for (const Seen order : {seen::less, seen::equal, seen::greater}) branch_goals_.push_back({id, order, 4 * weight});
  }
}

const Case* Explorer::next() {
  for (size_t attempt = 0; attempt < attempts_per_case && !is_out_of_work(); ++attempt) {
    make(pending_);
    if (!harness_.repair(pending_, rng_)) continue;
    harness_.coverage.begin_case();
    return &pending_;
  }
  return nullptr;
}

void Explorer::make(Case& values) {
  if (retry_seed(values)) return;
  retries_left_ = made_ < seeds_.size() ? most_retries : 0;
  if (made_ < seeds_.size() || corpus_.empty()) {
    values = seeds_[made_++ % seeds_.size()];
    return;
  }
  if (!sweep_.is_done() && rng_.chance(40)) return sweep_.next(values);
  if (rng_.chance(has_changed_rows_ ? 35 : 25) && pursue_branch(values)) return;
  if (!split_.empty() && rng_.chance(35)) return expose(rng_.pick(split_), values);
  if (rng_.chance(15) && revisit_focus(values)) return;
  if (!focus_.aims.empty() && rng_.chance(15) && pursue_aim(values)) return;
  vary(values);
}

void Explorer::vary(Case& values) {
  const bool goes_on = latest_.rows <= usual_rows && latest_.progress * 4 >= best_progress_ * 3 && rng_.chance(45);
  const Entry& from = goes_on ? latest_ : pick_entry();
  values = from.values;
  if (const Flow* cause = rng_.chance(has_changed_rows_ ? 20 : 70) ? cause_of_failure(from) : nullptr)
    return mutator_.perturb(values, *cause);
  const size_t roll = rng_.below(100);
  if (roll < (has_changed_rows_ ? 25U : 75U)) {
    unblock(from, values);
  } else if (rng_.chance(8)) {
    absorb(from, values);
    if (rng_.chance(60)) mutator_.mutate(values);
  } else if (rng_.chance(25)) {
    mutator_.rotate(values);
  } else {
    for (size_t changes = 1 + rng_.below(5) / 2; changes > 0; --changes) mutator_.mutate(values);
  }
}

bool Explorer::pursue_aim(Case& values) {
  const Focus::Aim& aim = rng_.pick(focus_.aims);
  const Entry* from = pick_entry_reaching(aim.expr);
  if (!from) return false;
  values = from->values;
  mutator_.aim(values, from->hits, aim.expr, aim.value);
  return true;
}

const Explorer::Entry& Explorer::pick_entry() {
  const auto worth = [](const Entry& entry) { return entry.rows > usual_rows ? 0 : entry.progress + 1; };
  const Entry* best = &rng_.pick(corpus_);
  for (size_t rivals = best->rows > usual_rows ? 3 : rng_.below(4); rivals > 0; --rivals) {
    const Entry& rival = rng_.pick(corpus_);
    if (worth(rival) > worth(*best)) best = &rival;
  }
  return *best;
}

const Explorer::Entry* Explorer::pick_entry_reaching(SiteId id) {
  if (latest_.hits.bits[id] != 0 && latest_.rows <= usual_rows && rng_.chance(25)) return &latest_;
  for (size_t attempt = 0; attempt < 4; ++attempt) {
    const Entry& entry = pick_entry();
    if (entry.hits.bits[id] != 0) return &entry;
  }
  const size_t start = rng_.below(corpus_.size());
  for (size_t i = 0; i < corpus_.size(); ++i) {
    const Entry& entry = corpus_[(start + i) % corpus_.size()];
    if (entry.hits.bits[id] != 0) return &entry;
  }
  return nullptr;
}

bool Explorer::pursue_branch(Case& values) {
  std::erase_if(branch_goals_, [&](const BranchGoal& goal) {
    return goal.tries_left == 0 || (harness_.coverage.counted(goal.test) & goal.bit) != 0;
  });
  BranchGoal* chosen = nullptr;
  for (size_t attempt = 0; attempt < 4 && !branch_goals_.empty(); ++attempt) {
    BranchGoal& goal = branch_goals_[rng_.below(branch_goals_.size())];
    if (harness_.coverage.tried(goal.test) == 0) continue;
    if (!chosen || goal.tries_left > chosen->tries_left) chosen = &goal;
  }
  const Entry* from = chosen ? pick_entry_reaching(chosen->test) : nullptr;
  if (!from) return false;
  --chosen->tries_left;
  values = from->values;
  mutator_.steer(values, from->hits, chosen->test, chosen->bit);
  return true;
}

/// Steers again at a test in which the programs differ: covering it once is not enough, as its effect may be masked.
bool Explorer::revisit_focus(Case& values) {
  const std::vector<SiteId>& tests = rng_.pick(focus_.tests);
  if (tests.empty()) return false;
  const SiteId test = rng_.pick(tests);
  const Entry* from = pick_entry_reaching(test);
  if (!from) return false;
  constexpr std::array<Seen, 5> answers{seen::yes, seen::no, seen::null, seen::equal, seen::equal};
  values = from->values;
  mutator_.steer(values, from->hits, test, rng_.pick(answers));
  return true;
}

/// Tries to flip a filter that gave only one answer on this case, usually one that let no row through.
void Explorer::unblock(const Entry& from, Case& values) {
  const Seen wanted = rng_.chance(70) ? seen::yes : seen::no;
  std::vector<SiteId> candidates;
  for (const SiteId id : gates_) {
    if (from.hits.bits[id] != 0 && (from.hits.bits[id] & wanted) == 0) candidates.push_back(id);
  }
  if (candidates.empty()) return mutator_.mutate(values);
  mutator_.steer(values, from.hits, rng_.pick(candidates), wanted);
}

/// Tries to flip some other test, which may be masking the disagreement between the programs' tests.
void Explorer::expose(const Entry& from, Case& values) {
  values = from.values;
  std::vector<SiteId> reached;
  std::ranges::copy_if(tests_, std::back_inserter(reached), [&](SiteId id) { return from.hits.bits[id] != 0; });
  const size_t roll = rng_.below(100);
  if (rng_.chance(50)) mutator_.contrast(values);
  if (reached.empty() || roll < 35) return mutator_.mutate(values);
  if (roll < 60) return unblock(from, values);
  constexpr std::array<Seen, 3> answers{seen::yes, seen::no, seen::null};
  const SiteId test = rng_.pick(reached);
  mutator_.steer(values, from.hits, test, rng_.pick(answers));
}

/// What the expression at which the case failed reads; null if it did not fail, or not by its rows.
const Flow* Explorer::cause_of_failure(const Entry& entry) const {
  if (!entry.failure) return nullptr;
  for (const Site& site : harness_.analysis.sites()) {
    if (site.expr && site.expr->span == entry.failure && !site.flow.reads.empty()) return &site.flow;
  }
  return nullptr;
}

/// The last starting case again, with NULLs where it failed, since a NULL converts to anything.
bool Explorer::retry_seed(Case& values) {
  const Flow* cause = retries_left_ > 0 ? cause_of_failure(latest_) : nullptr;
  if (!cause) return false;
  values = latest_.values;
  bool is_changed = false;
  for (const SlotId id : cause->reads) {
    const Slot& slot = harness_.space.slot(id);
    if (slot.not_null || !slot.children.empty() || mutator_.meaning_in(values, id).is_null()) continue;
    mutator_.put(values, id, Value(), Mutator::Reach::AllRows);
    is_changed = true;
  }
  retries_left_ = is_changed ? retries_left_ - 1 : 0;
  return is_changed;
}

/// Starts from the rows that the statements themselves wrote, whose hashes and computed keys match.
void Explorer::absorb(const Entry& from, Case& values) const {
  for (size_t i = 0; i < values.size(); ++i) {
    const Input& input = harness_.space.inputs()[i];
    const engine::VersionPtr version = input.written && !input.created ? from.after.find(input.name) : nullptr;
    if (!version || version->row_count() > usual_rows) continue;
    values[i] = version->rows();
    for (size_t row = 0; row < values[i].size(); ++row) {
      for (size_t column = 0; column < input.columns.size(); ++column) {
        Value& cell = values[i].edit(row)[column];
        // Replace generated values, such as UUIDs, since the next run would generate the same ones and collide.
        if (harness_.space.slot(input.columns[column]).drawn) cell = harness_.domains.plain(input.columns[column], row);
        // A column without DDL stores values uncast, so fit them to its slot.
        if (cell.is_null() || input.table->columns[column].type.kind != TypeKind::Unknown) continue;
        cell = harness_.domains.fit(input.columns[column], cell).value_or(Value());
      }
    }
  }
}

void Explorer::learn(Feedback feedback) {
  bool is_new = harness_.coverage.end_case(feedback.counts);
  for (const uint64_t each : feedback.events) is_new = events_.insert(each).second || is_new;

  spend(8 * pending_.size() + harness_.analysis.sites().size() / 4);
  latest_.values = pending_;
  latest_.hits = harness_.coverage.hits();
  latest_.after = std::move(feedback.after);
  latest_.rows = longest_input(pending_);
  latest_.progress = feedback.acts.empty() ? 0 : 3;
  for (const SiteId id : milestones_) latest_.progress += (latest_.hits.bits[id] & seen::yes) != 0 ? 1 : 0;
  latest_.failure = feedback.failure;
  if (!feedback.counts) latest_.progress /= 2;
  has_changed_rows_ = has_changed_rows_ || (feedback.counts && !feedback.acts.empty());

  if (latest_.progress > best_progress_) is_new = true;
  best_progress_ = std::max(best_progress_, latest_.progress);
  if (is_new || corpus_.empty()) keep(corpus_, max_corpus);
  if (feedback.counts && latest_.rows <= usual_rows) {
    keep_if_split(feedback.acts);
    // Queries write nothing, so for them any case that runs counts as having acted. So does the first case, whose rows
    // are alike and may pass no test for a change.
    if (std::ranges::none_of(harness_.space.inputs(), &Input::written) ||
        (corpus_.size() == 1 && feedback.acts.empty()))
      feedback.acts.push_back(0);
    sweep_.offer(pending_, latest_.hits, feedback.acts);
  }
}

void Explorer::keep(std::vector<Entry>& entries, size_t most) {
  if (entries.size() < most) {
    entries.push_back(latest_);
  } else {
    entries[rng_.below(most)] = latest_;
  }
}

void Explorer::keep_if_split(std::span<const uint64_t> acts) {
  const auto answers = [&](const std::vector<SiteId>& tests) {
    Seen bits = 0;
    size_t passes = 0;
    for (const SiteId id : tests) {
      bits |= latest_.hits.bits[id];
      passes += harness_.coverage.passes(latest_.hits, id);
    }
    return std::pair(bits & (seen::yes | seen::no | seen::null), passes);
  };
  // If only one program has a test, the programs disagree wherever that test is not true.
  const auto first = answers(focus_.tests[0]);
  const auto second = answers(focus_.tests[1]);
  const bool one_sided = focus_.tests[0].empty() || focus_.tests[1].empty();
  if (one_sided ? ((first.first | second.first) & ~seen::yes) == 0 : first == second) return;
  uint64_t kind = mix_bits(static_cast<uint64_t>(first.first) << 8U | static_cast<uint64_t>(second.first));
  for (const uint64_t act : acts) kind = mix_bits(kind ^ act);
  sweep_.offer_split(pending_, kind);
  uint64_t hits = 0;
  for (const SiteId id : milestones_) hits = hits * 131 + latest_.hits.bits[id];
  if (split_hits_.insert(hits).second) keep(split_, max_split);
}

}  // namespace mergelint::verify
