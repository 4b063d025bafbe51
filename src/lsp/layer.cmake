target_link_libraries(ml_lsp PRIVATE nlohmann_json::nlohmann_json)
