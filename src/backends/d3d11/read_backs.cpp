#include "backends/d3d11/read_backs.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "backends/d3d11/views.hpp"

namespace brasa::d3d11 {
namespace {

// Those of a step are smaller. A saved state's are not worth their memory.
constexpr uint64_t largest_spare = 1 << 20;

uint64_t staging_bytes(uint64_t bytes) {
    return bytes <= largest_spare ? std::bit_ceil(bytes) : bytes;
}

void pack(const D3D11_MAPPED_SUBRESOURCE& texture, size_t texel_bytes, const brasa_image_region& region,
          std::byte* target) {
    const auto& [first, size, offset] = region;
    const auto* left = static_cast<const std::byte*>(texture.pData) + texel_bytes * first[0];
    target += offset;
    for (size_t z = first[2]; z < first[2] + size[2]; ++z) {
        for (size_t y = first[1]; y < first[1] + size[1]; ++y)
            target = std::copy_n(left + z * texture.DepthPitch + y * texture.RowPitch, texel_bytes * size[0], target);
    }
}

}  // namespace

void ReadBacks::request(ID3D11Resource* buffer, std::byte* mapped, uint64_t offset, uint64_t bytes) {
    ComPtr<ID3D11Resource> staging;
    if (const auto spare = std::ranges::find(spares_, staging_bytes(bytes), &Spare::bytes); spare != spares_.end()) {
        staging = spare->staging;
        spares_.erase(spare);
    } else {
        staging = make_buffer(device_,
                              {static_cast<UINT>(staging_bytes(bytes)), D3D11_USAGE_STAGING, 0, D3D11_CPU_ACCESS_READ});
    }
    const D3D11_BOX range = byte_range(offset, bytes);
    context_.CopySubresourceRegion(staging.Get(), 0, 0, 0, 0, buffer, 0, &range);
    requests_.push_back({frame_, mapped, staging, offset, bytes});
}

void ReadBacks::request(ID3D11Resource* texture, std::byte* mapped, std::span<const brasa_image_region> regions) {
    if (regions.empty()) return;
    // One staging texture holds them all, each in its own place.
    D3D11_BOX box{};
    for (const brasa_image_region& region : regions) {
        const D3D11_BOX own = box_of(region);
        box = {0, 0, 0, std::max(box.right, own.right), std::max(box.bottom, own.bottom), std::max(box.back, own.back)};
    }
    const Texture whole = describe(texture);
    const ComPtr<ID3D11Resource> staging = make_texture(
        device_, {whole.format, box.right, box.bottom, whole.depth > 0 ? box.back : 0}, D3D11_USAGE_STAGING);
    context_.CopySubresourceRegion(staging.Get(), 0, 0, 0, 0, texture, 0, &box);
    requests_.push_back(
        {.frame = frame_, .mapped = mapped, .staging = staging, .regions{regions.begin(), regions.end()}});
}

void ReadBacks::cancel(const std::byte* mapped) {
    std::erase_if(requests_, [&](const Request& request) { return request.mapped == mapped; });
}

void ReadBacks::deliver(Request& request) {
    const UINT texel_bytes = request.regions.empty() ? 0 : describe(request.staging.Get()).texel_bytes();
    D3D11_MAPPED_SUBRESOURCE staged{};
    require(context_.Map(request.staging.Get(), 0, D3D11_MAP_READ, 0, &staged), "Map");
    std::memcpy(request.mapped + request.offset, staged.pData, request.bytes);
    for (const brasa_image_region& region : request.regions) pack(staged, texel_bytes, region, request.mapped);
    context_.Unmap(request.staging.Get(), 0);
    if (request.regions.empty() && request.bytes <= largest_spare)
        spares_.push_back({staging_bytes(request.bytes), request.staging});
}

void ReadBacks::end_frame(uint32_t pending) {
    ++frame_;
    while (!requests_.empty() && requests_.front().frame + pending < frame_) {
        deliver(requests_.front());
        requests_.erase(requests_.begin());
    }
}

}  // namespace brasa::d3d11
