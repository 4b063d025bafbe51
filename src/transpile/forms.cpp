// Finds how the new dialect spells a function or a clause.

#include "dialect/forms.hpp"

#include "text/ascii.hpp"
#include "transpile/writer.hpp"
#include "value/function.hpp"

namespace mergelint::transpile {
namespace {

/// The engine's own name for the function; empty if it has none.
std::string_view function_name(Dialect dialect, const Function& function, size_t arguments) {
  // These are operators, which only a form can write.
  if (function.is(Fn::Like, Fn::Ilike, Fn::Negate, Fn::Extract, Fn::Interval)) return {};
  for (const FunctionSpelling& spelling : function.spellings) {
    const std::string_view name = spelling.first_name();
    const bool is_word = is_letter(name.front()) && name.find(' ') == std::string_view::npos;
    if (is_word && spelling.fits(dialect, arguments) && find_function(dialect, name, arguments) == &function)
      return name;
  }
  return {};
}

}  // namespace

std::optional<Sql> try_call(const Writer& writer, std::string_view meaning, const std::vector<Sql>& arguments) {
  if (const Form* form = find_form(writer.to, meaning, arguments.size())) return fill(form->text, arguments);
  const Function* function = function_named(meaning);
  if (function == nullptr) return std::nullopt;
  for (const Form& form : function->forms) {
    if (form.fits(writer.to, arguments.size())) return fill(form.text, arguments);
  }
  const std::string_view name = function_name(writer.to, *function, arguments.size());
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
