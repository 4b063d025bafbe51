#include <fmt/format.h>

#include <optional>
#include <unordered_map>
#include <variant>

#include "analysis/copies.hpp"
#include "analysis/expression.hpp"
#include "analysis/naming_hints.hpp"
#include "analysis/source_shape.hpp"
#include "lint/key_finding.hpp"
#include "lint/row_faults.hpp"
#include "lint/spelling.hpp"
#include "lint/witness.hpp"
#include "syntax/scan/scanner.hpp"

namespace mergelint::rules::same_value_twice {
namespace {

/// An item of a select list, or an assignment.
struct Item {
  std::string_view name;
  plan::ExprPtr value;
  /// The column that a select item makes, or the index of the target's that an assignment fills.
  std::variant<plan::ColumnId, size_t> place;
};

std::optional<size_t> stored_in(const lint::Context& context, const Item& item) {
  const auto* made = std::get_if<plan::ColumnId>(&item.place);
  return made ? analysis::stored_from(context.lineage(), *made) : std::get<size_t>(item.place);
}

struct List {
  std::vector<Item> items;
  /// The columns that an item could read.
  std::vector<plan::ColumnId> visible;
};

/// A name in the value that belongs to `own`, and what `copy` would read in its place.
struct Slip {
  Span written;
  std::string meant;
};

std::optional<Slip> slip_in(const lint::Context& context, const List& list, const Item& own, const Item& copy) {
  if (analysis::names_first_write(copy.name) || analysis::names_last_write(copy.name)) return std::nullopt;
  const bool reads_field = analysis::path_read(*copy.value).has_value();
  const std::vector<syntax::Token> tokens = syntax::scan(copy.value->span, context.dialect());
  for (size_t i = 0; i + 1 < tokens.size(); ++i) {
    const syntax::Token& token = tokens[i];
    if (tokens[i + 1].spells(".")) continue;
    const std::optional<analysis::Sibling> meant = analysis::sibling_of(token.span.text(), own.name, copy.name);
    if (!meant) continue;
    // Nothing lists a document's fields, so there only a word too many gives the copy away.
    if (reads_field && meant->drops_word) return Slip{token.span, meant->words};
    for (const plan::ColumnId id : list.visible) {
      const std::string& name = context.column(id).name;
      const bool is_copy_itself = analysis::same_words(name, copy.name);
      if (!is_copy_itself && analysis::same_words(name, meant->words)) return Slip{token.span, name};
    }
  }
  return std::nullopt;
}

void report(const lint::Context& context, const Item& own, const Item& copy, const Slip& slip,
            lint::Findings& findings) {
  const std::optional<size_t> second = stored_in(context, copy);
  if (!second) return;
  lint::Finding finding{.message = fmt::format("{} gets the value of {} in the load of {}", copy.name, own.name,
                                               lint::target_name(context)),
                        .notes = {{fmt::format("{} has the same expression", own.name), own.value->span}},
                        .help = fmt::format("read {} here", slip.meant)};
  lint::point_at(context, slip.written, fmt::format("by its name, this belongs to {}", own.name), finding);
  const std::optional<size_t> first = stored_in(context, own);
  if (first && first != second) {
    const auto holds = [&](verify::Trial& trial) {
      const verify::Run& run = trial.first();
      return !run.result.error && run.after.size() == 1 && !engine::same_rows(run.before, run.after) &&
             !run.after[0][*first].is_null() && to_text(run.after[0][*first]) == to_text(run.after[0][*second]);
    };
    lint::show_rows(context,
                    {.holds = holds,
                     .about = {copy.value, lint::target_value(context, *first), lint::target_value(context, *second)},
                     .budget = lint::short_search},
                    "The two columns always end alike.", finding);
  }
  findings.push_back(std::move(finding));
}

void check_list(const lint::Context& context, const List& list, lint::Findings& findings) {
  std::unordered_map<std::string_view, const Item*> by_text;
  for (const Item& item : list.items) {
    if (!item.value->span) continue;
    const Item& earlier = *by_text.try_emplace(item.value->span.text(), &item).first->second;
    // The columns of a `*` share its place.
    if (earlier.value->span == item.value->span) continue;
    for (const auto& [own, copy] : {std::pair(&earlier, &item), {&item, &earlier}}) {
      if (const std::optional<Slip> slip = slip_in(context, list, *own, *copy)) {
        report(context, *own, *copy, *slip, findings);
        break;
      }
    }
  }
}

void check(const lint::Context& context, lint::Findings& findings) {
  const plan::Merge& merge = context.merge();
  for (const plan::Rel* rel : analysis::rels_of<plan::Project>(*merge.source)) {
    const plan::Project& project = *rel->as<plan::Project>();
    List list{.visible = project.input->columns};
    list.visible.insert(list.visible.end(), rel->columns.begin(), rel->columns.end());
    for (size_t i = 0; i < project.values.size(); ++i)
      list.items.push_back({context.column(rel->columns[i]).name, project.values[i], rel->columns[i]});
    check_list(context, list, findings);
  }
  for (const plan::Clause& clause : merge.clauses) {
    List list{.visible = merge.source->columns};
    for (const plan::Assignment& set : clause.assignments)
      list.items.push_back({context.target_column(set.column).name, set.value, set.column});
    check_list(context, list, findings);
  }
}

}  // namespace

extern const lint::Rule rule{
    .name = "same-value-twice",
    .summary = "two columns get one expression, which by its names is meant for just one of them",
    .check = check,
    .takes_replacing_loads = true,
};

}  // namespace mergelint::rules::same_value_twice
