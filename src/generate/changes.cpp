#include "generate/changes.hpp"

#include <fmt/format.h>

#include "dialect/pipelines.hpp"
#include "syntax/print/build.hpp"
#include "text/ascii.hpp"
#include "text/error.hpp"
#include "text/fill_in.hpp"
#include "text/split.hpp"
#include "value/cast.hpp"

namespace mergelint::generate {

void find_feed(const Request& request, const NamedTable& source, Origins& origins, Load& load) {
  const PipelineFacts::ChangeFeed& facts = pipeline_facts(load.dialect).feed;
  const bool is_stream = source.table.kind == catalog::Table::Kind::Stream;
  const bool is_shown = !facts.action.empty() && source.find(facts.action, load.dialect);
  if (!is_stream && !is_shown && !request.stream) {
    if (request.no_deletes) throw InputError(fmt::format("--no-deletes is for a stream, and {} is none", source.sql));
    return;
  }
  if (facts.action.empty() || (is_stream && !is_shown)) {
    throw Refusal(
        "{} has no streams: merge from a table of changes, with --deleted-when COLUMN=VALUE and "
        "--latest-by COLUMN",
        engine_name(load.dialect));
  }
  if (!is_shown && !source.table.open) {
    const std::string create = fill_in(facts.create, fmt::arg("feed", "NAME"), fmt::arg("table", source.sql));
    throw Refusal("{} is no {}: make one with {}, and give it as --source", source.sql, facts.noun, create);
  }

  Load::Feed& feed = load.feed.emplace(Load::Feed{});
  if (source.table.append_only) return;
  feed.action = origins.system_column(facts.action, TypeKind::Text);
  if (!facts.commit.empty()) feed.commit = origins.system_column(facts.commit, TypeKind::Integer);
  for (const std::string_view action : split(facts.removals, ",")) {
    feed.removals.push_back(build::constant(load.dialect, Value::text(action)));
  }
  feed.skips_removals = request.no_deletes || !request.deleted_when.empty();
  if (feed.skips_removals) return;
  load.deletes = {feed.action, feed.removals, true};
  if (!load.payload.empty() || !request.latest_by.empty()) {
    load.note(
        "a row that is deleted from the {}'s table takes its key out of {}; if that table is "
        "a log that gets purged, pass --no-deletes",
        facts.noun, load.target);
  }
}

Load::Deletes deletes_by(Field field, std::string_view test, Dialect dialect) {
  const Type type = field.type;
  Load::Deletes deletes{std::move(field)};
  if (test.empty() && type.kind != TypeKind::Boolean && type.kind != TypeKind::Unknown) {
    throw InputError(
        fmt::format("--deleted-when: {0} is no boolean, so say which values delete: {0}=D", deletes.field.origin()));
  }
  if (test.empty()) deletes.values.push_back(build::constant(dialect, Value::boolean(true)));
  for (const std::string_view value : split(test.substr(test.empty() ? 0 : 1), ",")) {
    try {
      const Value text = Value::text(trim(value));
      deletes.values.push_back(
          build::constant(dialect, type.kind == TypeKind::Text ? text : assignment_cast(text, type, dialect)));
    } catch (const SqlError& error) {
      throw InputError(fmt::format("--deleted-when: {}", error.what()));
    }
  }
  if (deletes.values.empty()) throw InputError("--deleted-when has no value after its =");
  return deletes;
}

}  // namespace mergelint::generate
