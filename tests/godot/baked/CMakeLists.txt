find_package(nlohmann_json REQUIRED)

brasa_add_tests(godot_baked_tests
    SOURCES baked_test.cpp ../../cli/program.cpp
    LIBRARIES brasa_flipbook brasa_test_support brasa_test_vdb nlohmann_json::nlohmann_json)
add_dependencies(godot_baked_tests brasa_cli)
