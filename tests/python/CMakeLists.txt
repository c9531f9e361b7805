# The Python package, and what is easiest to test from Python: sweeps on Dask, and the packages for other machines.
foreach(part api sweep)
    add_test(NAME python_${part} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run.sh ${PROJECT_BINARY_DIR} test_${part}.py)
endforeach()
foreach(part blender install windows)
    add_test(NAME python_${part}_long CONFIGURATIONS Validate
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run.sh ${PROJECT_BINARY_DIR} test_${part}.py)
endforeach()
