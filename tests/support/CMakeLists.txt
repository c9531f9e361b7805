add_library(brasa_test_support STATIC device.cpp files.cpp)
target_include_directories(brasa_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(brasa_test_support PRIVATE BRASA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(brasa_test_support PUBLIC brasa_leak brasa_stage GTest::gtest)

# OpenVDB checks our own reader and writer. FindOpenVDB.cmake is off CMake's search path, and turns BUILD_SHARED_LIBS on
# for its caller.
find_path(BRASA_OPENVDB_INCLUDE_DIR openvdb/openvdb.h REQUIRED)
find_library(BRASA_OPENVDB_LIBRARY openvdb REQUIRED)
find_package(OpenEXR CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)
add_library(brasa_test_vdb STATIC exr.cpp vdb_reader.cpp vdb_writer.cpp)
target_include_directories(brasa_test_vdb PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(brasa_test_vdb PUBLIC brasa_common PRIVATE ${BRASA_OPENVDB_LIBRARY} OpenEXR::OpenEXR TBB::tbb)
target_include_directories(brasa_test_vdb SYSTEM PRIVATE ${BRASA_OPENVDB_INCLUDE_DIR})
