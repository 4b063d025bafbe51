#include "script/library.hpp"

namespace mergelint::script {
namespace {

class EmptyLibrary final : public Library {
 public:
  std::vector<const Script*> schema_scripts(std::string_view /*word*/) const override { return {}; }
  std::vector<const Script*> project_scripts(std::string_view /*word*/) const override { return {}; }
  std::vector<Exported> exported_tables(std::string_view /*word*/) const override { return {}; }
  std::vector<const catalog::Declaration*> declarations(std::string_view /*word*/) const override { return {}; }
};

}  // namespace

const Library& empty_library() {
  static const EmptyLibrary library;
  return library;
}

}  // namespace mergelint::script
