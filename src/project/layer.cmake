# toml++ is used from its headers alone, so the program needs no library for it at run time.
find_path(TOMLPLUSPLUS_INCLUDE_DIR toml++/toml.h REQUIRED)
find_path(LIBYAML_INCLUDE_DIR yaml.h REQUIRED)
find_library(LIBYAML_LIBRARY yaml REQUIRED)
target_include_directories(ml_project SYSTEM PRIVATE ${TOMLPLUSPLUS_INCLUDE_DIR} ${LIBYAML_INCLUDE_DIR})
target_link_libraries(ml_project PRIVATE ${LIBYAML_LIBRARY} nlohmann_json::nlohmann_json)
