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
  if (const Form* form = find_form(writer.to, meaning, arguments.size()))
    return build::fill(form->text, trees(arguments), writer.to);
  const Function* function = function_named(meaning);
  if (function == nullptr) return std::nullopt;
  for (const Form& form : function->forms) {
    if (form.fits(writer.to, arguments.size())) return build::fill(form.text, trees(arguments), writer.to);
  }
  const std::string_view name = function_name(writer.to, *function, arguments.size());
  if (name.empty()) return std::nullopt;
  return function_call(to_upper(name), arguments);
}

Sql call(const Writer& writer, std::string_view meaning, const std::vector<Sql>& arguments, Span span) {
  if (std::optional<Sql> sql = try_call(writer, meaning, arguments)) return std::move(*sql);
  writer.give_up(span);
}

bool has_form(Dialect to, std::string_view meaning, size_t arguments) {
  return find_form(to, meaning, arguments) != nullptr;
}

std::string phrase(Dialect to, std::string_view meaning, std::optional<std::string_view> argument) {
  const Form* form = find_form(to, meaning, argument ? 1 : 0);
  if (form == nullptr) return {};
  std::string text(form->text);
  return argument ? text.replace(text.find("{0}"), 3, *argument) : text;
}

}  // namespace mergelint::transpile
