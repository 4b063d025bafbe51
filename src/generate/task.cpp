#include "generate/task.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "dialect/pipelines.hpp"
#include "generate/tables.hpp"
#include "text/error.hpp"
#include "text/fill_in.hpp"
#include "text/split.hpp"
#include "value/text_cursor.hpp"
#include "value/value.hpp"

namespace mergelint::generate {
namespace {

/// Empty if the text is no interval that a task can have.
std::string interval_of(std::string_view text) {
  struct Unit {
    std::string_view name;
    int64_t seconds;
  };
  constexpr int64_t minute = 60;
  constexpr int64_t day = minute * 60 * 24;
  constexpr Unit units[] = {{"seconds", 1},         {"secs", 1},  {"minutes", minute}, {"mins", minute},
                            {"hours", minute * 60}, {"days", day}};
  TextCursor cursor(text);
  const int64_t count = cursor.take_number(7).value_or(0);
  const std::string word = to_lower(trim(cursor.rest()));
  const auto* unit = std::ranges::find_if(units, [&](const Unit& each) { return each.name.starts_with(word); });
  if (word.empty() || unit == std::end(units)) return {};
  const int64_t seconds = count * unit->seconds;
  if (seconds < 10 || seconds > 8 * day) return {};
  return seconds % minute == 0 ? fmt::format("{} MINUTES", seconds / minute) : fmt::format("{} SECONDS", seconds);
}

std::string schedule_of(std::string_view text, const PipelineFacts::Task& forms) {
  TextCursor cursor(trim(text));
  cursor.take(fill_in(forms.cron, ""));
  if (std::string interval = interval_of(cursor.rest()); !interval.empty()) return interval;
  constexpr size_t cron_fields = 5;
  std::vector<std::string_view> fields = split(cursor.rest(), " \t");
  if (fields.size() == cron_fields) fields.emplace_back("UTC");
  const bool is_cron = fields.size() == cron_fields + 1 &&
                       fields[0].find_first_not_of("0123456789*/,-") == std::string_view::npos &&
                       fields[1].find_first_not_of("0123456789*/,-") == std::string_view::npos;
  if (is_cron) return fill_in(forms.cron, fmt::format("{}", fmt::join(fields, " ")));
  throw InputError(
      fmt::format("--schedule takes an interval from '10 seconds' to '8 days', or a cron line such as "
                  "'0 6 * * * Europe/Oslo', not '{}'",
                  text));
}

}  // namespace

std::string task_text(const Request& request, const Load& load, const std::string& merge) {
  const Dialect dialect = load.dialect;
  const PipelineFacts::Task& forms = pipeline_facts(dialect).task;
  if (forms.create.empty()) {
    throw Refusal("{} has no tasks: leave out --task, and give the MERGE to your scheduler", engine_name(dialect));
  }
  if (request.schedule.empty() && (!load.feed || request.warehouse.empty())) {
    throw InputError("--task needs --schedule; or a stream and --warehouse, to run whenever the stream has rows");
  }
  const auto literal = [&](std::string_view text) { return sql_literal(dialect, Value::text(text)); };
  const std::string name = object_sql(request.task, "--task", dialect);
  std::vector<std::string> head{fill_in(forms.create, name)};
  if (!request.warehouse.empty())
    head.push_back(fill_in(forms.warehouse, object_sql(request.warehouse, "--warehouse", dialect)));
  if (!request.schedule.empty()) head.push_back(fill_in(forms.schedule, literal(schedule_of(request.schedule, forms))));
  if (load.feed) head.push_back(fill_in(forms.when_changed, literal(load.source)));
  return fmt::format("{}\nAS\n{}\n{};\n", fmt::join(head, "\n  "), merge, fill_in(forms.start, name));
}

}  // namespace mergelint::generate
