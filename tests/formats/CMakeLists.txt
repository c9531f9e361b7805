find_package(PkgConfig REQUIRED)
pkg_check_modules(blosc REQUIRED IMPORTED_TARGET blosc)

brasa_add_tests(formats_tests
    SOURCES character_test.cpp file_test.cpp gltf_test.cpp nano_vdb_test.cpp obj_test.cpp
            picture_test.cpp vdb_reader_test.cpp vdb_test.cpp
            vdb_volume_test.cpp surface_test.cpp voxels_test.cpp
    LIBRARIES brasa_formats brasa_test_support brasa_test_vdb brasa_model_libraries PkgConfig::blosc)
