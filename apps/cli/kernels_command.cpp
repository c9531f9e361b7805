// Writes the library's kernels in a shading language, with a manifest. docs/backends.md describes both.
#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "formats/checksum.hpp"
#include "os/atomic_file.hpp"
#include "os/read_file.hpp"
#include "terminal.hpp"

namespace brasa::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* manifest_name = "kernels.json";

/// Its file's name and bytes.
std::pair<std::string, std::string> translate(const brasa_kernel_desc& kernel, const std::string& language) {
    const std::string name = kernel.name;
    if (language == "glsl") return {name + ".comp", cross::to_glsl(kernel)};
    if (language == "hlsl") return {name + ".hlsl", cross::to_hlsl(kernel)};
    if (language == "msl") return {name + ".metal", cross::to_msl(kernel)};
    return {name + ".spv", {reinterpret_cast<const char*>(kernel.spirv), sizeof(uint32_t) * kernel.word_count}};
}

Json place_of(const brasa_kernel_desc& kernel, const brasa_binding& binding, const std::string& language) {
    if (language == "msl") return cross::msl_index(binding);
    if (language != "hlsl") return language == "glsl" ? binding.index : binding.slot;
    const auto [kind, number] = cross::hlsl_register(kernel, binding);
    return fmt::format("{}{}", kind, number);
}

void describe(const brasa_kernel_desc& kernel, const std::string& language, Json& entry) {
    entry["group_size"] = kernel.group_size;
    entry["constants"] = entry["bindings"] = Json::array();
    for (const cross::Constant& constant : cross::constants_of(kernel)) {
        Json& own = entry["constants"].emplace_back(
            Json{{"id", constant.id}, {"type", constant.type}, {"default", kernel.constants[constant.id]}});
        if (constant.sizes_axis >= 0) own["group_axis"] = constant.sizes_axis;
    }
    for (const brasa_binding& binding : std::span(kernel.bindings, kernel.binding_count)) {
        Json& own = entry["bindings"].emplace_back(
            Json{{"slot", binding.slot},
                 {"type", std::array{"buffer", "sampled_image", "storage_image"}.at(binding.type)},
                 {"access", std::array{"", "read", "write", "read_write"}.at(binding.access)},
                 {"binding", place_of(kernel, binding, language)}});
        if (binding.type != BRASA_BINDING_BUFFER) own["dimensions"] = binding.dimensions;
        if (binding.type == BRASA_BINDING_STORAGE_IMAGE)
            own["format"] = binding.format == BRASA_FORMAT_R32F ? "r32f" : "rgba16f";
    }
}

uint32_t crc_of(const std::string& bytes) {
    return formats::checksum(std::as_bytes(std::span(bytes)));
}

/// A file is ours if the folder's manifest lists it as it is. That manifest must be ours itself.
void refuse_users_files(const std::filesystem::path& folder, const std::map<std::string, std::string>& files) {
    const bool has_manifest = std::filesystem::exists(folder / manifest_name);
    const Json old = has_manifest ? Json::parse(os::read_file(folder / manifest_name), nullptr, false) : Json();
    const bool is_ours = old.contains("brasa_version") && old.contains("kernels");
    for (const auto& [name, bytes] : files) {
        if (!std::filesystem::exists(folder / name)) continue;
        const std::string held = os::read_file(folder / name);
        const auto lists_it = [&, &file = name](const Json& kernel) {
            return kernel.value("file", "") == file && kernel.value("crc32", 0U) == crc_of(held);
        };
        if (held != bytes && !(is_ours && (name == manifest_name || std::ranges::any_of(old["kernels"], lists_it))))
            os::fail_to_write(folder / name, "a file of yours has that name; move it, or choose another folder");
    }
}

}  // namespace

void kernels(const Arguments& arguments) {
    const std::string& language = arguments.name;
    Json manifest{{"brasa_version", brasa_version()},
                  {"language", language},
                  {"entry_point", language == "msl" ? "main0" : "main"},
                  {"argument_bytes", BRASA_MAX_ARGUMENT_BYTES}};
    std::map<std::string, std::string> files;
    for (uint32_t index = 0; index < brasa_get_kernel_count(); ++index) {
        brasa_kernel_desc kernel{.struct_size = sizeof kernel};
        check(brasa_get_kernel(index, &kernel));
        const auto& [name, bytes] = *files.insert(translate(kernel, language)).first;
        describe(
            kernel, language,
            manifest["kernels"].emplace_back(Json{{"name", kernel.name}, {"file", name}, {"crc32", crc_of(bytes)}}));
    }
    files[manifest_name] = manifest.dump(2) + '\n';
    const std::filesystem::path folder = arguments.output;
    refuse_users_files(folder, files);
    // The manifest goes last, so that after a failure it still lists the old files that are left.
    const auto last = files.extract(manifest_name);
    for (const auto& [name, bytes] : files) os::write_file(folder / name, bytes);
    os::write_file(folder / manifest_name, last.mapped());
    print(fmt::format("Wrote {} kernels and {}\n", brasa_get_kernel_count(), (folder / manifest_name).string()));
}

}  // namespace brasa::cli
