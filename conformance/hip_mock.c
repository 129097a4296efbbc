// A stand-in for libamdhip64 that launches kernels with `wavec run`. It takes modules of one kernel.
//
// $MOCK_FOLDER takes its files, $MOCK_WAVEC is the binary and $MOCK_TARGET the GPU, if there is one. $MOCK_TROUBLE
// may be "abort", "hang", "refuse" or "skip": what a launch does instead.

#include <elf.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SUCCESS = 0, INVALID_VALUE = 1, NO_DEVICE = 100, LAUNCH_FAILURE = 719 };
// A device address is a buffer's number in its upper bits, so that the host cannot read through it.
enum { MAX_BUFFERS = 64, ADDRESS_SHIFT = 56 };

static struct Buffer { char *bytes; size_t size; } buffers[MAX_BUFFERS];
static size_t buffer_count = 1;
static char command[1 << 14];

static void append(const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(command + strlen(command), sizeof command - strlen(command), format, values);
    va_end(values);
}

static struct Buffer *buffer_at(void *address) { return &buffers[((uintptr_t)address >> ADDRESS_SHIFT) % MAX_BUFFERS]; }

static FILE *open_buffer(const char *folder, size_t number, const char *mode) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s%zu.npy", getenv("MOCK_FOLDER"), folder, number);
    return fopen(path, mode);
}

static int has_trouble(const char *kind) { return getenv("MOCK_TROUBLE") && !strcmp(getenv("MOCK_TROUBLE"), kind); }

const char *hipGetErrorString(int status) { return status == NO_DEVICE ? "no device" : "an error of the mock"; }

int hipSetDevice(int device) { return device == 0 && getenv("MOCK_TARGET") ? SUCCESS : NO_DEVICE; }

int hipGetDeviceProperties(char *properties, int device) {
    strcpy(properties, "Mock of a gfx000");
    strcpy(properties + 396, getenv("MOCK_TARGET"));
    return hipSetDevice(device);
}

int hipModuleLoadData(void **module, const Elf64_Ehdr *image) {
    char path[4096];
    snprintf(path, sizeof path, "%s/code", getenv("MOCK_FOLDER"));
    FILE *file = fopen(path, "w");
    fwrite(image, 1, image->e_shoff + image->e_shnum * sizeof(Elf64_Shdr), file);
    *module = command;
    return fclose(file);
}

int hipModuleGetFunction(void **function, void *module, const char *name) {
    *function = strdup(name);
    return module == command ? SUCCESS : INVALID_VALUE;
}

int hipMalloc(void **address, size_t size) {
    if (buffer_count == MAX_BUFFERS) return INVALID_VALUE;
    buffers[buffer_count] = (struct Buffer){calloc(size, 1), size};
    *address = (void *)(buffer_count++ << ADDRESS_SHIFT);
    return SUCCESS;
}

int hipMemcpyHtoD(void *to, const void *from, size_t size) {
    if (size > buffer_at(to)->size) return INVALID_VALUE;
    memcpy(buffer_at(to)->bytes, from, size);
    return SUCCESS;
}

int hipMemcpyDtoH(void *to, void *from, size_t size) {
    if (size > buffer_at(from)->size) return INVALID_VALUE;
    memcpy(to, buffer_at(from)->bytes, size);
    return SUCCESS;
}

// As in the real runtime, the metadata says how large each argument is.
static void append_arguments(void **values) {
    FILE *notes = popen("llvm-readelf-22 --notes \"$MOCK_FOLDER/code\"", "r");
    char line[1024], kind[64];
    for (size_t size = 0; fgets(line, sizeof line, notes);) {
        sscanf(line, " .size: %zu", &size);
        if (sscanf(line, " .value_kind: %63s", kind) != 1 || strstr(kind, "hidden")) continue;
        unsigned char *value = *values++;
        if (!strcmp(kind, "global_buffer") && *(void **)value) {
            append(" %td.npy", buffer_at(*(void **)value) - buffers);
        } else {
            append(" bytes:");
            for (size_t at = 0; at < size; at++) append("%02x", value[at]);
        }
    }
    pclose(notes);
}

int hipModuleLaunchKernel(const char *function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by,
                          unsigned bz, unsigned lds, void *stream, void **values, void **extra) {
    if (has_trouble("abort")) abort();
    if (has_trouble("hang")) pause();
    if (has_trouble("refuse") || stream || extra) return INVALID_VALUE;
    append("cd \"$MOCK_FOLDER\" && \"$MOCK_WAVEC\" run code --out out --kernel '%s'", function);
    append(" --grid %u,%u,%u --block %u,%u,%u --lds %u", gx, gy, gz, bx, by, bz, lds);
    append_arguments(values);
    return SUCCESS;
}

// The kernel runs only here, so that a caller that does not wait sees no results.
int hipDeviceSynchronize(void) {
    if (has_trouble("skip") || !*command) return SUCCESS;
    for (size_t number = 1; number < buffer_count; number++) {
        FILE *file = open_buffer("", number, "w");
        fwrite("\x93NUMPY\1\0\x76\0", 1, 10, file);
        fprintf(file, "{'descr': '|u1', 'fortran_order': False, 'shape': (%12zu,), }%49s\n", buffers[number].size, "");
        fwrite(buffers[number].bytes, 1, buffers[number].size, file);
        fclose(file);
    }
    int outcome = system(command) ? LAUNCH_FAILURE : SUCCESS;
    for (size_t number = 1; number < buffer_count && !outcome; number++) {
        FILE *file = open_buffer("out/", number, "r");
        fseek(file, -(long)buffers[number].size, SEEK_END);
        if (fread(buffers[number].bytes, 1, buffers[number].size, file) != buffers[number].size) outcome = INVALID_VALUE;
        fclose(file);
    }
    *command = 0;
    return outcome;
}
