#include <rcpsim/file.h>

#include <png.h>
#include <stdlib.h>

rcpsim_result_t rcpsim_png_encode(const uint8_t *rgba, uint32_t width, uint32_t height,
                                  uint8_t **bytes, size_t *size, rcpsim_error_t *error)
{
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGBA};
    png_alloc_size_t capacity = PNG_IMAGE_PNG_SIZE_MAX(image);
    *bytes = malloc(capacity);
    if (!*bytes) {
        return rcpsim_fail(error, RCPSIM_ERROR_MEMORY, "out of memory for a PNG");
    }
    if (!png_image_write_to_memory(&image, *bytes, &capacity, 0, rgba, 0, NULL)) {
        free(*bytes);
        *bytes = NULL;
        return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT, "cannot make a PNG of %u x %u pixels: %s",
                           width, height, image.message);
    }
    *size = capacity;
    return RCPSIM_OK;
}

rcpsim_result_t rcpsim_png_write(const char *path, const uint8_t *rgba, uint32_t width,
                                 uint32_t height, rcpsim_error_t *error)
{
    uint8_t *bytes = NULL;
    size_t size = 0;
    rcpsim_result_t result = rcpsim_png_encode(rgba, width, height, &bytes, &size, error);
    if (result == RCPSIM_OK) {
        result = rcpsim_file_write(path, bytes, size, error);
    }
    free(bytes);
    return result;
}
