#include "formats/checksum.hpp"

#include <zlib.h>

namespace brasa::formats {

uint32_t checksum(std::span<const std::byte> bytes, uint32_t so_far) {
    // zlib starts again if it is given a null.
    if (bytes.empty()) return so_far;
    return static_cast<uint32_t>(crc32_z(so_far, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

}  // namespace brasa::formats
