// Stands in for d3dcompiler_47.dll under Wine, whose own has no barriers or atomics. It runs Debian's vkd3d-compiler,
// and keeps the results in the folder "compiled", which other runs may be using too.
#include <d3dcommon.h>

#include <array>
#include <fstream>
#include <sstream>

namespace {

template <typename Function>
Function* find(const char* library, const char* name) {
    return reinterpret_cast<Function*>(reinterpret_cast<void (*)()>(GetProcAddress(LoadLibraryA(library), name)));
}

std::string read_file(const std::string& path) {
    return (std::ostringstream() << std::ifstream(path, std::ios::binary).rdbuf()).str();
}

ID3DBlob* make_blob(std::string_view bytes) {
    ID3DBlob* blob = nullptr;
    find<HRESULT(SIZE_T, ID3DBlob**)>("d3dcompiler_43", "D3DCreateBlob")(bytes.size(), &blob);
    bytes.copy(static_cast<char*>(blob->GetBufferPointer()), bytes.size());
    return blob;
}

}  // namespace

extern "C" __declspec(dllexport) HRESULT
    D3DCompile(const char* text, SIZE_T length, const char* /*name*/, const void* /*macros*/, void* /*includes*/,
               const char* entry, const char* target, UINT /*flags*/, UINT /*effect_flags*/, ID3DBlob** code,
               ID3DBlob** messages) {
    // An entry is its source and then its code, so the hash only finds it and never vouches for it.
    const std::string source = std::string(text, length) + "\n// " + entry + ' ' + target + '\n';
    const std::string path = "compiled/" + std::to_string(std::hash<std::string>()(source));
    std::string kept = read_file(path);
    if (!kept.starts_with(source)) {
        std::ofstream("shader.hlsl", std::ios::binary) << source;
        const char* script = R"(vkd3d-compiler -x hlsl -b dxbc-tpf -e "$1" -p "$2" -o shader.dxbc shader.hlsl 2>log &&
                                cat shader.hlsl shader.dxbc >entry && mv entry "$0")";
        const std::array<const char*, 7> command{"/bin/sh", "-c", script, path.c_str(), entry, target, nullptr};
        // Unlike CreateProcess(), it can wait for a Linux program.
        if (find<LONG(const char* const*, int)>("ntdll", "__wine_unix_spawnvp")(command.data(), 1) != 0) {
            if (messages != nullptr) *messages = make_blob(read_file("log"));
            return E_FAIL;
        }
        kept = read_file(path);
    }
    *code = make_blob(kept.substr(source.size()));
    return S_OK;
}
