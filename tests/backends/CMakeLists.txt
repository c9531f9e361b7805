brasa_add_tests(backend_tests SHARDS 2
    SOURCES conformance_test.cpp kernels_test.cpp opengl_test.cpp render_graph.cpp
    LIBRARIES brasa_test_rig brasa_opengl PkgConfig::epoxy)
brasa_add_kernels(backend_tests backend_test fill_with_smoke.comp uses.comp)
