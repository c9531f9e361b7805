add_subdirectory(baked)

set(run ${CMAKE_CURRENT_SOURCE_DIR}/run.sh ${PROJECT_BINARY_DIR})
foreach(part picture playback nodes fallback threads export)
    add_test(NAME godot_${part} COMMAND ${run} ${part})
endforeach()
foreach(part device demo editor mobile validation zip)
    add_test(NAME godot_${part}_long COMMAND ${run} ${part} CONFIGURATIONS Validate)
endforeach()
