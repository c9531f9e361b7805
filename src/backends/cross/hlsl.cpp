// HLSL for shader model 5.0, within what both Microsoft's compiler and Wine's vkd3d-shader take.
#include <fmt/format.h>

#include <map>
#include <span>
#include <spirv_cross/spirv_hlsl.hpp>

#include "backends/cross/compiler.hpp"

namespace brasa::cross {
namespace {

using spirv_cross::SPIRBlock, spirv_cross::SPIRConstant, spirv_cross::SPIRType;

// vkd3d-shader cannot read a RWByteAddressBuffer, so each use of a written buffer goes through one of these.
constexpr const char* written_buffer_macros = R"(#ifdef BRASA_TYPED_UAVS
#define BrasaWords RWBuffer<uint>
#define BrasaLoad(b, at) b[uint(at) >> 2]
#define BrasaLoad2(b, at) uint2(BrasaLoad(b, at), BrasaLoad(b, (at) + 4))
#define BrasaLoad3(b, at) uint3(BrasaLoad2(b, at), BrasaLoad(b, (at) + 8))
#define BrasaLoad4(b, at) uint4(BrasaLoad3(b, at), BrasaLoad(b, (at) + 12))
#define BrasaStore(b, at, v) BrasaLoad(b, at) = (v)
#define BrasaStore2(b, at, v) { uint2 w = (v); uint i = uint(at) >> 2; b[i] = w.x; b[i + 1] = w.y; }
#define BrasaStore3(b, at, v) { uint3 w = (v); uint i = uint(at) >> 2; b[i] = w.x; b[i + 1] = w.y; b[i + 2] = w.z; }
#define BrasaStore4(b, at, v) { uint4 w = (v); uint i = uint(at) >> 2; b[i] = w.x; b[i + 1] = w.y; b[i + 2] = w.z; b[i + 3] = w.w; }
#define BrasaAtomic(operation, b, at, v, old) operation(BrasaLoad(b, at), v, old)
#define BrasaSignedAtomic(operation, choose, b, at, v, old) { int w = (v); uint i = uint(at) >> 2, seen = b[i], tried; [loop] do { tried = seen; InterlockedCompareExchange(b[i], tried, uint(choose(int(tried), w)), seen); } while (seen != tried); old = int(seen); }
#define BrasaInterlockedCompareExchange(b, at, expected, v, old) InterlockedCompareExchange(BrasaLoad(b, at), expected, v, old)
#else
#define BrasaWords RWByteAddressBuffer
#define BrasaLoad(b, at) b.Load(at)
#define BrasaLoad2(b, at) b.Load2(at)
#define BrasaLoad3(b, at) b.Load3(at)
#define BrasaLoad4(b, at) b.Load4(at)
#define BrasaStore(b, at, v) b.Store(at, v)
#define BrasaStore2(b, at, v) b.Store2(at, v)
#define BrasaStore3(b, at, v) b.Store3(at, v)
#define BrasaStore4(b, at, v) b.Store4(at, v)
#define BrasaAtomic(operation, b, at, v, old) b.operation(at, v, old)
#define BrasaSignedAtomic(operation, choose, b, at, v, old) b.operation(at, v, old)
#define BrasaInterlockedCompareExchange(b, at, expected, v, old) b.InterlockedCompareExchange(at, expected, v, old)
#endif
)";

void replace_all(std::string& text, const std::string& from, const std::string& to) {
    for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
}

void use_macros(std::string& source, const std::string& buffer) {
    for (const char* method :
         {"Load", "Load2", "Load3", "Load4", "Store", "Store2", "Store3", "Store4", "InterlockedCompareExchange"})
        replace_all(source, fmt::format("{}.{}(", buffer, method), fmt::format("Brasa{}({}, ", method, buffer));
    for (const char* operation : {"Add", "Min", "Max", "And", "Or", "Xor", "Exchange"}) {
        replace_all(source, fmt::format("{}.Interlocked{}(", buffer, operation),
                    fmt::format("BrasaAtomic(Interlocked{}, {}, ", operation, buffer));
    }
}

/// A typed view compares as unsigned. The line before an atomic declares its result, and so tells its type.
void mark_signed_atomics(std::string& source, const char* operation, const char* choose) {
    const std::string plain = fmt::format("BrasaAtomic({},", operation);
    for (size_t at = 0; (at = source.find(plain, at)) != std::string::npos; ++at) {
        const size_t line_before = source.rfind('\n', source.rfind('\n', at) - 1) + 1;
        if (source.compare(source.find_first_not_of(' ', line_before), 4, "int ") == 0)
            source.replace(at, plain.size(), fmt::format("BrasaSignedAtomic({}, {},", operation, choose));
    }
}

/// SPIRV-Cross writes an early return as a loop that runs once. Untold, a compiler may search long for its length.
void mark_single_passes(std::string& source) {
    constexpr std::string_view ending = "} while(false);", hint = "[unroll(1)] ";
    for (size_t end = 0; (end = source.find(ending, end)) != std::string::npos; end += hint.size() + ending.size()) {
        const size_t line = source.rfind('\n', end);
        const std::string indent = source.substr(line, end - line);
        source.insert(source.rfind(indent + "do\n", line) + indent.size(), hint);
    }
}

/// Removes the last index from an expression that ends with one, and returns it.
std::string take_index(std::string& expression) {
    size_t bracket = expression.size() - 1;
    for (int depth = 1; depth > 0;) {
        --bracket;
        depth += static_cast<int>(expression[bracket] == ']') - static_cast<int>(expression[bracket] == '[');
    }
    std::string index = expression.substr(bracket + 1, expression.size() - bracket - 2);
    expression.resize(bracket);
    return index;
}

class Compiler final : public spirv_cross::CompilerHLSL {
public:
    explicit Compiler(const brasa_kernel_desc& kernel) : CompilerHLSL(kernel.spirv, kernel.word_count) {
        ir.for_each_typed_id<SPIRBlock>([&](uint32_t /*id*/, SPIRBlock& block) {
            // Left to choose, an HLSL compiler tries to unroll every loop and flatten every branch, which takes
            // minutes.
            if (block.hint == SPIRBlock::HintNone && block.merge != SPIRBlock::MergeNone)
                block.hint =
                    block.merge == SPIRBlock::MergeLoop ? SPIRBlock::HintDontUnroll : SPIRBlock::HintDontFlatten;
            // In GLSL that is a wish, but [unroll] is an error wherever the compiler cannot count the turns.
            if (block.hint == SPIRBlock::HintUnroll) block.hint = SPIRBlock::HintNone;
            for (const spirv_cross::Instruction& instruction : block.ops) {
                if (instruction.op == spv::OpAccessChain) note_chain({stream(instruction), instruction.length});
            }
        });
    }

private:
    /// Which of an access chain's last indices are variables.
    struct Chain {
        uint32_t rows = 0;        ///< of the matrix, if its row is one
        uint32_t components = 0;  ///< of the vector, if its component is one
    };

