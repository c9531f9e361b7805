# A project of its own, because libFuzzer needs Clang. `./dev validate` builds and runs it.
cmake_minimum_required(VERSION 3.22)
project(brasa_fuzz LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 20)
set(BRASA_FUZZ_SECONDS 60 CACHE STRING "How long each target runs")

find_package(PkgConfig REQUIRED)
pkg_check_modules(jpeg REQUIRED IMPORTED_TARGET libturbojpeg)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(PNG REQUIRED)
find_package(TinyGLTF CONFIG REQUIRED)
find_package(tomlplusplus REQUIRED)

set(root ${CMAKE_CURRENT_SOURCE_DIR}/../..)
set(parsers
    formats/atomic_file formats/gltf formats/gltf_appearance formats/gltf_file formats/jpeg formats/model formats/obj
    formats/obj_appearance formats/palette formats/png formats/polygon formats/read_file
    scene/names scene/text scene/toml_editor scene/toml_reader scene/value
    sheet/volume_spec)
list(TRANSFORM parsers REPLACE ".+" "${root}/src/\\0.cpp")
add_executable(fuzz targets.cpp ${parsers})
target_include_directories(fuzz PRIVATE ${root}/src ${root}/include)
target_compile_definitions(fuzz PRIVATE NDEBUG _GLIBCXX_ASSERTIONS)
target_compile_options(fuzz PRIVATE -O1 -gline-tables-only -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer,address,undefined)
target_link_libraries(fuzz PRIVATE
    fmt::fmt glm::glm PkgConfig::jpeg PNG::PNG TinyGLTF::TinyGLTF tomlplusplus::tomlplusplus)

enable_testing()
foreach(target palette volume_spec toml_editor obj gltf)
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${target})
    add_test(NAME fuzz_${target}
        COMMAND fuzz -max_total_time=${BRASA_FUZZ_SECONDS} -max_len=2048 -timeout=20 -rss_limit_mb=6000
                ${PROJECT_BINARY_DIR}/${target} ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${target})
    set_tests_properties(fuzz_${target} PROPERTIES ENVIRONMENT BRASA_FUZZ=${target})
endforeach()
