#include "lint/key_finding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/expression.hpp"
#include "analysis/names.hpp"
#include "analysis/on_condition.hpp"
#include "dialect/match_limits.hpp"
#include "lint/duplicates.hpp"
#include "lint/facts.hpp"
#include "lint/probe/key_findings.hpp"
#include "lint/witness.hpp"
#include "plan/walk.hpp"
#include "syntax/ast/statement.hpp"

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

Wording wording(const KeyEvidence& evidence, const std::string& key) {
  const std::string parts = analysis::listed(evidence.parts);
  const char* it = evidence.parts.size() == 1 ? "it" : "them";
  const std::string uncovered = fmt::format("one row per {}, but ON does not compare {}", parts, it);
  const std::string choose = fmt::format("choose one row per {} with ROW_NUMBER", key);
  switch (evidence.kind) {
    case Kind::GroupBy: return {uncovered, fmt::format("add {} to ON, or take {} out of the GROUP BY", parts, it)};
    case Kind::Distinct:
      return {fmt::format("DISTINCT keeps rows that differ in {}, which ON does not compare", parts),
              fmt::format("add {} to ON, or {}", parts, choose), "DISTINCT removes only exact copies"};
    case Kind::Partition:
      return {uncovered, fmt::format("add {} to ON, or take {} out of the PARTITION BY", parts, it)};
    case Kind::TableKey:
      return {fmt::format("{} has {}", evidence.name, uncovered),
              fmt::format("add {} to ON, aggregate by {}, or {}", parts, key, choose), "its key is stated here"};
    case Kind::JoinedKey:
      return {fmt::format("{} has one row per {}, but neither the join nor ON compares {}", evidence.name, parts, it),
              fmt::format("add {} to the join or to ON, or aggregate {} before joining it", parts, evidence.name),
              "its key is stated here"};
    case Kind::RankTies:
      return {fmt::format("{} keeps every row that ties{}{}", evidence.name, parts.empty() ? "" : " on ", parts),
              "use ROW_NUMBER, with an ORDER BY that says which of the tied rows should win"};
    case Kind::ExtremeTies:
      return {fmt::format("keeps every row that ties on {}({})", evidence.name, parts),
              fmt::format("{}, with an ORDER BY that says which of the tied rows should win", choose)};
    case Kind::SeveralRanks:
      return {fmt::format("more than the first row is kept for each {}", key),
              "keep only number 1, or add the number to ON"};
    case Kind::Union:
      return {fmt::format("two branches can hold the same {}", key),
              fmt::format("{} after the union, or leave out of one branch the keys that the other holds", choose)};
    case Kind::Expansion:
      return {fmt::format("{} repeats {} for each element, and ON compares nothing of the element", evidence.name, key),
              "add the element's own key or its position to ON, or aggregate the elements"};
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
  const std::string_view engine = engine_name(context.dialect());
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
  for (const analysis::KeyPair& pair : on_of(context).keys) {
    std::string name = analysis::name_of(context.statement(), *pair.source);
    if (seen.insert(name).second) names.push_back(std::move(name));
  }
  if (names.empty()) names.emplace_back("key");
  return names;
}

std::vector<plan::ExprPtr> written_value(const Context& context,
                                         const std::function<bool(const plan::ExprPtr&)>& test) {
  const plan::Merge& merge = context.merge();
  for (const plan::Clause& clause : merge.clauses) {
    for (const plan::Assignment& assignment : clause.assignments) {
      if (assignment.defaulted || !test(assignment.value)) continue;
      return {assignment.value,
              analysis::reference_to(context.statement(), merge.target.scan->columns[assignment.column])};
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

Finding describe_evidence(const Context& context, std::string message) {
  const auto& duplicates = context.shared<Duplicates>();
  const KeyEvidence& evidence = *duplicates.key.evidence;
  Wording words = wording(evidence, analysis::listed(key_names(context)));
  Finding finding{.message = std::move(message), .help = in_terms_of_file(context, std::move(words.help))};
  point_at(context, evidence.span, std::move(words.label), finding);
  const bool shown_already = evidence.kind == Kind::Distinct && context.found().span.contains(evidence.related);
  if (evidence.related && !words.note.empty() && !shown_already)
    finding.notes.push_back({words.note, evidence.related});
  for (const analysis::KeyFact& fact : duplicates.key.facts) {
    if (fact.trust == catalog::Trust::Enforced || !fact.span) continue;
    finding.notes.push_back({fmt::format("this says that {}, but nothing enforces it", fact.text), fact.span});
  }
  add_key_measurement(context, finding);
  if (duplicates.search.found()) finding.witness = duplicate_witness(context, duplicates.search);
  return finding;
}

std::string multi_match_outcome(const Context& context) {
  if (checks_duplicates(context)) return stops_with(context, "when that happens");
  return fmt::format("{} raises no error, and lets any one of the rows win.", engine_name(context.dialect()));
}

Witness duplicate_witness(const Context& context, const verify::Search& search) {
  const verify::Run& run = search.first;
  const std::string_view engine = engine_name(context.dialect());
  const auto is_multi_match = [](const verify::Run& outcome) { return outcome.failed_with(ErrorCode::MultiMatch); };
  if (is_multi_match(run) || std::ranges::any_of(search.outcomes, is_multi_match)) {
    const bool always = std::ranges::all_of(search.outcomes, is_multi_match);
    return make_witness(context, search, stops_with(context, always ? "here" : "here or not, by the rows' order"));
  }
  if (run.result.error) {
    return make_witness(context, search, stops_here(context, *run.result.error));
  }
  const bool matched_twice = matches_a_row_twice(run);
  std::string outcome = fmt::format("{} inserts both rows.", engine);
  if (matched_twice && run.after.size() > run.before.size() + run.result.inserted) {
    outcome =
        fmt::format("{} raises no error: the two rows take different clauses, and the row is written twice.", engine);
  } else if (matched_twice) {
    outcome = fmt::format("{} raises no error, and lets {} win.", engine,
                          search.outcomes.size() > 1 ? "either row" : "one of the rows");
  } else if (context.shared<Duplicates>().harm == Duplicates::Harm::MultiMatch) {
    outcome = fmt::format("{} inserts both rows, and from then on both match.", engine);
  }
  return make_witness(context, search, std::move(outcome), {.shows_result = true});
}

}  // namespace mergelint::lint
