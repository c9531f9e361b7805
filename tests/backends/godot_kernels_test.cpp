// The kernels as the Godot add-on hands them over. Only `./dev validate` runs them all in Godot.
#include <gtest/gtest.h>

#include <spirv_cross/spirv_cross.hpp>

#include "bindings/godot/native/spirv.hpp"

namespace brasa::test {
namespace {

TEST(GodotKernels, EveryConstantIsWorkedOutButTheUnusedOne) {
    brasa_kernel_desc desc{.struct_size = sizeof desc};
    ASSERT_GT(brasa_get_kernel_count(), 50);
    for (uint32_t index = 0; brasa_get_kernel(index, &desc) == BRASA_OK; ++index) {
        const spirv_cross::Compiler adapted(godot::adapt_to_godot(desc));
        EXPECT_EQ(adapted.get_specialization_constants().size(), 1) << desc.name;
    }
}

}  // namespace
}  // namespace brasa::test
