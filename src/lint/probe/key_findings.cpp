#include "lint/probe/key_findings.hpp"

#include <fmt/format.h>

#include "analysis/names.hpp"
#include "lint/key_finding.hpp"
#include "lint/probe/results.hpp"
#include "text/counts.hpp"

namespace mergelint::lint {
namespace {

using catalog::Measure;
using catalog::Measurement;

/// The count of the rows that could do this harm; null if there is none.
const Measurement* count_for(const Context& context, Duplicates::Harm harm) {
  const auto& results = context.shared<ProbeResults>();
  if (harm == Duplicates::Harm::DuplicateInsert) return results.find(Measure::InsertedKey);
  const Measurement* by_key = results.find(Measure::SourceKey);
  return by_key != nullptr ? by_key : results.find(Measure::MatchedKey);
}

bool repeats(const Measurement* count) { return count != nullptr && count->repeated_keys > 0; }

/// One that shows duplicates comes first.
const Measurement* key_count(const Context& context) {
  const Measurement* matched = count_for(context, Duplicates::Harm::MultiMatch);
  const Measurement* inserted = count_for(context, Duplicates::Harm::DuplicateInsert);
  return matched == nullptr || (!repeats(matched) && repeats(inserted)) ? inserted : matched;
}

std::string key_figures(const Measurement& count) {
  if (count.measure == Measure::MatchedKey) {
    if (count.rows == 0) return "no row matched when it was probed, which shows nothing";
    if (count.repeated_keys == 0)
      return fmt::format("the probe found no target row matched twice, in {}", counted(count.rows, "matching pair"));
    return fmt::format("the probe found {} matched more than once, by up to {}",
                       counted(count.repeated_keys, "target row"), counted(count.most_copies, "source row"));
  }
  if (count.rows == 0) return "the source was empty when it was probed, which shows nothing";
  if (count.repeated_keys == 0) return fmt::format("the probe found no key twice in {}", counted(count.rows, "row"));
  return fmt::format("the probe found {} more than once in {}, up to {}", counted(count.repeated_keys, "key"),
                     counted(count.rows, "row"), counted(count.most_copies, "time"));
}

/// Why the key must not be declared; nowhere if nothing speaks against it.
Finding::Note refutation_of(const Context& context, const WantedKey& key) {
  for (const Measure measure : {Measure::TableKey, Measure::SourceKey, Measure::InsertedKey}) {
    const Measurement* count = context.shared<ProbeResults>().find(measure, key.subject());
    if (count == nullptr || count->repeated_keys + count->null_rows == 0) continue;
    const std::string fault = count->repeated_keys > 0
                                  ? fmt::format("it holds {} more than once", counted(count->repeated_keys, "key"))
                                  : fmt::format("the key is NULL in {}", counted(count->null_rows, "row"));
    return {
        fmt::format("{} cannot be declared unique on {}: {}", key.table->name, analysis::listed(key.columns), fault),
        count->origin};
  }
  return {};
}

}  // namespace

bool has_measured_duplicates(const Context& context) { return repeats(key_count(context)); }

void report_measured_duplicates(const Context& context, Duplicates::Harm harm, Findings& findings) {
  const Measurement* count = count_for(context, harm);
  if (!repeats(count) || count != key_count(context)) return;
  const auto& duplicates = context.shared<Duplicates>();
  const bool inserts = harm == Duplicates::Harm::DuplicateInsert;
  if (duplicates.key.evidence && (inserts || duplicates.harm == harm)) return;

  const std::string key = listed_key(context);
  Finding finding{.message = harm_message(context, harm, false),
                  .span = context.merge().source_span,
                  .label = fmt::format("holds more than one row per {}", key),
                  .notes = {{key_figures(*count), count->origin}},
                  .help = in_terms_of_file(
                      context, fmt::format("choose one row per {} with ROW_NUMBER, or add to ON what tells the "
                                           "rows apart\n`mergelint explain` gives a query that lists the keys",
                                           key))};
  note_unenforced_keys(context, finding);
  if (!inserts) finding.notes.push_back({multi_match_outcome(context)});
  findings.push_back(std::move(finding));
}

void add_key_measurement(const Context& context, Finding& finding) {
  if (const Measurement* count = key_count(context)) finding.notes.push_back({key_figures(*count), count->origin});
}

bool add_clean_measurement(const Context& context, std::vector<WantedKey>& keys, Finding& finding) {
  add_key_measurement(context, finding);
  std::erase_if(keys, [&](const WantedKey& key) {
    const Finding::Note refutation = refutation_of(context, key);
    if (refutation.span) finding.notes.push_back(refutation);
    return static_cast<bool>(refutation.span);
  });
  const Measurement* count = key_count(context);
  return count != nullptr && count->rows > 0;
}

}  // namespace mergelint::lint
