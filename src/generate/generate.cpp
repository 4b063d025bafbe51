#include "generate/generate.hpp"

#include <fmt/format.h>

#include "catalog/declaration.hpp"
#include "dialect/conditions.hpp"
#include "dialect/execution.hpp"
#include "dialect/pipelines.hpp"
#include "generate/listing.hpp"
#include "generate/merge.hpp"
#include "generate/task.hpp"
#include "plan/merge_validity.hpp"
#include "syntax/print/build.hpp"
#include "text/fill_in.hpp"
#include "transpile/translate.hpp"

namespace mergelint::generate {
namespace {

/// SQL that nobody wrote, among the library's files.
struct Draft {
  std::shared_ptr<const SourceFile> file;
  Dialect dialect;
  const script::Library& library;
  script::Script script{file->path(), syntax::outline(file->whole(), dialect)};
  script::Timeline timeline{script, library};
};

/// The target's DDL, where the sample events gave it, and what the user vouches for by naming a pruning column.
std::string preamble(Load& load) {
  std::string sql;
  if (load.creates_target) {
    ast::CreateTable table{build::qualified(build::verbatim_name(load.target))};
    for (const TargetColumn& each : load.columns)
      table.columns.push_back({build::verbatim_name(each.sql), build::type(type_sql(load.dialect, each.column.type))});
    sql = syntax::print(ast::Statement{std::move(table)}, load.dialect) + ";\n\n";
    load.note("no DDL of {} was found, so it is made from the sample events; rows with a NULL in the key are left out",
              load.target);
  }
  std::vector<std::string> undeclared;
  for (const TargetColumn* each : load.with(Role::Pruning)) {
    if (!each->column.immutable) undeclared.push_back(each->sql);
  }
  if (!undeclared.empty()) {
    sql += catalog::declaration_comment(catalog::Declaration::Kind::Immutable, load.target, undeclared) + "\n";
    load.note("a row whose {} changes or is NULL will be inserted a second time", listing(undeclared, "or"));
  }
  if (load.one(Role::Pruning) != nullptr && pruning(load.dialect).join_equality == Prunes::No) {
    load.note("{} is not known to skip partitions by a join: see `mergelint rules missing-pruning-bound`",
              engine_name(load.dialect));
  }
  return sql;
}

/// The draft's MERGE, through the transpiler if the engine lacks one of its forms.
std::string lowered(const script::Timeline& draft, Load& load) {
  const size_t index = draft.script().statements().size() - 1;
  if (condition_facts(load.dialect).distinct_from && plan::merge_faults(draft.bind(index)).empty()) {
    return std::string(draft.script().statements()[index].span.text()) + ";\n";
  }
  const transpile::Translation translation =
      transpile::translate(draft, {.to = load.dialect, .only = index, .cases = 0, .rewrites = true});
  for (const transpile::Remark& remark : translation.remarks) {
    if (remark.level == transpile::Remark::Level::Refusal) throw Refusal("{}", remark.message);
    if (remark.difference && remark.difference != transpile::Difference::Unverified)
      load.notes.push_back(remark.message);
  }
  return translation.sql;
}

std::string with_identity_switch(const std::string& merge, Load& load) {
  const PipelineFacts& facts = pipeline_facts(load.dialect);
  if (!load.writes_identity()) return merge;
  load.note(
      "the source's values go into the identity column of {}; the engine must allow that, and may hand them out again",
      load.target);
  if (facts.identity_switch.empty()) return merge;
  const auto set = [&](std::string_view state) {
    return fill_in(facts.identity_switch, fmt::arg("table", load.target), fmt::arg("state", state));
  };
  return fmt::format("{};\n{}{};\n", set("ON"), merge, set("OFF"));
}

}  // namespace

Generated generate(const Request& request, const script::Library& library, Dialect dialect, const std::string& path) {
  try {
    const Draft empty{SourceFile::from_bytes(path, "SELECT 1"), dialect, library};
    Load load = plan_load(request, *empty.timeline.catalog_before(0), dialect);
    const std::string before = preamble(load);
    const ast::Merge tree = build_merge(load);
    std::string merge = syntax::print(ast::Statement{tree}, dialect);
    const bool is_native = tree.clauses.front().delete_where != nullptr;
    if (is_native) {
      merge += ";\n";
    } else {
      merge = lowered(Draft{SourceFile::from_bytes(path, before + merge), dialect, library}.timeline, load);
    }
    merge = with_identity_switch(merge, load);
    // Either order gives the same rows, and a rerun completes what a failure between the two left.
    if (load.deletes_missing) merge += "\n" + syntax::print(ast::Statement{build_deletion(load)}, dialect) + ";\n";
    std::string sql = before + (request.task.empty() ? merge : task_text(request, load, merge));
    return {std::move(load), std::move(sql)};
  } catch (const SqlError& error) {
    throw Refusal("{}", error.what());
  }
}

}  // namespace mergelint::generate
