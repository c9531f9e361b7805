#include "os/atomic_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "os/file_watch.hpp"
#include "os/windows/system.hpp"

namespace brasa::os {
namespace {

namespace fs = std::filesystem;

bool is_folder(const fs::path& path) {
    const DWORD attributes = GetFileAttributesW(path.c_str());
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
}

bool make_folders(const fs::path& folder) {
    if (is_folder(folder) || CreateDirectoryW(folder.c_str(), nullptr) != FALSE) return true;
    if (GetLastError() == ERROR_ALREADY_EXISTS) return is_folder(folder);  // another thread may have made it
    return GetLastError() == ERROR_PATH_NOT_FOUND && folder.has_relative_path() && make_folders(folder.parent_path()) &&
           make_folders(folder);
}

/// In one step, and even while others have the target open. Only NTFS offers it.
bool rename_as_posix_does(const fs::path& from, const fs::path& to) {
    constexpr auto rename_info_ex = static_cast<FILE_INFO_BY_HANDLE_CLASS>(22);
    constexpr DWORD replace_with_posix_semantics = 3;
    const std::wstring& name = to.native();
    std::vector<uint64_t> storage((sizeof(FILE_RENAME_INFO) + sizeof(wchar_t) * name.size()) / sizeof(uint64_t) + 1);
    storage.front() = replace_with_posix_semantics;  // `Flags`, which older headers lack
    auto* info = reinterpret_cast<FILE_RENAME_INFO*>(storage.data());
    info->FileNameLength = static_cast<DWORD>(sizeof(wchar_t) * name.size());
    std::ranges::copy(name, reinterpret_cast<wchar_t*>(storage.data()) + offsetof(FILE_RENAME_INFO, FileName) / 2);
    const Handle file = owned(open_shared(from, DELETE));
    return file && SetFileInformationByHandle(file.get(), rename_info_ex, info,
                                              static_cast<DWORD>(storage.size() * sizeof(uint64_t))) != FALSE;
}

/// Elsewhere an open file cannot be replaced, but it can be moved out of the way.
bool swap_in(const fs::path& from, const fs::path& to, const fs::path& aside) {
    if (MoveFileExW(to.c_str(), aside.c_str(), 0) == FALSE) return false;
    const bool is_in = MoveFileExW(from.c_str(), to.c_str(), 0) != FALSE;
    const DWORD error = GetLastError();
    is_in ? DeleteFileW(aside.c_str()) : MoveFileExW(aside.c_str(), to.c_str(), 0);
    SetLastError(error);
    return is_in;
}

/// Errors call the target `name`.
void move_over(const fs::path& from, const fs::path& to, const fs::path& name) {
    // Virus scanners and indexers hold a file for a moment after each change.
    constexpr int most_tries = 40, pause_ms = 50;
    for (int tries = 1; !rename_as_posix_does(from, to); ++tries) {
        if (MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING) != FALSE) break;
        const DWORD error = GetLastError();
        if (error != ERROR_SHARING_VIOLATION && error != ERROR_ACCESS_DENIED) fail_to_write(name, message_of(error));
        if (swap_in(from, to, temporary_beside(to))) break;
        if (tries == most_tries) fail_to_write(name, "another program has it open");
        Sleep(pause_ms);
    }
}

}  // namespace

AtomicFile::AtomicFile(fs::path path) : path_(std::move(path)) {
    if (path_.empty()) fail_to_write("a file", "it has no name");
    if (is_folder(path_) || !path_.has_filename()) fail_to_write(path_, "it is a folder");
    // After a colon, Windows would write a hidden stream of another file.
    if (path_.filename().native().find_first_of(L"<>:\"|?*") != std::wstring::npos)
        fail_to_write(path_, R"(on Windows a name cannot hold any of < > : " | ? *)");
    Handle old = owned(open_shared(path_, GENERIC_WRITE));
    const DWORD error = old ? ERROR_SUCCESS : GetLastError();
    if (old && GetFileType(old.get()) != FILE_TYPE_DISK) {
        if (_wcsicmp(path_.c_str(), L"nul") != 0) fail_to_write(path_, "Windows keeps that name for a device");
        descriptor_ = descriptor_of(old.release());
        return;
    }
    // A program that has it open now may have let go by the time that it is replaced.
    if (!old && error != ERROR_FILE_NOT_FOUND && error != ERROR_PATH_NOT_FOUND && error != ERROR_SHARING_VIOLATION)
        fail_to_write(path_, message_of(error));

    target_ = real_path(path_);
    if (!make_folders(target_.parent_path())) {
        const std::string cause = message_of();
        fail_to_write(path_, fmt::format("cannot make the folder {}: {}", path_.parent_path().string(), cause));
    }
    open_temporary();
}

void AtomicFile::open_temporary() {
    temporary_ = temporary_beside(target_);
    descriptor_ = descriptor_of(open_shared(temporary_, GENERIC_READ | GENERIC_WRITE, CREATE_NEW));
    if (descriptor_ == -1) fail_to_write(path_, message_of());
}

AtomicFile::~AtomicFile() {
    if (descriptor_ != -1) CloseHandle(handle_of(descriptor_));
    if (!temporary_.empty()) DeleteFileW(temporary_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
    if (!write_all(handle_of(descriptor_), bytes)) fail_to_write(path_, message_of());
}

std::string AtomicFile::name_for_child() const {
    return narrowed((temporary_.empty() ? path_ : temporary_).native());
}

void AtomicFile::commit() {
    if (target_.empty()) return;
    if (FlushFileBuffers(handle_of(descriptor_)) == FALSE) fail_to_write(path_, message_of());
    CommitWatch::note(path_, descriptor_);
    CloseHandle(handle_of(std::exchange(descriptor_, -1)));
    move_over(temporary_, target_, path_);
    temporary_.clear();
}

void replace_file(const fs::path& from, const fs::path& to) {
    move_over(from, real_path(to), to);
}

}  // namespace brasa::os
