#include "driver/verify/revisions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "driver/verify/alignment.hpp"
#include "driver/verify/surroundings.hpp"
#include "syntax/ast/statement.hpp"
#include "syntax/outline/merge_text.hpp"
#include "syntax/outline/renderings.hpp"
#include "text/ranges.hpp"
#include "text/source_file.hpp"
#include "text/split.hpp"

namespace mergelint::driver {
namespace {

using catalog::Table;
using project::Effect;
using verify::Doubt;

Effect effect_on(const Table& table, const project::Reach& reach) {
  catalog::Path path;
  for (const std::string_view part : split(table.id, ".")) path.emplace_back(part);
  return path.empty() ? Effect::None : reach.effect_on({path});
}

Span query_of(const Table& table) {
  return table.kind == Table::Kind::View && table.contents.query != nullptr ? table.contents.query->span : Span();
}

bool is_same_source(const Table& a, const Table& b, Dialect dialect) {
  if (a.id != b.id || static_cast<bool>(query_of(a)) != static_cast<bool>(query_of(b))) return false;
  return !query_of(a) || (a.contents.columns == b.contents.columns && same_text(query_of(a), query_of(b), dialect));
}

const ast::CreateTable* plain_definition(StepIn at) {
  if (at.found().kind != syntax::StatementKind::CreateTable) return nullptr;
  const auto* create = at.body.script().try_parse_as<ast::CreateTable>(at.step.index);
  return create != nullptr && !create->query && create->clone.empty() ? create : nullptr;
}

/// Whether the SQL reads or writes columns without naming them, as `*` does.
bool takes_every_column(Span sql) {
  const std::string_view text = sql.text();
  for (size_t at = text.find('*'); at != std::string_view::npos; at = text.find('*', at + 1)) {
    if (at == 0 || text.substr(at - 1, 3) != "(*)") return true;
  }
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"name", "row", "position", "natural"}, [&](std::string_view word) {
        const size_t at = syntax::find_word(text, word);
        const std::string before = at == std::string_view::npos ? "" : to_lower(trim(text.substr(0, at)));
        return at != std::string_view::npos &&
               (word == "natural" || before.ends_with(" by") || before.ends_with("insert"));
      });
}

/// The table without the columns that `other` lacks and that cannot affect the statement.
Table without_idle_columns(Table table, const Table& other, const Body::Step& step) {
  std::erase_if(table.columns, [&](const catalog::Column& column) {
    return !other.find_column(column.key) && !step.reads.contains(to_lower(column.name)) && !column.not_null &&
           column.default_value == nullptr && column.computed == nullptr && !column.identity;
  });
  return table;
}

std::optional<Doubt> table_change(const Table* older, const Table& newer, const Body& older_body, StepIn at,
                                  Effect effect) {
  const Span place = newer.origin ? newer.origin : at.found().keyword;
  const bool is_own = newer.origin && newer.origin.place().file == &at.body.document().file();
  if (effect == Effect::Rows && !is_own)
    return Doubt{fmt::format("what fills {} has changed, and was not run", newer.name), place};
  if (older == nullptr || effect < Effect::Definition) return std::nullopt;
  if (older->uncertain || newer.uncertain)
    return Doubt{fmt::format("the definition of {} has changed, and is not certain", newer.name), place};
  if (!older->defined && !newer.defined) return Doubt{fmt::format("what {} stands for has changed", newer.name), place};
  const auto source_of = [](const Table& table) { return table.stream_of ? table.stream_of->id : ""; };
  if (older->kind != newer.kind || source_of(*older) != source_of(newer) || older->append_only != newer.append_only ||
      older->show_initial_rows != newer.show_initial_rows || older->sequence.step != newer.sequence.step) {
    return Doubt{fmt::format("{} is not the same kind of object as before", newer.name), place};
  }
  if (newer.kind != Table::Kind::Table || !older->defined || !newer.defined) return std::nullopt;
  const auto reads_all = [](const catalog::TablePtr& table) {
    return query_of(*table) && takes_every_column(query_of(*table));
  };
  const bool names_columns = !takes_every_column(at.found().span) && std::ranges::none_of(at.step.tables, reads_all);
  std::optional<Doubt> doubt = unlike_definitions(names_columns ? without_idle_columns(*older, newer, at.step) : *older,
                                                  names_columns ? without_idle_columns(newer, *older, at.step) : newer,
                                                  {&older_body.document(), &at.body.document()});
  if (doubt) doubt->reason = fmt::format("the definition of {} has changed, and both were run on today's", newer.name);
  return doubt;
}

