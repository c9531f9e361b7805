// A torch in a room, on Direct3D 11. This is the engine's renderer and its frame, and fire.c has the calls to Brasa.
#include <d3d11.h>
#include <d3dcompiler.h>
#include <wincodec.h>
#include <wrl/client.h>

#include <fstream>
#include <glm/gtc/color_space.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/packing.hpp>
#include <sstream>

#include "common/die.h"
#include "fire.h"
#include "torch/walk.hpp"

#define TRY(call) (SUCCEEDED(call) ? void() : die("this failed", #call))

namespace {

using Microsoft::WRL::ComPtr;

constexpr DXGI_FORMAT hdr_format = DXGI_FORMAT_R16G16B16A16_FLOAT;
constexpr UINT for_kernels = D3D11_BIND_SHADER_RESOURCE | D3D11_BIND_UNORDERED_ACCESS;

ComPtr<ID3D11Device> device;
ComPtr<ID3D11DeviceContext> immediate;

brasa_resource handle(ID3D11Resource* resource) {
    return reinterpret_cast<uintptr_t>(resource);
}

/// With no `binds`, it is for reading back.
ComPtr<ID3D11Texture2D> make_texture(const Walk& walk, DXGI_FORMAT format, UINT binds) {
    D3D11_TEXTURE2D_DESC desc{walk.width, walk.height, 1, 1, format, {1, 0}, D3D11_USAGE_DEFAULT, binds};
    if (binds == 0) {
        desc.Usage = D3D11_USAGE_STAGING;
        desc.CPUAccessFlags = D3D11_CPU_ACCESS_READ;
    }
    ComPtr<ID3D11Texture2D> texture;
    TRY(device->CreateTexture2D(&desc, nullptr, &texture));
    return texture;
}

ComPtr<ID3D11Buffer> make_buffer(size_t bytes, UINT binds) {
    const D3D11_BUFFER_DESC desc{static_cast<UINT>(bytes), D3D11_USAGE_DEFAULT, binds};
    ComPtr<ID3D11Buffer> buffer;
    TRY(device->CreateBuffer(&desc, nullptr, &buffer));
    return buffer;
}

ComPtr<ID3DBlob> compile(const std::string& path, const char* entry, const char* target) {
    std::ostringstream text;
    if (!(text << std::ifstream(path).rdbuf())) die(path.c_str(), "cannot be read");
    ComPtr<ID3DBlob> code, messages;
    if (FAILED(D3DCompile(text.str().data(), text.str().size(), path.c_str(), nullptr, nullptr, entry, target, 0, 0,
                          &code, &messages)))
        die(path.c_str(), messages ? static_cast<const char*>(messages->GetBufferPointer()) : "does not compile");
    return code;
}

/// All that it binds stays bound: Brasa leaves it so.
class Room {
public:
    explicit Room(const Walk& walk)
        : colour(make_texture(walk, hdr_format, D3D11_BIND_RENDER_TARGET | D3D11_BIND_SHADER_RESOURCE)),
          depth(make_texture(walk, DXGI_FORMAT_R32_TYPELESS, D3D11_BIND_DEPTH_STENCIL | D3D11_BIND_SHADER_RESOURCE)) {
        bind_targets(walk);
        bind_shaders(walk.beside_program("room.hlsl"));
        bind_light_grid();
        const auto vertices = make_buffer(sizeof(Vertex) * meshes_.vertices().size(), D3D11_BIND_VERTEX_BUFFER);
        immediate->UpdateSubresource(vertices.Get(), 0, nullptr, meshes_.vertices().data(), 0, 0);
        const UINT stride = sizeof(Vertex), offset = 0;
        immediate->IASetVertexBuffers(0, 1, vertices.GetAddressOf(), &stride, &offset);
        immediate->IASetPrimitiveTopology(D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
        const std::array constants{mesh_constants_.Get(), frame_constants_.Get()};
        immediate->VSSetConstantBuffers(0, 2, constants.data());
        immediate->PSSetConstantBuffers(0, 2, constants.data());
    }

    void draw(const glm::mat4& world_to_clip, const Player& player) const {
        immediate->ClearRenderTargetView(colour_view_.Get(), value_ptr(glm::vec4(0)));
        immediate->ClearDepthStencilView(depth_view_.Get(), D3D11_CLEAR_DEPTH, 1, 0);
        const glm::mat3x4 frame(glm::vec4(player.torch_position() + glm::vec3(0, 0.2F, 0), 0),
                                glm::vec4(glm::make_vec3(grid.low), 0), glm::vec4(glm::make_vec3(grid.high), 0));
        immediate->UpdateSubresource(frame_constants_.Get(), 0, nullptr, &frame, 0, 0);
        for (const Draw& mesh : meshes_.draws(world_to_clip, player, false)) {
            immediate->UpdateSubresource(mesh_constants_.Get(), 0, nullptr, &mesh.constants, 0, 0);
            immediate->Draw(mesh.count, mesh.first);
        }
    }

    ComPtr<ID3D11Texture2D> colour, depth;
    brasa_light_grid grid{.struct_size = sizeof grid,
                          .size = {30, 16, 50},
                          .low = {-ROOM_HALF_WIDTH, 0, -ROOM_HALF_LENGTH},
                          .high = {ROOM_HALF_WIDTH, ROOM_HEIGHT, ROOM_HALF_LENGTH}};

private:
    void bind_targets(const Walk& walk) {
        const D3D11_DEPTH_STENCIL_VIEW_DESC as_depth{DXGI_FORMAT_D32_FLOAT, D3D11_DSV_DIMENSION_TEXTURE2D};
        TRY(device->CreateRenderTargetView(colour.Get(), nullptr, &colour_view_));
        TRY(device->CreateDepthStencilView(depth.Get(), &as_depth, &depth_view_));
        immediate->OMSetRenderTargets(1, colour_view_.GetAddressOf(), depth_view_.Get());
        const D3D11_VIEWPORT viewport{0, 0, static_cast<float>(walk.width), static_cast<float>(walk.height), 0, 1};
        immediate->RSSetViewports(1, &viewport);
        const D3D11_RASTERIZER_DESC both_sides{
            .FillMode = D3D11_FILL_SOLID, .CullMode = D3D11_CULL_NONE, .DepthClipEnable = TRUE};
        ComPtr<ID3D11RasterizerState> rasterizer;
        TRY(device->CreateRasterizerState(&both_sides, &rasterizer));
        immediate->RSSetState(rasterizer.Get());
    }

    static void bind_shaders(const std::string& path) {
        const auto vertex = compile(path, "vertex", "vs_5_0"), pixel = compile(path, "pixel", "ps_5_0");
        constexpr std::array<D3D11_INPUT_ELEMENT_DESC, 3> inputs{
            {{"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, offsetof(Vertex, position)},
             {"NORMAL", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, offsetof(Vertex, normal)},
             {"COLOR", 0, DXGI_FORMAT_R32G32B32A32_FLOAT, 0, offsetof(Vertex, colour)}}};
        ComPtr<ID3D11InputLayout> layout;
        ComPtr<ID3D11VertexShader> vertex_shader;
        ComPtr<ID3D11PixelShader> pixel_shader;
        TRY(device->CreateInputLayout(inputs.data(), 3, vertex->GetBufferPointer(), vertex->GetBufferSize(), &layout));
        TRY(device->CreateVertexShader(vertex->GetBufferPointer(), vertex->GetBufferSize(), nullptr, &vertex_shader));
        TRY(device->CreatePixelShader(pixel->GetBufferPointer(), pixel->GetBufferSize(), nullptr, &pixel_shader));
        immediate->IASetInputLayout(layout.Get());
        immediate->VSSetShader(vertex_shader.Get(), nullptr, 0);
        immediate->PSSetShader(pixel_shader.Get(), nullptr, 0);
    }

    /// The default sampler blends, and clamps to the edge.
    void bind_light_grid() {
        const auto [width, height, length] = grid.size;
        const D3D11_TEXTURE3D_DESC desc{width, height, length, 1, hdr_format, D3D11_USAGE_DEFAULT, for_kernels};
        ComPtr<ID3D11ShaderResourceView> view;
        TRY(device->CreateTexture3D(&desc, nullptr, &firelight_));
        TRY(device->CreateShaderResourceView(firelight_.Get(), nullptr, &view));
        immediate->PSSetShaderResources(0, 1, view.GetAddressOf());
        grid.image = handle(firelight_.Get());
    }

    Meshes meshes_;
    ComPtr<ID3D11Buffer> mesh_constants_ = make_buffer(sizeof(Draw::Constants), D3D11_BIND_CONSTANT_BUFFER);
    ComPtr<ID3D11Buffer> frame_constants_ = make_buffer(sizeof(glm::mat3x4), D3D11_BIND_CONSTANT_BUFFER);
    ComPtr<ID3D11RenderTargetView> colour_view_;
    ComPtr<ID3D11DepthStencilView> depth_view_;
    ComPtr<ID3D11Texture3D> firelight_;
};

/// As common/develop.comp does, with blue first.
std::vector<glm::u8vec3> develop(ID3D11Texture2D* hdr, const Walk& walk) {
    const auto staging = make_texture(walk, hdr_format, 0);
    immediate->CopyResource(staging.Get(), hdr);
    D3D11_MAPPED_SUBRESOURCE mapped{};
    TRY(immediate->Map(staging.Get(), 0, D3D11_MAP_READ, 0, &mapped));
    std::vector<glm::u8vec3> pixels;
    for (size_t y = 0; y < walk.height; ++y) {
        const auto* row = static_cast<const uint64_t*>(mapped.pData) + y * mapped.RowPitch / sizeof(uint64_t);
        for (size_t x = 0; x < walk.width; ++x) {
            const glm::vec3 light = glm::max(glm::vec3(glm::unpackHalf4x16(row[x])), 0.0F);
            const glm::vec3 grey((light.r + light.g + light.b) / 3);
            const glm::vec3 level =
                255.0F * glm::convertLinearToSRGB(1.0F - glm::exp(-glm::mix(light, grey, 0.03F))) + 0.5F;
            pixels.emplace_back(level.b, level.g, level.r);
        }
    }
    immediate->Unmap(staging.Get(), 0);
    return pixels;
}

void write_png(std::vector<glm::u8vec3> pixels, const Walk& walk, const std::filesystem::path& path) {
    ComPtr<IWICImagingFactory> factory;
    ComPtr<IWICStream> stream;
    ComPtr<IWICBitmapEncoder> encoder;
    ComPtr<IWICBitmapFrameEncode> frame;
    WICPixelFormatGUID format = GUID_WICPixelFormat24bppBGR;
    TRY(CoCreateInstance(CLSID_WICImagingFactory, nullptr, CLSCTX_INPROC_SERVER, IID_PPV_ARGS(factory.GetAddressOf())));
    TRY(factory->CreateStream(&stream));
    if (FAILED(stream->InitializeFromFilename(path.c_str(), GENERIC_WRITE)))
        die(path.string().c_str(), "cannot be written");
    TRY(factory->CreateEncoder(GUID_ContainerFormatPng, nullptr, &encoder));
    TRY(encoder->Initialize(stream.Get(), WICBitmapEncoderNoCache));
    TRY(encoder->CreateNewFrame(&frame, nullptr));
    TRY(frame->Initialize(nullptr));
    TRY(frame->SetSize(walk.width, walk.height));
    TRY(frame->SetPixelFormat(&format));
    TRY(frame->WritePixels(walk.height, 3 * walk.width, static_cast<UINT>(3 * pixels.size()), &pixels[0].x));
    TRY(frame->Commit());
    TRY(encoder->Commit());
}

}  // namespace

int main(int argc, char** argv) {
    flags_begin(argc, argv);
    Walk walk(argv[0]);
    flags_end();
    const Player& player = walk.player;
    TRY(CoInitializeEx(nullptr, COINIT_MULTITHREADED));
    TRY(D3D11CreateDevice(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, 0, nullptr, 0, D3D11_SDK_VERSION, &device,
                          nullptr, &immediate));
    {
        const Room room(walk);
        const auto hdr = make_texture(walk, hdr_format, for_kernels);
        const glm::mat4 projection =
            glm::perspectiveRH_ZO(glm::radians(field_of_view), walk.aspect(), near_plane, 50.0F);
        const brasa_draw_target target{.struct_size = sizeof target,
                                       .width = walk.width,
                                       .height = walk.height,
                                       .colour = handle(hdr.Get()),
                                       .background = handle(room.colour.Get()),
                                       .depth = handle(room.depth.Get())};
        fire_open(device.Get(), value_ptr(player.torch_position()));
        const auto draw = [&](float seconds) {
            fire_step(value_ptr(player.torch_position()), value_ptr(player.eye()), seconds, &room.grid);
            room.draw(projection * player.view(), player);
            fire_draw(value_ptr(player.view()), value_ptr(projection), &target);
        };
        walk.run(draw, [&](const char* path) { write_png(develop(hdr.Get(), walk), walk, path); });
        fire_close();
    }
    // Not left to the destructors of globals, which may run after the driver's threads have gone.
    immediate.Reset();
    device.Reset();
}
