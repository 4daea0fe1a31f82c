/* A context with no window, through EGL's device platform, and the port's two shaders. */
#include "port.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <err.h>
#include <string.h>

static const char vertex_shader[] = "#version 300 es\n"
                                    "layout(location = 0) in vec4 corner;\n"
                                    "out vec2 uv;\n"
                                    "void main() {\n"
                                    "    gl_Position = vec4(corner.xy, 0.0, 1.0);\n"
                                    "    uv = corner.zw;\n"
                                    "}\n";

static const char fragment_shader[] =
    "#version 300 es\n"
    "precision highp float;\n"
    "uniform highp sampler2D picture;\n"
    "uniform vec4 color;\n"
    "uniform float alpha_reference;\n"
    "uniform bool premultiply, drop_clear;\n"
    "in vec2 uv;\n"
    "out vec4 result;\n"
    "void main() {\n"
    "    vec4 texel = texture(picture, uv);\n"
    "    result = min(texel * color, 1.0);\n"
    "    if (result.a < alpha_reference || (drop_clear && texel.a == 0.0))\n"
    "        discard;\n"
    "    if (premultiply)\n"
    "        result.rgb *= result.a;\n"
    "}\n";

static EGLDisplay open_display(bool hardware) {
    const PFNEGLQUERYDEVICESEXTPROC list = (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    const PFNEGLQUERYDEVICESTRINGEXTPROC query =
        (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
    EGLDeviceEXT devices[16];
    EGLint count = 0;
    if (!list || !query || !list(sizeof devices / sizeof *devices, devices, &count))
        errx(2, "EGL lists no devices; install libegl-mesa0 and libgl1-mesa-dri");
    for (EGLint i = 0; i < count; i++) {
        const char *extensions = query(devices[i], EGL_EXTENSIONS);
        const bool software = extensions && strstr(extensions, "EGL_MESA_device_software");
        if (software == hardware)
            continue;
        EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL);
        if (eglInitialize(display, NULL, NULL))
            return display;
    }
    errx(2, "EGL has no %s device", hardware ? "hardware" : "software");
}

static void attach_shader(GLuint program, GLenum kind, const char *source) {
    const GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

void port_context_open(bool hardware) {
    EGLDisplay display = open_display(hardware);
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
        errx(2, "no OpenGL ES 3 context: EGL error 0x%x", (unsigned)eglGetError());
    glEnable(GL_BLEND);
    glDisable(GL_DITHER);
}

GLuint port_program_create(const char *vertex_source, const char *fragment_source) {
    const GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, vertex_source);
    attach_shader(program, GL_FRAGMENT_SHADER, fragment_source);
    glLinkProgram(program);
    glUseProgram(program);
    if (glGetError() != GL_NO_ERROR)
        errx(2, "%s does not take the shaders", (const char *)glGetString(GL_RENDERER));
    return program;
}

GLuint port_device_open(bool hardware) {
    port_context_open(hardware);
    glEnableVertexAttribArray(0);
    return port_program_create(vertex_shader, fragment_shader);
}
