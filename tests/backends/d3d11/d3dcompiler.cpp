// Stands in for d3dcompiler_47.dll under Wine, whose own has no barriers or atomics. It runs Debian's vkd3d-compiler,
// and keeps the results in the folder "compiled".
#include <d3dcommon.h>

#include <array>
#include <filesystem>
#include <fstream>

namespace {

template <typename Function>
Function* find(const char* library, const char* name) {
    return reinterpret_cast<Function*>(reinterpret_cast<void (*)()>(GetProcAddress(LoadLibraryA(library), name)));
}

ID3DBlob* read_blob(const std::string& path) {
    ID3DBlob* blob = nullptr;
    find<HRESULT(SIZE_T, ID3DBlob**)>("d3dcompiler_43", "D3DCreateBlob")(std::filesystem::file_size(path), &blob);
    std::ifstream(path, std::ios::binary)
        .read(static_cast<char*>(blob->GetBufferPointer()), static_cast<std::streamsize>(blob->GetBufferSize()));
    return blob;
}

}  // namespace

extern "C" __declspec(dllexport) HRESULT
    D3DCompile(const char* text, SIZE_T length, const char* /*name*/, const void* /*macros*/, void* /*includes*/,
               const char* entry, const char* target, UINT /*flags*/, UINT /*effect_flags*/, ID3DBlob** code,
               ID3DBlob** messages) {
    const std::string source(text, length);
    const std::string stem = "compiled/" + std::to_string(std::hash<std::string>()(entry + source));
    if (!std::filesystem::exists(stem + ".dxbc")) {
        std::filesystem::create_directory("compiled");
        std::ofstream(stem + ".hlsl", std::ios::binary) << source;
        const char* script = R"(vkd3d-compiler -x hlsl -b dxbc-tpf -e "$1" -p "$2" -o "$0.new" "$0.hlsl" 2>"$0.log" &&
                                mv "$0.new" "$0.dxbc")";
        const std::array<const char*, 7> command{"/bin/sh", "-c", script, stem.c_str(), entry, target, nullptr};
        // Unlike CreateProcess(), it can wait for a Linux program.
        if (find<LONG(const char* const*, int)>("ntdll", "__wine_unix_spawnvp")(command.data(), 1) != 0) {
            if (messages != nullptr) *messages = read_blob(stem + ".log");
            return E_FAIL;
        }
    }
    *code = read_blob(stem + ".dxbc");
    return S_OK;
}
