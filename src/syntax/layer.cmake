include(${PROJECT_SOURCE_DIR}/cmake/Antlr.cmake)
mergelint_add_parser(ml_syntax)
