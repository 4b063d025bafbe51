#include "project/dbt/config_edits.hpp"

#include <fmt/format.h>

#include "text/ascii.hpp"

namespace mergelint::project::dbt {
namespace {

constexpr std::string_view jinja_space = " \t\r\n";

/// The place after the last item in some brackets, and what must stand before one more, laid out as the last is.
syntax::ListSetting end_of_items(Span brackets) {
  const std::string_view text = brackets.text();
  const size_t last = text.find_last_not_of(jinja_space, text.size() - 2);
  const auto end = static_cast<uint32_t>(brackets.begin + last + 1);
  syntax::ListSetting setting{.at = {brackets.fragment, end, end}};
  if (text[last] == '[' || text[last] == '(') return setting;
  setting.before = text[last] == ',' ? " " : ", ";
  const size_t first = text.find_first_not_of(jinja_space, text.find_first_of("[(") + 1);
  if (const size_t line = text.rfind('\n', first); line != std::string_view::npos)
    setting.before = fmt::format("{}\n{}", text[last] == ',' ? "" : ",", text.substr(line + 1, first - line - 1));
  return setting;
}

/// Whether the value is written as `name=value`, with nothing more to it.
bool is_whole_argument(Span call, std::string_view name, Span value) {
  if (!value || !call.contains(value)) return false;
  const std::string_view before = trim(Span{call.fragment, call.begin, value.begin}.text());
  const std::string_view after = trim(Span{call.fragment, value.end, call.end}.text());
  return before.ends_with('=') && trim(before.substr(0, before.size() - 1)).ends_with(name) &&
         (after.starts_with(',') || after == ")");
}

}  // namespace

syntax::ListSetting list_setting(Span call, std::string_view name, const syntax::jinja::Value& value) {
  using Kind = syntax::jinja::Value::Kind;
  const std::string_view text = call ? call.text() : "";
  if (!text.ends_with(')')) return {};
  syntax::ListSetting setting;
  if (value.is(Kind::None) && text.find(name) == std::string_view::npos && text.find('*') == std::string_view::npos &&
      !trim(text.substr(text.find('(') + 1)).starts_with('{')) {
    setting = end_of_items(call);
    setting.before += fmt::format(fmt::runtime(text.find(" = ") == std::string_view::npos ? "{}=[" : "{} = ["), name);
    setting.after = "]";
  } else if (!is_whole_argument(call, name, value.origin)) {
    return {};
  } else if (value.is(Kind::String)) {
    setting = {.at = value.origin.finish(), .before = ", ", .after = "]", .single = value.origin};
  } else if (value.origin.text().starts_with('[')) {
    setting = end_of_items(value.origin);
  }
  if (const size_t quote = text.find_first_of("'\""); quote != std::string_view::npos) setting.quote = text[quote];
  return setting;
}

}  // namespace mergelint::project::dbt
