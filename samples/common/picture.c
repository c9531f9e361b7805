#include <png.h>

#include "gpu.h"

static const uint32_t develop_spirv[] = {
#include "develop.comp.inc"
};

Picture picture_create(const Gpu* gpu, uint32_t width, uint32_t height) {
    const VkDescriptorType types[] = {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE};
    return (Picture){.hdr = image_create(gpu, width, height, VK_FORMAT_R16G16B16A16_SFLOAT, VK_IMAGE_USAGE_STORAGE_BIT),
                     .shown = image_create(gpu, width, height, VK_FORMAT_R8G8B8A8_UNORM,
                                           VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT),
                     .develop = kernel_create(gpu, develop_spirv, sizeof develop_spirv, types, 2)};
}

void picture_develop(const Gpu* gpu, VkCommandBuffer commands, const Picture* picture) {
    const Binding bindings[] = {{.view = picture->hdr.view}, {.view = picture->shown.view}};
    image_change_layout(commands, picture->shown.image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    kernel_run(gpu, commands, &picture->develop, bindings, picture->hdr.width, picture->hdr.height);
    image_change_layout(commands, picture->shown.image, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
}

void picture_save(const Gpu* gpu, const Picture* picture, const char* path) {
    const Image* shown = &picture->shown;
    const Buffer pixels =
        buffer_create(gpu, (VkDeviceSize)4 * shown->width * shown->height, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    const VkBufferImageCopy whole = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                     .imageExtent = {shown->width, shown->height, 1}};
    const VkMemoryBarrier to_host = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                     .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    VkCommandBuffer commands = gpu_begin(gpu);
    picture_develop(gpu, commands, picture);
    vkCmdCopyImageToBuffer(commands, shown->image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, pixels.buffer, 1, &whole);
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0, NULL,
                         0, NULL);
    gpu_finish(gpu, commands);

    png_image png = {
        .version = PNG_IMAGE_VERSION, .width = shown->width, .height = shown->height, .format = PNG_FORMAT_RGBA};
    if (!png_image_write_to_file(&png, path, 0, pixels.mapped, 0, NULL)) die(path, png.message);
    buffer_destroy(gpu, pixels);
}

void picture_destroy(const Gpu* gpu, const Picture* picture) {
    kernel_destroy(gpu, &picture->develop);
    image_destroy(gpu, picture->shown);
    image_destroy(gpu, picture->hdr);
}
