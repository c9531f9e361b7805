# The library as it reaches a game: through check.sh, on copies outside the checkout.
if(NOT BRASA_INSTALL OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    return()
endif()

function(brasa_add_package_test name)
    add_test(NAME package_${name} ${ARGN}
        COMMAND ${CMAKE_COMMAND} -E env CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER}
                ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${name} ${PROJECT_BINARY_DIR})
endfunction()

# What is pinned is GCC's description of a 64-bit build.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
    brasa_add_package_test(abi)
endif()
brasa_add_package_test(headers)
brasa_add_package_test(install)
foreach(name archives_long fetch_long no_vulkan_long windows_long leaks_long)
    brasa_add_package_test(${name} CONFIGURATIONS Validate)
endforeach()
