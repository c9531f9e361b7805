brasa_add_tests(scene_tests
    SOURCES fitting_test.cpp fixtures.cpp instance_test.cpp motion_test.cpp player_test.cpp reader_test.cpp volume_test.cpp
    LIBRARIES brasa_scene brasa_test_support)
