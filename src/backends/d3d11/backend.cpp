#include "backends/d3d11/backend.hpp"

#include <cstring>

#include "backends/d3d11/views.hpp"
#include "base/backend_table.hpp"

namespace brasa::d3d11 {
namespace {

constexpr UINT write_slots = D3D11_PS_CS_UAV_REGISTER_COUNT;
constexpr UINT sampler_slots = 8, read_slots = sampler_slots + BRASA_MAX_KERNEL_BUFFERS;

// WKPDID_D3DDebugObjectName, which would need another library.
constexpr GUID debug_name{0x429b8c22, 0x9188, 0x4b0c, {0x87, 0x42, 0xac, 0xb0, 0xbf, 0x85, 0xc2, 0x00}};

template <typename Object = ID3D11Resource>
Object* object_of(brasa_resource handle) {
    return reinterpret_cast<Object*>(static_cast<uintptr_t>(handle));  // NOLINT(performance-no-int-to-ptr)
}

DXGI_FORMAT dxgi_format(int32_t format) {
    return format == BRASA_FORMAT_R32F ? DXGI_FORMAT_R32_FLOAT : DXGI_FORMAT_R16G16B16A16_FLOAT;
}

void set_name(ID3D11DeviceChild& object, const char* name) {
    if (name == nullptr) return;
    const std::string whole = fmt::format("brasa {}", name);
    object.SetPrivateData(debug_name, static_cast<UINT>(whole.size()), whole.data());
}

DXGI_ADAPTER_DESC adapter_of(ID3D11Device* device) {
    ComPtr<IDXGIAdapter> adapter;
    require(query<IDXGIDevice>(device)->GetAdapter(adapter.GetAddressOf()), "GetAdapter");
    DXGI_ADAPTER_DESC desc{};
    require(adapter->GetDesc(&desc), "GetDesc");
    return desc;
}

std::string utf8(const wchar_t* text) {
    std::array<char, 512> bytes{};
    WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes.data(), bytes.size() - 1, nullptr, nullptr);
    return bytes.data();
}

}  // namespace

brasa_backend Backend::create(const brasa_d3d11_def& def) {
    auto backend = std::make_unique<Backend>(def);
    const DXGI_ADAPTER_DESC adapter = adapter_of(def.device);
    const bool is_warp = adapter.VendorId == 0x1414 && adapter.DeviceId == 0x8c;
    const brasa_backend table{
        .flags = is_warp || backend->name_.starts_with("llvmpipe") ? uint32_t{BRASA_BACKEND_CPU} : 0,
        .device_name = backend->name_.c_str(),
        .memory_bytes = uint64_t{adapter.DedicatedVideoMemory} + adapter.SharedSystemMemory,
        .max_buffer_bytes = longest_view,
        .max_image_2d = D3D11_REQ_TEXTURE2D_U_OR_V_DIMENSION,
        .max_image_3d = D3D11_REQ_TEXTURE3D_U_V_OR_W_DIMENSION,
        .max_group_threads = D3D11_CS_THREAD_GROUP_MAX_THREADS_PER_GROUP};
    return backends::with_functions(table, std::move(backend));
}

Backend::Backend(const brasa_d3d11_def& def)
    : def_(def), device_(query<ID3D11Device1>(def.device)), name_(utf8(adapter_of(def.device).Description)) {
    check_features();
    device_->GetImmediateContext1(context_.GetAddressOf());
    annotation_ = query<ID3DUserDefinedAnnotation>(context_.Get());
    const D3D_FEATURE_LEVEL level = device_->GetFeatureLevel();
    const bool is_single_threaded = (device_->GetCreationFlags() & D3D11_CREATE_DEVICE_SINGLETHREADED) != 0;
    require(device_->CreateDeviceContextState(
                is_single_threaded ? D3D11_1_CREATE_DEVICE_CONTEXT_STATE_SINGLETHREADED : 0, &level, 1,
                D3D11_SDK_VERSION, __uuidof(ID3D11Device1), nullptr, own_state_.GetAddressOf()),
            "CreateDeviceContextState");
    create_samplers();
    arguments_ = make_buffer(*device_.Get(), {BRASA_MAX_ARGUMENT_BYTES, D3D11_USAGE_DYNAMIC, D3D11_BIND_CONSTANT_BUFFER,
                                              D3D11_CPU_ACCESS_WRITE});
    read_backs_ = std::make_unique<ReadBacks>(*device_.Get(), *context_.Get());
}

