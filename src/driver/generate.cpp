#include "driver/generate.hpp"

#include <fmt/format.h>

#include "driver/check.hpp"
#include "driver/rules.hpp"
#include "generate/generate.hpp"
#include "generate/tables.hpp"
#include "lint/rule.hpp"
#include "project/paths.hpp"
#include "script/timeline.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/split.hpp"

namespace mergelint::driver {
namespace {

constexpr std::string_view script_name = "<generated>.sql";

project::Overlay unsaved(const std::string& location, std::string sql) {
  return {{location, project::File::of(SourceFile::from_bytes(std::string(script_name), std::move(sql)))}};
}

/// Unless the user or the project says, the dialect is that of the file with the target's DDL.
project::DialectChoice choose_dialect(const project::Workspace& workspace, const project::Document& probe,
                                      const std::string& target) {
  const project::DialectChoice& own = probe.dialect();
  if (own.stated || own.dialect != default_dialect || target.empty()) return own;
  const script::Timeline timeline(probe.script(), probe.library());
  // The name may be in another dialect's quotes or signs, which the default cannot read.
  const ast::QualifiedName name = syntax::parse_name(target, own.dialect);
  const auto names = timeline.catalog_before(0);
  Span origin = name.empty() || !names->find(name)->defined ? Span() : names->find(name)->origin;
  if (!origin && target.find_first_of("-#`[") == std::string::npos)
    origin = generate::find_table(*names, target, "--target", own.dialect).table.origin;
  const SourceFile* file = origin ? origin.place().file : nullptr;
  if (file == nullptr) return own;
  const project::DialectChoice& theirs = workspace.open(file->path()).dialect();
  if (theirs.dialect == own.dialect) return own;
  return {theirs.dialect, theirs.stated, fmt::format("that of {}", file->path())};
}

std::string_view role_name(generate::Role role) {
  using enum generate::Role;
  switch (role) {
    case Key: return "key";
    case Pruning: return "pruning";
    case Copied: return "copied";
    case InsertOnly: return "insert-only";
    case InsertedAt: return "inserted-at";
    case UpdatedAt: return "updated-at";
    case ValidFrom: return "valid-from";
    case ValidTo: return "valid-to";
    case Current: return "current";
    case Untouched: break;
  }
  return "untouched";
}

void check_result(const project::Document& document, const generate::Load& load, Generation& result) {
  for (const PlacedFinding& finding : check_file(document, {.jobs = 1}).findings) {
    const bool is_advice = finding.severity < lint::Severity::Warning;
    const bool is_unproven = finding.topic == lint::Topic::UnprovenKey;
    // A history load trips these two by design: new versions share a NULL merge key, and a key has many versions.
    const bool is_by_design = load.history && (finding.topic == lint::Topic::Fanout || (is_unproven && load.ranks));
    if (is_advice && is_by_design) continue;
    const std::string_view help = require_rule(finding.rule).rule.generate_help;
    const std::string message =
        load.history && is_unproven ? "nothing shows that the source has one row per key" : finding.message;
    (is_advice ? result.notes : result.errors)
        .push_back(fmt::format("{} [{}]{}{}", message, finding.rule, help.empty() ? "" : "; ", help));
  }
}

}  // namespace

Generation generate_merge(const generate::Request& request, const project::Options& options) {
  const std::string location = project::join_path(project::working_folder(), script_name);
  // Outside a project, DDL is looked for in the working folder, unless --schema says where it is.
  const project::Workspace workspace(
      options, {options.schema.empty() ? "." : location},
      project::FileSet().revised(unsaved(location, fmt::format("SELECT 1 FROM {}", request.target))));
  const project::Document& probe = workspace.document_at(location);
  Generation result{choose_dialect(workspace, probe, request.target)};
  const Dialect dialect = result.dialect.dialect;
  try {
    generate::Generated generated = generate::generate(request, probe.library(), dialect, probe.path());
    result.notes = std::move(generated.load.notes);
    const auto checked = workspace.revised(
        unsaved(location, fmt::format("-- mergelint: dialect {}\n{}", dialect_name(dialect), generated.sql)));
    check_result(checked->document_at(location), generated.load, result);
    if (!result.errors.empty()) return result;
    result.sql = std::move(generated.sql);
    for (const generate::TargetColumn& each : generated.load.columns) {
      result.columns.push_back(
          {each.column.name, std::string(role_name(each.role)), each.field ? each.field->origin() : ""});
    }
  } catch (const generate::Refusal& refusal) {
    for (const std::string_view cause : split(refusal.what(), "\n")) result.errors.emplace_back(cause);
  }
  return result;
}

}  // namespace mergelint::driver
