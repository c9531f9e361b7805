# libbrasa: everything that a game links.
set(folders base gpu grid fluid gas liquid world render api)
list(TRANSFORM folders APPEND /*.cpp OUTPUT_VARIABLE sources)
list(TRANSFORM folders APPEND /*.comp OUTPUT_VARIABLE kernels)
file(GLOB sources CONFIGURE_DEPENDS ${sources})
file(GLOB kernels CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${kernels})
add_library(brasa_objects OBJECT ${sources})
brasa_add_kernels(brasa_objects library ${kernels})
target_link_libraries(brasa_objects PRIVATE brasa_common)

set(headers brasa.h brasa_vulkan.h brasa_render.h brasa_state.h)
list(TRANSFORM headers PREPEND ${PROJECT_SOURCE_DIR}/include/brasa/)
brasa_add_libraries(brasa STATIC_ALIAS static SHARED_ALIAS brasa HEADERS ${headers})
