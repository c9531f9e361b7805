// Direct3D's objects and results, in the library's terms.
#pragma once

#include <d3d11_3.h>
#include <wrl/client.h>

#include "base/error.hpp"
#include "brasa/brasa_backend.h"

namespace brasa::d3d11 {

using Microsoft::WRL::ComPtr;

inline void require(HRESULT result, const char* call) {
    if (result == E_OUTOFMEMORY) fail(BRASA_ERROR_OUT_OF_MEMORY, "the device ran out of memory");
    if (FAILED(result)) fail(BRASA_ERROR_DEVICE, "{} failed with {:#x}", call, static_cast<uint32_t>(result));
}

/// Null if the object has no such interface.
template <typename Interface>
ComPtr<Interface> query(IUnknown* object) {
    ComPtr<Interface> found;
    object->QueryInterface(IID_PPV_ARGS(found.GetAddressOf()));
    return found;
}

inline D3D11_BOX byte_range(uint64_t offset, uint64_t bytes) {
    return {static_cast<UINT>(offset), 0, 0, static_cast<UINT>(offset + bytes), 1, 1};
}

inline D3D11_BOX box_of(const brasa_image_region& region) {
    const auto& [first, size, offset] = region;
    return {first[0], first[1], first[2], first[0] + size[0], first[1] + size[1], first[2] + size[2]};
}

}  // namespace brasa::d3d11
