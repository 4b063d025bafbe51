#include "analysis/keys/block.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/keys/node_facts.hpp"
#include "analysis/names.hpp"
#include "analysis/source_shape.hpp"
#include "plan/constants.hpp"
#include "plan/walk.hpp"
#include "text/overloaded.hpp"
#include "text/ranges.hpp"

namespace mergelint::analysis::keys {
namespace {

using plan::ColumnId;
using plan::Rel;
using JoinKind = plan::Join::Kind;

bool is_filter(const plan::Join::Step& step) { return step.kind == JoinKind::Semi || step.kind == JoinKind::Anti; }

std::vector<ColumnId> columns_of(Input input) {
  const auto* join = input.rel->as<plan::Join>();
  if (!join || input.steps >= join->steps.size()) return input.rel->columns;
  std::vector<ColumnId> columns = join->first->columns;
  for (const plan::Join::Step& step : std::span(join->steps).first(input.steps)) {
    if (!is_filter(step)) columns.insert(columns.end(), step.right->columns.begin(), step.right->columns.end());
  }
  return columns;
}

class Builder {
 public:
  Builder(const plan::Statement& statement, Terms& terms) : statement_(statement), terms_(terms) {}

  Block build(Input input) {
    const auto* join = input.rel->as<plan::Join>();
    block_.subject = join ? add_join(*input.rel, *join, input.steps) : add(*input.rel);
    block_.outputs = terms_of(columns_of(input));
    return std::move(block_);
  }

  Block build(const Rel& rel, std::span<const plan::ExprPtr> values) {
    block_.subject = add(rel);
    block_.outputs = terms_of(values);
    return std::move(block_);
  }

  Block build_merge(std::span<const plan::ExprPtr> guards) {
    const plan::Merge& merge = *statement_.as<plan::Merge>();
    add(*merge.target.scan);
    block_.keys.clear();
    block_.subject = add(*merge.source);
    add_conditions(merge.on);
    if (!guards.empty()) block_.conditions.push_back(terms_.any_of(terms_of(guards)));
    return std::move(block_);
  }

 private:
  Range add(const Rel& rel) {
    return std::visit(Overloaded{
                          [&](const plan::Scan&) { return add_scan(rel); },
                          [&](const plan::Values& values) { return add_values(rel, values); },
                          [&](const plan::Shared& shared) { return add_shared(rel, *shared.definition); },
                          [&](const plan::Filter& filter) { return add_filter(filter); },
                          [&](const plan::Project& project) { return add_project(rel, project); },
                          [&](const plan::Join& join) { return add_join(rel, join, SIZE_MAX); },
                          [&](const plan::Group& group) { return add_group(rel, group); },
                          [&](const plan::Window& window) { return add_window(rel, window); },
                          [&](const plan::Distinct& distinct) { return add_distinct(rel, add(*distinct.input)); },
                          [&](const plan::SetOperation& set) { return add_set(rel, set); },
                          [&](const plan::Sort& sort) { return add_sort(rel, sort); },
                          [&](const plan::Expand& expand) { return add_expand(rel, expand); },
                          [&](const plan::Recursion& recursion) { return add_recursion(rel, recursion); },
                          [&](const plan::Previous&) { return add_member({.rel = &rel}); },
                      },
                      rel.node);
  }

  TermId term_of(ColumnId id) {
    const auto found = defined_.find(id);
    return found == defined_.end() ? terms_.column(id) : found->second;
  }

  TermId term_of(const plan::Expr& expr, bool trusts_guesses = true) {
    return terms_.of(expr, [this](ColumnId id) { return term_of(id); }, trusts_guesses);
  }

  std::vector<TermId> terms_of(std::span<const ColumnId> columns) {
    return transformed(columns, [&](ColumnId id) { return term_of(id); });
  }

  std::vector<TermId> terms_of(std::span<const plan::ExprPtr> exprs, bool trusts_guesses = true) {
    return transformed(exprs, [&](const plan::ExprPtr& expr) { return term_of(*expr, trusts_guesses); });
  }

  /// A column that a node computes from several rows.
  TermId new_column(ColumnId id) {
    block_.homes[terms_.column(id)] = Block::mixed;
    return terms_.column(id);
  }

  void add_conditions(const plan::ExprPtr& condition) {
    for (const TermId term : terms_of(plan::conjuncts(condition))) block_.conditions.push_back(term);
  }

  Range add_member(Member member) {
    const size_t index = block_.members.size();
    if (!member.rel->as<plan::Join>()) member.columns = member.rel->columns;
    for (const ColumnId id : member.columns) block_.homes[terms_.column(id)] = index;
    block_.members.push_back(std::move(member));
    return {index, index + 1};
  }

  Range add_nested(Input input) {
    return add_member(
        {.kind = Member::Kind::Nested, .rel = input.rel, .columns = columns_of(input), .inputs = {input}});
  }

