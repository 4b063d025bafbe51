#include "verify/search/literal_entries.hpp"

#include <algorithm>
#include <unordered_set>

#include "plan/walk.hpp"

namespace mergelint::verify {
namespace {

bool is_equality(const plan::Expr& test) {
  const auto* comparison = test.as<plan::Compare>();
  return comparison && plan::is_equality(comparison->op);
}

class EntryReader {
 public:
  explicit EntryReader(const InputAnalysis& analysis) : analysis_(analysis), sites_(analysis.sites()) {}

  void add_row(const std::vector<plan::ExprPtr>& cells) {
    for (const plan::ExprPtr& cell : cells) {
      const std::optional<SiteId> id = analysis_.find(cell.get());
      if (id && sites_[*id].flow.constant) row_of_[*id] = entries_.size();
    }
    entries_.emplace_back();
  }

  void add_arm(const plan::Case::Arm& arm) {
    Focus::Settings& settings = entries_.emplace_back();
    for (const plan::ExprPtr& test : plan::conjuncts(arm.when)) {
      if (!is_equality(*test) && !test->as<plan::InList>()) continue;
      const std::vector<SiteId>& sides = sites_[*analysis_.find(test.get())].operands;
      for (size_t side = 0; side < 2 && sides.size() > 1; ++side) add(settings, sides[side], sides[1 - side]);
    }
  }

  std::vector<Focus::Settings> finish() && {
    for (const Site& site : sites_) {
      if (row_of_.empty() || !site.expr || !is_equality(*site.expr)) continue;
      for (size_t side = 0; side < 2; ++side) follow(site.operands[side], site.operands[1 - side]);
    }
    std::erase_if(entries_, [](const Focus::Settings& settings) { return settings.empty(); });
    return std::move(entries_);
  }

 private:
  void add(Focus::Settings& settings, SiteId constant, SiteId other) const {
    if (!sites_[constant].flow.constant) return;
    for (const SlotId id : sites_[other].flow.carriers) settings.push_back({id, sites_[constant].flow.constants[0]});
  }

  /// Traces one side of an equality back to the wanted literal rows, and notes what the other side must hold.
  void follow(SiteId side, SiteId other) {
    if (sites_[other].flow.carriers.empty()) return;
    std::unordered_set<SiteId> seen{side};
    for (std::vector<SiteId> pending{side}; !pending.empty();) {
      const SiteId id = pending.back();
      pending.pop_back();
      if (const auto row = row_of_.find(id); row != row_of_.end()) add(entries_[row->second], id, other);
      std::ranges::copy_if(sites_[id].operands, std::back_inserter(pending),
                           [&](SiteId operand) { return seen.insert(operand).second; });
    }
  }

  const InputAnalysis& analysis_;
  const std::vector<Site>& sites_;
  std::vector<Focus::Settings> entries_;
  /// Maps each constant cell of a wanted row to the index of its entry.
  std::unordered_map<SiteId, size_t> row_of_;
};

}  // namespace

std::vector<Focus::Settings> entry_settings(const InputAnalysis& analysis,
                                            const std::function<bool(const void*)>& is_wanted) {
  EntryReader reader(analysis);
  for (const Site& site : analysis.sites()) {
    if (const auto* values = site.as<plan::Values>()) {
      for (const std::vector<plan::ExprPtr>& row : values->rows) {
        if (is_wanted(&row)) reader.add_row(row);
      }
    } else if (const auto* project = site.as<plan::Project>()) {
      if (is_wanted(site.rel)) reader.add_row(project->values);
    } else if (const auto* choice = site.as<plan::Case>()) {
      for (const plan::Case::Arm& arm : choice->arms) {
        if (is_wanted(&arm)) reader.add_arm(arm);
      }
    }
  }
  return std::move(reader).finish();
}

}  // namespace mergelint::verify
