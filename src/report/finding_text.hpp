#pragma once

#include <string>

#include "driver/outcome.hpp"
#include "report/terminal.hpp"

namespace mergelint::report {

/// A whole finding: its message, place, notes, witness rows and help.
std::string render_finding(const driver::PlacedFinding& finding, const Palette& palette);

/// The SQL with each line made printable, indented and ended by a line break.
std::string render_sql(std::string_view sql, size_t indent);
/// Its tables, and its outcome below them.
std::string render_witness(const lint::Witness& witness, size_t indent, const Palette& palette);
std::string render_witness_sql(const lint::Witness& witness, const Palette& palette);

/// What `fix` did about a finding, and what that rests on. `verb` is "fixed" or "would fix".
std::string render_fixed(const driver::PlacedFinding& finding, std::string_view verb, const Palette& palette);
std::string render_repaired(const driver::PlacedFinding& finding, std::string_view verb, const Palette& palette);

/// Its first rows and columns; the title says how many there are, if there are more.
Table witness_table(const lint::Witness::Table& shown);

/// What partitions were counted on.
std::string_view basis_phrase(verify::Basis basis);

/// "warning[multi-match]"
std::string render_tag(const lint::Finding& finding, const Palette& palette);

/// All but the first line and the excerpt, for places that show those themselves.
std::string render_details(const driver::PlacedFinding& finding);

}  // namespace mergelint::report