  Range add_key(Range rows, std::vector<TermId> key, std::string text, Span span, bool nulls_repeat = false) {
    block_.keys.push_back(
        {.rows = rows, .terms = std::move(key), .nulls_repeat = nulls_repeat, .fact = {std::move(text), span}});
    return rows;
  }

  Range add_scan(const Rel& rel) {
    const Range rows = add_member({.kind = Member::Kind::Table, .rel = &rel});
    add_table_facts(block_, terms_, rel, rows);
    return rows;
  }

  Range add_values(const Rel& rel, const plan::Values& values) {
    if (values.rows.size() != 1) {
      return add_member({.kind = Member::Kind::Literal, .rel = &rel, .fact = {"the literal rows differ", rel.span}});
    }
    const Range rows = add_member({.rel = &rel});
    define(rel, rows, values.rows.front());
    return add_key(rows, {}, "this is one row", rel.span);
  }

  Range add_shared(const Rel& rel, const plan::Definition& definition) {
    if (definition.correlated) return add_member({.rel = &rel});
    return add_member({.kind = Member::Kind::Nested, .rel = &rel, .inputs = {{definition.query.get()}}});
  }

  Range add_filter(const plan::Filter& filter) {
    const Range rows = add(*filter.input);
    add_conditions(filter.condition);
    return rows;
  }

  /// Defines the node's first columns as these values, and returns their terms.
  std::vector<TermId> define(const Rel& rel, Range rows, const std::vector<plan::ExprPtr>& values) {
    std::vector<TermId> result = terms_of(values);
    for (size_t i = 0; i < result.size(); ++i) defined_[rel.columns[i]] = result[i];
    Computed computed{rows, result, &rel};
    std::erase_if(computed.terms, [&](TermId term) { return terms_[term].kind == Term::Kind::Column; });
    block_.computed.push_back(std::move(computed));
    return result;
  }

  Range add_project(const Rel& rel, const plan::Project& project) {
    const Range rows = add(*project.input);
    define(rel, rows, project.values);
    return rows;
  }

  void make_optional(Range side, Range other_side, const plan::Join::Step& step) {
    std::vector<TermId> conditions = terms_of(plan::conjuncts(step.condition), false);
    Member& member = block_.members[side.begin];
    member.optional = true;
    member.full = step.kind == JoinKind::Full;
    member.other_side = other_side;
    member.conditions = std::move(conditions);
  }

  /// A RIGHT or FULL join makes everything to its left optional, so all of that becomes one member.
  void add_reversed_step(Input before, const plan::Join::Step& step) {
    if (step.lateral) {
      add_member({.rel = before.rel, .columns = columns_of({before.rel, before.steps + 1})});
      return;
    }
    const Range right = step.kind == JoinKind::Full ? add_nested({step.right.get()}) : add(*step.right);
    const Range left = add_nested(before);
    make_optional(left, right, step);
    if (step.kind == JoinKind::Full) make_optional(right, left, step);
  }

  Range add_join(const Rel& rel, const plan::Join& join, size_t step_count) {
    const std::span steps = std::span(join.steps).first(std::min(step_count, join.steps.size()));
    const size_t begin = block_.members.size();
    size_t next = steps.size();
    while (next > 0 && !keeps_right_rows(steps[next - 1])) --next;
    if (next == 0) {
      add(*join.first);
    } else {
      add_reversed_step({&rel, next - 1}, steps[next - 1]);
    }
    for (const plan::Join::Step& step : steps.subspan(next)) {
      if (is_filter(step)) continue;
      const Range left{begin, block_.members.size()};
      const bool nested = step.lateral || step.kind == JoinKind::Left;
      const Range right = nested ? add_nested({step.right.get()}) : add(*step.right);
      if (step.lateral) {
        block_.members[right.begin].lateral = true;
        block_.members[right.begin].other_side = left;
      }
      if (step.kind == JoinKind::Left) {
        make_optional(right, left, step);
      } else {
        add_conditions(step.condition);
      }
    }
    return {begin, block_.members.size()};
  }

  Range add_grouping_sets(const Rel& rel, const plan::Group& group) {
    const Range rows = add_member({.rel = &rel});
    const auto has_every_key = [&](const std::vector<size_t>& set) {
      for (size_t key = 0; key < group.keys.size(); ++key) {
        if (std::ranges::count(set, key) == 0) return false;
      }
      return true;
    };
    const auto full_sets = std::ranges::count_if(group.sets, has_every_key);
    if (full_sets > 1) return rows;
    add_key(rows, terms_of(std::span(rel.columns).first(group.keys.size())),
            "only one grouping set gives rows without a NULL", rel.span, true);
    // A query that calls GROUPING() may filter on it to keep one grouping set, so its grain is unknown.
    const auto tells_sets_apart = [](const plan::AggregateCall& call) { return call.name.starts_with("grouping"); };
    if (full_sets == 1 && std::ranges::none_of(group.calls, tells_sets_apart)) {
      block_.keys.back().kind = Key::Kind::GroupBy;
      block_.keys.back().rel = &rel;
    }
    return rows;
  }

