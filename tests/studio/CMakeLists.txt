brasa_add_tests(studio_tests
    SOURCES ../cli/program.cpp desktop.cpp document_test.cpp edits_test.cpp view_test.cpp window_test.cpp
    LIBRARIES brasa_studio_core brasa_test_support)
add_dependencies(studio_tests brasa_cli brasa_studio)
