// usage: embed_hlsl OUTPUT.cpp KERNEL.inc...
// Defines the `hlsl_sources` of backends/d3d11/hlsl_sources.hpp, from SPIR-V as `glslc -mfmt=num` writes it.
#include <fmt/format.h>

#include <filesystem>
#include <fstream>

#include "backends/cross/translate.hpp"
#include "gpu/reflection.hpp"

namespace {

std::vector<uint32_t> read_words(const std::filesystem::path& path) {
    std::vector<uint32_t> words;
    std::ifstream file(path);
    for (uint32_t word = 0; file >> std::hex >> word; file.ignore()) words.push_back(word);
    return words;
}

/// As numbers, since compilers limit the length of a string. Indentation, which is most of the text, is left out.
void write_array(std::ostream& out, const std::string& name, const std::string& text) {
    out << "constexpr char " << name << "[] = {\n";
    char last = '\n';
    for (const char next : text) {
        if (last == '\n' && next == ' ') continue;
        last = next;
        out << static_cast<int>(next) << (next == '\n' ? ",\n" : ",");
    }
    out << "0};\n";
}

}  // namespace

int main(int count, char** arguments) try {
    std::ofstream out(arguments[1]);
    out.exceptions(std::ios::failbit | std::ios::badbit);
    out << "#include \"backends/d3d11/hlsl_sources.hpp\"\nnamespace brasa::d3d11 {\n";
    std::string all;
    for (const std::filesystem::path path : std::span(arguments, count).subspan(2)) {
        const std::string name = path.stem().string();
        const std::vector<uint32_t> words = read_words(path);
        write_array(out, name, brasa::cross::to_hlsl(brasa::gpu::reflect({name.c_str(), words}, nullptr)));
        all += fmt::format("{{\"{0}\", {0}}},\n", name);
    }
    out << "constexpr HlslSource all[] = {\n"
        << all << "};\nconstinit const std::span<const HlslSource> hlsl_sources = all;\n}\n";
    out.close();
    return 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "embed_hlsl: {}\n", error.what());
    return 1;
}
