#include "gpu/reflection.hpp"

#include <map>
#include <optional>

#include "base/error.hpp"
#include "gpu/shared.h"

namespace brasa::gpu {
namespace {

using Words = std::span<const uint32_t>;

// From the SPIR-V specification.
constexpr uint32_t magic = 0x07230203, version_1_5 = 0x00010500, model_compute = 5, name_main = 0x6e69616d;
constexpr uint32_t mode_local_size = 17, built_in_workgroup_size = 25, dim_3d = 2, format_r32f = 3;
constexpr uint32_t class_push_constant = 9;
constexpr size_t header_words = 5;
// clang-format off
enum Op : uint16_t {
    op_entry_point = 15, op_execution_mode = 16, op_type_int = 21, op_type_float = 22, op_type_vector = 23,
    op_type_image = 25, op_type_sampled_image = 27, op_type_array = 28, op_type_struct = 30, op_type_pointer = 32,
    op_constant = 43, op_constant_composite = 44, op_spec_true = 48, op_spec_false = 49, op_spec_constant = 50,
    op_spec_composite = 51, op_function_end = 56, op_variable = 59, op_texel_pointer = 60, op_load = 61, op_store = 62,
    op_access_chain = 65, op_in_bounds_chain = 66, op_decorate = 71, op_member_decorate = 72, op_copy_object = 83,
    op_image_read = 98, op_image_write = 99, op_atomic_load = 227, op_atomic_store = 228, op_atomic_xor = 242
};
enum Decoration : uint8_t { spec_id = 1, array_stride = 6, built_in = 11, binding = 33, descriptor_set = 34, offset = 35 };
// clang-format on

class Reflector {
public:
    Reflector(brasa_kernel_desc& desc, const Constants* constants) : desc_(desc), has_constants_(constants != nullptr) {
        if (has_constants_) std::ranges::copy(*constants, desc.constants);
    }

    /// `words` follow the opcode.
    void read(uint32_t op, Words words) {
        const auto word = [&](size_t index) { return index < words.size() ? words[index] : 0; };
        measure(op, words);
        switch (op) {
            case op_entry_point:
                has_main_ = has_main_ || (word(0) == model_compute && word(2) == name_main && word(3) == 0);
                return;
            case op_execution_mode:
                if (word(1) == mode_local_size) set_group_size(word(2), word(3), word(4));
                return;
            case op_decorate:
                return decorate(ids_[word(0)], word(1), word(2));
            case op_type_image:
                ids_[word(0)].image = {.dimensions = word(2) == dim_3d ? 3U : 2U,
                                       .format = word(7) == format_r32f ? BRASA_FORMAT_R32F : BRASA_FORMAT_RGBA16F};
                return;
            case op_type_sampled_image:
            case op_type_pointer:
                ids_[word(0)].image = ids_[word(op == op_type_pointer ? 2 : 1)].image;
                return;
            case op_constant:
            case op_spec_constant:
            case op_spec_true:
            case op_spec_false:
                return define_constant(ids_[word(1)], op == op_spec_true ? 1 : word(2));
            case op_constant_composite:
            case op_spec_composite:
                if (ids_[word(1)].is_group_size)
                    set_group_size(ids_[word(2)].value, ids_[word(3)].value, ids_[word(4)].value);
                return;
            case op_variable:
                if (const auto slot = ids_[word(1)].slot) slots_[*slot] = ids_[word(0)].image;
                return;
            case op_load:
                return load(word(1), word(2));
            case op_access_chain:
            case op_in_bounds_chain:
            case op_texel_pointer:
            case op_copy_object:
                if (const auto slot = slot_of(word(2))) ids_[word(1)].slot = slot;
                return;
            case op_image_read:
            case op_atomic_load:
                return use(word(2), BRASA_ACCESS_READ);
            case op_store:
            case op_image_write:
            case op_atomic_store:
                return use(word(0), BRASA_ACCESS_WRITE);
            default:
                if (op > op_atomic_store && op <= op_atomic_xor) use(word(2), BRASA_ACCESS_READ | BRASA_ACCESS_WRITE);
        }
    }

    void finish() {
        if (!has_main_) fail(BRASA_ERROR_ARGUMENT, "the shader is not a compute shader");
        std::array<uint32_t, 3> counts{};
        for (auto [slot, found] : slots_) {
            found.slot = slot;
            found.type = slot < SLOT_SAMPLED ? BRASA_BINDING_BUFFER
                         : slot < SLOT_IMAGE ? BRASA_BINDING_SAMPLED_IMAGE
                                             : BRASA_BINDING_STORAGE_IMAGE;
            found.index = counts[static_cast<size_t>(found.type)]++;
            if (found.access == 0) found.access = BRASA_ACCESS_READ;  // sampled, or only measured
            if (found.type != BRASA_BINDING_STORAGE_IMAGE) found.format = 0;
            desc_.bindings[desc_.binding_count++] = found;
        }
        if (counts[BRASA_BINDING_BUFFER] > BRASA_MAX_KERNEL_BUFFERS)
            fail(BRASA_ERROR_ARGUMENT, "the shader binds over {} buffers", BRASA_MAX_KERNEL_BUFFERS);
    }

private:
    struct Id {
        std::optional<uint32_t> slot;  ///< of the resource that it is, or points into
        std::optional<uint32_t> constant;
        uint32_t value = 0;
        brasa_binding image{};  ///< of a type
        bool is_group_size = false;
        uint32_t bytes = 0;  ///< of a type, or of what it points to
        uint32_t stride = 0, last_offset = 0;
    };

