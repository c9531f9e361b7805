find_package(nlohmann_json REQUIRED)

brasa_add_tests(cli_tests
    SOURCES bake_test.cpp bench_test.cpp camera_test.cpp colour_test.cpp environment_test.cpp flipbook_test.cpp
            jobs_test.cpp kernels_test.cpp liquid_test.cpp nature_test.cpp particles_test.cpp program.cpp render_test.cpp
            safety_test.cpp scale_test.cpp sprite_test.cpp stored_test.cpp usage_test.cpp volume_test.cpp
    LIBRARIES brasa_formats brasa_test_support brasa_test_vdb nlohmann_json::nlohmann_json)
add_dependencies(cli_tests brasa_cli)

brasa_add_tests(golden_tests SOURCES golden_test.cpp program.cpp LIBRARIES brasa_formats brasa_test_support)
add_dependencies(golden_tests brasa_cli)
