# The fuzzers, which are a project of their own, include this list too.
set(os_system posix)
if(WIN32)
    set(os_system windows)
endif()
file(GLOB os_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cpp ${CMAKE_CURRENT_LIST_DIR}/${os_system}/*.cpp)