    /// Follows the sizes of the types that a block of arguments can hold. A struct's members are in order.
    void measure(uint32_t op, Words words) {
        if (words.size() < 2) return;
        if (op == op_member_decorate && words.size() > 3 && words[2] == offset)
            ids_[words[0]].last_offset = std::max(ids_[words[0]].last_offset, words[3]);
        if (op == op_decorate && words[1] == array_stride) ids_[words[0]].stride = words.back();
        if (op == op_type_int || op == op_type_float) ids_[words[0]].bytes = words[1] / 8;
        if (op == op_type_vector) ids_[words[0]].bytes = ids_[words[1]].bytes * words.back();
        if (op == op_type_array) ids_[words[0]].bytes = ids_[words[0]].stride * ids_[words.back()].value;
        if (op == op_type_struct) ids_[words[0]].bytes = ids_[words[0]].last_offset + ids_[words.back()].bytes;
        if (op == op_type_pointer && words[1] == class_push_constant) ids_[words[0]].bytes = ids_[words.back()].bytes;
        if (op == op_variable && words.back() == class_push_constant) desc_.argument_bytes = ids_[words[0]].bytes;
    }

    static void decorate(Id& id, uint32_t decoration, uint32_t value) {
        if ((decoration == binding && value >= SLOT_COUNT) || (decoration == descriptor_set && value != 0))
            fail(BRASA_ERROR_ARGUMENT, "the shader declares a resource of its own, which an emitter cannot have");
        if (decoration == binding) id.slot = value;
        if (decoration == spec_id && value < BRASA_MAX_CONSTANTS) id.constant = value;
        if (decoration == built_in && value == built_in_workgroup_size) id.is_group_size = true;
    }

    void define_constant(Id& id, uint32_t value) {
        if (id.constant && !has_constants_) desc_.constants[*id.constant] = value;
        id.value = id.constant ? desc_.constants[*id.constant] : value;
    }

    void set_group_size(uint32_t x, uint32_t y, uint32_t z) {
        std::ranges::copy(std::array{x, y, z}, desc_.group_size);
    }

    [[nodiscard]] std::optional<uint32_t> slot_of(uint32_t id) const {
        const auto found = ids_.find(id);
        return found != ids_.end() ? found->second.slot : std::nullopt;
    }

    /// Loading an image's variable gives the image, and reads no texel.
    void load(uint32_t result, uint32_t pointer) {
        const auto slot = slot_of(pointer);
        if (slot && *slot >= SLOT_SAMPLED) {
            ids_[result].slot = slot;
        } else {
            use(pointer, BRASA_ACCESS_READ);
        }
    }

    void use(uint32_t id, uint32_t access) {
        if (const auto slot = slot_of(id)) slots_[*slot].access |= access;
    }

    brasa_kernel_desc& desc_;
    bool has_constants_;
    bool has_main_ = false;
    std::map<uint32_t, Id> ids_;
    std::map<uint32_t, brasa_binding> slots_;
};

}  // namespace

brasa_kernel_desc reflect(Spirv code, const Constants* constants) {
    const Words words = code.words;
    if (words.size() < header_words || words[0] != magic) fail(BRASA_ERROR_ARGUMENT, "the shader is not SPIR-V");
    if (words[1] > version_1_5) fail(BRASA_ERROR_ARGUMENT, "the shader is newer than SPIR-V 1.5: target Vulkan 1.1");
    brasa_kernel_desc desc{.struct_size = sizeof desc,
                           .word_count = static_cast<uint32_t>(words.size()),
                           .spirv = words.data(),
                           .name = code.name};
    Reflector reflector(desc, constants);
    uint32_t op = 0;
    for (Words rest = words.subspan(header_words); !rest.empty();) {
        const uint32_t length = rest[0] >> 16;
        op = rest[0] & 0xffff;
        if (length == 0 || length > rest.size()) fail(BRASA_ERROR_ARGUMENT, "the shader's SPIR-V is cut short");
        reflector.read(op, rest.subspan(1, length - 1));
        rest = rest.subspan(length);
    }
    if (op != op_function_end) fail(BRASA_ERROR_ARGUMENT, "the shader's SPIR-V is cut short");
    reflector.finish();
    return desc;
}

}  // namespace brasa::gpu
