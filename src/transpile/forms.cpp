// Finds how the new dialect spells a function or a clause.

#include "dialect/forms.hpp"

#include "dialect/word_list.hpp"
#include "text/ascii.hpp"
#include "transpile/writer.hpp"
#include "value/function.hpp"

namespace mergelint::transpile {
namespace {

/// The name under which the engine's function has this meaning.
std::string_view function_name(Dialect dialect, std::string_view meaning, size_t arguments) {
  // These are operators, which only a form can write.
  if (is_listed("like ilike negate extract interval", meaning)) return {};
  for (const FunctionSpelling& spelling : scalar_spellings()) {
    const std::string_view name = spelling.names.substr(0, spelling.names.find(','));
    const bool is_word = is_letter(name.front()) && name.find(' ') == std::string_view::npos;
    if (spelling.meaning != meaning || !is_word || !spelling.fits(dialect, name, arguments)) continue;
    const Function* function = find_function(dialect, name, arguments);
    if (function != nullptr && function->name == meaning) return name;
  }
  return {};
}

}  // namespace

std::optional<Sql> try_call(const Writer& writer, std::string_view meaning, const std::vector<Sql>& arguments) {
  if (const Form* form = find_form(writer.to, meaning, arguments.size())) return fill(form->text, arguments);
  const std::string_view name = function_name(writer.to, meaning, arguments.size());
  if (name.empty()) return std::nullopt;
  return function_call(to_upper(name), arguments);
}

Sql call(const Writer& writer, std::string_view meaning, const std::vector<Sql>& arguments, Span span) {
  if (std::optional<Sql> sql = try_call(writer, meaning, arguments)) return std::move(*sql);
  writer.give_up(span);
}

std::string phrase(Dialect to, std::string_view meaning, const std::vector<std::string>& arguments) {
  const Form* form = find_form(to, meaning, arguments.size());
  if (form == nullptr) return {};
  std::vector<Sql> parts;
  parts.reserve(arguments.size());
  for (const std::string& argument : arguments) parts.push_back({argument});
  return fill(form->text, parts).text;
}

}  // namespace mergelint::transpile
