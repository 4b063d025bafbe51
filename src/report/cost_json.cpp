#include <cmath>

#include "driver/cost/cost.hpp"
#include "report/cost.hpp"
#include "report/json_value.hpp"
#include "text/ranges.hpp"

namespace mergelint::report {
namespace {

using project::history::Figure;
using project::history::TextState;

Json whole_or_null(std::optional<double> sum) {
  constexpr double largest_integer = 9e18;
  if (!sum) return {};
  return *sum < largest_integer ? Json(std::llround(*sum)) : Json(*sum);
}

Json seconds_or_null(std::optional<double> milliseconds) {
  return milliseconds ? Json(std::round(*milliseconds) / 1e3) : Json();
}

/// Rounded to the decimals that the engine gives, since a sum of binary fractions has noise in its last digits.
Json credits_or_null(std::optional<double> credits) {
  return credits ? Json(std::round(*credits * 1e9) / 1e9) : Json();
}

Json figures_json(const project::history::Figures& figures) {
  return {{"runs", figures.runs},
          {"failures", figures.failures},
          {"multi_match_failures", figures.multi_matches},
          {"seconds", seconds_or_null(figures[Figure::Milliseconds])},
          {"slot_seconds", seconds_or_null(figures[Figure::SlotMilliseconds])},
          {"credits", credits_or_null(figures[Figure::Credits])},
          {"bytes_billed", whole_or_null(figures[Figure::BytesBilled])},
          {"bytes_scanned", whole_or_null(figures[Figure::BytesScanned])},
          {"bytes_written", whole_or_null(figures[Figure::BytesWritten])},
          {"rows_changed", whole_or_null(figures[Figure::RowsChanged])},
          {"partitions_scanned", whole_or_null(figures[Figure::PartitionsScanned])},
          {"partitions_total", whole_or_null(figures[Figure::PartitionsTotal])},
          {"target_partitions_scanned", whole_or_null(figures[Figure::TargetScanned])},
          {"target_partitions_total", whole_or_null(figures[Figure::TargetTotal])}};
}

std::string_view text_state_name(TextState state) {
  switch (state) {
    case TextState::Whole: return "whole";
    case TextState::CutOff: return "cut off";
    case TextState::Missing: return "missing";
  }
  return {};
}

Json linted_json(driver::CostedMerge::Linted linted) {
  switch (linted) {
    case driver::CostedMerge::Linted::No: break;
    case driver::CostedMerge::Linted::File: return "file";
    case driver::CostedMerge::Linted::HistoryText: return "history";
  }
  return {};
}

Json origin_json(const driver::Origin& origin) {
  return {{"path", origin ? Json(origin.document->path()) : Json()}, {"line", origin ? Json(origin.line) : Json()}};
}

Json costed_json(const driver::CostedMerge& merge) {
  Json entry = origin_json(merge.origins.empty() ? driver::Origin() : merge.origins.front());
  entry["target"] = text_or_null(merge.target);
  entry.update(figures_json(merge.figures));
  entry["row"] = merge.row;
  entry["text"] = text_state_name(merge.state);
  entry["also_in"] = Json::array();
  for (size_t i = 1; i < merge.origins.size(); ++i) entry["also_in"].push_back(origin_json(merge.origins[i]));
  entry["findings_from"] = linted_json(merge.linted);
  entry["reason"] = text_or_null(merge.reason);
  entry["changes"] = transformed(merge.changes, [&](size_t index) { return merge.findings[index].rule; });
  entry["findings"] = transformed(merge.findings, finding_json);
  return entry;
}

/// Without the last line break.
void append_nested(std::string& text, const Json& value, size_t indent) {
  const std::string own = json_text(value);
  for (const char c : std::string_view(own).substr(0, own.size() - 1)) {
    text += c;
    if (c == '\n') text.append(indent, ' ');
  }
}

}  // namespace

/// Entry by entry, since a tree of them all would take several times the memory of reading the history.
std::string render_cost_json(const driver::Ranking& ranking) {
  std::string text = "{\n  \"version\": 1,\n  \"merges\": [";
  for (const driver::CostedMerge& merge : ranking.merges) {
    text += &merge == &ranking.merges.front() ? "\n    " : ",\n    ";
    append_nested(text, costed_json(merge), 4);
  }
  text += ranking.merges.empty() ? "],\n  \"failures\": " : "\n  ],\n  \"failures\": ";
  append_nested(text, ranking.failures, 2);
  Json summary = {{"statements", ranking.statements},
                  {"in_files", ranking.located},
                  {"unlisted", ranking.unlisted},
                  {"forgotten_runs", ranking.forgotten_runs},
                  {"other_runs", ranking.other_runs}};
  summary.update(figures_json(ranking.total));
  text += ",\n  \"summary\": ";
  append_nested(text, summary, 2);
  return text.append("\n}\n");
}

}  // namespace mergelint::report
