#include "host/pipeline_cache.hpp"

#include <gmock/gmock.h>

#include <cstdlib>
#include <utility>

#include "os/environment.hpp"
#include "support/device.hpp"
#include "support/files.hpp"

namespace brasa::stage {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

/// Sets a variable, or removes it, for as long as it lives.
class Variable {
public:
    Variable(const char* name, const char* value) : name_(name) {
        if (const char* old = std::getenv(name)) old_ = old;
        set(value);
    }
    ~Variable() { set(old_ ? old_->c_str() : nullptr); }
    Variable(const Variable&) = delete;
    Variable& operator=(const Variable&) = delete;

    void set(const char* value) const { value != nullptr ? setenv(name_, value, 1) : unsetenv(name_); }

private:
    const char* name_;
    std::optional<std::string> old_;
};

/// Stands in for the driver's three functions, since lavapipe keeps nothing in a cache.
class CachedKernels : public testing::Test {
protected:
    void TearDown() override {
        vkCreatePipelineCache = create_;
        vkGetPipelineCacheData = get_;
        vkDestroyPipelineCache = destroy_;
    }

    /// A run that compiles `kernels`. Returns what the driver was started with.
    [[nodiscard]] std::string run(const std::string& kernels = "") const {
        const host::PipelineCache cache(VK_NULL_HANDLE, card, folder.path());
        return std::exchange(held, held + kernels);
    }

    static inline std::string held;
    test::TempDir folder;
    const std::string name = "pipelines-10de-2330";
    VkPhysicalDeviceProperties card{.driverVersion = 7, .vendorID = 0x10de, .deviceID = 0x2330};

private:
    static VkResult VKAPI_CALL create(VkDevice /*device*/, const VkPipelineCacheCreateInfo* info,
                                      const VkAllocationCallbacks* /*callbacks*/, VkPipelineCache* /*cache*/) {
        held = std::string_view(static_cast<const char*>(info->pInitialData), info->initialDataSize);
        return held == "refused" ? VK_ERROR_INITIALIZATION_FAILED : VK_SUCCESS;
    }

    static VkResult VKAPI_CALL get(VkDevice /*device*/, VkPipelineCache /*cache*/, size_t* bytes, void* data) {
        *bytes = data != nullptr ? held.copy(static_cast<char*>(data), *bytes) : held.size();
        return VK_SUCCESS;
    }

    PFN_vkCreatePipelineCache create_ = std::exchange(vkCreatePipelineCache, create);
    PFN_vkGetPipelineCacheData get_ = std::exchange(vkGetPipelineCacheData, get);
    PFN_vkDestroyPipelineCache destroy_ =
        std::exchange(vkDestroyPipelineCache, [](VkDevice, VkPipelineCache, const VkAllocationCallbacks*) {});
};

TEST_F(CachedKernels, ReachTheNextRunWhichWritesOnlyIfItAddsSome) {
    const std::string first("a\0\r\nb", 5);
    EXPECT_EQ(run(first), "");
    EXPECT_EQ(run("more"), first);
    fs::create_hard_link(folder / name, folder / "link");
    EXPECT_EQ(run(), first + "more");
    EXPECT_TRUE(fs::equivalent(folder / name, folder / "link"));
    EXPECT_THAT(folder.files(), ElementsAre("link", name));
}

TEST_F(CachedKernels, NoCutOrChangedFileReachesTheDriver) {
    EXPECT_EQ(run("kernels"), "");
    const std::string whole = test::read_file(folder / name);
    for (size_t at = 0; at < whole.size(); ++at) {
        std::string changed = whole;
        changed[at] ^= 1;
        for (const std::string& bad : {whole.substr(0, at), changed}) {
            folder.write(name, bad);
            EXPECT_EQ(run(), "") << "at byte " << at;
        }
    }
    EXPECT_EQ(run("new"), "");
    EXPECT_EQ(run(), "new");
}

TEST_F(CachedKernels, ServeOnlyTheirOwnDriverAndCard) {
    EXPECT_EQ(run("old"), "");
    ++card.driverVersion;
    EXPECT_EQ(run("updated"), "");
    ++card.pipelineCacheUUID[15];
    EXPECT_EQ(run("rebuilt"), "");
    ++card.deviceID;
    EXPECT_EQ(run("second card"), "");
    --card.deviceID;
    EXPECT_EQ(run(), "rebuilt");
}

TEST_F(CachedKernels, StartAgainWhenRefusedOrOvergrown) {
    EXPECT_EQ(run("refused"), "");
    EXPECT_EQ(run(std::string(64 << 20, 'k')), "");
    EXPECT_EQ(run("few").size(), 0);
    EXPECT_EQ(run(), "few");
}

TEST_F(CachedKernels, AFileThatCannotBeUsedIsNoError) {
    fs::create_directory(folder / name);
    EXPECT_EQ(run("kernels"), "");
    EXPECT_EQ(run(), "");
    EXPECT_TRUE(fs::is_empty(folder / name));
}

TEST(CacheFolder, FollowsTheXdgRules) {
    const Variable home("HOME", "/home/ada");
    const Variable caches("XDG_CACHE_HOME", "/fast");
    EXPECT_EQ(os::cache_folder(), "/fast/brasa");
    for (const char* ignored : {"relative", "", static_cast<const char*>(nullptr)}) {
        caches.set(ignored);
        EXPECT_EQ(os::cache_folder(), "/home/ada/.cache/brasa");
    }
    home.set(nullptr);
    EXPECT_EQ(os::cache_folder(), "");
}

TEST(Device, LeavesItsPipelineCacheForTheNext) {
    test::device();  // so that the driver's own cache is not in the temporary folder
    const test::TempDir folder;
    const Variable caches("XDG_CACHE_HOME", folder.path().c_str());
    static_cast<void>(host::VulkanDevice());
    EXPECT_THAT(folder.files(), testing::Contains(testing::StartsWith("brasa/pipelines-")));
}

}  // namespace
}  // namespace brasa::stage
