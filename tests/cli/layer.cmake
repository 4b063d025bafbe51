add_dependencies(test_cli mergelint)
set_source_files_properties(cli/shell.cpp PROPERTIES COMPILE_DEFINITIONS MERGELINT_FOLDER="${PROJECT_BINARY_DIR}")
target_link_libraries(test_cli PRIVATE nlohmann_json::nlohmann_json)
