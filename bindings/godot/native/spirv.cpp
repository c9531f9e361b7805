#include "spirv.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "base/error.hpp"

namespace brasa::godot {
namespace {

using Words = std::span<const uint32_t>;

// From the SPIR-V specification.
constexpr size_t header_words = 5, bound_word = 3;
constexpr uint32_t mode_local_size = 17, spec_id = 1;
// clang-format off
enum Op : uint8_t {
    op_execution_mode = 16, op_type_void = 19, op_type_bool = 20, op_type_int = 21, op_type_vector = 23, op_true = 41,
    op_false = 42, op_constant = 43, op_composite = 44, op_spec_true = 48, op_spec_false = 49, op_spec_constant = 50,
    op_spec_composite = 51, op_spec_op = 52, op_function = 54, op_decorate = 71, op_extract_dynamic = 77, op_extract = 81,
    op_add = 128, op_subtract = 130, op_multiply = 132, op_unsigned_divide = 134, op_divide = 135, op_modulo = 139,
    op_or = 166, op_and = 167, op_not = 168, op_select = 169, op_equal = 170, op_not_equal = 171,
    op_unsigned_greater = 172, op_greater = 173, op_unsigned_less = 176, op_less = 177
};
// clang-format on

class Adapter {
public:
    explicit Adapter(const brasa_kernel_desc& kernel)
        : kernel_(kernel), code_(kernel.spirv, kernel.spirv + header_words), unused_constant_(new_id()) {}

    /// `words` follow the opcode.
    void read(uint32_t op, Words words) {
        note_types(op, words);
        if (op == op_type_void) emit(op_decorate, {unused_constant_, spec_id, 0});
        if (op == op_function && numbers_[0] == 0) declare_own();
        if (op == op_decorate && words[1] == spec_id) {
            values_[words[0]] = kernel_.constants[words[2] % BRASA_MAX_CONSTANTS];
        } else if (op == op_execution_mode && words[1] == mode_local_size) {
            emit(op, {words[0], words[1], kernel_.group_size[0], kernel_.group_size[1], kernel_.group_size[2]});
        } else if (op == op_spec_true || op == op_spec_false || op == op_spec_constant) {
            define(words[0], words[1], values_.at(words[1]));
        } else if (op == op_spec_op) {
            define(words[0], words[1], evaluate(words[2], words.subspan(3)));
        } else if (op == op_extract_dynamic) {
            select_component(words[0], words[1], words[2], words[3]);
        } else {
            note_constants(op, words);
            emit(op == op_spec_composite ? uint32_t{op_composite} : op, {words.begin(), words.end()});
        }
    }

    [[nodiscard]] const std::vector<uint32_t>& code() const { return code_; }

private:
    uint32_t new_id() { return code_[bound_word]++; }

    void emit(uint32_t op, const std::vector<uint32_t>& words) {
        code_.push_back(static_cast<uint32_t>(words.size() + 1) << 16 | op);
        code_.insert(code_.end(), words.begin(), words.end());
    }

    void note_types(uint32_t op, Words words) {
        if (op == op_type_bool) bool_type_ = words[0];
        if (op == op_type_int && words[1] == 32) int_type_ = words[0];
        if (op == op_type_vector) type_widths_[words[0]] = words[2];
        // A value's type comes first, and then its id.
        if (words.size() > 1 && type_widths_.contains(words[0])) widths_[words[1]] = type_widths_[words[0]];
    }

    void note_constants(uint32_t op, Words words) {
        if (op == op_true || op == op_false) values_[words[1]] = op == op_true ? 1 : 0;
        if (op == op_constant) values_[words[1]] = words[2];
        if (op == op_composite || op == op_spec_composite) parts_[words[1]] = words.subspan(2);
    }

    void define(uint32_t type, uint32_t id, uint32_t value) {
        values_[id] = value;
        if (type == bool_type_) return emit(value != 0 ? op_true : op_false, {type, id});
        emit(op_constant, {type, id, value});
    }

    void declare_own() {
        if (bool_type_ == 0) emit(op_type_bool, {bool_type_ = new_id()});
        emit(op_spec_false, {bool_type_, unused_constant_});
        for (uint32_t i = 0; i < numbers_.size(); ++i) define(int_type_, numbers_[i] = new_id(), i);
    }

    [[nodiscard]] uint32_t evaluate(uint32_t op, Words operands) const {
        if (op == op_extract) return values_.at(parts_.at(operands[0])[operands[1]]);
        const uint32_t a = values_.at(operands[0]), b = values_.at(operands[operands.size() > 1 ? 1 : 0]);
        const auto signed_a = static_cast<int32_t>(a), signed_b = static_cast<int32_t>(b);
        const auto truth = [](bool holds) { return holds ? 1U : 0U; };
        // clang-format off
        switch (op) {
            case op_add: return a + b;
            case op_subtract: return a - b;
            case op_multiply: return a * b;
            case op_unsigned_divide: return a / std::max(b, 1U);
            case op_divide: return b != 0 ? signed_a / signed_b : 0;
            case op_modulo: return b != 0 ? (signed_a % signed_b + signed_b) % signed_b : 0;
            case op_or: return a | b;
            case op_and: return a & b;
            case op_not: return truth(a == 0);
            case op_select: return a != 0 ? b : values_.at(operands[2]);
            case op_equal: return truth(a == b);
            case op_not_equal: return truth(a != b);
            case op_unsigned_greater: return truth(a > b);
            case op_greater: return truth(signed_a > signed_b);
            case op_unsigned_less: return truth(a < b);
            case op_less: return truth(signed_a < signed_b);
            default: fail(BRASA_ERROR_INTERNAL, "{} works out a constant with the opcode {}", kernel_.name, op);
        }
        // clang-format on
    }

    void select_component(uint32_t type, uint32_t result, uint32_t vector, uint32_t index) {
        const uint32_t width = widths_.at(vector);
        uint32_t so_far = new_id();
        emit(op_extract, {type, so_far, vector, 0});
        for (uint32_t i = 1; i < width; ++i) {
            const uint32_t component = new_id(), is_wanted = new_id(), chosen = i + 1 == width ? result : new_id();
            emit(op_extract, {type, component, vector, i});
            emit(op_equal, {bool_type_, is_wanted, index, numbers_.at(i)});
            emit(op_select, {type, chosen, is_wanted, component, so_far});
            so_far = chosen;
        }
    }

    const brasa_kernel_desc& kernel_;
    std::vector<uint32_t> code_;
    uint32_t unused_constant_;
    uint32_t bool_type_ = 0, int_type_ = 0;
    std::array<uint32_t, 4> numbers_{};  ///< the ids of 0 to 3

    // By id.
    std::map<uint32_t, uint32_t> values_, type_widths_, widths_;
    std::map<uint32_t, Words> parts_;
};

}  // namespace

// The library has checked that the code is whole.
std::vector<uint32_t> adapt_to_godot(const brasa_kernel_desc& kernel) {
    Adapter adapter(kernel);
    for (Words rest = Words(kernel.spirv, kernel.word_count).subspan(header_words); !rest.empty();) {
        const uint32_t length = rest[0] >> 16;
        adapter.read(rest[0] & 0xffff, rest.subspan(1, length - 1));
        rest = rest.subspan(length);
    }
    return adapter.code();
}

}  // namespace brasa::godot
