find_package(GTest REQUIRED)

# Only to hold the tests' precompiled header.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(brasa_test_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
target_link_libraries(brasa_test_headers PRIVATE brasa_common GTest::gmock)
target_compile_options(brasa_test_headers PRIVATE -Og)

# One program for each folder. Suites whose names start with "Long" belong to `./dev validate`.
function(brasa_add_tests name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "SHARDS" "SOURCES;LIBRARIES")
    add_executable(${name} ${arg_SOURCES})
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(${name} PRIVATE brasa_common GTest::gmock_main ${arg_LIBRARIES})
    # Tests take longer to optimise than to run.
    target_compile_options(${name} PRIVATE -Og)
    set_property(GLOBAL APPEND PROPERTY BRASA_TEST_PROGRAMS ${name})
    if(NOT arg_SHARDS)
        set(arg_SHARDS 1)
    endif()
    foreach(shard RANGE 1 ${arg_SHARDS})
        math(EXPR index "${shard} - 1")
        add_test(NAME ${name}_${shard} COMMAND ${name} --gtest_filter=-Long*:*/Long*)
        set_tests_properties(${name}_${shard} PROPERTIES
            ENVIRONMENT "GTEST_TOTAL_SHARDS=${arg_SHARDS};GTEST_SHARD_INDEX=${index}")
    endforeach()
    add_test(NAME ${name}_long COMMAND ${name} --gtest_filter=Long*:*/Long* CONFIGURATIONS Validate)
    set_tests_properties(${name}_long PROPERTIES SKIP_REGULAR_EXPRESSION "Running 0 tests from")
endfunction()

foreach(part support gas backends liquid particles host assets package samples render cli flipbook formats stage scene sprite
        python)
    add_subdirectory(${part})
endforeach()
if(BRASA_BUILD_GODOT)
    add_subdirectory(godot)
endif()
if(BRASA_BUILD_STUDIO)
    add_subdirectory(studio)
endif()

# From the fuzzers' own list of sources, so that every build shows whether that list is still whole.
include(fuzz/targets.cmake)
add_executable(fuzz_replay fuzz/replay.cpp ${PROJECT_SOURCE_DIR}/src/base/format.cpp ${fuzz_sources})
target_link_libraries(fuzz_replay PRIVATE brasa_common ${fuzz_libraries})
target_compile_options(fuzz_replay PRIVATE -O0)
foreach(target ${fuzz_targets})
    add_test(NAME fuzz_seeds_${target} COMMAND fuzz_replay ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/seeds/${target})
    set_tests_properties(fuzz_seeds_${target} PROPERTIES ENVIRONMENT BRASA_FUZZ=${target})
endforeach()
