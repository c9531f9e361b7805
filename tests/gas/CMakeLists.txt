brasa_add_tests(gas_tests SHARDS 3
    SOURCES rig.cpp api_test.cpp bricks_test.cpp flow_test.cpp physics_test.cpp solids_test.cpp
            sources_test.cpp
    LIBRARIES brasa_test_support brasa_bake brasa_formats)
