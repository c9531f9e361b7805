brasa_add_tests(flipbook_tests
    SOURCES maps_test.cpp motion_test.cpp rig.cpp
    LIBRARIES brasa_flipbook brasa_test_support)
brasa_add_kernels(flipbook_tests flipbook_test play_flipbook.comp)
