// Windows' own header, and what this folder's files share.
#pragma once

#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

#include "os/paths.hpp"

namespace brasa::os {

// Only the low 32 bits of a handle count, so it serves as a descriptor. INVALID_HANDLE_VALUE is -1.
inline int descriptor_of(HANDLE handle) {
    return HandleToLong(handle);
}
inline HANDLE handle_of(int descriptor) {
    return LongToHandle(descriptor);
}

using Handle = std::unique_ptr<void, decltype(&CloseHandle)>;

/// Null if the call that gave the handle failed.
inline Handle owned(HANDLE handle) {
    return {handle == INVALID_HANDLE_VALUE ? nullptr : handle, CloseHandle};
}

/// Others may go on reading, writing, replacing and removing the file, as on Linux.
inline HANDLE open_shared(const std::filesystem::path& path, DWORD access, DWORD disposition = OPEN_EXISTING,
                          DWORD flags = FILE_ATTRIBUTE_NORMAL) {
    return CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                       disposition, flags, nullptr);
}

/// Bytes that are not UTF-8 become U+FFFD.
std::wstring widened(std::string_view text);

inline std::string narrowed(std::wstring_view text) {
    const std::u8string bytes = std::filesystem::path(text).u8string();
    return {bytes.begin(), bytes.end()};
}

/// The text from a call that takes a buffer and its size, and returns the length that it wrote or needs.
template <typename Call>
std::wstring text_from(const Call& call) {
    constexpr DWORD longest = 32768;  // of a path or a variable
    std::wstring text(longest, L'\0');
    const DWORD length = call(text.data(), longest);
    text.resize(length < longest ? length : 0);
    return text;
}

/// Without the full stop and the line end.
std::string message_of(DWORD error = GetLastError());

bool write_all(HANDLE file, std::string_view bytes);

std::optional<FileId> id_of(HANDLE file);

}  // namespace brasa::os
