#include "driver/probe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "driver/merge_checker.hpp"
#include "driver/threads.hpp"
#include "lint/probe/load_probe.hpp"
#include "lint/probe/result_rows.hpp"
#include "project/project.hpp"
#include "syntax/outline/merge_text.hpp"
#include "text/ascii.hpp"
#include "text/source_file.hpp"

namespace mergelint::driver {
namespace {

struct ProbedLoad {
  std::string place;
  Dialect dialect = default_dialect;
  bool is_model = false;
  /// Why it was not read; otherwise empty.
  std::string reason;
  lint::LoadProbe probe;
  std::string_view text;
};

struct ProbedFile {
  std::vector<ProbedLoad> loads;
  std::string failure;
};

/// The ref() or source() that names the table. Empty for one that the model's text names itself.
std::string dbt_name(const project::Models& models, const catalog::Table& table, Span mention) {
  const Place place = mention.place();
  const std::string_view written = place.file->text().substr(place.begin, place.end - place.begin);
  if (written.starts_with("{{") && trim(written.substr(written.starts_with("{{-") ? 3 : 2)).starts_with("source("))
    return std::string(written);
  if (table.id.find('.') != std::string::npos || written == mention.text()) return {};
  const std::vector<std::string> files = models.locations_defining(table.id);
  const bool is_ref = written.starts_with("{{") && written.find("ref(") != std::string_view::npos;
  if (is_ref) return std::string(written);
  // In double quotes, since it may stand in a string of SQL.
  return files.empty() ? ""
                       : fmt::format("{{{{ ref(\"{}\") }}}}", std::filesystem::path(files.front()).stem().string());
}

void probe_statement(const project::Document& document, const script::Timeline& timeline, size_t index,
                     bool as_template, ProbedLoad& load) {
  if (const Span later = timeline.superseded_by(index)) {
    load.reason = fmt::format("it is replaced by {}", later.where());
    return;
  }
  lint::TableNamer namer;
  if (as_template && load.is_model) {
    namer = [&](const catalog::Table& table, Span mention) {
      return dbt_name(*document.project().models(), table, mention);
    };
  }
  load.probe = lint::probe_load(bind_load(document, timeline, index), document.lasting_path(), namer);
}

std::vector<ProbedLoad> probe_file(const project::Document& document, bool as_template) {
  std::vector<ProbedLoad> loads;
  if (!document.may_hold_load()) return loads;
  std::set<uint32_t> seen;
  const auto add = [&](const script::Script& script) {
    const script::Timeline timeline(script, document.library());
    for (size_t index = 0; index < script.statements().size(); ++index) {
      const syntax::FoundStatement& found = script.statements()[index];
      if (!found.is_load()) continue;
      // Another expansion of a template adds only the loads that the first lacks.
      if (!seen.insert(found.keyword.place().begin).second && &script != &document.script()) continue;
      ProbedLoad& load = loads.emplace_back(ProbedLoad{.place = found.keyword.where(),
                                                       .dialect = script.dialect(),
                                                       .is_model = found.derived,
                                                       .text = found.span.text()});
      try {
        if (found.is_other_form()) throw SqlError(ErrorCode::Unsupported, "only MERGEs and dbt models are probed");
        probe_statement(document, timeline, index, as_template, load);
      } catch (const SqlError& error) {
        load.reason = error.what();
      }
    }
  };
  add(document.script());
  for (const auto& alternative : document.script().alternatives()) add(*alternative);
  return loads;
}

Dialect commonest_dialect(const std::vector<ProbedFile>& files) {
  std::map<Dialect, size_t> counts;
  for (const ProbedFile& file : files) {
    for (const ProbedLoad& load : file.loads) ++counts[load.dialect];
  }
  return counts.empty() ? default_dialect
                        : std::ranges::max_element(counts, {}, &std::pair<const Dialect, size_t>::second)->first;
}

/// Puts the loads' parts together, each once.
class ProbeAssembler {
 public:
  explicit ProbeAssembler(Probe& probe) : probe_(probe) {}

  void add(const ProbedLoad& load) {
    std::string reason = load.reason;
    if (load.dialect != probe_.dialect)
      reason = fmt::format("it is for {}; probe it apart, or state the dialect", engine_name(load.dialect));
    if (reason.empty()) reason = clash_of(load);
    if (!reason.empty()) return probe_.gaps.push_back({load.place, {}, reason});

    for (const auto& [obstacle, what] : load.probe.left_out) probe_.gaps.push_back({load.place, what, obstacle});
    if (load.probe.parts.empty()) return;
    ++probe_.loads;
    probe_.has_models = probe_.has_models || load.is_model;
    for (const lint::LoadProbe::Part& part : load.probe.parts) {
      if (!identities_.insert(part.identity).second) continue;
      rows_.push_back(part.rows);
      for (const std::string& table : part.reads)
        ++probe_.reads[spellings_.emplace(to_lower(table), table).first->second];
    }
    probe_.streams.insert(load.probe.streams.begin(), load.probe.streams.end());
    probe_.staged.insert(load.probe.staged.begin(), load.probe.staged.end());
    std::ranges::copy(load.probe.outer_with.ctes, std::back_inserter(with_.ctes));
    outer_names_.insert(load.probe.outer_names.begin(), load.probe.outer_names.end());
    texts_.push_back(load.text);
  }

  std::string sql() { return rows_.empty() ? "" : lint::probe_sql(rows_, with_, probe_.dialect); }

 private:
  /// A CTE before the whole query hides any table or CTE of that name from the other loads.
  std::string clash_of(const ProbedLoad& load) const {
    const auto holds = [](std::string_view text, const std::string& name) {
      return syntax::find_word(text, name) != std::string_view::npos;
    };
    const auto clash = [](const std::string& name) {
      return fmt::format("it shares the name {} with another load, and one is a CTE; probe it apart", name);
    };
    for (const std::string& name : outer_names_) {
      if (holds(load.text, name)) return clash(name);
    }
    for (const std::string& name : load.probe.outer_names) {
      if (std::ranges::any_of(texts_, [&](std::string_view text) { return holds(text, name); })) return clash(name);
    }
    return {};
  }

  Probe& probe_;
  std::vector<ast::QueryPtr> rows_;
  ast::With with_;
  std::set<std::string> identities_;
  std::set<std::string> outer_names_;
  std::vector<std::string_view> texts_;
  std::map<std::string, std::string> spellings_;
};

}  // namespace

Probe probe(const project::Workspace::Selection& selection, bool as_template) {
  std::vector<ProbedFile> files(selection.documents.size());
  for_each_index(files.size(), 0, [&](size_t index) {
    try {
      files[index].loads = probe_file(*selection.documents[index], as_template);
    } catch (const InputError& error) {
      files[index].failure = error.what();
    }
  });
  Probe whole{.dialect = commonest_dialect(files), .failures = selection.failures};
  ProbeAssembler assembler(whole);
  for (const ProbedFile& file : files) {
    if (!file.failure.empty() && std::ranges::count(whole.failures, file.failure) == 0)
      whole.failures.push_back(file.failure);
    for (const ProbedLoad& load : file.loads) assembler.add(load);
  }
  whole.sql = assembler.sql();
  return whole;
}

}  // namespace mergelint::driver
