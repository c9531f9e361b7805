// The Direct3D 11 back end. Debian has no GoogleTest for Windows, so this counts its own checks.
#include <brasa/brasa_conformance.h>
#include <brasa/brasa_d3d11.h>
#include <brasa/brasa_draw.h>
#include <d3d11.h>
#include <wrl/client.h>

#include <algorithm>
#include <array>
#include <brasa/brasa.hpp>
#include <cmath>
#include <cstdio>
#include <string>
#include <vector>

namespace {

using brasa::check, Microsoft::WRL::ComPtr;

ComPtr<ID3D11Device> device;
ComPtr<ID3D11DeviceContext> immediate;
int passed = 0, failed = 0;

void expect(bool holds, const std::string& what) {
    ++(holds ? passed : failed);
    std::printf("%s %s\n", holds ? "ok    " : "FAILED", what.c_str());
    std::fflush(stdout);
}

void expect_error(brasa_result result, const char* part) {
    const std::string message = brasa_last_error();
    expect(result != BRASA_OK && message.find(part) != std::string::npos, "refused: " + message);
}

brasa_backend make_backend(decltype(brasa_d3d11_def::compile) compile = nullptr) {
    const brasa_d3d11_def def{.struct_size = sizeof def, .device = device.Get(), .compile = compile};
    brasa_backend backend{.struct_size = sizeof backend};
    if (brasa_d3d11_create_backend(&def, &backend) != BRASA_OK) throw std::runtime_error(brasa_d3d11_last_error());
    return backend;
}

brasa::Context make_context(uint32_t flags = 0) {
    const brasa_backend backend = make_backend();
    return brasa::make_context(brasa_host_def{
        .struct_size = sizeof(brasa_host_def), .flags = flags, .backend = &backend, .frames_in_flight = 3});
}

ULONG references(IUnknown* object) {
    object->AddRef();
    return object->Release();
}

void conforms() {
    const brasa_backend backend = make_backend();
    std::printf("On %s\n", backend.device_name);
    const brasa_conformance_def def{
        .struct_size = sizeof def, .backend = &backend, .on_check = [](void* /*user*/, const brasa_check* one) {
            expect(one->passed != 0,
                   std::string(one->name) + " " + (one->error != nullptr ? one->error : std::to_string(one->value)));
        }};
    expect(brasa_check_backend(&def) == BRASA_OK, "the conformance suite");
    backend.release(backend.user);
}

void every_kernel_compiles() {
    const brasa_backend backend = make_backend();
    uint32_t compiled = 0;
    brasa_kernel_desc desc{.struct_size = sizeof desc};
    brasa_resource kernel = 0;
    // Each twice, since a compiler skips the code that its constants switch off.
    for (uint32_t index = 0; index < 2 * brasa_get_kernel_count(); ++index) {
        check(brasa_get_kernel(index / 2, &desc));
        if (index % 2 == 1) std::ranges::replace(desc.constants, 0U, 1U);
        if (backend.create_kernel(backend.user, &desc, &kernel) != BRASA_OK) {
            std::puts(backend.last_error(backend.user));
            continue;
        }
        backend.destroy(backend.user, BRASA_RESOURCE_KERNEL, kernel);
        ++compiled;
    }
    expect(compiled == 2 * brasa_get_kernel_count(), std::to_string(compiled) + " variants of the kernels compile");
    desc.name = nullptr;
    expect(backend.create_kernel(backend.user, &desc, &kernel) == BRASA_ERROR_DEVICE &&
               std::string(backend.last_error(backend.user)).find("shader emitter") != std::string::npos,
           "a shader emitter is refused by name");
    backend.release(backend.user);
}

void a_hosts_compiler_is_used() {
    static std::string seen;
    const brasa_backend backend = make_backend([](void*, const char* name, const char* hlsl, ID3D10Blob**) {
        if (std::string(hlsl).find("void main(") != std::string::npos) seen = name;
        return BRASA_ERROR_DEVICE;
    });
    brasa_kernel_desc desc{.struct_size = sizeof desc};
    check(brasa_get_kernel(0, &desc));
    brasa_resource kernel = 0;
    expect(backend.create_kernel(backend.user, &desc, &kernel) == BRASA_ERROR_DEVICE && seen == desc.name,
           "a host's compiler is used");
    backend.release(backend.user);
}

void read_backs_arrive_as_they_were_asked_for() {
    const brasa_backend backend = make_backend();
    const brasa_resource_desc desc{.struct_size = sizeof desc, .bytes = 16384, .use = BRASA_BUFFER_READ_BACK};
    brasa_new_resource buffer{};
    check(backend.create_buffer(backend.user, &desc, &buffer));
    const auto* words = static_cast<const uint32_t*>(buffer.mapped);
    std::vector<uint32_t> seen;
    for (uint32_t frame = 1; frame <= 5; ++frame) {
        backend.fill(backend.user, nullptr, buffer.handle, 4, 8192, frame);
        backend.read_back(backend.user, nullptr, buffer.handle, 0, desc.bytes);
        check(backend.end_frame(backend.user, 2));
        seen.push_back(words[2048]);
    }
    expect(seen == std::vector<uint32_t>{0, 0, 1, 2, 3} && words[0] == 0 && words[2049] == 0,
           "read-backs arrive two frames late");
    backend.destroy(backend.user, BRASA_RESOURCE_BUFFER, buffer.handle);
    check(backend.end_frame(backend.user, 0));
    backend.release(backend.user);
}

constexpr UINT side = 16;

ComPtr<ID3D11Texture2D> make_texture(DXGI_FORMAT format, UINT binds) {
    const D3D11_TEXTURE2D_DESC desc{side,
                                    side,
                                    1,
                                    1,
                                    format,
                                    {1, 0},
                                    binds == 0 ? D3D11_USAGE_STAGING : D3D11_USAGE_DEFAULT,
                                    binds,
                                    binds == 0 ? UINT{D3D11_CPU_ACCESS_READ} : 0};
    ComPtr<ID3D11Texture2D> texture;
    device->CreateTexture2D(&desc, nullptr, texture.GetAddressOf());
    return texture;
}

brasa_resource handle(const ComPtr<ID3D11Texture2D>& texture) {
    return reinterpret_cast<uintptr_t>(texture.Get());
}

/// Of the middle texel of an RGBA16F texture. It must be a normal number, and positive.
double red_of(ID3D11Texture2D* texture) {
    const auto staging = make_texture(DXGI_FORMAT_R16G16B16A16_FLOAT, 0);
    immediate->CopyResource(staging.Get(), texture);
    D3D11_MAPPED_SUBRESOURCE mapped{};
    immediate->Map(staging.Get(), 0, D3D11_MAP_READ, 0, &mapped);
    const uint16_t half = static_cast<const uint16_t*>(mapped.pData)[side / 2 * (mapped.RowPitch / 2 + 4)];
    immediate->Unmap(staging.Get(), 0);
    return std::ldexp(1024 + half % 1024, half / 1024 - 25);
}

/// An unlit metre of smoke lies before a white background, and the host's depth buffer cuts it in half.
void draws_with_the_hosts_bound_textures() {
    const brasa::Context context = make_context(BRASA_CONTEXT_GAS_DEPTH);
    brasa_volume_def def = brasa_default_volume_def();
    std::ranges::fill(def.position, 0);
    def.extinction = 1.5F;
    brasa_volume volume{};
    check(brasa_create_volume(context.get(), &def, &volume));
    const std::vector<float> smoke(BRASA_TILE_VOXELS, 1);
    const std::array<int32_t, 3> tile{};
    constexpr float voxel = 1.0F / BRASA_TILE_SIDE;
    const brasa_voxels voxels{.struct_size = sizeof voxels,
                              .tile_count = 1,
                              .tiles = tile.data(),
                              .smoke = smoke.data(),
                              .axes = {{voxel, 0, 0}, {0, voxel, 0}, {0, 0, voxel}},
                              .origin = {-0.5F, -0.5F, -0.5F}};
    check(brasa_set_volume_voxels(context.get(), volume, &voxels));

    constexpr UINT both = D3D11_BIND_SHADER_RESOURCE | D3D11_BIND_UNORDERED_ACCESS;
    const auto colour = make_texture(DXGI_FORMAT_R16G16B16A16_FLOAT, both | D3D11_BIND_RENDER_TARGET);
    const auto other = make_texture(DXGI_FORMAT_R16G16B16A16_FLOAT, both);
    const auto half = make_texture(DXGI_FORMAT_R16G16B16A16_FLOAT, both);
    const auto motion = make_texture(DXGI_FORMAT_R16G16B16A16_FLOAT, both);
    const auto gas_depth = make_texture(DXGI_FORMAT_R32_FLOAT, both),
               reactive = make_texture(DXGI_FORMAT_R32_FLOAT, both);
    const auto depth = make_texture(DXGI_FORMAT_R24G8_TYPELESS, D3D11_BIND_SHADER_RESOURCE | D3D11_BIND_DEPTH_STENCIL);
    ComPtr<ID3D11RenderTargetView> colour_view;
    ComPtr<ID3D11DepthStencilView> depth_view;
    ComPtr<ID3D11UnorderedAccessView> other_view;
    const D3D11_DEPTH_STENCIL_VIEW_DESC depth_desc{DXGI_FORMAT_D24_UNORM_S8_UINT, D3D11_DSV_DIMENSION_TEXTURE2D};
    device->CreateRenderTargetView(colour.Get(), nullptr, colour_view.GetAddressOf());
    device->CreateDepthStencilView(depth.Get(), &depth_desc, depth_view.GetAddressOf());
    device->CreateUnorderedAccessView(other.Get(), nullptr, other_view.GetAddressOf());
    immediate->OMSetRenderTargets(1, colour_view.GetAddressOf(), depth_view.Get());
    immediate->CSSetUnorderedAccessViews(0, 1, other_view.GetAddressOf(), nullptr);
    immediate->ClearDepthStencilView(depth_view.Get(), D3D11_CLEAR_DEPTH, 0.5F, 0);
    const ULONG held = references(half.Get());

    const brasa_view view{.struct_size = sizeof view,
                          .flags = BRASA_VIEW_TOP_ROW_FIRST,
                          .view = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -2, 1},
                          .projection = {4, 0, 0, 0, 0, 4, 0, 0, 0, 0, -0.25F, 0, 0, 0, 0, 1}};
    brasa_draw_target target{.struct_size = sizeof target, .width = side, .height = side};
    target.background = handle(colour);
    target.depth = handle(depth);
    const auto expect_to_dim = [&](const ComPtr<ID3D11Texture2D>& into, const std::string& how) {
        immediate->ClearRenderTargetView(colour_view.Get(), std::array{1.F, 1.F, 1.F, 1.F}.data());
        immediate->ClearUnorderedAccessViewFloat(other_view.Get(), std::array{9.F, 9.F, 9.F, 9.F}.data());
        target.colour = handle(into);
        check(brasa_begin_frame(context.get()));
        check(brasa_cmd_draw(context.get(), nullptr, &view, &target));
        const double ratio = red_of(into.Get()) / std::exp(-def.extinction / 2);
        expect(std::abs(ratio - 1) < 0.03, "Beer-Lambert " + how + " " + std::to_string(ratio));
    };
    expect_to_dim(other, "over a background");
    expect_to_dim(colour, "in place");
    target.half_colour = handle(half);
    expect_to_dim(other, "at half resolution");
    expect_to_dim(colour, "at half resolution, in place");
    target.gas_depth = handle(gas_depth);
    target.reactive = handle(reactive);
    target.motion = handle(motion);
    expect_to_dim(other, "with every output");
    target.half_colour = 0;
    expect_to_dim(colour, "with every output, in place");
    target.gas_depth = target.reactive = target.motion = 0;
    const brasa_fog fog{.struct_size = sizeof fog, .density = 1e-4F};
    check(brasa_set_fog(context.get(), &fog));
    expect_to_dim(other, "in thin fog");

