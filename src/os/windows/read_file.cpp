#include "os/read_file.hpp"

#include "os/windows/system.hpp"

namespace brasa::os {

bool read_in_parts(int descriptor, const PartReader& reader) {
    std::string part(size_t{1} << 18U, '\0');
    for (uint64_t offset = 0;;) {
        OVERLAPPED at{};
        at.Offset = static_cast<DWORD>(offset);
        at.OffsetHigh = static_cast<DWORD>(offset >> 32U);
        DWORD count = 0;
        if (ReadFile(handle_of(descriptor), part.data(), static_cast<DWORD>(part.size()), &count, &at) == FALSE)
            return GetLastError() == ERROR_HANDLE_EOF;
        if (count == 0) return true;
        reader({part.data(), count});
        offset += count;
    }
}

bool read_in_parts(const std::filesystem::path& path, const PartReader& reader) {
    const Handle file = owned(open_shared(path, GENERIC_READ));
    return file && read_in_parts(descriptor_of(file.get()), reader);
}

}  // namespace brasa::os
