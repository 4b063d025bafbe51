find_path(UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
target_include_directories(ml_report SYSTEM PRIVATE ${UTF8PROC_INCLUDE_DIR})
target_link_libraries(ml_report PRIVATE ${UTF8PROC_LIBRARY} nlohmann_json::nlohmann_json)
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/annotations.cpp PROPERTIES
  COMPILE_DEFINITIONS MERGELINT_VERSION="${PROJECT_VERSION}")
