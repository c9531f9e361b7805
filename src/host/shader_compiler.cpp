#include "host/shader_compiler.hpp"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <algorithm>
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
    std::string source =
        fmt::format("#version 450\n#extension GL_GOOGLE_cpp_style_line_directive : enable\n{}\n#line 1 \"{}\"\n",
                    embedded_file("include/brasa/emitter.glsl"), parameter_file);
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
        constexpr std::string_view mark = "ERROR: ";
        if (!line.starts_with(mark)) continue;
        line = scene::trim(line.substr(mark.size()));
        for (size_t i = 0; i < parameters.size(); ++i) {
            if (line.starts_with(fmt::format("{}:{}:", parameter_file, i + 1))) refuse_name(parameters[i].name);
        }
        if (line.ends_with(" generated.") || line.ends_with("compilation terminated")) continue;
        if (line.starts_with(user_file)) {  // as compilers word it, so that an editor can go to the line
            line = label + line.insert(line.find(' '), " error:").substr(user_file.size());
        }
        message += '\n' + line;
    }
    fail(BRASA_ERROR_ARGUMENT, "the shader does not compile:{}", message);
}

}  // namespace

std::vector<uint32_t> compile_emitter(std::string_view text, const std::string& label,
                                      std::span<const scene::ShaderParameter> parameters) {
    [[maybe_unused]] static const bool is_ready = glslang::InitializeProcess();
    const std::string source = whole_shader(text, parameters);
    const char* start = source.c_str();
    const auto length = static_cast<int>(source.size());
    glslang::TShader shader(EShLangCompute);
    shader.setStringsWithLengths(&start, &length, 1);
    shader.setEnvInput(glslang::EShSourceGlsl, EShLangCompute, glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);
    const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules | EShMsgCascadingErrors);
    if (!shader.parse(GetDefaultResources(), 450, /*forwardCompatible=*/false, rules))
        refuse_shader(shader.getInfoLog(), label, parameters);
    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(rules)) refuse_shader(program.getInfoLog(), label, parameters);
    std::vector<uint32_t> words;
    glslang::GlslangToSpv(*program.getIntermediate(EShLangCompute), words);
    return words;
}

}  // namespace brasa::host
