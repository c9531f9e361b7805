brasa_add_tests(render_tests
    SOURCES studio.cpp colour_test.cpp composite_test.cpp environment_test.cpp light_test.cpp liquid_test.cpp
        march_test.cpp occluder_test.cpp quality_test.cpp shutter_test.cpp view_test.cpp
    LIBRARIES brasa_test_support)
brasa_add_kernels(render_tests render_test lit_surface.comp)
