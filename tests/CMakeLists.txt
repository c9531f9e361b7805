find_package(GTest REQUIRED)

# One program for each folder. Suites whose names start with "Long" belong to `./dev validate`.
function(brasa_add_tests name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_executable(${name} ${arg_SOURCES})
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(${name} PRIVATE brasa_common GTest::gmock_main ${arg_LIBRARIES})
    add_test(NAME ${name} COMMAND ${name} --gtest_filter=-Long*:*/Long*)
    add_test(NAME ${name}_long COMMAND ${name} --gtest_filter=Long*:*/Long* CONFIGURATIONS Validate)
endfunction()

foreach(part support formats stage scene gas cli)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${part}/CMakeLists.txt)
        add_subdirectory(${part})
    endif()
endforeach()
