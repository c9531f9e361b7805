// Direct3D 11 cannot keep a buffer mapped while the device writes it. So each read-back goes to a staging resource of
// its own, and is copied to the host's memory once its frame has finished.
#pragma once

#include <span>
#include <vector>

#include "backends/d3d11/com.hpp"

namespace brasa::d3d11 {

class ReadBacks {
public:
    ReadBacks(ID3D11Device& device, ID3D11DeviceContext& context) : device_(device), context_(context) {}

    /// In both, `mapped` is the start of the read-back buffer's host memory.
    void request(ID3D11Resource* buffer, std::byte* mapped, uint64_t offset, uint64_t bytes);
    void request(ID3D11Resource* texture, std::byte* mapped, std::span<const brasa_image_region> regions);

    /// Before that memory is freed.
    void cancel(const std::byte* mapped);

    /// Delivers those of all but the latest `pending` frames.
    void end_frame(uint32_t pending);

private:
    struct Request {
        uint64_t frame;
        std::byte* mapped;
        ComPtr<ID3D11Resource> staging;
        uint64_t offset = 0, bytes = 0;           ///< of a buffer
        std::vector<brasa_image_region> regions;  ///< of a texture, within `staging`
    };

    struct Spare {
        uint64_t bytes;
        ComPtr<ID3D11Resource> staging;
    };

    void deliver(Request& request);

    ID3D11Device& device_;
    ID3D11DeviceContext& context_;
    uint64_t frame_ = 0;
    std::vector<Request> requests_;  ///< oldest first
    std::vector<Spare> spares_;      ///< so that a steady frame creates none
};

}  // namespace brasa::d3d11
