brasa_add_tests(particle_tests
    SOURCES birth_test.cpp burning_test.cpp draw_test.cpp effect_test.cpp flight_test.cpp ../render/studio.cpp
    LIBRARIES brasa_test_rig)
