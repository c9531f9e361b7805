add_library(brasa_test_support STATIC device.cpp files.cpp)
target_include_directories(brasa_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(brasa_test_support PRIVATE BRASA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(brasa_test_support PUBLIC brasa_stage GTest::gtest)
