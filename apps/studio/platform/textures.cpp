#include "platform/textures.hpp"

#include <GLFW/glfw3.h>
#include <imgui_impl_opengl3.h>

#include <algorithm>
#include <map>
#include <utility>

#include "platform/imports.hpp"

namespace brasa::studio {
namespace {

constexpr GLint clamp_to_edge = 0x812F;  // Windows's header stops at OpenGL 1.1

struct Texture {
    GLuint id = 0;
    SharedPixels image;
};

std::map<std::string, Texture> textures;

/// A sprite sheet can be larger than a card's textures, so a large image is shown with fewer pixels.
void upload(const formats::Image8& image) {
    constexpr size_t longest_side = 4096;
    const size_t width = std::min<size_t>(image.width, longest_side);
    const size_t height = std::min<size_t>(image.height, longest_side);
    std::vector<uint8_t> smaller;
    for (size_t i = 0; 4 * width * height < image.rgba.size() && i < width * height; ++i) {
        const size_t x = i % width * image.width / width, y = i / width * image.height / height;
        std::copy_n(&image.rgba[4 * (y * image.width + x)], 4, std::back_inserter(smaller));
    }
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, static_cast<GLsizei>(width), static_cast<GLsizei>(height), 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, (smaller.empty() ? image.rgba : smaller).data());
}

void set_sampling(Filter filter) {
    for (const GLenum key : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
        glTexParameteri(GL_TEXTURE_2D, key, filter == Filter::linear ? GL_LINEAR : GL_NEAREST);
    for (const GLenum key : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T}) glTexParameteri(GL_TEXTURE_2D, key, clamp_to_edge);
}

ImTextureID for_imgui(GLuint id) {
    return reinterpret_cast<ImTextureID>(uintptr_t{id});  // NOLINT(performance-no-int-to-ptr): ImGui's API
}

}  // namespace

ImTextureID texture(const std::string& name, const SharedPixels& image, Filter filter) {
    Texture& cached = textures[name];
    if (cached.id == 0) glGenTextures(1, &cached.id);
    if (std::exchange(cached.image, image) != image) {
        glBindTexture(GL_TEXTURE_2D, cached.id);
        set_sampling(filter);
        upload(*image);
    }
    return for_imgui(cached.id);
}

ImTextureID texture(const std::string& name, const std::shared_ptr<const Picture>& picture) {
    const GLuint imported = picture->on_card ? import_texture(*picture) : 0;
    if (imported == 0) return texture(name, SharedPixels(picture, &picture->pixels));
    set_sampling(Filter::linear);
    return for_imgui(imported);
}

void upload_fonts() {
    ImGui_ImplOpenGL3_DestroyFontsTexture();
    ImGui_ImplOpenGL3_CreateFontsTexture();
}

void forget_textures() {
    textures.clear();
    forget_imports();
}

}  // namespace brasa::studio
