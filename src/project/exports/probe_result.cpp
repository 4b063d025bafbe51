#include "project/exports/probe_result.hpp"

#include <fmt/core.h>

#include "text/ascii.hpp"

namespace mergelint::project {
namespace {

std::string_view required_text(const Record& record, Field field) {
  if (record.text(field).empty()) {
    record.fail(
        fmt::format("this row of a probe's result has no {}; save the result with all its columns", heading_of(field)));
  }
  return record.text(field);
}

/// A name's key is in lower case unless it is quoted, whatever a spreadsheet did to it.
std::string required_name(const Record& record, Field field) {
  const std::string_view name = required_text(record, field);
  return name.find('"') == std::string_view::npos ? to_lower(name) : std::string(name);
}

long long required_count(const Record& record, Field field) {
  const std::string_view cell = required_text(record, field);
  const long long count = record.count(field).value_or(0);
  if (count < 0) record.fail(fmt::format("{} should be a count, not \"{}\"", heading_of(field), cell));
  return count;
}

}  // namespace

bool is_probe_result(const Record& record) {
  // A remark or a total under the rows fills fewer of these cells.
  const bool is_named = !record.text(Field::ProbeId).empty() || !record.text(Field::ProbeTarget).empty();
  return is_named && (!record.text(Field::Measure).empty() || !record.text(Field::ProbeFile).empty());
}

catalog::Measurement read_measurement(const Record& record) {
  using catalog::Measure;
  const std::string_view name = required_text(record, Field::Measure);
  const std::optional<Measure> measure = catalog::find_measure(name);
  if (!measure) record.fail(fmt::format("\"{}\" is nothing that a probe measures; run `mergelint probe` again", name));
  catalog::Measurement read{.measure = *measure,
                            .load = to_lower(required_text(record, Field::ProbeId)),
                            .file = std::string(required_text(record, Field::ProbeFile)),
                            .target = required_name(record, Field::ProbeTarget),
                            .origin = record.origin};
  if (*measure != Measure::Size) read.subject = required_name(record, Field::Subject);
  switch (*measure) {
    case Measure::SourceKey:
    case Measure::MatchedKey:
    case Measure::InsertedKey:
    case Measure::TableKey:
      read.rows = required_count(record, Field::CheckedRows);
      read.repeated_keys = required_count(record, Field::RepeatedKeys);
      read.most_copies = required_count(record, Field::MostCopies);
      read.null_rows = required_count(record, Field::NullRows);
      break;
    case Measure::Column:
      read.rows = required_count(record, Field::CheckedRows);
      read.differing_rows = required_count(record, Field::DifferingRows);
      read.null_rows = required_count(record, Field::NullRows);
      break;
    case Measure::Size: read.rows = required_count(record, Field::CheckedRows); break;
    case Measure::Order:
    case Measure::KeyOrder:
      read.partitions = required_count(record, Field::Partitions);
      required_text(record, Field::Depth);
      read.depth = record.number(Field::Depth).value_or(0);
      break;
  }
  return read;
}

}  // namespace mergelint::project
