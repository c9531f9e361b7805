/* Has libbrasa_opengl translate and compile a kernel, on an EGL context with no window. EGL is loaded at run time, so
 * that the program links only what Brasa asks for. */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <brasa/brasa_opengl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(condition) require(condition, #condition)
#define EGL(type, name) ((PFNEGL##type##PROC)loader("egl" #name))

static void require(int holds, const char* what) {
    if (holds) return;
    fprintf(stderr, "failed: %s\n%s\n%s\n", what, brasa_opengl_last_error(), brasa_last_error());
    exit(1);
}

int main(void) {
    const brasa_opengl_loader loader = (brasa_opengl_loader)dlsym(dlopen("libEGL.so.1", RTLD_NOW), "eglGetProcAddress");
    REQUIRE(loader != NULL);
    EGLDeviceEXT device = NULL;
    EGLint count = 0;
    REQUIRE(EGL(QUERYDEVICESEXT, QueryDevicesEXT)(1, &device, &count) && count == 1);
    EGLDisplay display = EGL(GETPLATFORMDISPLAYEXT, GetPlatformDisplayEXT)(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    REQUIRE(EGL(INITIALIZE, Initialize)(display, NULL, NULL) && EGL(BINDAPI, BindAPI)(EGL_OPENGL_API));
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
    EGLContext context = EGL(CREATECONTEXT, CreateContext)(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    REQUIRE(EGL(MAKECURRENT, MakeCurrent)(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context));

    brasa_backend backend = {.struct_size = sizeof backend};
    REQUIRE(brasa_opengl_create_backend(loader, &backend) == BRASA_OK);
    brasa_kernel_desc first = {.struct_size = sizeof first};
    REQUIRE(brasa_get_kernel(0, &first) == BRASA_OK);
    brasa_resource kernel = 0;
    REQUIRE(backend.create_kernel(backend.user, &first, &kernel) == BRASA_OK && kernel != 0);
    backend.destroy(backend.user, BRASA_RESOURCE_KERNEL, kernel);
    backend.release(backend.user);
    return 0;
}
