#include "os/paths.hpp"

#include <regex>

#include "os/windows/system.hpp"

namespace brasa::os {

namespace fs = std::filesystem;

fs::path absolute(const fs::path& path) {
    const std::wstring whole =
        text_from([&](wchar_t* into, DWORD size) { return GetFullPathNameW(path.c_str(), size, into, nullptr); });
    return whole.empty() ? path : fs::path(whole);
}

fs::path normal_path(const fs::path& path) {
    return os::absolute(path);
}

fs::path real_path(const fs::path& path) {
    const fs::path whole = os::absolute(path);
    const Handle file = owned(open_shared(whole, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS));
    if (!file) return whole.has_relative_path() ? real_path(whole.parent_path()) / whole.filename() : whole;
    const std::wstring name =
        text_from([&](wchar_t* into, DWORD size) { return GetFinalPathNameByHandleW(file.get(), into, size, 0); });
    constexpr std::wstring_view verbatim = LR"(\\?\)", on_server = LR"(\\?\UNC\)";
    if (name.starts_with(on_server)) return LR"(\\)" + name.substr(on_server.size());
    return name.starts_with(verbatim) ? fs::path(name.substr(verbatim.size())) : whole;
}

fs::file_time_type change_time(const fs::path& path) {
    WIN32_FILE_ATTRIBUTE_DATA facts{};
    if (GetFileAttributesExW(path.c_str(), GetFileExInfoStandard, &facts) == FALSE) return fs::file_time_type::min();
    // Nanoseconds from 1601 would overflow, so it counts from 1970.
    using Ticks = std::chrono::duration<int64_t, std::ratio<1, 10'000'000>>;
    const Ticks time(int64_t{facts.ftLastWriteTime.dwHighDateTime} << 32U | facts.ftLastWriteTime.dwLowDateTime);
    return fs::file_time_type(time - std::chrono::seconds(11'644'473'600));
}

std::optional<FileId> id_of(const fs::path& path) {
    const Handle file = owned(open_shared(path, 0));
    return file ? id_of(file.get()) : std::nullopt;
}

/// Windows' own PathMatchSpec ignores case, and gives ; and . meanings of their own.
bool matches_pattern(const std::string& pattern, const std::string& name) {
    std::wstring expression = std::regex_replace(widened(pattern), std::wregex(LR"([\\^$.|+()[\]{}])"), LR"(\$&)");
    expression = std::regex_replace(expression, std::wregex(LR"(\?)"), L".");
    return std::regex_match(widened(name), std::wregex(std::regex_replace(expression, std::wregex(LR"(\*+)"), L".*")));
}

}  // namespace brasa::os
