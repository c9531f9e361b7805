#include "os/windows/system.hpp"

#include <algorithm>

namespace brasa::os {

std::wstring widened(std::string_view text) {
    std::wstring wide(text.size(), L'\0');
    const auto size = static_cast<int>(text.size());
    wide.resize(static_cast<size_t>(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size)));
    return wide;
}

std::string message_of(DWORD error) {
    std::wstring text = text_from([&](wchar_t* into, DWORD size) {
        return FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr, error, 0, into,
                              size - 1, nullptr);
    });
    text.erase(text.find_last_not_of(L". \r\n") + 1);
    return text.empty() ? "Windows error " + std::to_string(error) : narrowed(text);
}

bool write_all(HANDLE file, std::string_view bytes) {
    constexpr size_t most_at_once = size_t{1} << 24U;  // network drives refuse much more
    while (!bytes.empty()) {
        DWORD written = 0;
        const auto count = static_cast<DWORD>(std::min(bytes.size(), most_at_once));
        if (WriteFile(file, bytes.data(), count, &written, nullptr) == FALSE) return false;
        bytes.remove_prefix(written);
    }
    return true;
}

std::optional<FileId> id_of(HANDLE file) {
    BY_HANDLE_FILE_INFORMATION facts{};
    if (GetFileType(file) != FILE_TYPE_DISK || GetFileInformationByHandle(file, &facts) == FALSE) return std::nullopt;
    return FileId{facts.dwVolumeSerialNumber, uint64_t{facts.nFileIndexHigh} << 32U | facts.nFileIndexLow};
}

}  // namespace brasa::os