    target.colour = handle(gas_depth);
    expect_error(brasa_cmd_draw(context.get(), nullptr, &view, &target), "R16G16B16A16_FLOAT");

    ComPtr<ID3D11RenderTargetView> colour_now;
    ComPtr<ID3D11DepthStencilView> depth_now;
    ComPtr<ID3D11UnorderedAccessView> other_now;
    ComPtr<ID3D11ComputeShader> shader_now;
    immediate->OMGetRenderTargets(1, colour_now.GetAddressOf(), depth_now.GetAddressOf());
    immediate->CSGetUnorderedAccessViews(0, 1, other_now.GetAddressOf());
    immediate->CSGetShader(shader_now.GetAddressOf(), nullptr, nullptr);
    expect(colour_now.Get() == colour_view.Get() && depth_now.Get() == depth_view.Get() &&
               other_now.Get() == other_view.Get() && !shader_now,
           "the host's state is as it was");
    expect(references(half.Get()) == held, "no reference to a host's texture is kept");
    immediate->ClearState();
}

}  // namespace

int main() {
    if (FAILED(D3D11CreateDevice(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, 0, nullptr, 0, D3D11_SDK_VERSION,
                                 device.GetAddressOf(), nullptr, immediate.GetAddressOf()))) {
        std::puts("there is no Direct3D 11 device");
        return 1;
    }
    const ULONG held = references(device.Get());
    for (const auto test : {a_hosts_compiler_is_used, read_backs_arrive_as_they_were_asked_for,
                            draws_with_the_hosts_bound_textures, conforms, every_kernel_compiles}) {
        try {
            test();
        } catch (const std::exception& error) {
            expect(false, error.what());
        }
    }
    immediate->Flush();
    expect(references(device.Get()) == held, "all that was made on the device has been released");
    immediate.Reset();
    device.Reset();
    std::printf("%d passed, %d failed\n", passed, failed);
    return failed == 0 ? 0 : 1;
}
