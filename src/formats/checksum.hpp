#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace brasa::formats {

/// CRC-32, which goes on from `so_far`.
uint32_t checksum(std::span<const std::byte> bytes, uint32_t so_far = 0);

}  // namespace brasa::formats
