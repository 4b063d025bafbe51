#include "project/exports/record.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "dialect/word_list.hpp"
#include "text/ascii.hpp"
#include "text/encoding.hpp"
#include "text/error.hpp"
#include "text/ranges.hpp"
#include "value/csv.hpp"

namespace mergelint::project {
namespace {

/// Each field's first heading is the one that messages use.
constexpr std::array<std::pair<std::string_view, Field>, 45> headings{{
    {"table_catalog", Field::Database},
    {"database_name", Field::Database},
    {"table_schema", Field::Schema},
    {"schema_name", Field::Schema},
    {"table_name", Field::Table},
    {"table", Field::Table},
    {"name", Field::Name},
    {"table_type", Field::TableKind},
    {"clustering_key", Field::ClusterKey},
    {"cluster_by", Field::ClusterKey},
    {"row_count", Field::Rows},
    {"rows", Field::Rows},
    {"column_name", Field::Column},
    {"ordinal_position", Field::Position},
    {"data_type", Field::DataType},
    {"is_nullable", Field::Nullable},
    {"character_maximum_length", Field::Length},
    {"numeric_precision", Field::Precision},
    {"numeric_scale", Field::Scale},
    {"datetime_precision", Field::TimePrecision},
    {"collation_name", Field::Collation},
    {"column_default", Field::Default},
    {"expression", Field::Computed},
    {"generation_expression", Field::Computed},
    {"is_identity", Field::Identity},
    {"is_partitioning_column", Field::PartitionColumn},
    {"partition_index", Field::PartitionPosition},
    {"clustering_ordinal_position", Field::ClusterPosition},
    {"key_sequence", Field::KeyPosition},
    {"constraint_name", Field::Constraint},
    {"is_enforced", Field::Enforced},
    {"cluster_by_keys", Field::MeasuredKey},
    {"total_partition_count", Field::Partitions},
    {"average_depth", Field::Depth},
    {"ddl", Field::Ddl},
    {"probe_id", Field::ProbeId},
    {"probe_file", Field::ProbeFile},
    {"probe_target", Field::ProbeTarget},
    {"measure", Field::Measure},
    {"subject", Field::Subject},
    {"checked_rows", Field::CheckedRows},
    {"repeated_keys", Field::RepeatedKeys},
    {"most_copies", Field::MostCopies},
    {"differing_rows", Field::DifferingRows},
    {"null_rows", Field::NullRows},
}};

bool holds_ddl(std::string_view heading, std::string_view cell) {
  constexpr std::string_view create = "create";
  return cell.size() > create.size() && equals_ignoring_case(cell.substr(0, create.size()), create) &&
         is_space(cell[create.size()]) && loose_name(heading).find("comment") == std::string::npos;
}

/// The number without thousands separators, each of which must stand before exactly three digits.
std::string ungrouped(std::string_view text) {
  std::string digits;
  while (!text.empty()) {
    const auto run = static_cast<size_t>(std::ranges::find_if_not(text, is_digit) - text.begin());
    if (!digits.empty() && run != 3) return {};
    digits += text.substr(0, run);
    text.remove_prefix(run);
    if (text.empty()) break;
    const auto mark = static_cast<size_t>(std::ranges::find_if(text, is_digit) - text.begin());
    if (run == 0 || mark == text.size() || std::ranges::any_of(text.substr(0, mark), is_letter)) return {};
    text.remove_prefix(mark);
  }
  return digits;
}

std::optional<double> decimal(std::string text) {
  if (text.find('.') == std::string::npos) std::ranges::replace(text, ',', '.');
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

}  // namespace

std::string heading_of(Field field) {
  return to_upper(std::ranges::find(headings, field, &std::pair<std::string_view, Field>::second)->first);
}

std::optional<Field> find_field(std::string_view heading) {
  static const auto spelled = transformed(headings, [](const auto& known) { return loose_name(known.first); });
  const auto found = std::ranges::find(spelled, loose_name(heading));
  if (found == spelled.end()) return std::nullopt;
  return headings[static_cast<size_t>(found - spelled.begin())].second;
}

void Record::add(std::optional<Field> field, std::string_view heading, std::string_view cell) {
  cell = trim(cell);
  if (!field && holds_ddl(heading, cell)) field = Field::Ddl;
  if (!field && cell.starts_with('{') && to_lower(cell).find("cluster_by_keys") != std::string::npos) {
    field = Field::Clustering;
    const size_t open = heading.find('(');
    if (open != std::string_view::npos) call_arguments = heading.substr(open + 1, heading.rfind(')') - open - 1);
  }
  if (!field || has(*field)) return;
  const bool is_name = *field == Field::Table || *field == Field::Name || *field == Field::Column ||
                       *field == Field::ProbeTarget || *field == Field::Subject;
  // Such a name would silently match none in a file that is UTF-8.
  if (is_name && *field != Field::Name && !is_utf8(cell)) require_utf8(origin);
  if (!is_name && is_listed("null none \\n nan n/a na", to_lower(cell))) cell = {};
  cells_.emplace(*field, cell);
}

std::optional<long long> Record::count(Field field) const {
  constexpr double largest = 9e18;
  const std::string_view cell = text(field);
  if (cell.empty()) return std::nullopt;
  const std::string digits = ungrouped(cell);
  const std::optional<double> value = decimal(digits.empty() ? std::string(cell) : digits);
  if (!value || std::abs(*value) > largest || *value != std::floor(*value)) {
    fail(fmt::format("{} should be a whole number, not \"{}\"", heading_of(field), cell));
  }
  return static_cast<long long>(*value);
}

std::optional<double> Record::number(Field field) const {
  const std::string_view cell = text(field);
  if (cell.empty()) return std::nullopt;
  const std::optional<double> value = decimal(std::string(cell));
  if (!value) fail(fmt::format("{} should be a number, not \"{}\"", heading_of(field), cell));
  return value;
}

std::optional<bool> Record::truth(Field field) const {
  const std::string_view cell = text(field);
  if (cell.empty()) return std::nullopt;
  if (is_listed("yes y true t 1", to_lower(cell))) return true;
  if (is_listed("no n false f 0", to_lower(cell))) return false;
  fail(fmt::format("{} should be YES or NO, not \"{}\"", heading_of(field), cell));
}

void Record::fail(const std::string& cause) const { throw InputError(fmt::format("{}: {}", origin.where(), cause)); }

}  // namespace mergelint::project
