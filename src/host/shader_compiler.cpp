#include "host/shader_compiler.hpp"

#include <algorithm>
#include <shaderc/shaderc.hpp>
#include <sstream>

#include "base/error.hpp"
#include "host/embedded.hpp"
#include "scene/names.hpp"
#include "scene/text.hpp"

namespace brasa::host {
namespace {

// A #line directive cannot quote every path, so these stand in, and messages get the real names afterwards.
constexpr std::string_view user_file = "<user>";
constexpr std::string_view parameter_file = "<parameter>";

std::string_view emitter_glsl() {
    const auto files = embedded_files();
    const auto found = std::ranges::find(files, "include/brasa/emitter.glsl", &EmbeddedFile::path);
    if (found == files.end()) fail(BRASA_ERROR_INTERNAL, "this program was built without emitter.glsl");
    return found->text;
}

[[noreturn]] void refuse_name(std::string_view name) {
    fail(BRASA_ERROR_ARGUMENT, "{} cannot name a shader parameter: it already means something in the shader",
         scene::quote(name));
}

// A variable rather than a macro, so that a parameter may share its name with a member, such as `fuel`.
std::string declare(const scene::ShaderParameter& parameter) {
    if (parameter.name == "voxel" || parameter.name == "time" || parameter.name == "dt") refuse_name(parameter.name);
    if (parameter.components == 1)
        return fmt::format("float {} = brasa_parameter({});\n", parameter.name, parameter.first);
    return fmt::format("vec3 {} = vec3(brasa_parameter({}), brasa_parameter({}), brasa_parameter({}));\n",
                       parameter.name, parameter.first, parameter.first + 1, parameter.first + 2);
}

std::string whole_shader(std::string_view text, std::span<const scene::ShaderParameter> parameters) {
    std::string source = fmt::format("#version 450\n{}\n#line 1 \"{}\"\n", emitter_glsl(), parameter_file);
    for (const scene::ShaderParameter& parameter : parameters) source += declare(parameter);
    source += fmt::format("#line 1 \"{}\"\n", user_file);
    std::istringstream lines{std::string(text)};
    for (std::string line; std::getline(lines, line);) {
        // Editors' GLSL checkers want a #version, but a shader can have only one.
        source += scene::trim(line).starts_with("#version") ? "\n" : line + '\n';
    }
    return source;
}

[[noreturn]] void refuse_shader(const std::string& log, const std::string& label,
                                std::span<const scene::ShaderParameter> parameters) {
    if (log.find("No function definition") != std::string::npos && log.find("emit(") != std::string::npos) {
        fail(BRASA_ERROR_ARGUMENT, "{} does not define void emit(inout Voxel voxel, float time, float dt)", label);
    }
    std::string message;
    std::istringstream lines(log);
    for (std::string line; std::getline(lines, line);) {
        for (size_t i = 0; i < parameters.size(); ++i) {
            if (line.starts_with(fmt::format("{}:{}:", parameter_file, i + 1))) refuse_name(parameters[i].name);
        }
        if (line.ends_with(" generated.") || line.ends_with("compilation terminated")) continue;
        message += '\n' + (line.starts_with(user_file) ? label + line.substr(user_file.size()) : line);
    }
    fail(BRASA_ERROR_ARGUMENT, "the shader does not compile:{}", message);
}

}  // namespace

std::vector<uint32_t> compile_emitter(std::string_view text, const std::string& label,
                                      std::span<const scene::ShaderParameter> parameters) {
    shaderc::CompileOptions options;
    options.SetTargetEnvironment(shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_1);
    options.SetSuppressWarnings();
    const shaderc::SpvCompilationResult result = shaderc::Compiler().CompileGlslToSpv(
        whole_shader(text, parameters), shaderc_compute_shader, std::string(user_file).c_str(), options);
    if (result.GetCompilationStatus() != shaderc_compilation_status_success) {
        refuse_shader(result.GetErrorMessage(), label, parameters);
    }
    return {result.cbegin(), result.cend()};
}

}  // namespace brasa::host
