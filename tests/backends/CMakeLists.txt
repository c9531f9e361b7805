brasa_add_tests(backend_tests SHARDS 2
    SOURCES conformance_test.cpp kernels_test.cpp opengl_test.cpp render_graph.cpp
    LIBRARIES brasa_test_rig brasa_opengl PkgConfig::epoxy)
brasa_add_kernels(backend_tests backend_test fill_with_smoke.comp uses.comp)

# Installing Wine and cross-compiling the library take minutes.
add_test(NAME d3d11_long COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/d3d11/run.sh ${PROJECT_BINARY_DIR}/d3d11
    CONFIGURATIONS Validate)
