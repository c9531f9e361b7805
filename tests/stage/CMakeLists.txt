brasa_add_tests(stage_tests SOURCES device_test.cpp leak_test.cpp LIBRARIES brasa_test_support)
