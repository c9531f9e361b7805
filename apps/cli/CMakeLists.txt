find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(brasa_cli
    bench_command.cpp
    export_commands.cpp
    inspect_command.cpp
    json.cpp
    kernels_command.cpp
    list_commands.cpp
    main.cpp
    param_reference.cpp
    project_command.cpp
    studio_command.cpp
    terminal.cpp)
set_target_properties(brasa_cli PROPERTIES OUTPUT_NAME brasa)
target_link_libraries(brasa_cli PRIVATE brasa_bench brasa_cross brasa_job CLI11::CLI11 nlohmann_json::nlohmann_json)

install(TARGETS brasa_cli)
