#include "driver/baseline.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "text/error.hpp"
#include "text/output_file.hpp"
#include "text/source_file.hpp"

namespace mergelint::driver {
namespace {

using Json = nlohmann::ordered_json;

/// One line for each entry, so that changes to a baseline merge well.
std::string line_of(const Identity& entry) {
  const Json value = {{"path", entry.path}, {"rule", entry.rule}, {"target", entry.target}, {"code", entry.code}};
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Identity entry_of(const Json& value) {
  const auto text = [&](const char* key) { return value.at(key).get<std::string>(); };
  return {text("path"), text("rule"), text("target"), text("code")};
}

std::multiset<Identity> entries_of(const SourceFile& file) {
  // Copying a value recurses, so what lies deeper than any baseline's entries is not read.
  const auto check_depth = [&](int depth, Json::parse_event_t /*event*/, const Json& /*parsed*/) {
    if (depth > 256) throw InputError(file.path() + ": not a baseline: it is nested too deeply");
    return true;
  };
  try {
    const Json whole = Json::parse(file.text(), check_depth);
    if (whole.at("version") != 1) throw InputError(file.path() + ": a baseline of a later version of mergelint");
    std::multiset<Identity> entries;
    for (const Json& value : whole.at("baseline")) entries.insert(entry_of(value));
    return entries;
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    throw InputError(fmt::format("{}: not a baseline:{}", file.path(), cause.substr(cause.find(']') + 1)));
  }
}

}  // namespace

Baseline::Baseline(const Outcome& outcome) {
  for (const FileOutcome& file : outcome.files) {
    for (Identity& identity : identities(file)) entries_.insert(std::move(identity));
  }
}

Baseline Baseline::read(const std::string& path) {
  Baseline baseline;
  baseline.entries_ = entries_of(*SourceFile::read(path));
  return baseline;
}

void Baseline::write(const std::string& path) const {
  std::string lines;
  for (const Identity& entry : entries_) lines.append(lines.empty() ? "\n  " : ",\n  ").append(line_of(entry));
  write_output_file(path, fmt::format("{{\"version\": 1, \"baseline\": [{}\n]}}\n", lines), "\"baseline\"",
                    "a baseline");
}

void Baseline::hide_from(Outcome& outcome) const {
  if (entries_.empty()) return;
  std::multiset<Identity> left = entries_;
  for (FileOutcome& file : outcome.files) {
    const std::vector<Identity> known = identities(file);
    std::vector<PlacedFinding> fresh;
    for (size_t index = 0; index < known.size(); ++index) {
      // Through JSON, as the entries came: a name that is not UTF-8 changes on the way.
      if (left.extract(known[index]) || left.extract(entry_of(Json::parse(line_of(known[index]))))) {
        ++outcome.baselined;
      } else {
        fresh.push_back(std::move(file.findings[index]));
      }
    }
    file.findings = std::move(fresh);
  }
}

}  // namespace mergelint::driver
