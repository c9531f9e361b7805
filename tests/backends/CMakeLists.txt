brasa_add_tests(backend_tests SHARDS 2
    SOURCES conformance_test.cpp godot_kernels_test.cpp kernels_test.cpp opengl_test.cpp render_graph.cpp
        ${PROJECT_SOURCE_DIR}/bindings/godot/native/spirv.cpp
    LIBRARIES brasa_test_rig brasa_opengl PkgConfig::epoxy)
target_include_directories(backend_tests PRIVATE ${PROJECT_SOURCE_DIR})
brasa_add_kernels(backend_tests backend_test fill_with_smoke.comp uses.comp)

add_test(NAME d3d11 COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/d3d11/run.sh ${PROJECT_BINARY_DIR}/d3d11)
# The launcher goes by the environment, so that it reaches the project that translates the kernels too.
# With cold caches this is the longest test, so it starts first.
set_tests_properties(d3d11 PROPERTIES COST 1000 ENVIRONMENT "CMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}")
