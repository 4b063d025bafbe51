#include <fmt/format.h>

#include <algorithm>

#include "dialect/binding.hpp"
#include "lint/replay.hpp"
#include "lint/spelling.hpp"
#include "lint/witness.hpp"
#include "syntax/print/build.hpp"
#include "syntax/print/print.hpp"
#include "text/source_file.hpp"
#include "value/datetime/calendar.hpp"

namespace mergelint::rules::null_watermark {
namespace {

/// A value before any that the column holds; null if its kind is not known.
ast::ExprPtr floor_of(const lint::Context& context, const analysis::Slice& slice) {
  const Type& type = slice.bare_watermark->arguments.front()->type;
  if (is_exact(type.kind)) return build::number(-1);
  if (!is_datetime(type.kind)) return nullptr;
  // Without DDL it may be a date or any timestamp, so take the literal that the engine mixes with all of them.
  if (!binding_facts(context.dialect()).mixes_date_with_timestamps) return build::string("1900-01-01");
  return build::constant(context.dialect(), Value::date(*days_since_epoch({1900, 1, 1})));
}

/// Where the call stands in the checked file, if the file holds it letter for letter. Wrapping it is then right in any
/// branch of a template.
Span in_file(const lint::Context& context, Span call) {
  const Place place = call.place();
  if (place.file != context.found().keyword.place().file) return {};
  const Span written{place.file->whole().fragment, place.begin, place.end};
  return written.text() == call.text() ? written : Span();
}

/// One replay serves all the watermarks of a load.
const lint::Replayed& replay_from_empty(const lint::Context& context) {
  return context.once(
      [&] { return lint::replay(context, {.drift = verify::Drift::MissingRows, .starts_empty = true, .budget = 60}); });
}

void report(const lint::Context& context, const analysis::Slice& slice, lint::Findings& findings) {
  lint::Finding finding{
      .severity = lint::Severity::Info,
      .message = fmt::format("once {} is empty, nothing is ever loaded into it", lint::target_name(context)),
      .span = slice.bare_watermark->span,
      .label = "NULL for an empty table, and no row passes a comparison with NULL",
      .help = "put it in COALESCE, with a value before the first row"};
  if (!lint::defers_evidence(context, finding))
    lint::show_drift(replay_from_empty(context), "After a first build of no rows, each run loads none.", finding);
  const Span call = in_file(context, slice.bare_watermark->span);
  if (const ast::ExprPtr floor = call ? floor_of(context, slice) : nullptr) {
    const std::string value = syntax::print(*floor, context.dialect());
    const ast::ExprPtr whole = build::call(call.text().starts_with('m') ? "coalesce" : "COALESCE",
                                           {build::verbatim(call, ast::Precedence::Atom), floor});
    const std::string wrapped = syntax::print(*whole, context.dialect(), syntax::Lines::One);
    finding.fix =
        lint::Fix{.summary = fmt::format("take {} where the table is empty", value), .replacements = {{call, wrapped}}};
  }
  findings.push_back(std::move(finding));
}

void check(const lint::Context& context, lint::Findings& findings) {
  std::vector<const plan::AggregateCall*> reported;
  for (const analysis::Slice& slice : context.slices().all()) {
    if (slice.bare_watermark == nullptr || std::ranges::count(reported, slice.bare_watermark) > 0) continue;
    reported.push_back(slice.bare_watermark);
    report(context, slice, findings);
  }
}

}  // namespace

extern const lint::Rule rule{
    .name = "null-watermark",
    .level = lint::Severity::Info,
    .summary = "a watermark is NULL while the table is empty, so the table stays empty",
    .check = check,
    .takes_replacing_loads = true,
};

}  // namespace mergelint::rules::null_watermark
