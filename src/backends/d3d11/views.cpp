#include "backends/d3d11/views.hpp"

#include <algorithm>

namespace brasa::d3d11 {
namespace {

DXGI_FORMAT readable(DXGI_FORMAT format) {
    switch (format) {
        case DXGI_FORMAT_R16_TYPELESS:
            return DXGI_FORMAT_R16_UNORM;
        case DXGI_FORMAT_R24G8_TYPELESS:
            return DXGI_FORMAT_R24_UNORM_X8_TYPELESS;
        case DXGI_FORMAT_R32_TYPELESS:
            return DXGI_FORMAT_R32_FLOAT;
        case DXGI_FORMAT_R32G8X24_TYPELESS:
            return DXGI_FORMAT_R32_FLOAT_X8X24_TYPELESS;
        case DXGI_FORMAT_R16G16B16A16_TYPELESS:
            return DXGI_FORMAT_R16G16B16A16_FLOAT;
        case DXGI_FORMAT_R32G32B32A32_TYPELESS:
            return DXGI_FORMAT_R32G32B32A32_FLOAT;
        default:
            return format;
    }
}

}  // namespace

Texture describe(ID3D11Resource* texture) {
    if (const auto solid = query<ID3D11Texture3D>(texture)) {
        D3D11_TEXTURE3D_DESC desc{};
        solid->GetDesc(&desc);
        return {readable(desc.Format), desc.Width, desc.Height, desc.Depth};
    }
    const auto flat = query<ID3D11Texture2D>(texture);
    if (!flat) fail(BRASA_ERROR_ARGUMENT, "an image is neither an ID3D11Texture2D nor an ID3D11Texture3D");
    D3D11_TEXTURE2D_DESC desc{};
    flat->GetDesc(&desc);
    if (desc.SampleDesc.Count > 1) fail(BRASA_ERROR_ARGUMENT, "a texture is multisampled: resolve it first");
    return {readable(desc.Format), desc.Width, desc.Height, 0};
}

ComPtr<ID3D11ShaderResourceView> make_read_view(ID3D11Device& device, ID3D11Resource* resource) {
    D3D11_SHADER_RESOURCE_VIEW_DESC desc{};
    if (const auto buffer = query<ID3D11Buffer>(resource)) {
        D3D11_BUFFER_DESC whole{};
        buffer->GetDesc(&whole);
        desc.Format = DXGI_FORMAT_R32_TYPELESS;
        desc.ViewDimension = D3D11_SRV_DIMENSION_BUFFEREX;
        desc.BufferEx = {0, std::min<UINT>(whole.ByteWidth, longest_view) / 4, D3D11_BUFFEREX_SRV_FLAG_RAW};
    } else if (const Texture texture = describe(resource); texture.depth == 0) {
        desc.Format = texture.format;
        desc.ViewDimension = D3D11_SRV_DIMENSION_TEXTURE2D;
        desc.Texture2D = {0, 1};
    } else {
        desc.Format = texture.format;
        desc.ViewDimension = D3D11_SRV_DIMENSION_TEXTURE3D;
        desc.Texture3D = {0, 1};
    }
    ComPtr<ID3D11ShaderResourceView> view;
    const HRESULT result = device.CreateShaderResourceView(resource, &desc, view.GetAddressOf());
    if (result == E_INVALIDARG) {
        fail(BRASA_ERROR_ARGUMENT,
             "a texture for sampling needs D3D11_BIND_SHADER_RESOURCE, and for depth a typeless format");
    }
    require(result, "CreateShaderResourceView");
    return view;
}

ComPtr<ID3D11UnorderedAccessView> make_word_view(ID3D11Device& device, ID3D11Resource* buffer, uint64_t offset,
                                                 uint64_t bytes) {
    D3D11_UNORDERED_ACCESS_VIEW_DESC desc{DXGI_FORMAT_R32_UINT, D3D11_UAV_DIMENSION_BUFFER};
    desc.Buffer = {static_cast<UINT>(offset / 4), static_cast<UINT>(bytes / 4), 0};
    ComPtr<ID3D11UnorderedAccessView> view;
    require(device.CreateUnorderedAccessView(buffer, &desc, view.GetAddressOf()), "CreateUnorderedAccessView");
    return view;
}

ComPtr<ID3D11UnorderedAccessView> make_storage_view(ID3D11Device& device, ID3D11Resource* texture, DXGI_FORMAT format) {
    const Texture described = describe(texture);
    D3D11_UNORDERED_ACCESS_VIEW_DESC desc{format, D3D11_UAV_DIMENSION_TEXTURE2D};
    if (described.depth > 0) {
        desc.ViewDimension = D3D11_UAV_DIMENSION_TEXTURE3D;
        desc.Texture3D = {0, 0, described.depth};
    }
    ComPtr<ID3D11UnorderedAccessView> view;
    const HRESULT result = described.format == format
                               ? device.CreateUnorderedAccessView(texture, &desc, view.GetAddressOf())
                               : E_INVALIDARG;
    if (result == E_INVALIDARG) {
        fail(BRASA_ERROR_ARGUMENT, "a texture for storage needs D3D11_BIND_UNORDERED_ACCESS and the format {}",
             format == DXGI_FORMAT_R32_FLOAT ? "R32_FLOAT" : "R16G16B16A16_FLOAT");
    }
    require(result, "CreateUnorderedAccessView");
    return view;
}

ComPtr<ID3D11Resource> make_texture(ID3D11Device& device, const Texture& texture, D3D11_USAGE usage) {
    const auto [format, width, height, depth] = texture;
    const bool is_staging = usage == D3D11_USAGE_STAGING;
    const UINT binds = is_staging ? 0 : D3D11_BIND_SHADER_RESOURCE | D3D11_BIND_UNORDERED_ACCESS;
    const UINT access = is_staging ? D3D11_CPU_ACCESS_READ : 0;
    if (depth == 0) {
        const D3D11_TEXTURE2D_DESC desc{width, height, 1, 1, format, {1, 0}, usage, binds, access, 0};
        ComPtr<ID3D11Texture2D> flat;
        require(device.CreateTexture2D(&desc, nullptr, flat.GetAddressOf()), "CreateTexture2D");
        return flat;
    }
    const D3D11_TEXTURE3D_DESC desc{width, height, depth, 1, format, usage, binds, access, 0};
    ComPtr<ID3D11Texture3D> solid;
    require(device.CreateTexture3D(&desc, nullptr, solid.GetAddressOf()), "CreateTexture3D");
    return solid;
}

ComPtr<ID3D11Buffer> make_buffer(ID3D11Device& device, const D3D11_BUFFER_DESC& desc, const void* contents) {
    const D3D11_SUBRESOURCE_DATA data{contents};
    ComPtr<ID3D11Buffer> buffer;
    require(device.CreateBuffer(&desc, contents != nullptr ? &data : nullptr, buffer.GetAddressOf()), "CreateBuffer");
    return buffer;
}

}  // namespace brasa::d3d11
