#include "egl.h"

#include <string.h>

#define MOST_DEVICES 16

static EGLDisplay display;
static EGLContext context;
static int validate, validation_messages;

static void GLAPIENTRY on_debug_message(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                                        const GLchar* text, const void* user) {
    (void)source, (void)id, (void)severity, (void)length, (void)user;
    if (type != GL_DEBUG_TYPE_ERROR && type != GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR) return;
    fprintf(stderr, "%s\n", text);
    ++validation_messages;
}

static void close_context(void) {
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display, context);
    eglTerminate(display);
}

/* Whether the device has OpenGL 4.5, and `wanted` in its name. If so, its context is current. */
static int try_device(EGLDeviceEXT device, const char* wanted) {
    const EGLint attributes[] = {
        EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_CONTEXT_OPENGL_DEBUG, validate, EGL_NONE};
    display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API)) return 0;
    context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    if (context != EGL_NO_CONTEXT && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) &&
        strstr((const char*)glGetString(GL_RENDERER), wanted) != NULL)
        return 1;
    close_context();
    return 0;
}

void egl_open(void) {
    validate = flag_is_set("--validate");
    const char* wanted = flag_text("--device", "");
    flags_end();
    EGLDeviceEXT devices[MOST_DEVICES];
    EGLint count = 0, chosen = 0;
    if (epoxy_has_egl() && epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device"))
        eglQueryDevicesEXT(MOST_DEVICES, devices, &count);
    while (chosen < count && !try_device(devices[chosen], wanted)) ++chosen;
    if (chosen == count) die("no EGL device has OpenGL 4.5, and this in its name", wanted);
    printf("device: %s\n", (const char*)glGetString(GL_RENDERER));
    if (!validate) return;
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(on_debug_message, NULL);
}

int egl_close(void) {
    close_context();
    if (validate) printf("validation messages: %d\n", validation_messages);
    return validation_messages > 0;
}

char* read_text(const char* path) {
    FILE* file = fopen(path, "rb");
    if (file == NULL) return NULL;
    const long size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    char* text = size >= 0 && fseek(file, 0, SEEK_SET) == 0 ? calloc((size_t)size + 1, 1) : NULL;
    if (text != NULL && fread(text, 1, (size_t)size, file) != (size_t)size) {
        free(text);
        text = NULL;
    }
    fclose(file);
    return text;
}
