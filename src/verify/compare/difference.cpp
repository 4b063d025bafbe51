#include "verify/compare/difference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "plan/walk.hpp"
#include "text/ranges.hpp"
#include "verify/compare/fingerprint.hpp"
#include "verify/compare/unmodelled.hpp"
#include "verify/search/literal_entries.hpp"

namespace mergelint::verify {

namespace {

/// Finds the parts of one program that the other does not have.
class Side {
 public:
  Side(const Harness& harness, size_t number, const Fingerprints& own, const Fingerprints& other, Difference& found)
      : harness_(harness), number_(number), sites_(harness.analysis.sites()), own_(own), other_(other), found_(found) {}

  void look(const Program& program) {
    for (SiteId id = 0; id < sites_.size(); ++id) {
      if (sites_[id].expr && differs(sites_[id].expr)) look_at_expr(id);
      if (sites_[id].rel && differs(sites_[id].rel)) look_at_rel(id);
    }
    for (const auto& [table_id, assignment] : assignments_of(program.statements())) {
      if (!differs(&assignment.value)) continue;
      suspect(assignment.value);
      unite(found_.focus.slots, harness_.analysis.flow(*assignment.value).reads);
      unite(found_.focus.slots, {harness_.space.inputs()[harness_.space.table(table_id)].columns[assignment.column]});
    }
    for (const plan::Statement* statement : program.statements()) {
      if (differs(statement)) look_at_statement(*statement);
    }
    std::ranges::move(entry_settings(harness_.analysis, [&](const void* entry) { return differs(entry); }),
                      std::back_inserter(found_.focus.entries));
  }

 private:
  bool differs(const void* part) const { return own_.has_part(part) && !other_.has_print(own_.of(part)); }

  void suspect(const plan::ExprPtr& expr) {
    if (const auto id = expr ? harness_.analysis.find(expr.get()) : std::nullopt) suspect(*id);
  }

  void suspect(SiteId root) {
    std::vector<SiteId> pending{root};
    while (!pending.empty()) {
      const SiteId id = pending.back();
      pending.pop_back();
      if (std::exchange(found_.suspects[id].any, true)) continue;
      const auto* logical = sites_[id].expr->as<plan::Logical>();
      for (const SiteId operand : sites_[id].operands) {
        // A shared operand of a differing AND need only be true once (of an OR, false), to expose the other operands.
        if (logical && differs(sites_[id].expr) && !differs(sites_[operand].expr)) {
          found_.suspects[operand].needs |= logical->op == plan::Logical::Op::And ? seen::yes : seen::no;
        } else {
          pending.push_back(operand);
        }
      }
    }
  }

  void look_at_expr(SiteId id) {
    const Site& site = sites_[id];
    found_.suspects[id].differs = true;
    suspect(id);
    if (site.atom) found_.focus.tests[number_].push_back(id);
    const auto operand_differs = [&](SiteId operand) {
      return differs(sites_[operand].expr) && !sites_[operand].flow.constant;
    };
    const bool is_root = std::ranges::none_of(site.operands, operand_differs);
    if (is_root && !site.flow.reads.empty()) found_.focus.roots.push_back(id);
    if (site.atom || is_root) unite(found_.focus.slots, site.flow.reads);

    for (size_t i = 1; i < site.operands.size() && site.expr->as<plan::InList>(); ++i) {
      const Site& item = sites_[site.operands[i]];
      if (item.flow.constant && differs(item.expr))
        found_.focus.aims.push_back({site.operands[0], item.flow.constants[0]});
    }
    for (size_t i = 0; i + 1 < site.operands.size() && site.expr->as<plan::Coalesce>(); ++i) {
      found_.focus.aims.push_back({site.operands[i], Value()});
    }
    if (const auto* column = site.expr->as<plan::ColumnRef>(); column && column->guessed)
      found_.guess = doubt_at(site.expr->span, "without DDL it is a guess which table {} belongs to");
    if (site.gate && site.flow.fresh) found_.false_alarm = {"which rows act depends on random values", site.expr->span};
  }

