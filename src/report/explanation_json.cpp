#include "lint/severity.hpp"
#include "report/explanation.hpp"
#include "report/json_value.hpp"
#include "text/source_file.hpp"

namespace mergelint::report {
namespace {

Json place_json(Span origin) {
  if (!origin) return {};
  const Place place = origin.place();
  return {{"path", place.file->path()}, {"line", place.line}};
}

Json scans_json(const engine::StorageCounts& counts, const PartitionMap& map) {
  std::string letters;
  for (const auto access : map) letters += std::string_view(".sr")[static_cast<size_t>(access)];
  return {{"scanned", counts.scanned}, {"rewritten", counts.rewritten}, {"map", letters}};
}

Json partitions_json(const driver::Explanation& explanation) {
  if (!explanation.partitions) return {};
  const verify::PartitionCounts& counts = *explanation.partitions;
  return {{"basis", basis_name(counts.basis)},
          {"batch", counts.batch},
          {"assumes", counts.assumes},
          {"total", counts.before.total},
          {"before", scans_json(counts.before, counts.before_map)},
          {"after", scans_json(counts.after, counts.after_map)},
          {"fixes", explanation.fixes}};
}

}  // namespace

std::string render_explanation_json(const driver::Explanation& explanation) {
  Json facts = Json::array();
  for (const auto& fact : explanation.facts) {
    facts.push_back({{"topic", fact.topic}, {"text", fact.text}, {"origin", place_json(fact.origin)}});
  }
  Json findings = Json::array();
  for (const driver::PlacedFinding& finding : explanation.findings) {
    findings.push_back(
        {{"rule", finding.rule}, {"severity", lint::severity_name(finding.severity)}, {"message", finding.message}});
  }
  Json queries = Json::array();
  for (const lint::AssumptionQuery& query : explanation.queries)
    queries.push_back({{"finds", query.finds}, {"sql", query.sql}});
  return json_text({{"version", 1},
                    {"path", explanation.keyword.file->path()},
                    {"line", explanation.keyword.line},
                    {"dialect", dialect_name(explanation.dialect)},
                    {"target", explanation.target},
                    {"form", form_name(explanation.form)},
                    {"derived_sql", text_or_null(explanation.derived_sql)},
                    {"join", explanation.join},
                    {"source_key", explanation.source_key},
                    {"facts", facts},
                    {"partitions", partitions_json(explanation)},
                    {"findings", findings},
                    {"queries", queries}});
}

}  // namespace mergelint::report
