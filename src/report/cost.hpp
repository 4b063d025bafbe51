#pragma once

#include <string>

#include "report/terminal.hpp"

namespace mergelint::driver {
struct Ranking;
}

namespace mergelint::report {

/// `in_full` shows each finding as `check` does, and not only the changes to make.
std::string render_cost(const driver::Ranking& ranking, bool in_full, const Palette& palette);
std::string render_cost_markdown(const driver::Ranking& ranking);
std::string render_cost_json(const driver::Ranking& ranking);

}  // namespace mergelint::report
