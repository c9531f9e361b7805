#include "support/device.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest-spi.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "brasa/brasa.hpp"
#include "host/pass_timer.hpp"
#include "support/files.hpp"
#include "support/resources.hpp"

namespace brasa::stage {
namespace {

using test::error_of;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

void transfer_barrier(VkCommandBuffer commands) {
    const VkMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                  .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                  .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 1, &barrier, 0,
                         nullptr, 0, nullptr);
}

void fill_then_copy(bool with_barrier) {
    const test::HostBuffer from(test::device(), 64);
    const test::HostBuffer to(test::device(), 64);
    test::device().run([&](VkCommandBuffer commands) {
        vkCmdFillBuffer(commands, from.handle(), 0, 64, 0x07070707);
        if (with_barrier) transfer_barrier(commands);
        const VkBufferCopy all{.size = 64};
        vkCmdCopyBuffer(commands, from.handle(), to.handle(), 1, &all);
    });
    if (with_barrier) {
        EXPECT_EQ(std::ranges::count(to.bytes(), std::byte{7}), 64);
    }
}

struct Outcome {
    bool passed;
    std::string output;
};

/// Runs one of the Probe tests below in a fresh copy of this program.
Outcome run_probe(const std::string& name, const std::string& variables = "") {
    const test::TempDir folder;
    const std::string command = variables + " GTEST_TOTAL_SHARDS=1 GTEST_SHARD_INDEX=0 /proc/" +
                                std::to_string(getpid()) +
                                "/exe --gtest_also_run_disabled_tests --gtest_filter=DISABLED_Probe." + name + " >" +
                                (folder / "log").string() + " 2>&1";
    const bool passed = std::system(command.c_str()) == 0;  // NOLINT(cert-env33-c): the command is all ours
    return {passed, test::read_file(folder / "log")};
}

TEST(DISABLED_Probe, Clean) {
    fill_then_copy(true);
}

TEST(DISABLED_Probe, MissingBarrier) {
    fill_then_copy(false);
}

TEST(DISABLED_Probe, LeakedObject) {
    const VkFenceCreateInfo info{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkFence fence = VK_NULL_HANDLE;
    const host::VulkanDevice& device = test::device();
    EXPECT_EQ(vkCreateFence(device.handle(), &info, nullptr, &fence), VK_SUCCESS);
}

TEST(Validation, AMissingBarrierFailsItsTest) {
    EXPECT_TRUE(run_probe("Clean").passed);
    const Outcome outcome = run_probe("MissingBarrier");
    EXPECT_FALSE(outcome.passed);
    EXPECT_THAT(outcome.output, AllOf(HasSubstr("SYNC-HAZARD"), HasSubstr("FAILED  ] DISABLED_Probe.MissingBarrier")));
}

TEST(Validation, AnObjectLeftAtTeardownFailsTheProgram) {
    const Outcome outcome = run_probe("LeakedObject");
    EXPECT_FALSE(outcome.passed);
    EXPECT_THAT(outcome.output, AllOf(HasSubstr("OK ] DISABLED_Probe.LeakedObject"), HasSubstr("vkDestroyDevice")));
}

TEST(Validation, AMissingLayerIsAFailure) {
    const Outcome outcome = run_probe("Clean", "VK_LAYER_PATH=/nonexistent VK_ADD_LAYER_PATH=");
    EXPECT_FALSE(outcome.passed);
    EXPECT_THAT(outcome.output, HasSubstr("install vulkan-validationlayers"));
}

TEST(Validation, SeesHazardsBetweenSubmits) {
    host::VulkanDevice& device = test::device();
    const test::HostBuffer buffer(device, 64);
    const VkCommandPoolCreateInfo pool_info{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    VkCommandPool pool = VK_NULL_HANDLE;
    ASSERT_EQ(vkCreateCommandPool(device.handle(), &pool_info, nullptr, &pool), VK_SUCCESS);
    const VkCommandBufferAllocateInfo commands_info{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 2};
    std::array<VkCommandBuffer, 2> both{};
    ASSERT_EQ(vkAllocateCommandBuffers(device.handle(), &commands_info, both.data()), VK_SUCCESS);
    VkQueue queue = VK_NULL_HANDLE;
    vkGetDeviceQueue(device.handle(), 0, 0, &queue);

    for (const VkCommandBuffer& commands : both) {
        const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
        vkBeginCommandBuffer(commands, &begin);
        vkCmdFillBuffer(commands, buffer.handle(), 0, 64, 0);
        vkEndCommandBuffer(commands);
        const VkSubmitInfo submit{
            .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
        vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE);
    }
    vkQueueWaitIdle(queue);
    vkDestroyCommandPool(device.handle(), pool, nullptr);
    EXPECT_NONFATAL_FAILURE(test::report_validation_messages(), "SYNC-HAZARD-WRITE-AFTER-WRITE");
}

TEST(Device, WithoutADriverSaysWhatToInstall) {
    const Outcome outcome = run_probe("Clean", "VK_DRIVER_FILES=/nonexistent VK_ICD_FILENAMES=/nonexistent");
    EXPECT_FALSE(outcome.passed);
    EXPECT_THAT(outcome.output, AllOf(HasSubstr("no Vulkan driver"), HasSubstr("mesa-vulkan-drivers")));
}

TEST(Device, FindsAPortabilityDriver) {
    if (!test::device().info().name.starts_with("llvmpipe")) GTEST_SKIP() << "it takes lavapipe for MoltenVK";
    const test::TempDir folder;
    const std::string manifest = folder.write("driver.json", R"({"file_format_version": "1.0.1", "ICD":
        {"library_path": "libvulkan_lvp.so", "api_version": "1.2.0", "is_portability_driver": true}})");
    const Outcome outcome = run_probe("Clean", "VK_DRIVER_FILES=" + manifest + " VK_ICD_FILENAMES=" + manifest);
    EXPECT_TRUE(outcome.passed) << outcome.output;
}

TEST(Device, EnablesThePortabilitySubsetWhereItIsOffered) {
    VkPhysicalDevice card = test::device().physical_device();
    const auto real = std::exchange(vkEnumerateDeviceExtensionProperties,
                                    [](VkPhysicalDevice, const char*, uint32_t* count, VkExtensionProperties* offered) {
                                        *count = 1;
                                        if (offered != nullptr) *offered = {"VK_KHR_portability_subset", 1};
                                        return VK_SUCCESS;
                                    });
    const std::vector<const char*> extensions = host::device_extensions(card, {"wanted"});
    vkEnumerateDeviceExtensionProperties = real;
    EXPECT_THAT(extensions,
                testing::ElementsAre(testing::StrEq("wanted"), testing::StrEq("VK_KHR_portability_subset")));
}

/// A loader whose card filters every format in every way, and says this of filterMinmaxImageComponentMapping.
template <VkBool32 MapsComponents>
PFN_vkVoidFunction VKAPI_CALL loader_with(VkInstance instance, const char* name) {
    const PFN_vkGetPhysicalDeviceProperties2 changed = [](VkPhysicalDevice card, VkPhysicalDeviceProperties2* all) {
        vkGetPhysicalDeviceProperties2(card, all);
        for (auto* next = static_cast<VkBaseOutStructure*>(all->pNext); next != nullptr; next = next->pNext) {
            if (next->sType != VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SAMPLER_FILTER_MINMAX_PROPERTIES) continue;
            auto* minmax = reinterpret_cast<VkPhysicalDeviceSamplerFilterMinmaxProperties*>(next);
            minmax->filterMinmaxImageComponentMapping = MapsComponents;
        }
    };
    const PFN_vkGetPhysicalDeviceFormatProperties able = [](VkPhysicalDevice, VkFormat, VkFormatProperties* format) {
        format->optimalTilingFeatures = ~0U;
    };
    if (std::string_view(name) == "vkGetPhysicalDeviceFormatProperties")
        return reinterpret_cast<PFN_vkVoidFunction>(able);
    const bool replaced = std::string_view(name) == "vkGetPhysicalDeviceProperties2";
    return replaced ? reinterpret_cast<PFN_vkVoidFunction>(changed) : vkGetInstanceProcAddr(instance, name);
}

TEST(Device, MinAndMaxSamplersAreUsedOnlyIfAllTheirChannelsAreDefined) {
    brasa_context_def def = test::device().context_def();
    if ((def.features & BRASA_FEATURE_SAMPLER_FILTER_MINMAX) == 0) GTEST_SKIP() << "the device has no such samplers";
    const auto uses_them = [&](PFN_vkGetInstanceProcAddr loader) {
        def.get_instance_proc_addr = loader;
        brasa_backend backend{.struct_size = sizeof backend};
        check(brasa_create_vulkan_backend(&def, &backend));
        backend.release(backend.user);
        return (backend.flags & BRASA_BACKEND_MINMAX_SAMPLERS) != 0;
    };
    EXPECT_TRUE(uses_them(loader_with<VK_TRUE>));
    EXPECT_FALSE(uses_them(loader_with<VK_FALSE>));
    brasa_device_needs needs{.struct_size = sizeof needs};
    check(brasa_get_device_needs(loader_with<VK_FALSE>, def.instance, def.physical_device, &needs));
    EXPECT_EQ(needs.features, 0);
}

TEST(Device, IsChosenByIndexOrByPartOfItsNameInAnyCase) {
    const host::DeviceInfo& info = test::device().info();
    std::string part = info.name.substr(1, 7);
    for (char& letter : part) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
    EXPECT_EQ(host::VulkanDevice({.choice = part}).info().name, info.name);
    EXPECT_EQ(host::VulkanDevice({.choice = std::to_string(info.index)}).info().name, info.name);
    EXPECT_EQ(std::ranges::count_if(host::list_devices(), &host::DeviceInfo::best), 1);
    fill_then_copy(true);  // the shared device outlives other instances
}

TEST(Device, AnUnknownChoiceListsTheDevices) {
    const std::string& name = test::device().info().name;
    EXPECT_THAT(error_of([] { const host::VulkanDevice device({.choice = "abacus"}); }),
                AllOf(HasSubstr("\"abacus\""), HasSubstr(name), Not(HasSubstr("BRASA_DEVICE"))));
    EXPECT_THAT(error_of([] { const host::VulkanDevice device({.choice = "15"}); }),
                HasSubstr("no Vulkan device matches"));
    EXPECT_THAT(run_probe("Clean", "BRASA_DEVICE=abacus").output, HasSubstr("(from BRASA_DEVICE)"));
}

TEST(Device, RunsAgainAfterARecordingThrows) {
    EXPECT_THROW(test::device().run([](VkCommandBuffer) { throw std::runtime_error("stop"); }), std::runtime_error);
    fill_then_copy(true);
}

TEST(Device, AFlushRunsWhatWasRecordedAndRecordingGoesOn) {
    const test::HostBuffer buffer(test::device(), 4);
    test::device().run([&](VkCommandBuffer commands) {
        vkCmdFillBuffer(commands, buffer.handle(), 0, 4, 0x07070707);
        test::device().flush();
        EXPECT_EQ(buffer.bytes()[0], std::byte{7});
        transfer_barrier(commands);
        vkCmdFillBuffer(commands, buffer.handle(), 0, 4, 0x09090909);
    });
    EXPECT_EQ(buffer.bytes()[0], std::byte{9});
}

/// Records `steps` steps in which the passes "a" and "b" take turns.
std::vector<host::StepTime> time_steps(host::PassTimer& timer, int steps, int passes) {
    brasa_host_def def{};
    timer.attach(def);
    const test::HostBuffer buffer(test::device(), 4096);
    test::device().run([&](VkCommandBuffer commands) {
        for (int step = 0; step < steps; ++step) {
            def.on_pass(def.user, commands, "outside");
            timer.begin_step(commands);
            for (int pass = 0; pass < passes; ++pass) {
                def.on_pass(def.user, commands, pass % 2 == 0 ? "a" : "b");
                vkCmdFillBuffer(commands, buffer.handle(), 0, VK_WHOLE_SIZE, 0);
                transfer_barrier(commands);
            }
            timer.end_step(commands);
        }
    });
    return timer.collect();
}

TEST(PassTimer, SumsPassesByNameInEachOfManySteps) {
    host::PassTimer timer(test::device());
    for (const auto& [steps, passes] : {std::pair{7, 400}, std::pair{1, 2500}}) {
        const std::vector<host::StepTime> times = time_steps(timer, steps, passes);
        ASSERT_EQ(times.size(), steps);
        for (const host::StepTime& time : times) {
            ASSERT_EQ(time.passes.size(), 2);
            EXPECT_EQ(time.passes[0].name, "a");
            EXPECT_EQ(time.passes[1].name, "b");
            EXPECT_GT(time.passes[0].ms, 0);
            EXPECT_LE(time.passes[0].ms + time.passes[1].ms, time.ms * (1 + 1e-9));
        }
    }
}

TEST(PassTimer, CanTimeWholeStepsAlone) {
    host::PassTimer timer(test::device());
    timer.time_passes(false);
    const std::vector<host::StepTime> times = time_steps(timer, 3, 50);
    ASSERT_EQ(times.size(), 3);
    EXPECT_GT(times[2].ms, 0);
    EXPECT_TRUE(times[2].passes.empty());
    EXPECT_TRUE(timer.collect().empty());
}

}  // namespace
}  // namespace brasa::stage
