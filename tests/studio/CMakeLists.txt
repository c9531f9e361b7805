find_library(BRASA_X11_LIBRARY X11 REQUIRED)

brasa_add_tests(studio_tests
    SOURCES ../cli/program.cpp desktop.cpp document_test.cpp edits_test.cpp view_test.cpp window_test.cpp x_messages.cpp
    LIBRARIES brasa_studio_core brasa_test_support ${BRASA_X11_LIBRARY})
add_dependencies(studio_tests brasa_cli brasa_studio)
