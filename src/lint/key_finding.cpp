#include "lint/key_finding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/clauses.hpp"
#include "analysis/expression.hpp"
#include "analysis/names.hpp"
#include "analysis/on_condition.hpp"
#include "dialect/match_limits.hpp"
#include "lint/duplicates.hpp"
#include "lint/key_excuses.hpp"
#include "lint/probe/key_findings.hpp"
#include "lint/repair/repair.hpp"
#include "lint/row_faults.hpp"
#include "lint/spelling.hpp"
#include "lint/witness.hpp"
#include "plan/walk.hpp"
#include "syntax/ast/statement.hpp"
#include "text/ascii.hpp"

namespace mergelint::lint {
namespace {

using analysis::KeyEvidence;
using Kind = KeyEvidence::Kind;

struct Wording {
  std::string label;
  std::string help;
  /// The note to show at KeyEvidence::related.
  std::string note;
};

bool is_stored(const Context& context, const std::vector<plan::ExprPtr>& columns) {
  const auto reads_one = [&](const plan::ExprPtr& value) {
    return std::ranges::any_of(columns,
                               [&](const plan::ExprPtr& column) { return analysis::share_a_column(*value, *column); });
  };
  return !written_value(context, reads_one).empty();
}

/// Whether ON could compare the source's column with anything. An INSERT would write it if the target had a place for
/// it.
bool may_be_in_target(const Context& context, plan::ColumnId id) {
  const catalog::Table& target = context.target();
  return is_stored(context, {analysis::reference_to(context.statement(), id)}) ||
         target.find_column(context.column(id).key) ||
         (target.open && analysis::insert_clauses(context.merge()).empty());
}

/// The source's columns that are copies of the values. Empty unless each has one that the target may have too, and ON
/// compares none by that name.
std::vector<plan::ExprPtr> columns_for_on(const Context& context, const std::vector<plan::ExprPtr>& values) {
  // These compare the table's own key, which is not theirs to widen.
  if (context.merge().conflict || context.merge().deletion) return {};
  const std::vector<std::string> key = key_names(context);
  std::vector<plan::ExprPtr> columns;
  for (const plan::ExprPtr& value : values) {
    const auto is_copy = [&](plan::ColumnId id) {
      const std::string& name = context.column(id).name;
      const auto is_namesake = [&](const std::string& part) { return equals_ignoring_case(part, name); };
      return !name.empty() && std::ranges::none_of(key, is_namesake) &&
             analysis::same_value(context.lineage(), *value, *analysis::reference_to(context.statement(), id));
    };
    const auto copy = std::ranges::find_if(context.merge().source->columns, is_copy);
    if (copy == context.merge().source->columns.end() || !may_be_in_target(context, *copy)) return {};
    columns.push_back(analysis::reference_to(context.statement(), *copy));
  }
  return columns;
}

Wording wording(const Context& context, const KeyEvidence& evidence) {
  const std::string key = listed_key(context);
  const std::string parts = analysis::listed(evidence.parts);
  const char* it = evidence.parts.size() == 1 ? "it" : "them";
  const std::string uncovered = fmt::format("one row per {}, but ON does not compare {}", parts, it);
  const std::string choose = fmt::format("keep one row per {}", key);
  const std::vector<plan::ExprPtr> columns = columns_for_on(context, evidence.values);
  const std::string add = columns.empty() ? "" : fmt::format("add {} to ON, or ", listed_names(context, columns));
  const std::string take = fmt::format("{}take {} out of the", add, columns.empty() ? parts : it);
  switch (evidence.kind) {
    case Kind::GroupBy:
      return {uncovered, fmt::format("{} GROUP BY and {}", take,
                                     is_stored(context, columns) || context.merge().conflict || context.merge().deletion
                                         ? "select an aggregate such as MAX in place of " + std::string(it)
                                         : "the select list")};
    case Kind::Distinct:
      return {fmt::format("DISTINCT keeps rows that differ in {}, which ON does not compare", parts), add + choose,
              "DISTINCT removes only exact copies"};
    case Kind::Partition: return {uncovered, take + " PARTITION BY"};
    case Kind::TableKey:
      return {fmt::format("{} has {}", evidence.name, uncovered),
              fmt::format("{}aggregate by {}, or keep one row for each", add, key), "its key is stated here"};
    case Kind::JoinedKey:
      return {fmt::format("{} has one row per {}, but {} compares {}", evidence.name, parts,
                          context.merge().form == LoadForm::UpdateFrom ? "no join" : "neither the join nor ON", it),
              fmt::format("compare {} in the join, or aggregate {} before joining it", parts, evidence.name),
              "its key is stated here"};
    case Kind::Versions:
      return {fmt::format("{} keeps every version of a row, and nothing picks one", evidence.name),
              "read only the current version, or the one that was valid at the row's time", "it is defined here"};
    case Kind::RankTies:
      return {fmt::format("{} keeps every row that ties{}{}", evidence.name, parts.empty() ? "" : " on ", parts),
              "use ROW_NUMBER, with an ORDER BY that says which of the tied rows should win"};
    case Kind::ExtremeTies:
      return {fmt::format("keeps every row that ties on {}({})", evidence.name, parts),
              fmt::format("{}, in an order that says which of the tied rows should win", choose)};
    case Kind::SeveralRanks:
      return {fmt::format("more than the first row is kept for each {}", key),
              "keep only number 1, or add the number to ON"};
    case Kind::WindowRows:
      return {
          fmt::format("{} picks a value from the rows of each {}, and leaves all of those rows", evidence.name, key),
          choose};
    case Kind::Union:
      return {fmt::format("two branches can hold the same {}", key),
              fmt::format("{} after the union, or leave out of one branch the keys that the other holds", choose)};
    case Kind::Expansion:
      return {fmt::format("{} repeats {} for each element, and ON compares nothing of the element", evidence.name, key),
              "add the element's own key or its position to ON, or aggregate the elements"};
    case Kind::ElementValue:
      return {fmt::format("{} gives a row for each element, and two elements can be the same {}", evidence.name, key),
              fmt::format("group the source by {}, or select it alone with DISTINCT", key)};
    case Kind::LiteralRows:
      return {fmt::format("this row has the same {} as an earlier one", key),
              "remove one of the rows, or add to ON what tells them apart", "the earlier row"};
    case Kind::ScriptRows:
    case Kind::StreamRows:
    case Kind::UnrelatedPartition: break;
  }
  return {fmt::format("the script's own rows hold one {} twice", key),
          fmt::format("remove the extra rows, add to ON what tells them apart, or {}", choose)};
}

std::string stops_with(const Context& context, std::string_view when) {
  const std::string_view engine = context.engine();
  const std::string_view message = context.shared<Duplicates>().policy.message;
  const std::string_view lenient = last_version_without_duplicate_check(context.dialect());
  if (lenient.empty()) return fmt::format("{} stops {}: \"{}\"", engine, when, message);
  return fmt::format("{} up to {} lets either row win, silently; later versions stop: \"{}\"", engine, lenient,
                     message);
}

bool checks_duplicates(const Context& context) {
  return !context.shared<Duplicates>().policy.message.empty() && environment_of(context).checks_duplicates;
}

}  // namespace

std::vector<std::string> key_names(const Context& context) {
  std::vector<std::string> names;
  std::set<std::string> seen;
  for (const analysis::KeyPair& pair : context.on().keys) {
    std::string name = analysis::name_of(context.statement(), *pair.source);
    if (seen.insert(name).second) names.push_back(std::move(name));
  }
  if (names.empty()) names.emplace_back("key");
  return names;
}

std::string listed_key(const Context& context) { return analysis::listed(key_names(context)); }

bool compares_key(const Context& context, const catalog::Key& key) {
  return std::ranges::all_of(key.columns, [&](const std::string& column) {
    return std::ranges::count(context.on().keys, context.target().find_column(column), &analysis::KeyPair::column) > 0;
  });
}

bool compares_target_key(const Context& context) {
  return std::ranges::any_of(context.target().keys,
                             [&](const catalog::Key& key) { return compares_key(context, key); });
}

std::vector<plan::ExprPtr> written_value(const Context& context,
                                         const std::function<bool(const plan::ExprPtr&)>& test) {
  for (const plan::Clause& clause : context.merge().clauses) {
    for (const plan::Assignment& set : clause.assignments) {
      if (!set.defaulted && test(set.value)) return {set.value, target_value(context, set.column)};
    }
  }
  return {};
}

std::vector<plan::ExprPtr> written_value(const Context& context) {
  const std::vector<plan::ColumnId> compared = plan::columns_read(*context.merge().on);
  return written_value(context, [&](const plan::ExprPtr& value) {
    return analysis::side_of(*value, context.merge()) == analysis::Side::Source &&
           !std::ranges::includes(compared, plan::columns_read(*value));
  });
}

std::string in_terms_of_file(const Context& context, std::string text) {
  constexpr std::string_view on = " ON";
  for (size_t at = text.find(on); context.found().derived && at != std::string::npos; at = text.find(on, at + 1)) {
    const size_t end = at + on.size();
    if (end == text.size() || text[end] == ' ' || text[end] == ',') text.replace(at, on.size(), " unique_key");
  }
  return text;
}

void point_at(const Context& context, Span cause, std::string label, Finding& finding) {
  const bool inside = cause && context.found().span.contains(cause);
  finding.span = inside ? cause : context.merge().source_span;
  finding.label = in_terms_of_file(context, std::move(label));
  if (cause && !inside) finding.notes.push_back({"the cause is here", cause});
}

void excuse(std::string_view reason, Finding& finding) {
  finding.severity = Severity::Info;
  finding.notes.push_back({fmt::format("this may well be harmless: {}", reason)});
}

std::string harm_message(const Context& context, Duplicates::Harm harm, bool happens) {
  if (harm == Duplicates::Harm::DuplicateInsert) {
    return fmt::format("two source rows with one {} {} inserted into {}", listed_key(context),
                       happens ? "are both" : "can both be", context.target().name);
  }
  return fmt::format("two source rows {}{} one row of {}", happens ? "" : "can ",
                     analysis::update_clauses(context.merge()).empty() ? "delete" : "update", context.target().name);
}

void note_unenforced_keys(const Context& context, Finding& finding) {
  for (const analysis::KeyFact& fact : context.shared<Duplicates>().key.facts) {
    if (fact.trust != catalog::Trust::Enforced && fact.span)
      finding.notes.push_back({fmt::format("this says that {}, but nothing enforces it", fact.text), fact.span});
  }
}

Finding describe_evidence(const Context& context) {
  const auto& duplicates = context.shared<Duplicates>();
  const KeyEvidence& evidence = *duplicates.key.evidence;
  Wording words = wording(context, evidence);
  Finding finding{.message = harm_message(context, duplicates.harm, duplicates.happens()),
                  .help = in_terms_of_file(context, std::move(words.help))};
  if (evidence.kind != Kind::LiteralRows) finding.help += repair_commands(context);
  point_at(context, evidence.span, std::move(words.label), finding);
  const bool shown_already = evidence.kind == Kind::Distinct && context.found().span.contains(evidence.related);
  if (evidence.related && !words.note.empty() && !shown_already)
    finding.notes.push_back({words.note, evidence.related});
  note_unenforced_keys(context, finding);
  if (const std::string reason = key_excuse(context, evidence); !reason.empty()) excuse(reason, finding);
  add_key_measurement(context, finding);
  finding.witness = duplicate_witness(context, duplicates.search);
  return finding;
}

std::string multi_match_outcome(const Context& context) {
  if (checks_duplicates(context)) return stops_with(context, "when that happens");
  return fmt::format("{} raises no error, and lets any one of the rows win.", context.engine());
}

std::optional<Witness> duplicate_witness(const Context& context, const verify::Search& search) {
  const verify::Run& run = search.first;
  const std::string_view engine = context.engine();
  const auto is_multi_match = [](const verify::Run& outcome) { return outcome.failed_with(ErrorCode::MultiMatch); };
  if (is_multi_match(run) || std::ranges::any_of(search.outcomes, is_multi_match)) {
    const bool always = std::ranges::all_of(search.outcomes, is_multi_match);
    return make_witness(context, search, stops_with(context, always ? "here" : "here or not, by the rows' order"),
                        Shows::Input);
  }
  if (run.result.error) return make_witness(context, search, stops_here(context, *run.result.error), Shows::Input);
  const bool matched_twice = matches_a_row_twice(run);
  std::string outcome = fmt::format("{} inserts both rows.", engine);
  if (matched_twice && run.after.size() > run.before.size() + run.result.inserted) {
    outcome =
        fmt::format("{} raises no error: the two rows take different clauses, and the row is written twice.", engine);
  } else if (context.merge().conflict) {
    outcome = fmt::format("{} raises no error, and passes over one of the rows.", engine);
  } else if (matched_twice) {
    outcome = fmt::format("{} raises no error, and lets {} win.", engine,
                          search.outcomes.size() > 1 ? "either row" : "one of the rows");
  } else if (context.shared<Duplicates>().harm == Duplicates::Harm::MultiMatch) {
    outcome = fmt::format("{} inserts both rows, and from then on both match.", engine);
  }
  return make_witness(context, search, std::move(outcome));
}

}  // namespace mergelint::lint