  Range add_group(const Rel& rel, const plan::Group& group) {
    if (!group.sets.empty()) return add_grouping_sets(rel, group);
    if (group.keys.empty()) {
      return add_key(add_member({.rel = &rel}), {}, "an aggregate without GROUP BY gives one row", rel.span);
    }
    const Range rows = add(*group.input);
    Key key{.kind = Key::Kind::GroupBy, .rows = rows, .terms = define(rel, rows, group.keys), .rel = &rel};
    key.fact = {fmt::format("GROUP BY keeps one row per {}", listed(names_of(statement_, group.keys))), rel.span};
    for (size_t i = 0; i < group.calls.size(); ++i) {
      for (const TermId argument : terms_of(group.calls[i].arguments)) key.measures.push_back(argument);
      block_.computed.back().terms.push_back(new_column(rel.columns[group.keys.size() + i]));
    }
    block_.keys.push_back(std::move(key));
    return rows;
  }

  Range add_window(const Rel& rel, const plan::Window& window) {
    const Range rows = add(*window.input);
    Computed computed{rows, {}, &rel};
    for (size_t i = 0; i < window.calls.size(); ++i) {
      computed.terms.push_back(new_column(rel.columns[window.input->columns.size() + i]));
      const plan::WindowCall& call = window.calls[i];
      const WindowTerms terms{rel,
                              call,
                              rows,
                              terms_of(call.partition_by),
                              terms_of(transformed(call.order_by, &plan::SortKey::value)),
                              computed.terms.back()};
      const bool picks =
          call.kind == plan::WindowCall::Kind::FirstValue || call.kind == plan::WindowCall::Kind::LastValue;
      if (picks && !computed.pick) {
        computed.pick = &call;
        computed.partition = terms_of(call.partition_by);
      }
      add_window_facts(block_, statement_, terms);
    }
    block_.computed.push_back(std::move(computed));
    return rows;
  }

  Range add_distinct(const Rel& rel, Range rows) {
    add_key(rows, terms_of(rel.columns), "DISTINCT keeps one of the rows that agree on every column", rel.span);
    block_.keys.back().kind = Key::Kind::Distinct;
    block_.keys.back().rel = &rel;
    return rows;
  }

  Range add_set(const Rel& rel, const plan::SetOperation& set) {
    Member member{.rel = &rel, .fact = {"no two branches of the union hold the same key", rel.span}};
    if (!set.paired_by_guess) {
      member.kind = Member::Kind::Nested;
      const size_t contributing = set.op == plan::SetOperation::Op::Union ? set.inputs.size() : 1;
      for (size_t i = 0; i < contributing; ++i) member.inputs.push_back({set.inputs[i].get()});
    }
    const Range rows = add_member(std::move(member));
    if (set.all || set.paired_by_guess) return rows;
    return add_key(rows, terms_of(rel.columns), "a set operation without ALL leaves no row twice", rel.span);
  }

  Range add_sort(const Rel& rel, const plan::Sort& sort) {
    const Range rows = add(*sort.input);
    const std::optional<Value> limit = sort.limit ? constant_value(*sort.limit, statement_.dialect) : std::nullopt;
    const bool one_row = limit && (*limit == Value::integer(0) || *limit == Value::integer(1)) && !sort.with_ties;
    return one_row ? add_key(rows, {}, "the limit keeps one row", rel.span) : rows;
  }

  Range add_expand(const Rel& rel, const plan::Expand& expand) {
    const Range rows = add_member({.kind = Member::Kind::Expansion, .rel = &rel});
    const auto add_place = [&](size_t position) {
      add_key(rows, {terms_.column(rel.columns[position])}, "each element has a place of its own", rel.span, true);
    };
    if (expand.kind == plan::Expand::Kind::Series) add_place(0);
    if (expand.kind == plan::Expand::Kind::Unnest) add_place(1);
    if (expand.kind == plan::Expand::Kind::Flatten &&
        constant_value(*expand.arguments[3], statement_.dialect) == Value::boolean(false)) {
      for (const size_t key_path_or_index : {1, 2, 3}) add_place(key_path_or_index);
    }
    return rows;
  }

  Range add_recursion(const Rel& rel, const plan::Recursion& recursion) {
    const Range rows = add_member({.rel = &rel});
    return recursion.all ? rows : add_key(rows, terms_of(rel.columns), "UNION leaves no row twice", rel.span);
  }

  const plan::Statement& statement_;
  Terms& terms_;
  Block block_;
  std::unordered_map<ColumnId, TermId> defined_;
};

}  // namespace

Block make_block(const plan::Statement& statement, Terms& terms, Input input) {
  return Builder(statement, terms).build(input);
}

Block make_block(const plan::Statement& statement, Terms& terms, const Rel& rel,
                 std::span<const plan::ExprPtr> values) {
  return Builder(statement, terms).build(rel, values);
}

Block make_merge_block(const plan::Statement& statement, Terms& terms, std::span<const plan::ExprPtr> guards) {
  return Builder(statement, terms).build_merge(guards);
}

}  // namespace mergelint::analysis::keys
