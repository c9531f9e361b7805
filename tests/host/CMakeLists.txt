brasa_add_tests(host_tests SHARDS 2
    SOURCES effects_test.cpp frame_test.cpp level_test.cpp prepare_test.cpp probe_test.cpp refusal_test.cpp
            sample_test.cpp slicer.cpp space_test.cpp spy.cpp submit_test.cpp
    LIBRARIES brasa_test_rig)
target_compile_definitions(host_tests PRIVATE BRASA_ABI_FILE="${PROJECT_SOURCE_DIR}/tests/package/abi.txt")
brasa_add_kernels(host_tests host slice_pixels.frag slice_vertices.vert smoke_emitter.comp)
