add_library(brasa_test_rig STATIC rig.cpp)
target_link_libraries(brasa_test_rig PUBLIC brasa_test_support)

brasa_add_tests(gas_tests SHARDS 3
    SOURCES api_test.cpp bricks_test.cpp flow_test.cpp physics_test.cpp solids_test.cpp sources_test.cpp
            endurance_test.cpp state_test.cpp speed_test.cpp budget_test.cpp discard_test.cpp dye_test.cpp own_speed_test.cpp
            density_test.cpp fire_test.cpp growth_test.cpp
    LIBRARIES brasa_test_rig brasa_formats)
