#include "lint/probe/scan_findings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "analysis/layout.hpp"
#include "lint/probe/results.hpp"
#include "lint/spelling.hpp"
#include "text/counts.hpp"

namespace mergelint::lint {
namespace {

/// Fewer rows than this fit one row group or micro-partition, or a few.
constexpr long long small_table_rows = 100'000;

std::string change_figures(const Context& context, size_t column, const catalog::Measurement& count) {
  const std::string name = spell_target_column(context, column);
  if (!count.shows_change()) {
    if (count.rows == 0)
      return fmt::format("no row matched when it was probed, so whether {} changes is not known", name);
    return fmt::format("the probe found {} never NULL, and equal in {}", name, counted(count.rows, "matching row"));
  }
  std::vector<std::string> faults;
  if (count.differing_rows > 0) {
    faults.push_back(
        fmt::format("different in {} of {}", grouped(count.differing_rows), counted(count.rows, "matching row")));
  }
  if (count.null_rows > 0) faults.push_back(fmt::format("NULL in {}", counted(count.null_rows, "row")));
  return fmt::format("the probe found {} {}", name, fmt::join(faults, ", and "));
}

void add_column_figures(const Context& context, Finding& finding) {
  const auto& results = context.shared<ProbeResults>();
  for (const analysis::LayoutKey& key : analysis::layout_keys(context.merge())) {
    const std::string& column = context.target_column(key.column).key;
    const auto order = std::ranges::find_if(results.of_target, [&](const catalog::Measurement& each) {
      return each.partitions > 0 && each.subject == column;
    });
    if (order != results.of_target.end()) {
      finding.notes.push_back(
          {fmt::format("the probe found a value of {} in {:g} of {}, on average",
                       spell_target_column(context, key.column), order->depth, counted(order->partitions, "partition")),
           order->origin});
    }
    const catalog::Measurement* count = results.find(catalog::Measure::Column, column);
    if (count == nullptr) continue;
    std::string text = change_figures(context, key.column, *count);
    if (count->shows_change()) text += ", so comparing it in ON would miss rows";
    finding.notes.push_back({std::move(text), count->origin});
  }
}

void add_size(const Context& context, Finding& finding) {
  const catalog::Statistics& statistics = context.target().statistics;
  if (!statistics.rows || *statistics.rows < 0) return;
  const std::string size = fmt::format("{} has {}", target_name(context), counted(*statistics.rows, "row"));
  if (*statistics.rows >= small_table_rows || statistics.partitions > 1 || finding.severity != Severity::Info)
    return finding.notes.push_back({size});
  finding.label = size + ", so there is little to save";
  finding.help = "nothing is needed while it is this small; if it grows:\n" + finding.help;
  // The synthetic table is far larger than the real one.
  finding.partitions.reset();
}

}  // namespace

void apply_table_measurements(const Context& context, Finding& finding) {
  if (finding.topic != Topic::Scans) return;
  add_size(context, finding);
  if (!context.shared<ProbeResults>().of_target.empty()) add_column_figures(context, finding);
}

std::optional<Finding::Note> refuted_immutable(const Context& context, const std::vector<std::string>& assumed) {
  const catalog::Table& table = context.target();
  for (const catalog::Measurement& count : context.shared<ProbeResults>().of_target) {
    const std::optional<size_t> column = count.shows_change() ? table.find_column(count.subject) : std::nullopt;
    if (column && (table.columns[*column].immutable || std::ranges::count(assumed, count.subject) > 0))
      return Finding::Note{"the fix is not safe, as " + change_figures(context, *column, count), count.origin};
  }
  return std::nullopt;
}

}  // namespace mergelint::lint
