find_package(nlohmann_json CONFIG REQUIRED)

brasa_add_tests(formats_tests
    SOURCES file_test.cpp gltf_test.cpp obj_test.cpp picture_test.cpp vdb_reader_test.cpp vdb_test.cpp
            vdb_volume_test.cpp surface_test.cpp voxels_test.cpp
    LIBRARIES brasa_formats brasa_test_support brasa_test_vdb nlohmann_json::nlohmann_json)
