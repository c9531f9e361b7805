add_library(brasa_os STATIC
    atomic_file.cpp
    child_process.cpp
    environment.cpp
    locked_file.cpp
    read_file.cpp
    signals.cpp)
target_link_libraries(brasa_os PUBLIC brasa_common PRIVATE brasa)
