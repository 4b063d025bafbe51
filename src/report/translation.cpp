#include "report/translation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/excerpt.hpp"
#include "report/json_value.hpp"
#include "report/verification.hpp"
#include "text/source_file.hpp"

namespace mergelint::report {
namespace {

using transpile::Remark;
using Level = Remark::Level;

std::string_view level_name(Level level) {
  return level == Level::Refusal ? "error" : level == Level::Warning ? "warning" : "note";
}

std::string render_remark(const Remark& remark, const driver::TranslatedFile& file, const Palette& palette) {
  const Tone tone = remark.level == Level::Refusal   ? Tone::Error
                    : remark.level == Level::Warning ? Tone::Warning
                                                     : Tone::Info;
  const std::string heading = palette.paint(tone, level_name(remark.level));
  const std::string help =
      remark.help.empty() ? "" : fmt::format("{}: {}\n", palette.paint(Tone::Strong, "help"), remark.help);
  if (remark.level != Level::Refusal) {
    const std::string place = printable(remark.span ? remark.span.where() : file.document->path());
    return fmt::format("{}: {}: {}\n{}{}", place, heading, printable(remark.message), help.empty() ? "" : "  ", help);
  }
  std::string text = fmt::format("{}: {}\n{}", heading, palette.paint(Tone::Strong, printable(remark.message)),
                                 render_place(remark.span, {}, tone, palette));
  if (!remark.counterexample) return text + help + "\n";
  return text + render_counterexample(*remark.counterexample, {"the original", "the translation"}, palette);
}

Span keyword_of(const driver::TranslatedFile& file, const transpile::Piece& piece) {
  return file.document->script().statements()[piece.index].keyword;
}

std::string render_checks(const driver::TranslatedFile& file, const Palette& palette) {
  const transpile::Translation& translation = file.translation;
  std::string text;
  size_t same = 0;
  size_t unknown = 0;
  size_t cases = 0;
  for (const transpile::Piece& piece : translation.pieces) {
    if (!piece.check) continue;
    ++(piece.check->same ? same : unknown);
    if (piece.check->same) cases += piece.check->cases;
    if (piece.check->same) continue;
    text += fmt::format("{}: {}: not verified: {}\n", printable(keyword_of(file, piece).where()),
                        palette.paint(Tone::Warning, "warning"), printable(piece.check->reason));
  }
  std::vector<std::string> results;
  if (same > 0)
    results.push_back(fmt::format("verified {}: same in {}", counted(same, "statement"), counted(cases, "case")));
  if (unknown > 0) results.push_back(fmt::format("{} unknown", grouped(unknown)));
  if (translation.same_on_own_rows) results.emplace_back("same on the script's own rows");
  const Dialect from = file.document->script().dialect();
  if (results.empty()) results.emplace_back(from == file.to ? "nothing had to change" : "nothing to verify");
  return text + fmt::format("{}: {} to {}; {}\n", printable(file.document->path()), engine_name(from),
                            engine_name(file.to), fmt::join(results, "; "));
}

Json place_json(Span span, Json json) {
  json["path"] = span ? Json(span.place().file->path()) : Json();
  json["line"] = span ? Json(span.place().line) : Json();
  json["column"] = span ? Json(span.place().column) : Json();
  return json;
}

}  // namespace

std::string render_translation(const driver::TranslatedFile& file, const Palette& palette) {
  const transpile::Translation& translation = file.translation;
  std::string text;
  for (const Remark& remark : translation.remarks) text += render_remark(remark, file, palette);
  if (translation.refused()) {
    return text + fmt::format("{}: refused for {}, so no SQL is written\n", printable(file.document->path()),
                              engine_name(file.to));
  }
  if (!translation.unknown_functions.empty()) {
    text += fmt::format("{}: {}: unknown functions are written as they are: {}\n", printable(file.document->path()),
                        palette.paint(Tone::Warning, "warning"),
                        printable(fmt::format("{}", fmt::join(translation.unknown_functions, ", "))));
  }
  return text + render_checks(file, palette);
}

std::string render_translations_json(std::span<const driver::TranslatedFile> files) {
  Json all = Json::array();
  for (const driver::TranslatedFile& file : files) {
    const transpile::Translation& translation = file.translation;
    Json remarks = Json::array();
    for (const Remark& remark : translation.remarks) {
      remarks.push_back(place_json(
          remark.span,
          {{"level", level_name(remark.level)}, {"message", remark.message}, {"help", text_or_null(remark.help)}}));
    }
    Json checks = Json::array();
    for (const transpile::Piece& piece : translation.pieces) {
      if (!piece.check) continue;
      checks.push_back(place_json(keyword_of(file, piece), {{"verdict", piece.check->same ? "same" : "unknown"},
                                                            {"cases", piece.check->cases},
                                                            {"reason", text_or_null(piece.check->reason)}}));
    }
    all.push_back({{"path", file.document->path()},
                   {"from", dialect_name(file.document->script().dialect())},
                   {"to", dialect_name(file.to)},
                   {"sql", translation.refused() ? Json() : Json(translation.sql)},
                   {"remarks", remarks},
                   {"checks", checks},
                   {"same_on_own_rows", translation.same_on_own_rows},
                   {"unknown_functions", translation.unknown_functions}});
  }
  return json_text({{"version", 1}, {"files", all}});
}

}  // namespace mergelint::report
