// Placeholders, bind variables, and variables that get no value in the script.

#include <fmt/core.h>

#include <algorithm>

#include "syntax/print/names.hpp"
#include "syntax/scan/scanner.hpp"
#include "text/ascii.hpp"
#include "transpile/writer.hpp"

namespace mergelint::transpile {
namespace {

/// From 1. A translation may move or repeat a `?`, so each gets its number.
size_t position_of(Span mark, const Writer& writer) {
  const auto is_counted = [&](const syntax::Token& token) {
    return token.span.text() == "?" && token.span.begin <= mark.begin;
  };
  return static_cast<size_t>(std::ranges::count_if(syntax::scan(writer.job.found().span, writer.from), is_counted));
}

/// Refuses a second parameter of the original that would get the name.
Sql named_parameter(const Writer& writer, std::string_view form, const std::string& name, const plan::Parameter& node,
                    Span span) {
  if (writer.job.parameters.emplace(to_lower(name), node.name).first->second != node.name)
    refuse(span, "two parameters would both be named {}", name);
  return phrase(writer.to, form, name);
}

}  // namespace

Sql write_parameter(const Writer& writer, const plan::Parameter& node, Span span) {
  Job& job = writer.job;
  const std::string_view written =
      trim(span.text().substr(std::min(span.text().find_first_not_of("( "), span.text().size())));
  if (node.kind == plan::Parameter::Kind::Placeholder) return {kept_placeholder(span.text(), span, writer.to)};
  if (written.find_first_of("'\"") <= 1) {
    // The new dialect may not take the same texts for templates.
    job.needs_stand_ins = true;
    if (!job.writes_stand_ins) return text_literal(writer, node.name);
    return named_parameter(writer, "parameter", fmt::format("template_{}", span.begin), node, span);
  }
  const catalog::Catalog& names = job.catalog_before(job.index);
  const bool has_sigil = written.find_first_of(":@$?") == 0;
  const bool is_field = names.in_routine() && written.find('.') != std::string_view::npos;
  if (!has_sigil && !is_field && !names.has_variable(node.name))
    refuse(span, "{} is no column that is known, and no variable that can be translated", written);

  std::string name(written.substr(has_sigil ? 1 : 0, node.name.size()));
  if (!syntax::is_word(name)) name = as_word(written);
  if (written.starts_with('?')) name = std::to_string(position_of(span, writer));
  const bool is_number = !name.empty() && is_digit(name.front());
  const bool stays_number = is_number && has_form(writer.to, "numbered parameter", 1);
  if (is_number && !stays_number) name = "p" + name;
  Sql marker = named_parameter(writer, stays_number ? "numbered parameter" : "parameter", name, node, span);
  const bool was_bound =
      is_number || (written.starts_with(':') && !names.in_routine() && !names.has_variable(node.name));
  if (!was_bound) {
    job.differ(Difference::Parameters, span,
               "{} gets no value here, so it becomes the parameter {}, which the caller must give", name,
               marker.atom());
  } else if (marker.atom() != written) {
    job.note(span, "the bind variable {} is written {}", written, marker.atom());
  }
  return marker;
}

}  // namespace mergelint::transpile
