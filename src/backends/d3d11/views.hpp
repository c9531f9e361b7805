// The views through which kernels see buffers and textures, the host's among them.
#pragma once

#include "backends/d3d11/com.hpp"

namespace brasa::d3d11 {

constexpr uint64_t longest_view = uint64_t{4} << D3D11_REQ_BUFFER_RESOURCE_TEXEL_COUNT_2_TO_EXP;  // in bytes

/// A buffer's is raw. A typeless texture is read as floats, or as depth.
ComPtr<ID3D11ShaderResourceView> make_read_view(ID3D11Device& device, ID3D11Resource* resource);

/// As R32_UINT, which is what BRASA_TYPED_UAVS declares.
ComPtr<ID3D11UnorderedAccessView> make_word_view(ID3D11Device& device, ID3D11Resource* buffer, uint64_t offset,
                                                 uint64_t bytes);

/// It fails unless the texture can be seen in that format.
ComPtr<ID3D11UnorderedAccessView> make_storage_view(ID3D11Device& device, ID3D11Resource* texture, DXGI_FORMAT format);

struct Texture {
    DXGI_FORMAT format;
    UINT width, height, depth;  ///< a depth of 0 makes it 2D

    /// Of the two formats that the library stores.
    [[nodiscard]] UINT texel_bytes() const { return format == DXGI_FORMAT_R32_FLOAT ? 4 : 8; }
};

Texture describe(ID3D11Resource* texture);

/// For kernels, or with D3D11_USAGE_STAGING for reading back.
ComPtr<ID3D11Resource> make_texture(ID3D11Device& device, const Texture& texture, D3D11_USAGE usage);

ComPtr<ID3D11Buffer> make_buffer(ID3D11Device& device, const D3D11_BUFFER_DESC& desc, const void* contents = nullptr);

}  // namespace brasa::d3d11
