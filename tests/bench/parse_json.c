/* The yardstick for loading JSON: has yajl parse a file, and does nothing with what it finds. */
#include <stdio.h>
#include <yajl/yajl_parse.h>

static int pass_token(void *data)
{
    (void)data;
    return 1;
}

static int pass_number(void *data, const char *digits, size_t length)
{
    (void)digits;
    (void)length;
    return pass_token(data);
}

static int pass_string(void *data, const unsigned char *characters, size_t length)
{
    return pass_number(data, (const char *)characters, length);
}

int main(int argc, char **argv)
{
    static const yajl_callbacks callbacks = {
        .yajl_number = pass_number,
        .yajl_string = pass_string,
        .yajl_start_map = pass_token,
        .yajl_map_key = pass_string,
        .yajl_end_map = pass_token,
    };
    static unsigned char bytes[1 << 16];
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    if (!file)
        return 2;
    yajl_handle parser = yajl_alloc(&callbacks, NULL, NULL);
    yajl_status status = yajl_status_ok;
    for (size_t count;
         status == yajl_status_ok && (count = fread(bytes, 1, sizeof bytes, file)) > 0;)
        status = yajl_parse(parser, bytes, count);
    if (status == yajl_status_ok)
        status = yajl_complete_parse(parser);
    yajl_free(parser);
    fclose(file);
    return status != yajl_status_ok;
}