/// The statements that only a template's other arms have.
std::set<std::string_view> other_arms(const script::Script& script) {
  std::set<std::string_view> texts;
  for (const auto& alternative : script.alternatives()) {
    for (const syntax::FoundStatement& found : alternative->statements()) texts.insert(found.span.text());
    for (const auto& [name, value] : alternative->outline().settings) texts.insert(value);
    texts.insert(alternative->outline().answers);
  }
  for (const syntax::FoundStatement& found : script.statements()) texts.erase(found.span.text());
  return texts;
}

/// Only incremental runs are compared, so a change that a full refresh alone meets would pass unseen.
bool changes_full_build_alone(const script::Script& before, const script::Script& after) {
  const auto has_one = [](const syntax::FoundStatement& each) { return static_cast<bool>(each.full_build); };
  const syntax::FoundStatement* older = find_or_null(before.statements(), has_one);
  const syntax::FoundStatement* newer = find_or_null(after.statements(), has_one);
  const Dialect dialect = after.dialect();
  return older && newer && !same_text(older->full_build, newer->full_build, dialect) &&
         (same_text(older->span, newer->span, dialect) ||
          syntax::tokens_only_in(older->full_build, older->span, dialect) !=
              syntax::tokens_only_in(newer->full_build, newer->span, dialect));
}

}  // namespace

bool may_have_changed(const Table& view, const project::Reach& reach) {
  return view.temporary || effect_on(view, reach) >= Effect::Definition;
}

bool runs_alike(StepIn older, StepIn newer) {
  if (older.found().kind != newer.found().kind || older.step.place != newer.step.place) return false;
  const Dialect dialect = newer.body.script().dialect();
  const ast::CreateTable* first = plain_definition(older);
  const ast::CreateTable* second = plain_definition(newer);
  if (first != nullptr && second != nullptr) {
    return older.body.script().object_path(older.step.index, 0) ==
               newer.body.script().object_path(newer.step.index, 0) &&
           first->mode.if_not_exists == second->mode.if_not_exists && first->mode.temporary == second->mode.temporary &&
           (!first->mode.temporary || same_text(older.found().span, newer.found().span, dialect));
  }
  const auto is_same = [&](const catalog::TablePtr& a, const catalog::TablePtr& b) {
    return is_same_source(*a, *b, dialect);
  };
  return same_text(older.found().span, newer.found().span, dialect) &&
         older.found().unreadable == newer.found().unreadable &&
         std::ranges::equal(older.step.tables, newer.step.tables, is_same);
}

std::optional<Doubt> unseen_change(StepIn older, StepIn newer, const project::Reach& reach) {
  for (const catalog::Path& routine : newer.step.calls) {
    if (reach.effect_on({routine, syntax::Reference::Kind::Routine}) != Effect::None)
      return Doubt{fmt::format("what {} runs has changed, and calls are not followed", catalog::id_of(routine)),
                   newer.found().keyword};
  }
  for (const catalog::TablePtr& table : newer.step.tables) {
    const Table* before = nullptr;
    for (const catalog::TablePtr& other : older.step.tables) {
      if (other->id == table->id) before = other.get();
    }
    if (auto doubt = table_change(before, *table, older.body, newer, effect_on(*table, reach))) return doubt;
  }
  return std::nullopt;
}

std::optional<Doubt> unseen_change(const Body& older, const Body& newer) {
  const script::Script& before = older.script();
  const script::Script& after = newer.script();
  if (before.dialect() != after.dialect()) return Doubt{"it is read in another dialect than before"};
  if (older.header() != newer.header()) return Doubt{"the header of its procedure or task has changed"};
  if (older.code() != newer.code()) return Doubt{"the code around its statements has changed, and is not run"};
  if (before.outline().answers != after.outline().answers && !before.alternatives().empty())
    return Doubt{"a condition of its template has changed"};
  std::map<std::string_view, std::array<std::string, 2>> settings;
  for (const auto& [name, value] : before.outline().settings) settings[name][0] += value;
  for (const auto& [name, value] : after.outline().settings) settings[name][1] += value;
  for (const auto& [name, values] : settings) {
    if (values[0] != values[1]) return Doubt{fmt::format("its setting {} has changed, and is not modelled", name)};
  }
  if (changes_full_build_alone(before, after))
    return Doubt{"what only a full refresh runs has changed, and is not compared"};
  const bool hides_text = std::ranges::any_of(after.statements(), &syntax::FoundStatement::is_approximate) ||
                          std::ranges::any_of(after.statements(), [](const auto& each) {
                            return each.derived && (!each.unreadable.empty() || each.form == LoadForm::Snapshot);
                          });
  if (other_arms(before) != other_arms(after) ||
      (hides_text && older.document().file().text() != newer.document().file().text()))
    return Doubt{"its template has changed where it can be expanded in other ways too"};
  return std::nullopt;
}

}  // namespace mergelint::driver
