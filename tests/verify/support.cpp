#include "verify/support.hpp"

#include "plan/bind.hpp"

namespace mergelint::test {

Bound::Bound(std::string text, Dialect dialect)
    : script_("test.sql", syntax::outline(sql(std::move(text)), dialect)), timeline_(script_, script::empty_library()) {
  std::vector<std::shared_ptr<const catalog::Catalog>> catalogs;
  std::vector<plan::BindRequest> requests;
  for (size_t i = 0; i < script_.statements().size(); ++i) {
    if (script_.statements()[i].kind > syntax::StatementKind::Truncate) continue;
    catalogs.push_back(timeline_.catalog_before(i));
    requests.push_back({&script_.parse(i), catalogs.back().get(), dialect});
  }
  statements_ = plan::bind_together(requests);
}

verify::Comparison compare_sql(const std::string& ddl, const std::string& before, const std::string& after,
                               Dialect dialect, const verify::CompareOptions& options) {
  const Bound bound(ddl + "\n" + before + ";\n" + after, dialect);
  verify::Program rest;
  for (size_t i = 1; i < bound.statements().size(); ++i) rest.steps.push_back({.statement = &bound.statements()[i]});
  return verify::compare(verify::Program::of(bound.statements()[0]), rest, options);
}

engine::Result run_sql(const std::string& text, Dialect dialect) {
  const script::Script script("witness.sql", syntax::outline(sql(text), dialect));
  engine::Result last;
  engine::Session(dialect, {}).run(script, [&](const engine::Executed& executed) {
    last = executed.result;
    return !last.error;
  });
  return last;
}

}  // namespace mergelint::test
