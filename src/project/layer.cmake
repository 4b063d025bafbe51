# toml++ is used from its headers alone, so the program needs no library for it at run time.
find_path(TOMLPLUSPLUS_INCLUDE_DIR toml++/toml.h REQUIRED)
find_path(YAML_CPP_INCLUDE_DIR yaml-cpp/yaml.h REQUIRED)
find_library(YAML_CPP_LIBRARY yaml-cpp REQUIRED)
target_include_directories(ml_project SYSTEM PRIVATE ${TOMLPLUSPLUS_INCLUDE_DIR} ${YAML_CPP_INCLUDE_DIR})
target_link_libraries(ml_project PRIVATE ${YAML_CPP_LIBRARY} nlohmann_json::nlohmann_json)
