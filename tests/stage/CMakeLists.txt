brasa_add_tests(stage_tests
    SOURCES bands_test.cpp device_test.cpp leak_test.cpp pipeline_cache_test.cpp solids_test.cpp surfaces_test.cpp
        ../render/studio.cpp
    LIBRARIES brasa_test_support)
