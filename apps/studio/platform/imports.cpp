#include "platform/imports.hpp"

#ifdef _WIN32
#include "os/windows/system.hpp"
#endif

#include <GLFW/glfw3.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "base/error.hpp"
#include "os/environment.hpp"

namespace brasa::studio {
namespace {

// Windows's header stops at OpenGL 1.1.
constexpr GLenum dedicated_memory_object = 0x9581, layout_general = 0x958D, device_uuid = 0x9597, driver_uuid = 0x9598;
constexpr GLenum opaque_handle = os::is_windows ? 0x9587 : 0x9586;

template <typename... Arguments>
void call(const char* name, Arguments... arguments) {
    reinterpret_cast<void (*)(Arguments...)>(glfwGetProcAddress(name))(arguments...);
}

struct Import {
    GLuint memory = 0, texture = 0, semaphore = 0;
};

struct Context {
    std::optional<Display> display;
    bool has_semaphores = false;
    std::map<std::weak_ptr<const host::SharedImage>, Import, std::owner_less<>> imports;
    std::set<std::shared_ptr<const host::SharedImage>> drawn, drawn_before;
};

std::optional<Context> current;

Context& context() {
    if (current) return *current;
    Context& made = current.emplace();
    made.has_semaphores =
        glfwExtensionSupported(os::is_windows ? "GL_EXT_semaphore_win32" : "GL_EXT_semaphore_fd") == GLFW_TRUE;
    if (glfwExtensionSupported(os::is_windows ? "GL_EXT_memory_object_win32" : "GL_EXT_memory_object_fd") ==
        GLFW_TRUE) {
        host::CardIdentity& card = made.display.emplace().card;
        call("glGetUnsignedBytei_vEXT", device_uuid, GLuint{0}, card.device.data());
        call("glGetUnsignedBytevEXT", driver_uuid, card.driver.data());
    }
    return made;
}

/// `kind` is "Memory" or "Semaphore". The arguments are those that come before the handle's type.
template <typename... Arguments>
void import_handle(const std::string& kind, intptr_t exported, Arguments... arguments) {
#ifdef _WIN32
    const auto handle = reinterpret_cast<HANDLE>(exported);
    call(("glImport" + kind + "Win32HandleEXT").c_str(), arguments..., opaque_handle, handle);
    CloseHandle(handle);  // OpenGL takes over a descriptor, but not a handle
#else
    call(("glImport" + kind + "FdEXT").c_str(), arguments..., opaque_handle, static_cast<GLint>(exported));
#endif
}

bool import_image(const host::SharedImage& image, Import& import) {
    glGetError();
    call("glCreateMemoryObjectsEXT", GLsizei{1}, &import.memory);
    const GLint is_dedicated = GL_TRUE;
    call("glMemoryObjectParameterivEXT", import.memory, dedicated_memory_object, &is_dedicated);
    import_handle("Memory", image.export_memory(), import.memory, image.bytes());
    glGenTextures(1, &import.texture);
    glBindTexture(GL_TEXTURE_2D, import.texture);
    const glm::ivec2 size = image.size();
    call("glTexStorageMem2DEXT", GLenum{GL_TEXTURE_2D}, GLsizei{1}, GLenum{GL_RGBA8}, size.x, size.y, import.memory,
         uint64_t{0});
    return glGetError() == GL_NO_ERROR;
}

/// The pixels are there already, but the wait also tells OpenGL their layout, and flushes its caches.
bool await_fill(const host::SharedImage& image, Import& import) {
    const std::optional<intptr_t> exported = image.take_semaphore();
    if (!exported) return true;
    glGetError();
    if (import.semaphore != 0) call("glDeleteSemaphoresEXT", GLsizei{1}, &import.semaphore);
    call("glGenSemaphoresEXT", GLsizei{1}, &import.semaphore);
    import_handle("Semaphore", *exported, import.semaphore);
    if (glGetError() != GL_NO_ERROR) return false;
    const GLuint* no_buffers = nullptr;
    call("glWaitSemaphoreEXT", import.semaphore, GLuint{0}, no_buffers, GLuint{1}, &import.texture, &layout_general);
    return true;
}

bool bound_texture_holds(const formats::Image8& pixels) {
    std::vector<uint8_t> seen(pixels.rgba.size());
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, seen.data());
    return seen == pixels.rgba;
}

/// A picture of one colour would look right in any order.
bool has_detail(const formats::Image8& pixels) {
    return !std::equal(pixels.rgba.begin() + 4, pixels.rgba.end(), pixels.rgba.begin());
}

}  // namespace

std::optional<Display> importing_display() {
    return context().display;
}

unsigned import_texture(const Picture& picture) {
    Context& gl = context();
    if (!gl.display) return 0;
    const auto [entry, is_new] = gl.imports.try_emplace(picture.on_card);
    Import& import = entry->second;
    bool works = false;
    try {
        works = (!is_new || import_image(*picture.on_card, import)) &&
                (!gl.has_semaphores || await_fill(*picture.on_card, import));
    } catch (const Error&) {
        // Vulkan could not export it, as when the process has no descriptor left.
    }
    glBindTexture(GL_TEXTURE_2D, import.texture);
    // Drivers report no error if their two APIs lay an image out differently.
    if (works && !gl.display->is_proven && !picture.pixels.rgba.empty() && has_detail(picture.pixels))
        works = gl.display->is_proven = bound_texture_holds(picture.pixels);
    if (!works) {
        gl.display.reset();
        return 0;
    }
    gl.drawn.insert(picture.on_card);
    return import.texture;
}

void release_imports() {
    Context& gl = context();
    // The preview will write to an image that it gets back, so the draws that read it must be over.
    if (!std::ranges::includes(gl.drawn, gl.drawn_before)) glFinish();
    gl.drawn_before = std::exchange(gl.drawn, {});
    std::erase_if(gl.imports, [](const auto& entry) {
        if (!entry.first.expired()) return false;
        glDeleteTextures(1, &entry.second.texture);
        call("glDeleteMemoryObjectsEXT", GLsizei{1}, &entry.second.memory);
        if (entry.second.semaphore != 0) call("glDeleteSemaphoresEXT", GLsizei{1}, &entry.second.semaphore);
        return true;
    });
}

void forget_imports() {
    current.reset();
}

}  // namespace brasa::studio
