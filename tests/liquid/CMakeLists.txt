brasa_add_tests(liquid_tests SHARDS 2
    SOURCES tank.cpp liquid_test.cpp load_test.cpp boxless_test.cpp moving_box_test.cpp thick_test.cpp
            white_water_test.cpp surface_test.cpp gas_test.cpp crevice_test.cpp
    LIBRARIES brasa_test_rig)
