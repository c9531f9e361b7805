# A project of its own, because libFuzzer needs Clang. `./dev validate` builds and runs it.
cmake_minimum_required(VERSION 3.22)
project(brasa_fuzz LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 20)
set(BRASA_FUZZ_SECONDS 60 CACHE STRING "How long each target runs")

find_package(fmt REQUIRED)
find_package(glm REQUIRED)
include(targets.cmake)

set(root ${CMAKE_CURRENT_SOURCE_DIR}/../..)
add_executable(fuzz ${fuzz_sources})
target_include_directories(fuzz PRIVATE ${root}/src ${root}/include)
target_compile_definitions(fuzz PRIVATE NDEBUG _GLIBCXX_ASSERTIONS)
target_compile_options(fuzz PRIVATE -O1 -gline-tables-only -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer,address,undefined)
target_link_libraries(fuzz PRIVATE fmt::fmt glm::glm ${fuzz_libraries})

enable_testing()
foreach(target ${fuzz_targets})
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${target})
    add_test(NAME fuzz_${target}
        COMMAND fuzz -max_total_time=${BRASA_FUZZ_SECONDS} -max_len=2048 -timeout=20 -rss_limit_mb=6000
                ${PROJECT_BINARY_DIR}/${target} ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${target})
    set_tests_properties(fuzz_${target} PROPERTIES ENVIRONMENT BRASA_FUZZ=${target})
endforeach()