/// Feature level 11.0 promises all else that the kernels need.
void Backend::check_features() const {
    if (!device_ || device_->GetFeatureLevel() < D3D_FEATURE_LEVEL_11_0)
        fail(BRASA_ERROR_DEVICE, "{} was not created with feature level 11.0 or higher on Direct3D 11.1", name_);
    D3D11_FEATURE_DATA_D3D11_OPTIONS2 options{};
    if (FAILED(device_->CheckFeatureSupport(D3D11_FEATURE_D3D11_OPTIONS2, &options, sizeof options)) ||
        options.TypedUAVLoadAdditionalFormats == FALSE)
        fail(BRASA_ERROR_DEVICE, "{} lacks typed UAV loads of RGBA16F (TypedUAVLoadAdditionalFormats)", name_);
}

void Backend::create_samplers() {
    for (size_t kind = 0; kind < samplers_.size(); ++kind) {
        const auto edge =
            kind == BRASA_SAMPLER_LINEAR_REPEAT ? D3D11_TEXTURE_ADDRESS_WRAP : D3D11_TEXTURE_ADDRESS_CLAMP;
        const D3D11_SAMPLER_DESC desc{.Filter = kind == BRASA_SAMPLER_NEAREST ? D3D11_FILTER_MIN_MAG_MIP_POINT
                                                                              : D3D11_FILTER_MIN_MAG_LINEAR_MIP_POINT,
                                      .AddressU = edge,
                                      .AddressV = edge,
                                      .AddressW = edge,
                                      .MaxAnisotropy = 1,
                                      .ComparisonFunc = D3D11_COMPARISON_NEVER,
                                      .MaxLOD = D3D11_FLOAT32_MAX};
        require(device_->CreateSamplerState(&desc, samplers_[kind].GetAddressOf()), "CreateSamplerState");
    }
}

void Backend::keep(Resource resource, const char* name, brasa_new_resource& made) {
    if (resource.object) {
        set_name(*resource.object.Get(), name);
        resource.read_view = make_read_view(*device_.Get(), resource.object.Get());
    }
    made.mapped = resource.mapped.data();
    made.handle = reinterpret_cast<uintptr_t>(resource.object ? resource.object.Get() : made.mapped);
    const std::scoped_lock lock(mutex_);
    resources_.emplace(made.handle, std::move(resource));
}

Backend::Resource* Backend::find(brasa_resource handle) {
    const std::scoped_lock lock(mutex_);
    const auto found = resources_.find(handle);
    return found != resources_.end() ? &found->second : nullptr;
}

void Backend::deferring_failure(const auto& body) noexcept {
    try {
        body();
    } catch (...) {
        failure_ = std::current_exception();
    }
}

