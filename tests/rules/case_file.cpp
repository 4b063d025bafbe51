#include "rules/case_file.hpp"

#include <algorithm>
#include <optional>

#include "text/ascii.hpp"
#include "text/split.hpp"

namespace mergelint::test {
namespace {

constexpr size_t npos = std::string_view::npos;

std::optional<std::string> after(std::string_view line, std::string_view marker) {
  if (!line.starts_with(marker)) return std::nullopt;
  return std::string(trim(line.substr(marker.size())));
}

Expectation read_expectation(std::string_view text, const Spot& spot) {
  Expectation expectation{spot};
  for (text = trim(text); !text.empty(); text = trim(text)) {
    const bool quoted = text.starts_with('"');
    if (quoted) text.remove_prefix(1);
    const std::string_view item = text.substr(0, text.find(quoted ? '"' : ' '));
    (quoted ? expectation.texts : expectation.words).emplace_back(item);
    text.remove_prefix(std::min(text.size(), item.size() + 1));
  }
  return expectation;
}

/// Returns the line without its expectations.
std::string_view take_expectations(std::string_view line, const Spot& spot, Case& into) {
  constexpr std::string_view finding = "-- expect:";
  constexpr std::string_view source_key = "-- source_key:";
  while (true) {
    const size_t finding_at = line.rfind(finding);
    const size_t key_at = line.rfind(source_key);
    if (finding_at == npos && key_at == npos) return line;
    const bool is_key = finding_at == npos || (key_at != npos && key_at > finding_at);
    const size_t at = is_key ? key_at : finding_at;
    const std::string_view rest = line.substr(at + (is_key ? source_key : finding).size());
    (is_key ? into.source_keys : into.findings).push_back(read_expectation(rest, spot));
    line = line.substr(0, at);
  }
}

void read_line(std::string_view line, int number, std::vector<Case>& cases) {
  const std::string lines_so_far(static_cast<size_t>(number), '\n');
  if (const auto title = after(line, "-- case:")) {
    cases.push_back({*title, {{"case.sql", lines_so_far}}});
    return;
  }
  if (cases.empty()) cases.push_back({"before the first case", {{"case.sql", ""}}});
  Case& current = cases.back();
  if (const auto name = after(line, "-- file:")) return current.files.push_back({*name, lines_so_far});
  if (after(line, "-- before the change:"))
    return current.files.push_back({current.files.back().name, lines_so_far, true});

  Case::File& file = current.files.back();
  if (const auto rules = after(line, "-- quiet:")) {
    for (const std::string_view rule : split(*rules, ", ")) current.quiet.emplace_back(rule);
  } else if (const auto text = after(line, "-- fixed:")) {
    current.fixed.push_back(*text);
  } else {
    file.text += take_expectations(line, {file.name, number}, current);
  }
  file.text += '\n';
}

bool is_only_comments(const Case& each) {
  const auto is_remark = [](std::string_view line) {
    return line.starts_with("--") && line.find("mergelint:") == npos;
  };
  return each.files.size() == 1 && std::ranges::all_of(split(each.files[0].text, "\n"), is_remark);
}

}  // namespace

std::vector<Case> read_cases(std::string_view text) {
  std::vector<Case> cases;
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    read_line(line, number, cases);
    text.remove_prefix(std::min(text.size(), line.size() + 1));
  }
  if (!cases.empty() && is_only_comments(cases.front())) cases.erase(cases.begin());
  return cases;
}

std::vector<std::string> examples_under(std::string_view page, std::string_view heading) {
  constexpr std::string_view opener = "```sql\n";
  page = page.substr(std::min(page.find(heading), page.size()));
  page = page.substr(0, page.find("\n## ", 1));
  std::vector<std::string> examples;
  for (size_t at = 0; (at = page.find(opener)) != npos;) {
    page.remove_prefix(at + opener.size());
    examples.emplace_back(page.substr(0, page.find("```")));
  }
  return examples;
}

}  // namespace mergelint::test
