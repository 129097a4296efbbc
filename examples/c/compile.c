/* Compiles LLVM IR to a code object: compile INPUT CPU OUTPUT */
#include <stdio.h>
#include <wavec.h>

int main(int argc, char **argv) {
    static char ir[1 << 20];
    FILE *input = argc == 4 ? fopen(argv[1], "rb") : NULL;
    if (!input) {
        fputs("usage: compile INPUT CPU OUTPUT\n", stderr);
        return 2;
    }
    size_t size = fread(ir, 1, sizeof ir, input);
    fclose(input);

    WavecOptions options = {.target = argv[2]};
    WavecResult result;
    int status = wavec_compile(ir, size, &options, &result);
    if (status != WAVEC_OK) {
        fprintf(stderr, "%s:%zu:%zu: %s\n", argv[1], result.line, result.column, result.message);
    } else {
        FILE *output = fopen(argv[3], "wb");
        status = !output || fwrite(result.data, 1, result.size, output) != result.size || fclose(output);
    }
    wavec_result_free(&result);
    return status;
}