    void note_chain(std::span<const uint32_t> operands) {
        const auto* variable = maybe_get<spirv_cross::SPIRVariable>(operands[2]);
        if (variable == nullptr ||
            (variable->storage != spv::StorageClassFunction && variable->storage != spv::StorageClassPrivate))
            return;
        const SPIRType* type = &get_variable_data_type(*variable);
        for (const uint32_t index : operands.subspan(3)) {
            const auto* constant = maybe_get<SPIRConstant>(index);
            if (type->basetype == SPIRType::Struct && !is_array(*type)) {
                type = &get<SPIRType>(type->member_types[constant->scalar()]);
                continue;
            }
            if (constant == nullptr && !is_array(*type)) {
                Chain& chain = chains_[operands[1]];
                (is_matrix(*type) ? chain.rows : chain.components) = is_matrix(*type) ? type->columns : type->vecsize;
            }
            type = &get<SPIRType>(type->parent_type);
        }
    }

    /// Shader model 5.0 can store by a variable index only to an array. So a matrix's row is chosen by branches, and a
    /// vector is stored whole.
    void emit_store_statement(uint32_t target, uint32_t value) override {
        const auto found = chains_.find(target);
        if (found == chains_.end()) return CompilerHLSL::emit_store_statement(target, value);
        const auto [rows, components] = found->second;
        std::string place = to_expression(target), stored = enclose_expression(to_expression(value));
        // A pass that SPIRV-Cross is going to repeat has no text for expressions.
        if (is_forcing_recompilation()) return CompilerHLSL::emit_store_statement(target, value);
        const std::string component = components > 0 ? take_index(place) : "";
        const auto store_to = [&](const std::string& vector) {
            if (components == 0) return fmt::format("{} = {};", vector, stored);
            return fmt::format("{0} = uint4(0, 1, 2, 3).{1} == uint({2}) ? {3}.{4} : {0};", vector,
                               std::string("xyzw", components), component, stored, std::string(components, 'x'));
        };
        if (rows == 0) {
            statement(store_to(place));
        } else {
            const std::string swizzle = place.substr(place.rfind(']') + 1);
            place.resize(place.size() - swizzle.size());
            const std::string row = take_index(place);
            for (uint32_t i = 0; i < rows; ++i) {
                statement(fmt::format("{}if (uint({}) == {}) {}", i > 0 ? "else " : "", row, i,
                                      store_to(fmt::format("{}[{}]{}", place, i, swizzle))));
            }
        }
        register_write(target);
    }

    std::map<uint32_t, Chain> chains_;  ///< only those with such a variable, by id
};

}  // namespace

std::string to_hlsl(const brasa_kernel_desc& kernel) {
    Compiler compiler(kernel);
    Compiler::Options options;
    options.shader_model = 50;
    compiler.set_hlsl_options(options);
    std::vector<spirv_cross::ID> written;
    for_each_binding(compiler, kernel, [&](const brasa_binding& binding, spirv_cross::ID variable) {
        const Register place = hlsl_register(kernel, binding);
        compiler.set_decoration(variable, spv::DecorationBinding, place.number);
        if (binding.type != BRASA_BINDING_BUFFER || place.kind != 'u') return;
        compiler.set_name(variable, fmt::format("written{}", place.number));
        written.push_back(variable);
    });
    spirv_cross::HLSLResourceBinding arguments;
    arguments.stage = spv::ExecutionModelGLCompute;
    arguments.desc_set = spirv_cross::ResourceBindingPushConstantDescriptorSet;
    arguments.binding = spirv_cross::ResourceBindingPushConstantBinding;
    compiler.add_hlsl_resource_binding(arguments);

    std::string source = compiler.compile();
    for (const spirv_cross::ID buffer : written) use_macros(source, compiler.get_name(buffer));
    mark_signed_atomics(source, "InterlockedMin", "min");
    mark_signed_atomics(source, "InterlockedMax", "max");
    mark_single_passes(source);
    replace_all(source, "RWByteAddressBuffer", "BrasaWords");
    // The kernels share a buffer's words only within a workgroup, which in HLSL needs no qualifier.
    replace_all(source, "globallycoherent ", "");
    // vkd3d-shader wants a literal there.
    replace_all(source, "numthreads(SPIRV_CROSS_CONSTANT_ID_", "numthreads(BRASA_CONSTANT_");
    return constant_macros(kernel) + written_buffer_macros + source;
}

}  // namespace brasa::cross