  void look_at_rel(SiteId id) {
    const plan::Rel& rel = *sites_[id].rel;
    found_.suspects[id].differs = true;
    if (const auto* set = rel.as<plan::SetOperation>(); set && set->paired_by_guess) {
      found_.guess = {"without DDL it is a guess which columns this pairs up", rel.span};
    }
    if (rel.as<plan::Project>() || rel.as<plan::Values>()) return;
    plan::for_each_expr(rel, [&](const plan::ExprPtr& expr) {
      suspect(expr);
      if (harness_.analysis.find(expr.get())) unite(found_.focus.slots, harness_.analysis.flow(*expr).reads);
    });
  }

  void look_at_statement(const plan::Statement& statement) {
    if (const auto* update = statement.as<plan::Update>()) suspect(update->where);
    if (const auto* removal = statement.as<plan::Delete>()) suspect(removal->where);
    const auto* merge = statement.as<plan::Merge>();
    if (!merge) return;
    for (const plan::Clause& clause : merge->clauses) {
      if (!differs(&clause)) continue;
      suspect(clause.guard);
      if (clause.incomplete) found_.guess = {"it is not known which columns this clause writes", clause.span};
    }
  }

  const Harness& harness_;
  size_t number_;
  const std::vector<Site>& sites_;
  const Fingerprints& own_;
  const Fingerprints& other_;
  Difference& found_;
};

/// Finds an unmodelled built-in that only one side calls. It may be equivalent, so a difference may be false.
std::optional<Doubt> unshared_builtin(const Harness& harness, const Fingerprints& before) {
  std::map<std::string_view, std::pair<unsigned, Span>> sides;
  for (const Site& site : harness.analysis.sites()) {
    const auto* call = site.as<plan::Opaque>();
    if (!call || !call->deterministic) continue;
    sides[call->name].first |= before.has_part(site.expr) ? 1U : 2U;
    sides[call->name].second = site.expr->span;
  }
  for (const auto& [name, use] : sides) {
    if (use.first != 3) return Doubt{fmt::format("{} is not modelled, and only one side calls it", name), use.second};
  }
  return std::nullopt;
}

void drop_repeats(std::vector<Focus::Settings>& entries) {
  std::set<std::vector<std::pair<SlotId, std::string>>> known;
  const auto print = [](const Focus::Setting& setting) { return std::pair(setting.slot, to_text(setting.value)); };
  std::erase_if(entries, [&](const Focus::Settings& each) { return !known.insert(transformed(each, print)).second; });
}

using FreshValues = std::map<std::pair<size_t, size_t>, std::set<uint64_t>>;

FreshValues fresh_values(const Harness& harness, const Program& program, const Fingerprints& prints) {
  FreshValues found;
  for (const auto& [table_id, set] : assignments_of(program.statements())) {
    if (harness.analysis.flow(*set.value).fresh)
      found[{harness.space.table(table_id), set.column}].insert(prints.of(set.value.get()));
  }
  return found;
}

}  // namespace

std::vector<TableAssignment> assignments_of(const std::vector<const plan::Statement*>& statements) {
  std::vector<TableAssignment> all;
  for (const plan::Statement* statement : statements) {
    const auto add = [&](const std::vector<plan::Assignment>& assignments) {
      for (const plan::Assignment& each : assignments) all.push_back({plan::target_of(*statement)->table->id, each});
    };
    if (const auto* insert = statement->as<plan::Insert>()) add(insert->assignments);
    if (const auto* update = statement->as<plan::Update>()) add(update->assignments);
    if (const auto* merge = statement->as<plan::Merge>())
      std::ranges::for_each(merge->clauses, add, &plan::Clause::assignments);
  }
  return all;
}

Difference find_difference(const Harness& harness, const Program& before, const Program& after) {
  const Fingerprints first(before);
  const Fingerprints second(after);
  Difference found{.none = first.whole() == second.whole(), .suspects = Suspects(harness.analysis.sites().size())};
  found.false_alarm = unshared_builtin(harness, first);
  Side(harness, 0, first, second, found).look(before);
  Side(harness, 1, second, first, found).look(after);
  drop_repeats(found.focus.entries);
  found.unseen = unshared_syntax(before, after, found.none);

  found.fresh_columns.resize(harness.space.inputs().size());
  const FreshValues others = fresh_values(harness, after, second);
  for (const auto& [column, values] : fresh_values(harness, before, first)) {
    const auto same = others.find(column);
    if (same != others.end() && same->second == values) found.fresh_columns[column.first].push_back(column.second);
  }
  return found;
}

}  // namespace mergelint::verify
