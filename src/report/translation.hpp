#pragma once

#include <span>
#include <string>

#include "driver/translation.hpp"
#include "report/terminal.hpp"

namespace mergelint::report {

/// All but the SQL: refusals, warnings, notes, and what the checks showed.
std::string render_translation(const driver::TranslatedFile& file, const Palette& palette);
/// For several files: what was written, and what needs a person, by cause. `failures` are of files that have no result.
std::string render_migration(std::span<const driver::TranslatedFile> files, std::span<const std::string> failures,
                             const Palette& palette);
std::string render_translations_json(std::span<const driver::TranslatedFile> files);

/// The manual's page of what each engine takes, and what it gets in place of the rest.
std::string render_constructs();

}  // namespace mergelint::report
