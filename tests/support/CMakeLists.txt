add_library(brasa_test_support STATIC device.cpp files.cpp)
target_include_directories(brasa_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(brasa_test_support PRIVATE BRASA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(brasa_test_support PUBLIC brasa_leak brasa_stage GTest::gtest)

add_library(brasa_test_vdb STATIC exr.cpp vdb_reader.cpp vdb_writer.cpp)
target_include_directories(brasa_test_vdb PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(brasa_test_vdb PUBLIC brasa_common PRIVATE brasa_openvdb)