void Backend::report_failure() {
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Backend::create_buffer(const brasa_resource_desc* desc, brasa_new_resource* made) {
    Resource buffer;
    if (desc->use != BRASA_BUFFER_DEVICE) buffer.mapped.resize(desc->bytes);
    if (desc->use != BRASA_BUFFER_STAGING) {
        if (desc->bytes > UINT32_MAX) fail(BRASA_ERROR_LIMIT, "Direct3D 11 has no buffers of 4 GiB or more");
        const auto bytes = static_cast<UINT>(desc->bytes);
        // An indirect dispatch's counts take 12 bytes, and no smaller buffer may have that flag.
        const UINT flags =
            D3D11_RESOURCE_MISC_BUFFER_ALLOW_RAW_VIEWS | (bytes >= 12 ? D3D11_RESOURCE_MISC_DRAWINDIRECT_ARGS : 0);
        buffer.object = make_buffer(
            *device_.Get(),
            {bytes, D3D11_USAGE_DEFAULT, D3D11_BIND_SHADER_RESOURCE | D3D11_BIND_UNORDERED_ACCESS, 0, flags},
            buffer.mapped.empty() ? nullptr : buffer.mapped.data());
        // A longer one holds a saved state, which no kernel sees.
        buffer.write_view =
            make_word_view(*device_.Get(), buffer.object.Get(), 0, std::min<uint64_t>(bytes, longest_view));
    }
    keep(std::move(buffer), desc->name, *made);
}

void Backend::create_image(const brasa_resource_desc* desc, brasa_new_resource* made) {
    const DXGI_FORMAT format = dxgi_format(desc->format);
    Resource image{
        make_texture(*device_.Get(), {format, desc->size[0], desc->size[1], desc->size[2]}, D3D11_USAGE_DEFAULT)};
    image.write_view = make_storage_view(*device_.Get(), image.object.Get(), format);
    keep(std::move(image), desc->name, *made);
}

void Backend::create_kernel(const brasa_kernel_desc* desc, brasa_resource* kernel) {
    auto made = std::make_unique<Kernel>(def_, *desc);
    set_name(*made->shader.Get(), desc->name);
    *kernel = reinterpret_cast<uintptr_t>(made.release());
}

void Backend::destroy(brasa_resource_type type, brasa_resource resource) {
    if (type == BRASA_RESOURCE_KERNEL) {
        delete object_of<Kernel>(resource);
        return;
    }
    const std::scoped_lock lock(mutex_);
    const auto gone = resources_.extract(resource);
    if (gone) read_backs_->cancel(gone.mapped().mapped.data());
}

void Backend::upload(brasa_commands /*commands*/, brasa_resource buffer, uint64_t offset, uint64_t bytes,
                     const void* data) {
    const D3D11_BOX range = byte_range(offset, bytes);
    context_->UpdateSubresource(object_of(buffer), 0, &range, data, 0, 0);
}

void Backend::fill(brasa_commands commands, brasa_resource buffer, uint64_t offset, uint64_t bytes, uint32_t word) {
    // Only a whole view can be cleared, and a few words are not worth a new one.
    std::array<UINT, 1024> words;
    words.fill(word);
    if (bytes <= sizeof words) return upload(commands, buffer, offset, bytes, words.data());
    deferring_failure([&] {
        context_->ClearUnorderedAccessViewUint(make_word_view(*device_.Get(), object_of(buffer), offset, bytes).Get(),
                                               words.data());
    });
}

void Backend::copy(brasa_commands commands, brasa_resource source, uint64_t source_offset, brasa_resource target,
                   uint64_t target_offset, uint64_t bytes) {
    const Resource& from = *find(source);
    if (!from.object) return upload(commands, target, target_offset, bytes, &from.mapped[source_offset]);
    const D3D11_BOX range = byte_range(source_offset, bytes);
    context_->CopySubresourceRegion(object_of(target), 0, static_cast<UINT>(target_offset), 0, 0, from.object.Get(), 0,
                                    &range);
}

ComPtr<ID3D11ShaderResourceView> Backend::read_view(const brasa_binding& binding) {
    const Resource* own = find(binding.resource);
    return own != nullptr ? own->read_view : make_read_view(*device_.Get(), object_of(binding.resource));
}

ComPtr<ID3D11UnorderedAccessView> Backend::write_view(const brasa_binding& binding) {
    const Resource* own = find(binding.resource);
    return own != nullptr ? own->write_view
                          : make_storage_view(*device_.Get(), object_of(binding.resource), dxgi_format(binding.format));
}

void Backend::dispatch(brasa_commands /*commands*/, const brasa_dispatch* dispatch) {
    report_failure();
    const Kernel& kernel = *object_of<Kernel>(dispatch->kernel);
    std::array<ComPtr<ID3D11View>, BRASA_MAX_BINDINGS> held;
    std::array<ID3D11ShaderResourceView*, read_slots> reads{};
    std::array<ID3D11UnorderedAccessView*, write_slots> writes{};
    std::array<ID3D11SamplerState*, sampler_slots> samplers{};
    for (uint32_t i = 0; i < dispatch->binding_count; ++i) {
        const brasa_binding& binding = dispatch->bindings[i];
        const auto [kind, number] = kernel.registers[i];
        if (kind == 'u') {
            const auto view = write_view(binding);
            held[i] = writes[number] = view.Get();
        } else {
            const auto view = read_view(binding);
            held[i] = reads[number] = view.Get();
        }
        if (binding.type == BRASA_BINDING_SAMPLED_IMAGE) samplers[number] = samplers_[binding.sampler].Get();
    }
    D3D11_MAPPED_SUBRESOURCE arguments{};
    require(context_->Map(arguments_.Get(), 0, D3D11_MAP_WRITE_DISCARD, 0, &arguments), "Map");
    std::memcpy(arguments.pData, dispatch->arguments, BRASA_MAX_ARGUMENT_BYTES);
    context_->Unmap(arguments_.Get(), 0);

    context_->CSSetShader(kernel.shader.Get(), nullptr, 0);
    context_->CSSetConstantBuffers(0, 1, arguments_.GetAddressOf());
    context_->CSSetSamplers(0, sampler_slots, samplers.data());
    context_->CSSetShaderResources(0, read_slots, reads.data());
    context_->CSSetUnorderedAccessViews(0, write_slots, writes.data(), nullptr);
    if (dispatch->counts == 0) {
        context_->Dispatch(dispatch->groups[0], dispatch->groups[1], dispatch->groups[2]);
    } else {
        context_->DispatchIndirect(object_of<ID3D11Buffer>(dispatch->counts),
                                   static_cast<UINT>(dispatch->counts_offset));
    }
    // The runtime refuses to bind for reading what is still bound for writing.
    reads.fill(nullptr);
    writes.fill(nullptr);
    context_->CSSetShaderResources(0, read_slots, reads.data());
    context_->CSSetUnorderedAccessViews(0, write_slots, writes.data(), nullptr);
}

void Backend::read_back(brasa_commands /*commands*/, brasa_resource buffer, uint64_t offset, uint64_t bytes) {
    std::byte* mapped = find(buffer)->mapped.data();
    const std::scoped_lock lock(mutex_);
    deferring_failure([&] { read_backs_->request(object_of(buffer), mapped, offset, bytes); });
}

void Backend::begin_commands(brasa_commands /*commands*/) {
    if (open_recordings_++ == 0) context_->SwapDeviceContextState(own_state_.Get(), host_state_.GetAddressOf());
}

void Backend::end_commands(brasa_commands /*commands*/) {
    if (--open_recordings_ > 0) return;
    context_->SwapDeviceContextState(host_state_.Get(), nullptr);
    host_state_.Reset();
}

void Backend::end_frame(uint32_t pending) {
    report_failure();
    const std::scoped_lock lock(mutex_);
    read_backs_->end_frame(pending);
}

void Backend::read_back_image(brasa_commands /*commands*/, brasa_resource image, brasa_resource buffer,
                              const brasa_image_region* regions, uint32_t count) {
    std::byte* mapped = find(buffer)->mapped.data();
    const std::scoped_lock lock(mutex_);
    deferring_failure([&] { read_backs_->request(object_of(image), mapped, {regions, count}); });
}

void Backend::upload_image(brasa_commands /*commands*/, brasa_resource image, brasa_resource buffer,
                           const brasa_image_region* whole) {
    deferring_failure([&] {
        const UINT row_bytes = describe(object_of(image)).texel_bytes() * whole->size[0];
        context_->UpdateSubresource(object_of(image), 0, nullptr, &find(buffer)->mapped[whole->offset], row_bytes,
                                    row_bytes * whole->size[1]);
    });
}

void Backend::label(brasa_commands /*commands*/, const char* name) {
    if (!annotation_) return;
    if (name == nullptr) {
        annotation_->EndEvent();
        return;
    }
    std::array<wchar_t, 64> wide{};
    MultiByteToWideChar(CP_UTF8, 0, name, -1, wide.data(), wide.size() - 1);
    annotation_->BeginEvent(wide.data());
}

}  // namespace brasa::d3d11
