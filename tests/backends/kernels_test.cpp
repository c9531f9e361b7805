// What the library says of its kernels.
#include <gmock/gmock.h>

#include <random>
#include <spirv_cross/spirv_cross.hpp>
#include <spirv_cross/spirv_parser.hpp>

#include "backend_test_kernels.hpp"
#include "brasa/brasa.hpp"

namespace brasa::test {
namespace {

TEST(Reflection, GivesWhatAKernelDoesAndNotWhatItDeclares) {
    const gpu::Constants constants{0, 0, 0, 0, 48};
    const brasa_kernel_desc desc = gpu::reflect(spirv::uses, &constants);
    EXPECT_THAT(desc.group_size, testing::ElementsAre(48, 2, 1));
    EXPECT_EQ(desc.argument_bytes, 32 + 12 + 3 * 4);
    std::vector<std::array<uint32_t, 6>> found;
    for (const brasa_binding& one : std::span(desc.bindings, desc.binding_count))
        found.push_back({one.slot, static_cast<uint32_t>(one.type), one.index, one.access, one.dimensions,
                         static_cast<uint32_t>(one.format)});
    constexpr uint32_t read = BRASA_ACCESS_READ, write = BRASA_ACCESS_WRITE;
    const std::vector<std::array<uint32_t, 6>> wanted{
        {1, BRASA_BINDING_BUFFER, 0, read, 0, 0},
        {3, BRASA_BINDING_BUFFER, 1, write, 0, 0},
        {17, BRASA_BINDING_BUFFER, 2, read | write, 0, 0},
        {22, BRASA_BINDING_SAMPLED_IMAGE, 0, read, 2, 0},
        {28, BRASA_BINDING_STORAGE_IMAGE, 0, read, 2, BRASA_FORMAT_R32F},
        {30, BRASA_BINDING_STORAGE_IMAGE, 1, write, 3, BRASA_FORMAT_RGBA16F}};
    EXPECT_EQ(found, wanted);
}

TEST(Reflection, DamagedCodeIsRefusedOrReadWithinItsBounds) {
    std::mt19937 random(5);
    int refused = 0;
    for (int trial = 0; trial < 2000; ++trial) {
        std::vector words(spirv::uses.words.begin(), spirv::uses.words.end());
        for (int change = 0; change < 3; ++change) words[random() % words.size()] ^= 1U << random() % 32;
        try {
            const brasa_kernel_desc desc = gpu::reflect({.words = words}, nullptr);
            for (const brasa_binding& one : std::span(desc.bindings, desc.binding_count))
                ASSERT_LT(one.slot, BRASA_MAX_BINDINGS);
        } catch (const Error&) {
            ++refused;
        }
    }
    EXPECT_GT(refused, 100);
}

TEST(Kernels, AllKeepWithinTheLimitsThatBackEndsAreTold) {
    ASSERT_GT(brasa_get_kernel_count(), 50);
    brasa_kernel_desc desc{.struct_size = sizeof desc};
    for (uint32_t index = 0; index < brasa_get_kernel_count(); ++index) {
        ASSERT_EQ(brasa_get_kernel(index, &desc), BRASA_OK) << brasa_last_error();
        EXPECT_EQ(desc.spirv[1], 0x00010300) << desc.name;
        EXPECT_THAT(desc.group_size[0] * desc.group_size[1] * desc.group_size[2],
                    testing::AllOf(testing::Ge(1), testing::Le(512)))
            << desc.name;
        const std::span bindings(desc.bindings, desc.binding_count);
        const auto written = std::ranges::count_if(bindings, [](const brasa_binding& one) {
            return one.type == BRASA_BINDING_STORAGE_IMAGE || (one.access & BRASA_ACCESS_WRITE) != 0;
        });
        EXPECT_THAT(written, testing::AllOf(testing::Ge(1), testing::Le(8)))
            << desc.name << ": Direct3D 11.0 has 8 such slots";
    }
    EXPECT_EQ(brasa_get_kernel(brasa_get_kernel_count(), &desc), BRASA_ERROR_ARGUMENT);
}

// Vulkan forbids it, but older validation layers do not look. A shared array that is as long as a buffer's can get one.
TEST(Kernels, NoSharedArrayHasAStride) {
    brasa_kernel_desc desc{.struct_size = sizeof desc};
    int shared = 0;
    for (uint32_t index = 0; brasa_get_kernel(index, &desc) == BRASA_OK; ++index) {
        spirv_cross::Parser parser(desc.spirv, desc.word_count);
        parser.parse();
        const spirv_cross::ParsedIR& code = parser.get_parsed_ir();
        code.for_each_typed_id<spirv_cross::SPIRVariable>([&](uint32_t /*id*/, const spirv_cross::SPIRVariable& one) {
            if (one.storage != spv::StorageClassWorkgroup) return;
            ++shared;
            const uint32_t type = code.ids[one.basetype].get<spirv_cross::SPIRType>().parent_type;
            EXPECT_FALSE(code.has_decoration(type, spv::DecorationArrayStride)) << desc.name;
        });
    }
    EXPECT_GT(shared, 20);
}

/// As OpenGL lists them: each member of each struct in an array is one.
size_t variables_in(const spirv_cross::Compiler& kernel, const spirv_cross::SPIRType& type) {
    size_t count = 0;
    for (const uint32_t member : type.member_types) count += variables_in(kernel, kernel.get_type(member));
    for (const uint32_t length : type.array) count *= std::max(length, 1U);
    return std::max<size_t>(count, 1);
}

// Mesa links a shader with 10,000 of them in 0.1 s, and one with 59,000 in 15 s.
TEST(Kernels, NoBufferHasMoreVariablesThanOpenglLinksQuickly) {
    brasa_kernel_desc desc{.struct_size = sizeof desc};
    size_t most = 0;
    for (uint32_t index = 0; brasa_get_kernel(index, &desc) == BRASA_OK; ++index) {
        const spirv_cross::Compiler kernel(desc.spirv, desc.word_count);
        for (const spirv_cross::Resource& buffer : kernel.get_shader_resources().storage_buffers) {
            const size_t count = variables_in(kernel, kernel.get_type(buffer.base_type_id));
            EXPECT_LT(count, 16000) << desc.name;
            most = std::max(most, count);
        }
    }
    EXPECT_GT(most, 1000);
}

}  // namespace
}  // namespace brasa::test
