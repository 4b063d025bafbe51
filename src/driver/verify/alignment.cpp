#include "driver/verify/alignment.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "dialect/execution.hpp"
#include "syntax/scanner.hpp"
#include "syntax/statement.hpp"
#include "text/ascii.hpp"
#include "verify/blind_spots.hpp"

namespace mergelint::driver {

namespace {

using Kind = syntax::StatementKind;

/// The statements of a script that can change anything, from `begin` to before `end`.
struct Range {
  explicit Range(const script::Script& of) : script(of) {
    for (size_t i = 0; i < of.statements().size(); ++i) {
      const Kind kind = of.statements()[i].kind;
      if (kind != Kind::Harmless && kind != Kind::Routine) indexes.push_back(i);
    }
    end = indexes.size();
  }

  bool empty() const { return begin == end; }
  const syntax::FoundStatement& at(size_t position) const { return script.statements()[indexes[position]]; }
  template <class Node>
  const Node* node(size_t position) const {
    const ast::Statement* statement =
        at(position).kind <= Kind::Transaction ? script.try_parse(indexes[position]) : nullptr;
    return statement ? statement->as<Node>() : nullptr;
  }

  const script::Script& script;
  std::vector<size_t> indexes;
  size_t begin = 0;
  size_t end = 0;
};

bool reads_table(const ast::Query& query) {
  const auto* select = std::get_if<ast::Select>(&query.body);
  if (!select) return !std::holds_alternative<ast::Values>(query.body);
  return select->from && !std::holds_alternative<ast::TableFunction>(select->from->node);
}

/// A temporary table made by a query is a step of the load: its rows are whatever that query gives.
bool stages_rows(const Range& range) {
  const auto* create = range.empty() ? nullptr : range.node<ast::CreateTable>(range.begin);
  return create && create->mode.temporary && create->query && reads_table(*create->query);
}

bool only_defines(const Range& range) {
  if (range.empty()) return false;
  if (const auto* create = range.node<ast::CreateTable>(range.begin)) {
    return !create->query && create->clone.empty() && !create->mode.temporary;
  }
  const Kind kind = range.at(range.begin).kind;
  if (kind == Kind::Drop && range.begin + 1 < range.end) return range.at(range.begin + 1).kind == Kind::CreateTable;
  return kind == Kind::CreateView || kind == Kind::CreateStream || kind == Kind::CreateSequence ||
         kind == Kind::AlterTable || kind == Kind::Use;
}

bool inserts_literals(const Range& range) {
  const auto* insert = range.empty() ? nullptr : range.node<ast::Insert>(range.begin);
  return insert && insert->rows && !reads_table(*insert->rows);
}

bool same_statement(const Range& a, size_t in_a, const Range& b, size_t in_b) {
  return a.at(in_a).kind == b.at(in_b).kind && same_text(a.at(in_a).span, b.at(in_b).span, a.script.dialect());
}

bool same_front(const Range& a, const Range& b) {
  return !a.empty() && !b.empty() && same_statement(a, a.begin, b, b.begin);
}

void skip_setup(Range& a, Range& b) {
  // Rows cannot be written alike in two dialects, nor in a script that leaves the set-up to the other.
  const bool independent = a.script.dialect() != b.script.dialect() || only_defines(a) != only_defines(b);
  const auto skips = [&](const Range& range) {
    return only_defines(range) || (independent && range.begin > 0 && inserts_literals(range));
  };
  while (true) {
    const bool is_last = a.begin + 1 == a.end && b.begin + 1 == b.end;
    if (same_front(a, b) && a.at(a.begin).kind != Kind::Merge && !stages_rows(a) && !is_last) {
      ++a.begin;
      ++b.begin;
    } else if (skips(a) && a.begin + 1 < a.end) {
      ++a.begin;
    } else if (skips(b) && b.begin + 1 < b.end) {
      ++b.begin;
    } else {
      return;
    }
  }
}

bool sets_only_known_parameters(const ast::Set& set, Dialect dialect) {
  return std::ranges::all_of(set.items, [&](const ast::Set::Item& item) {
    return item.name == duplicate_policy(dialect).setting || item.name == "query_tag" || item.name == "nocount";
  });
}

bool can_run(const Range& range, size_t position) {
  const Kind kind = range.at(position).kind;
  if (kind == Kind::CreateStream || kind == Kind::AlterTable || kind > Kind::Transaction) return false;
  if (const auto* create = range.node<ast::CreateTable>(position)) return create->clone.empty();
  if (const auto* truncate = range.node<ast::Truncate>(position)) return truncate->tables.size() == 1;
  if (const auto* set = range.node<ast::Set>(position)) {
    return !set->session_parameter || sets_only_known_parameters(*set, range.script.dialect());
  }
  if (const auto* query = range.node<ast::QueryPtr>(position)) {
    const auto* select = std::get_if<ast::Select>(&(*query)->body);
    return !select || select->into.empty();
  }
  return range.script.try_parse(range.indexes[position]) != nullptr;
}

/// The first statement that cannot be run, or that may not run just when the first does.
std::optional<verify::Doubt> obstacle_in(const Range& range) {
  for (size_t position = range.begin; position < range.end; ++position) {
    const Span span = range.at(position).span;
    if (!can_run(range, position)) {
      // A statement that does not parse has its own message.
      if (range.at(position).kind <= Kind::Transaction) range.script.parse(range.indexes[position]);
      return verify::Doubt{fmt::format("{} cannot be run here", verify::excerpt(span)), span};
    }
    const auto control = [&](size_t at) {
      size_t scope = range.at(at).scope;
      const std::vector<syntax::Scope>& scopes = range.script.outline().scopes;
      while (scopes[scope].kind == syntax::Scope::Kind::Block || scopes[scope].kind == syntax::Scope::Kind::String)
        scope = scopes[scope].parent;
      return scope;
    };
    if (control(position) != control(range.begin)) {
      return verify::Doubt{
          fmt::format("{} is in another routine, branch or loop than the statements before it", verify::excerpt(span)),
          span};
    }
  }
  return std::nullopt;
}

std::optional<verify::Doubt> obstacle_in(const Range& a, const Range& b) {
  try {
    const std::optional<verify::Doubt> found = obstacle_in(a);
    return found ? found : obstacle_in(b);
  } catch (const SqlError& error) {
    return verify::Doubt{error.what(), error.span};
  }
}

bool same_back(const Range& a, const Range& b) {
  return !a.empty() && !b.empty() && same_statement(a, a.end - 1, b, b.end - 1);
}

/// Drops what both end with, and then what both begin with, until the rest can be run.
void narrow(Range& a, Range& b) {
  const auto keeps = [&] { return a.end - a.begin == 1 && b.end - b.begin == 1; };
  while (same_back(a, b) && !keeps() && obstacle_in(a, b)) {
    --a.end;
    --b.end;
  }
  while (same_front(a, b) && !keeps() && obstacle_in(a, b)) {
    ++a.begin;
    ++b.begin;
  }
}

Roles roles_of(const Range& range, size_t setup_end) {
  Roles roles{.setup_end =
                  setup_end < range.indexes.size() ? range.indexes[setup_end] : range.script.statements().size()};
  roles.compared.assign(range.indexes.begin() + static_cast<ptrdiff_t>(range.begin),
                        range.indexes.begin() + static_cast<ptrdiff_t>(range.end));
  return roles;
}

}  // namespace

bool same_text(Span a, Span b, Dialect dialect) {
  if (a.text() == b.text()) return true;
  return std::ranges::equal(
      syntax::scan(a, dialect), syntax::scan(b, dialect), [](const syntax::Token& x, const syntax::Token& y) {
        return x.kind == y.kind &&
               (x.kind == syntax::TokenKind::Word ? equals_ignoring_case(x.span.text(), y.span.text())
                                                  : x.span.text() == y.span.text());
      });
}

Alignment align(const script::Script& before, const script::Script& after) {
  Range a(before);
  Range b(after);
  skip_setup(a, b);
  const std::array<size_t, 2> setup_ends{a.begin, b.begin};
  Alignment alignment{.narrowed = obstacle_in(a, b).has_value()};
  if (alignment.narrowed) {
    narrow(a, b);
    alignment.obstacle = obstacle_in(a, b);
  }
  alignment.sides = {roles_of(a, setup_ends[0]), roles_of(b, setup_ends[1])};
  return alignment;
}

}  // namespace mergelint::driver
