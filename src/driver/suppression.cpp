#include "driver/suppression.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "driver/rules.hpp"
#include "lint/rule.hpp"
#include "project/document.hpp"
#include "text/ranges.hpp"

namespace mergelint::driver {
namespace {

/// A range of byte offsets in the file.
struct Extent {
  uint32_t begin = 0;
  uint32_t end = 0;

  bool holds(const Place& place) const { return begin <= place.begin && place.begin < end; }
};

/// A statement, with the INSERT that belongs to a DELETE, or the body of a procedure or task.
Extent extent_of(const script::Script& script, const std::vector<Place>& places, size_t index) {
  Extent extent{places[index].begin, places[index].end};
  const auto& statements = script.statements();
  if (statements[index].kind == syntax::StatementKind::Delete) {
    const auto rest = std::span(statements).subspan(index + 1);
    const auto insert = std::ranges::find(rest, statements[index].span, &syntax::FoundStatement::deletion);
    if (insert != rest.end()) extent.end = insert->span.place().end;
  }
  if (statements[index].kind != syntax::StatementKind::Routine) return extent;
  const size_t own = statements[index].scope;
  for (size_t next = index + 1; next < statements.size(); ++next) {
    if (statements[next].scope == own || !script.encloses(own, statements[next].scope)) break;
    extent.end = std::max(extent.end, places[next].end);
  }
  return extent;
}

/// The statement that a comment stands in, or else the one that follows it.
Extent statement_at(const script::Script& script, const std::vector<Place>& places, const Place& comment) {
  for (size_t index = 0; index < places.size(); ++index) {
    const syntax::StatementKind kind = script.statements()[index].kind;
    const bool has_body = !syntax::is_parsed(kind) && kind != syntax::StatementKind::Load;
    if ((has_body ? places[index].begin : places[index].end) >= comment.end) return extent_of(script, places, index);
  }
  return {};
}

struct Reach {
  const Ignore* ignore = nullptr;
  int line = 0;
  Extent statement;
  bool used = false;

  bool reaches(const Place& place) const {
    return ignore->for_statement ? statement.holds(place) : place.line <= line && line <= place.end_line;
  }

  bool hides(const PlacedFinding& finding, const FileOutcome& file) const {
    if (!ignore->rule.empty() && ignore->rule != finding.rule) return false;
    return reaches(finding.place) ||
           (ignore->for_statement && finding.merge && statement.holds(file.merges[*finding.merge].keyword));
  }
};

Reach reach_of(const Ignore& ignore, const project::Document& document, const std::vector<Place>& places) {
  const Place comment = ignore.comment.place();
  // A comment anywhere in a dbt model covers the statement that is derived from it.
  const Extent extent = document.is_derived() ? Extent{0, std::numeric_limits<uint32_t>::max()}
                                              : statement_at(document.script(), places, comment);
  return {&ignore, comment.line, extent};
}

bool is_stale(const Reach& reach, const FileOutcome& file, const std::vector<ActiveRule>& rules) {
  const Ignore& ignore = *reach.ignore;
  if (reach.used || ignore.shared) return false;
  const bool ran = std::ranges::all_of(all_rules(), [&](const ListedRule& listed) {
    // A rule that compares revisions is silent once the change is committed, so its ignore is never unused.
    if (listed.rule.check_change != nullptr) return ignore.rule != listed.rule.name;
    const bool meant = ignore.rule.empty() ? listed.rule.level != lint::Severity::Off : ignore.rule == listed.rule.name;
    return !meant || find_active(rules, listed.rule.name) != nullptr;
  });
  return ran && std::ranges::none_of(file.merges, [&](const ListedMerge& merge) {
           return !merge.reason.empty() && reach.reaches(found_at(merge.position).span.place());
         });
}

lint::Finding stale_finding(const Ignore& ignore) {
  const std::string what = ignore.rule.empty() ? "finding" : fmt::format("{} finding", ignore.rule);
  return {
      .rule = "unused-ignore",
      .severity = lint::Severity::Info,
      .message = fmt::format("this comment hides no {}", what),
      .span = ignore.comment,
      .help = ignore.for_statement
                  ? "take it out, so that a new finding here is seen"
                  : "take it out; or, to cover a whole statement, put it on a line of its own before the statement"};
}

}  // namespace

std::vector<lint::Finding> suppress(FileOutcome& file, const std::vector<Ignore>& ignores,
                                    const std::vector<ActiveRule>& rules) {
  if (ignores.empty()) return {};
  std::vector<Place> places;
  for (const auto& statement : file.document->script().statements()) places.push_back(statement.span.place());
  auto reaches = transformed(ignores, [&](const Ignore& ignore) { return reach_of(ignore, *file.document, places); });

  file.ignored = std::erase_if(file.findings, [&](const PlacedFinding& finding) {
    bool hidden = false;
    for (Reach& reach : reaches) {
      if (reach.hides(finding, file)) hidden = reach.used = true;
    }
    return hidden;
  });

  std::vector<lint::Finding> stale;
  for (const Reach& reach : reaches) {
    if (!file.partial && is_stale(reach, file, rules)) stale.push_back(stale_finding(*reach.ignore));
  }
  return stale;
}

}  // namespace mergelint::driver
