#include "plan/bind.hpp"

#include "plan/binder/binder.hpp"
#include "text/error.hpp"
#include "text/overloaded.hpp"
#include "text/ranges.hpp"

namespace mergelint::plan {
namespace {

using Node = decltype(Statement::node);

struct Job {
  BindRequest request;
  Span span;
  std::function<Node(Binder&)> bind;
};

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
            const ast::QualifiedName& name = truncate.tables.front();
            return Delete{.target = bind_target(binder, binder.find(name), name, std::nullopt).target,
                          .truncates = true};
          },
          [&](const auto&) -> Node {
            throw SqlError(ErrorCode::Unsupported, "this statement neither reads nor writes rows", statement.span);
          },
      },
      statement.node);
}

Statement bind_once(Inference& inference, const Job& job) {
  const BindRequest& request = job.request;
  Binder binder(inference, *request.catalog, request.dialect, request.read_snapshots);
  binder.ddl_dialect = request.ddl_dialect.value_or(request.dialect);
  binder.variables = request.variables;
  binder.from_items = request.from_items;
  if (request.from_items != nullptr) request.from_items->clear();
  constexpr size_t usual_columns = 64;
  binder.result.columns.reserve(usual_columns);
  binder.slots.reserve(usual_columns);
  binder.result.node = job.bind(binder);
  Statement statement = std::move(binder.result);
  statement.dialect = request.dialect;
  statement.span = job.span;
  for (const Problem& problem : inference.contradictions()) {
    if (problem.kind == Problem::Kind::MaybeInvalid || job.span.contains(problem.span)) {
      statement.problems.insert(statement.problems.begin(), problem);
    }
  }
  for (Problem& problem : statement.problems) {
    // A placeholder may supply the very name or value that seems to be missing.
    if (binder.has_placeholders && problem.kind == Problem::Kind::Invalid) problem.kind = Problem::Kind::MaybeInvalid;
  }
  return statement;
}

std::vector<Statement> bind_jobs(std::span<const Job> jobs) {
  std::vector<Statement> statements;
  if (jobs.empty()) return statements;
  Inference inference(jobs.front().request.dialect, jobs.front().request.guesses_types);
  do {
    statements.clear();
    for (const Job& job : jobs) statements.push_back(bind_once(inference, job));
  } while (inference.needs_another_pass());
  for (Statement& statement : statements) {
    for (ParameterMention& mention : statement.parameter_mentions) {
      mention.type = inference.guessed_type(inference.parameter_slot(mention.name));
    }
  }
  return statements;
}

Statement bind_job(const Job& job) { return std::move(bind_jobs({&job, 1}).front()); }

Job job_for(const BindRequest& request) {
  if (const ast::Query* query = request.query) {
    if (const catalog::TablePtr table = request.created) {
      return {request, query->span, [query, table](Binder& binder) -> Node { return bind_fill(binder, table, query); }};
    }
    return {request, query->span,
            [query](Binder& binder) -> Node { return Query{bind_query(binder, nullptr, *query).rel}; }};
  }
  const ast::Statement* statement = request.statement;
  if (const auto* create = statement->as<ast::CreateTable>(); create != nullptr && request.created) {
    return {request, statement->span, [create, table = request.created](Binder& binder) -> Node {
              return bind_fill(binder, table, create->query.get());
            }};
  }
  return {request, statement->span, [statement](Binder& binder) { return bind_node(binder, *statement); }};
}

}  // namespace

Statement bind(const BindRequest& request) { return bind_job(job_for(request)); }

std::vector<Statement> bind_together(std::span<const BindRequest> requests) {
  const std::vector<Job> jobs = transformed(requests, [&](const BindRequest& request) { return job_for(request); });
  return bind_jobs(jobs);
}

Statement bind_query(const ast::Query& query, const catalog::Catalog& catalog, Dialect dialect) {
  return bind(
      {.catalog = &catalog, .dialect = dialect, .read_snapshots = false, .query = &query, .guesses_types = false});
}

Statement bind_fill(const catalog::TablePtr& table, const ast::Query* query, const catalog::Catalog& catalog,
                    Dialect dialect) {
  return bind_job({{nullptr, &catalog, dialect, false},
                   query != nullptr ? query->span : Span{},
                   [&](Binder& binder) -> Node { return bind_fill(binder, table, query); }});
}

}  // namespace mergelint::plan
