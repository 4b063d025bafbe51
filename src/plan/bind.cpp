#include "plan/bind.hpp"

#include "plan/binder/binder.hpp"
#include "text/error.hpp"
#include "text/overloaded.hpp"

namespace mergelint::plan {
namespace {

using Node = decltype(Statement::node);

Evaluate bind_set(Binder& binder, const ast::Set& set) {
  Evaluate evaluate;
  const Scope scope;
  for (const ast::Set::Item& item : set.items) {
    ExprPtr value = item.value ? bind_expr(binder, scope, *item.value) : nullptr;
    if (value && item.type) {
      const Type type = named_type(binder.dialect, item.type->name, item.type->arguments);
      value = make_cast(binder, value, type, {.implicit = true}, value->span);
    }
    evaluate.values.push_back(std::move(value));
  }
  return evaluate;
}

Node bind_node(Binder& binder, const ast::Statement& statement) {
  for (const ast::Unparsed& part : statement.unparsed) binder.result.unparsed.push_back(&part);
  return std::visit(
      Overloaded{
          [&](const ast::Merge& merge) -> Node { return bind_merge(binder, merge); },
          [&](const ast::QueryPtr& query) -> Node { return Query{bind_query(binder, nullptr, *query).rel}; },
          [&](const ast::Insert& insert) -> Node { return bind_insert(binder, insert); },
          [&](const ast::Update& update) -> Node { return bind_update(binder, update); },
          [&](const ast::Delete& deletion) -> Node { return bind_delete(binder, deletion); },
          [&](const ast::Set& set) -> Node { return bind_set(binder, set); },
          [&](const ast::Truncate& truncate) -> Node {
            if (truncate.tables.size() > 1) binder.unmodelled("TRUNCATE of several tables", statement.span);
            return Delete{.target = bind_target(binder, truncate.tables.front()).target, .truncates = true};
          },
          [&](const auto&) -> Node {
            throw SqlError(ErrorCode::Unsupported, "this statement neither reads nor writes rows", statement.span);
          },
      },
      statement.node);
}

Node bind_node(Binder& binder) {
  const BindRequest& request = binder.request;
  const ast::Statement* statement = request.query == nullptr ? request.statement : nullptr;
  if (statement == nullptr) {
    if (request.created) return bind_fill(binder, request.created, request.query);
    return Query{bind_query(binder, nullptr, *request.query).rel};
  }
  const auto* create = statement->as<ast::CreateTable>();
  if (create != nullptr && request.created) return bind_fill(binder, request.created, create->query.get());
  return bind_node(binder, *statement);
}

Statement bind_once(Inference& inference, const BindRequest& request) {
  Binder binder{inference, request};
  if (request.from_items != nullptr) request.from_items->clear();
  constexpr size_t usual_columns = 64;
  binder.result.columns.reserve(usual_columns);
  binder.slots.reserve(usual_columns);
  binder.result.node = bind_node(binder);
  Statement statement = std::move(binder.result);
  statement.dialect = request.dialect;
  if (request.statement != nullptr) statement.span = request.statement->span;
  if (request.query != nullptr) statement.span = request.query->span;
  for (const Problem& problem : inference.contradictions()) {
    if (problem.kind == Problem::Kind::MaybeInvalid || statement.span.contains(problem.span)) {
      statement.problems.insert(statement.problems.begin(), problem);
    }
  }
  for (Problem& problem : statement.problems) {
    // A placeholder may supply the very name or value that seems to be missing.
    if (binder.has_placeholders && problem.kind == Problem::Kind::Invalid) problem.kind = Problem::Kind::MaybeInvalid;
  }
  return statement;
}

}  // namespace

Statement bind(const BindRequest& request) { return std::move(bind_together({&request, 1}).front()); }

std::vector<Statement> bind_together(std::span<const BindRequest> requests) {
  std::vector<Statement> statements;
  if (requests.empty()) return statements;
  Inference inference(requests.front().dialect, requests.front().guesses_types);
  do {
    statements.clear();
    for (const BindRequest& request : requests) statements.push_back(bind_once(inference, request));
  } while (inference.needs_another_pass());
  for (Statement& statement : statements) {
    for (ParameterMention& mention : statement.parameter_mentions) {
      mention.type = inference.guessed_type(inference.parameter_slot(mention.name));
    }
  }
  return statements;
}

Statement bind_query(const ast::Query& query, const catalog::Catalog& catalog, Dialect dialect) {
  return bind(
      {.catalog = &catalog, .dialect = dialect, .read_snapshots = false, .query = &query, .guesses_types = false});
}

Statement bind_fill(const catalog::TablePtr& table, const ast::Query* query, const catalog::Catalog& catalog,
                    Dialect dialect) {
  return bind({.catalog = &catalog, .dialect = dialect, .read_snapshots = false, .created = table, .query = query});
}

}  // namespace mergelint::plan
