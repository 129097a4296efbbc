/* Compiles and links as AMDGPU.jl does: julia INPUT CPU OUTPUT */
#include <stdio.h>
#include <string.h>
#include <wavec.h>

static void report(int severity, const char *message, void *file_name) {
    fprintf(stderr, "%s:%s (severity %d)\n", (const char *)file_name, message, severity);
}

static bool is_known(const char *cpu) {
    size_t count;
    const char *const *names = AMDGPUGetProcessors(&count);
    while (count > 0 && strcmp(names[count - 1], cpu) != 0) count--;
    return count > 0;
}

int main(int argc, char **argv) {
    static char ir[1 << 20];
    FILE *input = argc == 4 && is_known(argv[2]) ? fopen(argv[1], "rb") : NULL;
    if (!input) {
        fputs("usage: julia INPUT CPU OUTPUT\n", stderr);
        return 2;
    }
    size_t size = fread(ir, 1, sizeof ir, input);
    fclose(input);

    AMDGPUCompileOptions options = {.cpu = argv[2], .level = 2, .file_type = 1};
    AMDGPUMemoryBuffer *object = NULL, *linked = NULL;
    char *message = NULL;
    int status = AMDGPUCompile(ir, size, &options, report, argv[1], &object, &message) ||
                 AMDGPULink(AMDGPUGetBufferStart(object), AMDGPUGetBufferSize(object), &linked, &message);
    if (status == 0) {
        FILE *output = fopen(argv[3], "wb");
        status = !output || !fwrite(AMDGPUGetBufferStart(linked), AMDGPUGetBufferSize(linked), 1, output) || fclose(output);
    } else if (object) {
        fprintf(stderr, "%s\n", message);
    }
    AMDGPUDisposeMessage(message);
    AMDGPUDisposeMemoryBuffer(object);
    AMDGPUDisposeMemoryBuffer(linked);
    return status;
}
