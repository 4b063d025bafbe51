# The cases run through the driver, as a user's files do.
target_link_libraries(test_rules PRIVATE ml_driver)
