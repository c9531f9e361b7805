// The Direct3D 11 back end. The runtime orders commands by what they read and write, so it has no barriers.
#pragma once

#include <exception>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "backends/d3d11/kernel.hpp"
#include "backends/d3d11/read_backs.hpp"

namespace brasa::d3d11 {

class Backend {
public:
    /// The table owns the back end.
    static brasa_backend create(const brasa_d3d11_def& def);

    explicit Backend(const brasa_d3d11_def& def);

    // The table's functions.
    void create_buffer(const brasa_resource_desc* desc, brasa_new_resource* made);
    void create_image(const brasa_resource_desc* desc, brasa_new_resource* made);
    void create_kernel(const brasa_kernel_desc* desc, brasa_resource* kernel);
    void destroy(brasa_resource_type type, brasa_resource resource);
    void upload(brasa_commands commands, brasa_resource buffer, uint64_t offset, uint64_t bytes, const void* data);
    void fill(brasa_commands commands, brasa_resource buffer, uint64_t offset, uint64_t bytes, uint32_t word);
    void copy(brasa_commands commands, brasa_resource source, uint64_t source_offset, brasa_resource target,
              uint64_t target_offset, uint64_t bytes);
    void dispatch(brasa_commands commands, const brasa_dispatch* dispatch);
    void read_back(brasa_commands commands, brasa_resource buffer, uint64_t offset, uint64_t bytes);
    void barrier(brasa_commands /*commands*/, brasa_barrier /*barrier*/) {}
    void begin_commands(brasa_commands commands);
    void end_commands(brasa_commands commands);
    void end_frame(uint32_t pending);
    void reset_image(brasa_commands /*commands*/, brasa_resource /*image*/) {}
    void read_back_image(brasa_commands commands, brasa_resource image, brasa_resource buffer,
                         const brasa_image_region* regions, uint32_t count);
    void upload_image(brasa_commands commands, brasa_resource image, brasa_resource buffer,
                      const brasa_image_region* whole);
    void label(brasa_commands commands, const char* name);

private:
    struct Resource {
        ComPtr<ID3D11Resource> object;  ///< null for a staging buffer, whose handle is its `mapped`
        ComPtr<ID3D11ShaderResourceView> read_view;
        ComPtr<ID3D11UnorderedAccessView> write_view;
        std::vector<std::byte> mapped;
    };

    void check_features() const;
    void create_samplers();
    void keep(Resource resource, const char* name, brasa_new_resource& made);

    /// Null for a texture of the host's.
    Resource* find(brasa_resource handle);

    ComPtr<ID3D11ShaderResourceView> read_view(const brasa_binding& binding);
    ComPtr<ID3D11UnorderedAccessView> write_view(const brasa_binding& binding);

    /// For functions that return nothing: the next dispatch or end of a frame reports their failure.
    void deferring_failure(const auto& body) noexcept;
    void report_failure();

    brasa_d3d11_def def_;
    ComPtr<ID3D11Device1> device_;
    ComPtr<ID3D11DeviceContext1> context_;
    ComPtr<ID3DUserDefinedAnnotation> annotation_;
    ComPtr<ID3DDeviceContextState> own_state_, host_state_;
    std::string name_;
    std::array<ComPtr<ID3D11SamplerState>, BRASA_SAMPLER_MINIMUM> samplers_;
    ComPtr<ID3D11Buffer> arguments_;
    int open_recordings_ = 0;
    std::exception_ptr failure_;

    std::mutex mutex_;  ///< for these two, since another thread may be preparing effects
    std::unordered_map<brasa_resource, Resource> resources_;
    std::unique_ptr<ReadBacks> read_backs_;
};

}  // namespace brasa::d3d11
