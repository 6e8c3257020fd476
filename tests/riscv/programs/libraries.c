/* Puts Debian's stb and xxhash through their paces, and prints a hash of each result. */
#define XXH_INLINE_ALL
#include <xxhash.h>

#define STB_DXT_IMPLEMENTATION
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_PERLIN_IMPLEMENTATION
#define STB_SPRINTF_IMPLEMENTATION
#include <stb/stb_dxt.h>
#include <stb/stb_image.h>
#include <stb/stb_image_resize.h>
#include <stb/stb_image_write.h>
#include <stb/stb_perlin.h>
#include <stb/stb_sprintf.h>

enum { WIDTH = 61, HEIGHT = 47, CHANNELS = 4, SIZE = WIDTH * HEIGHT * CHANNELS };

static unsigned char image[SIZE], file[8 * SIZE];
static int file_size;

static void show(const char *name, const void *data, int size)
{
    char line[200];
    stbsp_snprintf(line, sizeof line, "%-8s %6d %08x %016llx %016llx %.3e", name, size,
                   XXH32(data, (size_t)size, 1), XXH64(data, (size_t)size, 2),
                   XXH3_128bits(data, (size_t)size).high64, size / 7.0);
    puts(line);
}

static void append(void *unused, void *data, int size)
{
    (void)unused;
    memcpy(file + file_size, data, (size_t)size);
    file_size += size;
}

static void read_back(const char *name)
{
    show(name, file, file_size);
    for (int wanted = 1; wanted <= CHANNELS; wanted++) {
        int width = 0, height = 0, channels = 0;
        unsigned char *pixels =
            stbi_load_from_memory(file, file_size, &width, &height, &channels, wanted);
        if (!pixels)
            exit(1);
        show(name, pixels, width * height * wanted);
        stbi_image_free(pixels);
    }
    file_size = 0;
}

int main(void)
{
    for (int i = 0; i < SIZE; i++) {
        int x = i / CHANNELS % WIDTH, y = i / CHANNELS / WIDTH;
        float noise = stb_perlin_noise3((float)x / 9, (float)y / 7, (float)(i % CHANNELS), 0, 0, 0);
        image[i] = (unsigned char)(128 + 100 * noise);
    }
    for (int size = 0; size < 600; size += 1 + size / 4)
        show("prefix", image, size);

    stbi_write_png_to_func(append, NULL, WIDTH, HEIGHT, CHANNELS, image, 0);
    read_back("png");
    stbi_write_jpg_to_func(append, NULL, WIDTH, HEIGHT, CHANNELS, image, 80);
    read_back("jpeg");
    stbi_write_bmp_to_func(append, NULL, WIDTH, HEIGHT, CHANNELS, image);
    read_back("bmp");
    stbi_write_tga_to_func(append, NULL, WIDTH, HEIGHT, CHANNELS, image);
    read_back("tga");

    stbir_resize_uint8(image, WIDTH, HEIGHT, 0, file, 90, 20, 0, CHANNELS);
    show("resized", file, 90 * 20 * CHANNELS);
    for (size_t block = 0; block < 32; block++)
        stb_compress_dxt_block(file + 16 * block, image + 64 * block, 1, STB_DXT_HIGHQUAL);
    show("dxt", file, 16 * 32);
    return 0;
}
