#include "host/pipeline_cache.hpp"

#include <fmt/ranges.h>

#include <cstdlib>

#include "formats/checksum.hpp"
#include "host/instance.hpp"
#include "os/atomic_file.hpp"
#include "os/read_file.hpp"

namespace brasa::host {
namespace {

namespace fs = std::filesystem;

/// Drivers never drop the kernels of older versions of Brasa, so a file that outgrows this starts again.
constexpr uintmax_t most_file_bytes = uintmax_t{64} << 20U;

std::string describe_driver(const VkPhysicalDeviceProperties& properties) {
    return fmt::format("Brasa pipelines {:x} {:x} {:x} {:02x}\n", properties.vendorID, properties.deviceID,
                       properties.driverVersion, fmt::join(properties.pipelineCacheUUID, ""));
}

/// Vulkan lets a driver trust the data after its header, so damage must not reach it.
std::string seal_of(std::string_view data) {
    return fmt::format("{:08x}\n", formats::checksum(std::as_bytes(std::span(data))));
}

}  // namespace

PipelineCache::PipelineCache(VkDevice device, const VkPhysicalDeviceProperties& properties, const fs::path& folder)
    : device_(device), driver_(describe_driver(properties)) {
    if (!folder.empty())
        path_ = folder / fmt::format("pipelines-{:04x}-{:04x}", properties.vendorID, properties.deviceID);
    const std::string data = load();
    VkPipelineCacheCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                   .initialDataSize = data.size(),
                                   .pInitialData = data.empty() ? nullptr : data.data()};
    if (vkCreatePipelineCache(device_, &info, nullptr, &cache_) == VK_SUCCESS) {
        loaded_bytes_ = data.size();
        return;
    }
    info = {.sType = info.sType};
    check_vulkan(vkCreatePipelineCache(device_, &info, nullptr, &cache_), "make a pipeline cache");
}

PipelineCache::~PipelineCache() {
    static_cast<void>(save());
    vkDestroyPipelineCache(device_, cache_, nullptr);
}

std::string PipelineCache::load() const try {
    if (path_.empty() || os::regular_file_size(path_) > most_file_bytes) return {};
    const std::string file = os::read_file(path_);
    std::string data = file.substr(std::min(file.size(), driver_.size() + seal_of("").size()));
    return file.starts_with(driver_ + seal_of(data)) ? data : "";
} catch (const std::exception&) {
    return {};
}

bool PipelineCache::save() const try {
    size_t bytes = 0;
    if (path_.empty() || vkGetPipelineCacheData(device_, cache_, &bytes, nullptr) != VK_SUCCESS) return false;
    if (bytes <= loaded_bytes_) return true;
    std::string data(bytes, '\0');
    if (vkGetPipelineCacheData(device_, cache_, &bytes, data.data()) != VK_SUCCESS) return false;
    data.resize(bytes);
    os::write_file(path_, driver_ + seal_of(data) + data);
    return true;
} catch (const std::exception&) {
    return false;
}

}  // namespace brasa::host
