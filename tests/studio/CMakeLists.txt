find_library(BRASA_X11_LIBRARY X11 REQUIRED)

brasa_add_tests(studio_tests
    SOURCES ../cli/program.cpp desktop.cpp document_test.cpp edits_test.cpp view_test.cpp cache_test.cpp timing_test.cpp window_test.cpp x_messages.cpp
    LIBRARIES brasa_studio_core brasa_test_support ${BRASA_X11_LIBRARY})
add_dependencies(studio_tests brasa_cli brasa_studio)

add_library(brasa_reset_layer MODULE reset_layer.cpp)
target_link_libraries(brasa_reset_layer PRIVATE brasa_common ${CMAKE_DL_LIBS})
set_target_properties(brasa_reset_layer PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
add_dependencies(studio_tests brasa_reset_layer)
