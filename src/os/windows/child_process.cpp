#include "os/child_process.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "os/environment.hpp"
#include "os/read_file.hpp"
#include "os/windows/system.hpp"

namespace brasa::os {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_start() {
    throw std::system_error(static_cast<int>(GetLastError()), std::system_category());
}

/// As the C runtime undoes it: backslashes are doubled only before a quote.
std::wstring quoted(const std::string& argument) {
    std::wstring word = L"\"";
    size_t backslashes = 0;
    for (const wchar_t letter : widened(argument)) {
        if (letter == L'"') word.append(backslashes + 1, L'\\');
        backslashes = letter == L'\\' ? backslashes + 1 : 0;
        word += letter;
    }
    return word.append(backslashes, L'\\') + L'"';
}

/// Beside this program, or on PATH. Windows itself would also look in the working folder, which may be anyone's.
std::wstring find_program(const std::string& name) {
    const std::wstring folders = program_folder().native() + L';' + widened(variable("PATH"));
    std::wstring found = text_from([&](wchar_t* into, DWORD size) {
        return SearchPathW(folders.c_str(), widened(name).c_str(), L".exe", size, into, nullptr);
    });
    if (found.empty()) throw std::system_error(std::make_error_code(std::errc::no_such_file_or_directory));
    return found;
}

/// `streams` are its input, output and errors. It inherits no other handle, not even one meant for another child.
Handle start(const std::vector<std::string>& arguments, const std::array<HANDLE, 3>& streams) {
    const std::wstring program = find_program(arguments.front());
    std::wstring line;
    for (const std::string& argument : arguments) line += (line.empty() ? L"" : L" ") + quoted(argument);

    std::vector<HANDLE> inherited;
    for (HANDLE stream : streams) {
        if (std::ranges::count(inherited, stream) == 0 &&
            SetHandleInformation(stream, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) != FALSE)
            inherited.push_back(stream);
    }
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
    std::vector<std::byte> storage(size);
    STARTUPINFOEXW info{};
    info.StartupInfo = {.cb = sizeof info,
                        .dwFlags = STARTF_USESTDHANDLES,
                        .hStdInput = streams[0],
                        .hStdOutput = streams[1],
                        .hStdError = streams[2]};
    info.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(storage.data());
    if (InitializeProcThreadAttributeList(info.lpAttributeList, 1, 0, &size) == FALSE) fail_to_start();
    const std::unique_ptr<_PROC_THREAD_ATTRIBUTE_LIST, decltype(&DeleteProcThreadAttributeList)> attributes(
        info.lpAttributeList, DeleteProcThreadAttributeList);
    UpdateProcThreadAttribute(attributes.get(), 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, inherited.data(),
                              inherited.size() * sizeof(HANDLE), nullptr, nullptr);
    PROCESS_INFORMATION made{};
    const DWORD window = GetConsoleWindow() == nullptr ? CREATE_NO_WINDOW : 0;  // or the studio's child would open one
    if (CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, inherited.empty() ? FALSE : TRUE,
                       EXTENDED_STARTUPINFO_PRESENT | window, nullptr, nullptr, &info.StartupInfo, &made) == FALSE)
        fail_to_start();
    CloseHandle(made.hThread);
    return owned(made.hProcess);
}

DWORD wait_for(HANDLE process) {
    DWORD status = 1;
    WaitForSingleObject(process, INFINITE);
    GetExitCodeProcess(process, &status);
    return status;
}

/// A file, which cannot fill up and block the child as a pipe would.
Handle open_output() {
    const std::wstring folder = text_from([](wchar_t* into, DWORD size) { return GetTempPathW(size, into); });
    std::array<wchar_t, MAX_PATH> name{};
    if (GetTempFileNameW(folder.c_str(), L"bra", 0, name.data()) == 0) fail_to_start();
    Handle file = owned(open_shared(name.data(), GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING,
                                    FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE));
    if (!file) fail_to_start();
    return file;
}

}  // namespace

ChildProcess::ChildProcess(std::vector<std::string> arguments, const AtomicFile* /*file*/) {
    Handle output = open_output();
    std::array<HANDLE, 2> ends{};
    constexpr DWORD pipe_bytes = DWORD{1} << 20U;
    if (CreatePipe(&ends[0], &ends[1], nullptr, pipe_bytes) == FALSE) fail_to_start();
    const Handle theirs = owned(ends[0]);
    Handle ours = owned(ends[1]);
    process_ = descriptor_of(start(arguments, {theirs.get(), output.get(), output.get()}).release());
    input_ = descriptor_of(ours.release());
    output_ = descriptor_of(output.release());
}

ChildProcess::~ChildProcess() {
    if (input_ != -1) {
        TerminateProcess(handle_of(process_), 1);
        CloseHandle(handle_of(input_));
        wait_for(handle_of(process_));
    }
    CloseHandle(handle_of(process_));
    CloseHandle(handle_of(output_));
}

bool ChildProcess::send(std::span<const unsigned char> bytes) const {
    return write_all(handle_of(input_), {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

bool ChildProcess::has_ended() const {
    return WaitForSingleObject(handle_of(process_), 0) != WAIT_TIMEOUT;
}

ChildProcess::Ending ChildProcess::finish() {
    if (input_ == -1) return {.fault = "it has already ended"};
    CloseHandle(handle_of(std::exchange(input_, -1)));
    const DWORD status = wait_for(handle_of(process_));
    Ending ending{.fault = status == 0 ? "" : fmt::format("exit status {}", status)};
    read_in_parts(output_, [&](std::string_view part) { ending.printed += part; });
    std::erase(ending.printed, '\r');
    return ending;
}

/// Windows cannot swap programs, so this one waits for the other, and ends as it did.
void replace_process(std::vector<std::string> arguments) {
    const Handle process = start(
        arguments, {GetStdHandle(STD_INPUT_HANDLE), GetStdHandle(STD_OUTPUT_HANDLE), GetStdHandle(STD_ERROR_HANDLE)});
    std::exit(static_cast<int>(wait_for(process.get())));
}

}  // namespace brasa::os
