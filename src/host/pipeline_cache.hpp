// Compiled kernels, kept on disk from one run of the tools to the next.
#pragma once

#include <volk.h>

#include <filesystem>

namespace brasa::host {

/// A VkPipelineCache that starts from its device's file in `folder`, and is saved there at its end if it has grown.
/// It only saves time, so a file that is damaged, foreign or cannot be written is no error. An empty `folder` means
/// none.
class PipelineCache {
public:
    PipelineCache(VkDevice device, const VkPhysicalDeviceProperties& properties, const std::filesystem::path& folder);
    ~PipelineCache();
    PipelineCache(const PipelineCache&) = delete;
    PipelineCache& operator=(const PipelineCache&) = delete;

    [[nodiscard]] VkPipelineCache handle() const { return cache_; }

private:
    [[nodiscard]] std::string load() const;
    [[nodiscard]] bool save() const;

    VkDevice device_;
    std::filesystem::path path_;
    std::string driver_;  ///< the file's first line
    size_t loaded_bytes_ = 0;
    VkPipelineCache cache_ = VK_NULL_HANDLE;
};

}  // namespace brasa::host
