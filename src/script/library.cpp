#include "script/library.hpp"

#include "catalog/measurements.hpp"
#include "script/name_index.hpp"

namespace mergelint::script {

Library::Library() : names_(std::make_unique<const NameIndex>(*this)) {}
Library::~Library() = default;

const catalog::Measurements& Library::measurements() const {
  static const catalog::Measurements none;
  return none;
}

const Library& empty_library() {
  static const Library library;
  return library;
}

}  // namespace mergelint::script
