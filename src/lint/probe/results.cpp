#include "lint/probe/results.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "syntax/ast/ast.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/ascii.hpp"
#include "text/stable_hash.hpp"

namespace mergelint::lint {
namespace {

std::string words_of(Span sql, Dialect dialect) {
  std::string words;
  for (const syntax::Token& token : syntax::scan(sql, dialect)) {
    const std::string_view text = token.span.text();
    words.append(token.kind == syntax::TokenKind::Word ? to_lower(text) : std::string(text)).append(" ");
  }
  std::erase(words, '\r');
  return words;
}

/// The part of an id that needs no binding. Its letter keeps a spreadsheet from taking it for a number.
std::string statement_id(const script::Script& script, size_t index) {
  const catalog::SearchPath path = script.search_path(index);
  const std::string words = words_of(script.statements()[index].span, script.dialect());
  return "p" + stable_hash(fmt::format("{}.{} {}", path.database, path.schema, words)).substr(0, 12);
}

std::string_view without_views(std::string_view id) { return id.substr(0, id.find('-')); }

/// A view counts only if its definition was in sight both times.
bool is_same_load(std::string_view saved, std::string_view now) {
  return saved == now || saved == without_views(now) || without_views(saved) == now;
}

/// The ids of the file's other MERGEs into a table of this name.
std::set<std::string> sibling_ids(const Context& context) {
  const script::Script& script = context.script();
  std::set<std::string> ids;
  if (context.found().objects.empty()) return ids;
  for (const size_t index : script.statements_naming(context.found().objects.front().last().key)) {
    if (index != context.index() && script.statements()[index].kind == syntax::StatementKind::Merge)
      ids.insert(statement_id(script, index));
  }
  return ids;
}

}  // namespace

std::string load_id(const Context& context) {
  std::set<std::string> views;
  for (const catalog::TablePtr& table : context.statement().named) {
    if (table->kind == catalog::Table::Kind::View && table->contents.query != nullptr)
      views.insert(words_of(table->contents.query->span, context.dialect()));
  }
  const std::string own = statement_id(context.script(), context.index());
  return views.empty() ? own : own + "-" + stable_hash(fmt::format("{}", fmt::join(views, ";"))).substr(0, 8);
}

std::string target_id(const Context& context) {
  const plan::Merge& merge = context.merge();
  if (merge.target_name == nullptr) return context.target().id;
  return catalog::id_of(context.script().search_path(context.index()).complete(*merge.target_name));
}

ProbeResults::ProbeResults(const Context& context) {
  const catalog::Measurements& all = context.timeline().library().measurements();
  if (all.empty()) return;
  const std::string target = target_id(context);
  of_target = all.of_target(target);
  const std::string id = of_target.empty() ? "" : load_id(context);
  for (const catalog::Measurement& each : of_target) {
    if (is_same_load(each.load, id)) current.push_back(&each);
  }
  if (!current.empty()) return;
  const std::vector<const catalog::Measurement*> others = all.of_loads(context.script().path(), target);
  if (others.empty()) return;
  const std::set<std::string> siblings = sibling_ids(context);
  const auto orphan = std::ranges::find_if(others, [&](const catalog::Measurement* each) {
    return !siblings.contains(std::string(without_views(each->load)));
  });
  if (orphan != others.end()) stale = *orphan;
}

const catalog::Measurement* ProbeResults::find(catalog::Measure measure, std::string_view subject) const {
  const auto weight = [](const catalog::Measurement& each) {
    return std::tie(each.repeated_keys, each.differing_rows, each.null_rows, each.rows);
  };
  const catalog::Measurement* worst = nullptr;
  for (const catalog::Measurement* each : current) {
    const bool fits = each->measure == measure && (subject.empty() || each->subject == subject);
    if (fits && (worst == nullptr || weight(*each) > weight(*worst))) worst = each;
  }
  return worst;
}

const catalog::Measurement* measured_change(const Context& context, size_t column) {
  const catalog::Measurement* found =
      context.shared<ProbeResults>().find(catalog::Measure::Column, context.target_column(column).key);
  return found != nullptr && found->shows_change() ? found : nullptr;
}

}  // namespace mergelint::lint
