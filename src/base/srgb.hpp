// The transfer function of IEC 61966-2-1, for one channel from 0 to 1.
#pragma once

#include <cmath>
#include <concepts>

namespace brasa {

template <std::floating_point T>
T encode_srgb(T linear) {
    return linear <= T(0.0031308) ? T(12.92) * linear : T(1.055) * std::pow(linear, 1 / T(2.4)) - T(0.055);
}

template <std::floating_point T>
T decode_srgb(T encoded) {
    return encoded <= T(0.04045) ? encoded / T(12.92) : std::pow((encoded + T(0.055)) / T(1.055), T(2.4));
}

}  // namespace brasa
