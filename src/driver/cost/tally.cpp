#include "driver/cost/tally.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "text/ascii.hpp"
#include "text/one_line.hpp"
#include "text/ranges.hpp"

namespace mergelint::driver {
namespace {

using project::history::Figure;
using project::history::Run;
using project::history::Shape;
using project::history::TextState;

bool costs_more(const TalliedMerge& a, const TalliedMerge& b) {
  const auto cost = [](const project::history::Figures& figures) {
    return std::tuple(figures[Figure::Credits].value_or(0), figures[Figure::BytesBilled].value_or(0),
                      figures[Figure::Milliseconds].value_or(0), figures[Figure::BytesScanned].value_or(0));
  };
  return std::tuple(cost(a.figures), b.position) > std::tuple(cost(b.figures), a.position);
}

size_t statement_key(const Run& run) {
  constexpr size_t longest_head = 2000;
  std::string_view tokens = run.shape.tokens;
  // Where a text is cut depends on the lengths of its literals, so only what comes before them can be compared.
  if (run.state == TextState::CutOff) tokens = tokens.substr(0, std::min(tokens.find(Shape::literal), longest_head));
  const size_t body = std::hash<std::string>()(project::history::without_generated_names(tokens));
  return (body * 31 + std::hash<std::string>()(run.shape.target_tokens)) * 31 + static_cast<size_t>(run.state);
}

}  // namespace

void Tally::add(const Run& run, const Origins& origins) {
  constexpr size_t longest_target = 800;
  const auto [found, is_new] = merges_.try_emplace(statement_key(run));
  TalliedMerge& merge = found->second;
  if (is_new) {
    merge = {.engine = run.engine,
             .target = on_one_line(run.shape.target, longest_target),
             .state = run.state,
             .row = fmt::format("{}:{}", run.file, run.line),
             .position = runs_};
  }
  ++runs_;
  merge.figures.add(run.figures);
  if (is_new || (merge.origins.empty() && !run.shape.dbt_node.empty())) merge.origins = origins.find(run);
  if (merge.text.empty() && run.state == TextState::Whole) {
    merge.text = run.text;
    merge.row = fmt::format("{}:{}", run.file, run.line);
    text_size_ += merge.text.size();
  }
  if (merges_.size() > most_statements || text_size_ > most_text) make_room();
}

/// Frees half of what is full, so that sorting takes constant time for each run.
void Tally::make_room() {
  auto ranked = transformed(merges_, [](auto& entry) { return std::pair(entry.first, &entry.second); });
  std::ranges::sort(ranked, [](const auto& a, const auto& b) { return costs_more(*a.second, *b.second); });
  const size_t kept = merges_.size() > most_statements ? most_statements / 2 : merges_.size();
  text_size_ = 0;
  for (size_t rank = 0; rank < ranked.size(); ++rank) {
    TalliedMerge& merge = *ranked[rank].second;
    if (rank >= kept) {
      forgotten_runs_ += merge.figures.runs;
      merges_.erase(ranked[rank].first);
    } else if (text_size_ + merge.text.size() > most_text / 2) {
      std::string().swap(merge.text);
    } else {
      text_size_ += merge.text.size();
    }
  }
}

std::vector<TalliedMerge> Tally::take_ranked() {
  std::vector<TalliedMerge> all = transformed(merges_, [](auto& entry) { return std::move(entry.second); });
  merges_.clear();
  std::ranges::sort(all, costs_more);

  std::vector<TalliedMerge> joined;
  std::map<std::tuple<const project::Document*, std::optional<uint32_t>, std::string, TextState>, size_t> by_load;
  for (TalliedMerge& merge : all) {
    size_t index = joined.size();
    if (!merge.origins.empty() && (merge.origins.front().load || merge.origins.front().is_model)) {
      const Origin& origin = merge.origins.front();
      index =
          by_load.try_emplace({origin.document, origin.load, to_lower(merge.target), merge.state}, index).first->second;
    }
    if (index == joined.size()) {
      joined.push_back(std::move(merge));
    } else {
      joined[index].figures.add(merge.figures);
    }
  }
  std::ranges::sort(joined, costs_more);
  return joined;
}

}  // namespace mergelint::driver
