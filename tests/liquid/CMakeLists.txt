brasa_add_tests(liquid_tests SOURCES tank.cpp liquid_test.cpp load_test.cpp LIBRARIES brasa_test_support)
