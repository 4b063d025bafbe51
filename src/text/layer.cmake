# utfcpp is headers only. Its version 4 installs them in a folder of their own.
find_path(UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
target_include_directories(ml_text SYSTEM PRIVATE ${UTFCPP_INCLUDE_DIR})
