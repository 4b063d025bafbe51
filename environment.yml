# What the build needs, for systems other than Debian. ./dev installs it.
name: mergelint
channels:
  - conda-forge
dependencies:
  - cxx-compiler
  - cmake>=3.22
  - ninja
  - ccache
  - git
  - python>=3.9
  - antlr=4.13.1
  - antlr-cpp-runtime=4.13.1
  - catch2
  - cli11
  - fmt<12
  - libabseil
  - libutf8proc
  - libz3
  - nettle
  - nlohmann_json
  - re2
  - tomlplusplus
  - utfcpp
  - yaml
