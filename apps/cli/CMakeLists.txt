find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# The Python package holds the command line too.
add_library(brasa_commands STATIC
    bench_command.cpp
    command_line.cpp
    export_commands.cpp
    inspect_command.cpp
    json.cpp
    kernels_command.cpp
    list_commands.cpp
    param_reference.cpp
    project_command.cpp
    studio_command.cpp
    terminal.cpp)
target_link_libraries(brasa_commands
    PUBLIC brasa_bench brasa_job PRIVATE brasa_cross CLI11::CLI11 nlohmann_json::nlohmann_json)

add_executable(brasa_cli main.cpp)
set_target_properties(brasa_cli PROPERTIES OUTPUT_NAME brasa)
target_link_libraries(brasa_cli PRIVATE brasa_commands)
brasa_add_manifest(brasa_cli)

install(TARGETS brasa_cli)
