// Godot's values and objects, through its C interface. It is for builds with single precision.
#pragma once

#include <gdextension_interface.h>

#include <array>
#include <functional>
#include <glm/glm.hpp>
#include <span>
#include <string>

#include "base/error.hpp"

namespace brasa::godot {

#define BRASA_GODOT_FUNCTIONS(X)                                                    \
    X(callable_custom_create2, CallableCustomCreate2)                               \
    X(classdb_construct_object2, ClassdbConstructObject2)                           \
    X(classdb_get_method_bind, ClassdbGetMethodBind)                                \
    X(classdb_register_extension_class5, ClassdbRegisterExtensionClass5)            \
    X(classdb_register_extension_class_method, ClassdbRegisterExtensionClassMethod) \
    X(classdb_unregister_extension_class, ClassdbUnregisterExtensionClass)          \
    X(editor_add_plugin, EditorAddPlugin)                                           \
    X(editor_remove_plugin, EditorRemovePlugin)                                     \
    X(get_variant_from_type_constructor, GetVariantFromTypeConstructor)             \
    X(get_variant_to_type_constructor, GetVariantToTypeConstructor)                 \
    X(global_get_singleton, GlobalGetSingleton)                                     \
    X(object_get_instance_binding, ObjectGetInstanceBinding)                        \
    X(object_method_bind_ptrcall, ObjectMethodBindPtrcall)                          \
    X(object_set_instance, ObjectSetInstance)                                       \
    X(object_set_instance_binding, ObjectSetInstanceBinding)                        \
    X(packed_byte_array_operator_index, PackedByteArrayOperatorIndex)               \
    X(packed_byte_array_operator_index_const, PackedByteArrayOperatorIndexConst)    \
    X(print_error, PrintError)                                                      \
    X(print_warning, PrintWarning)                                                  \
    X(string_name_new_with_utf8_chars, StringNameNewWithUtf8Chars)                  \
    X(string_new_with_utf8_chars_and_len2, StringNewWithUtf8CharsAndLen2)           \
    X(string_to_utf8_chars, StringToUtf8Chars)                                      \
    X(variant_call, VariantCall)                                                    \
    X(variant_destroy, VariantDestroy)                                              \
    X(variant_get_ptr_builtin_method, VariantGetPtrBuiltinMethod)                   \
    X(variant_get_ptr_constructor, VariantGetPtrConstructor)                        \
    X(variant_get_ptr_destructor, VariantGetPtrDestructor)                          \
    X(variant_get_type, VariantGetType)                                             \
    X(variant_new_copy, VariantNewCopy)

struct Engine {
    GDExtensionClassLibraryPtr library;
#define BRASA_DECLARE(name, Type) GDExtensionInterface##Type name;
    BRASA_GODOT_FUNCTIONS(BRASA_DECLARE)
#undef BRASA_DECLARE
};

/// Filled in once, when Godot loads the library.
Engine& engine();

void print_error(const std::string& message);
void print_warning(const std::string& message);

/// Nothing may be thrown into Godot.
void printing_errors(const auto& body) noexcept {
    try {
        body();
    } catch (const std::exception& error) {
        print_error(error.what());
    }
}

// ---- Values ----

enum class Rid : uint64_t { none = 0 };

/// An Object*, with no reference held.
struct ObjectPointer {
    GDExtensionObjectPtr pointer;
};

struct Colour {
    glm::vec4 rgba;
};

struct Transform {
    glm::mat3 rows{1};
    glm::vec3 origin{0};

    [[nodiscard]] glm::mat4 matrix() const {
        glm::mat4 whole(glm::transpose(rows));
        whole[3] = glm::vec4(origin, 1);
        return whole;
    }

    bool operator==(const Transform&) const = default;
};

/// A value whose memory Godot manages. `words` is its size in pointers.
template <GDExtensionVariantType kind, size_t words>
class Managed {
public:
    static constexpr GDExtensionVariantType type = kind;

    Managed() { constructor<0>()(this, nullptr); }
    Managed(const Managed& other) { constructor<1>()(this, std::array<const void*, 1>{&other}.data()); }

    Managed& operator=(Managed other) {
        std::swap(words_, other.words_);
        return *this;
    }

    ~Managed() {
        static const auto destroy = engine().variant_get_ptr_destructor(kind);
        destroy(this);
    }

private:
    template <int32_t index>
    static GDExtensionPtrConstructor constructor() {
        static const auto found = engine().variant_get_ptr_constructor(kind, index);
        return found;
    }

    std::array<uint64_t, words> words_{};
};

// An empty one of the next four owns nothing, so Godot may construct another in its place.

struct String : Managed<GDEXTENSION_VARIANT_TYPE_STRING, 1> {
    String() = default;
    explicit String(std::string_view utf8);
    [[nodiscard]] std::string utf8() const;
};

struct Name : Managed<GDEXTENSION_VARIANT_TYPE_STRING_NAME, 1> {
    explicit Name(const char* utf8 = "") { engine().string_name_new_with_utf8_chars(this, utf8); }
};

/// A PackedByteArray. Scripts turn their other arrays into it with to_byte_array().
struct Bytes : Managed<GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY, 2> {
    Bytes() = default;
    explicit Bytes(std::span<const std::byte> content);

    /// The first bytes, of an array that has been made long enough.
    std::span<std::byte> room_for(size_t bytes);
    [[nodiscard]] std::span<const std::byte> view() const;

    template <typename Item>
    [[nodiscard]] std::span<const Item> as() const {
        const std::span<const std::byte> all = view();
        return {reinterpret_cast<const Item*>(all.data()), all.size() / sizeof(Item)};
    }
};

class Variant;

struct Callable : Managed<GDEXTENSION_VARIANT_TYPE_CALLABLE, 2> {
    using Body = std::function<void(std::span<const Variant* const> arguments)>;
    Callable() = default;
    explicit Callable(Body body);
};

using Array = Managed<GDEXTENSION_VARIANT_TYPE_ARRAY, 1>;

// clang-format off
template <typename T> constexpr GDExtensionVariantType type_of = T::type;
template <> inline constexpr auto type_of<bool> = GDEXTENSION_VARIANT_TYPE_BOOL;
template <> inline constexpr auto type_of<int64_t> = GDEXTENSION_VARIANT_TYPE_INT;
template <> inline constexpr auto type_of<double> = GDEXTENSION_VARIANT_TYPE_FLOAT;
template <> inline constexpr auto type_of<glm::ivec2> = GDEXTENSION_VARIANT_TYPE_VECTOR2I;
template <> inline constexpr auto type_of<glm::vec3> = GDEXTENSION_VARIANT_TYPE_VECTOR3;
template <> inline constexpr auto type_of<glm::vec4> = GDEXTENSION_VARIANT_TYPE_VECTOR4;
template <> inline constexpr auto type_of<glm::mat4> = GDEXTENSION_VARIANT_TYPE_PROJECTION;
template <> inline constexpr auto type_of<Transform> = GDEXTENSION_VARIANT_TYPE_TRANSFORM3D;
template <> inline constexpr auto type_of<Colour> = GDEXTENSION_VARIANT_TYPE_COLOR;
template <> inline constexpr auto type_of<Rid> = GDEXTENSION_VARIANT_TYPE_RID;
template <> inline constexpr auto type_of<ObjectPointer> = GDEXTENSION_VARIANT_TYPE_OBJECT;
// clang-format on

class Variant {
public:
    static constexpr GDExtensionVariantType type = GDEXTENSION_VARIANT_TYPE_NIL;

    Variant() = default;
    Variant(const Variant& other) { engine().variant_new_copy(this, &other); }
    ~Variant() { engine().variant_destroy(this); }

    Variant& operator=(Variant other) {
        std::swap(words_, other.words_);
        return *this;
    }

    template <typename T>
    explicit Variant(const T& value) {
        if constexpr (std::is_convertible_v<T, std::string_view>) {
            *this = Variant(String(std::string_view(value)));
        } else if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool> && !std::is_same_v<T, int64_t>) {
            *this = Variant(static_cast<int64_t>(value));
        } else {
            T copy = value;
            engine().get_variant_from_type_constructor(type_of<T>)(this, &copy);
        }
    }

    template <typename T>
    [[nodiscard]] bool is() const {
        return engine().variant_get_type(this) == type_of<T>;
    }

    /// Converted as a script would convert it.
    template <typename T>
    [[nodiscard]] T as() const {
        if constexpr (std::is_same_v<T, Variant>) {
            return *this;
        } else {
            T value{};
            Variant copy = *this;
            engine().get_variant_to_type_constructor(type_of<T>)(&value, &copy);
            return value;
        }
    }

    /// Of an object or a built-in type. An array changes in place.
    template <typename... Arguments>
    Variant call(const char* method, const Arguments&... arguments) const {  // NOLINT(modernize-use-nodiscard)
        const std::array<Variant, sizeof...(Arguments)> values{Variant(arguments)...};
        return call_with(method, values);
    }

    /// The items of an array of any kind.
    [[nodiscard]] std::vector<Variant> items() const;

private:
    [[nodiscard]] Variant call_with(const char* method, std::span<const Variant> arguments) const;

    std::array<uint64_t, 3> words_{};
};

// ---- Objects ----

Variant singleton(const char* name);

/// A new object, with some of its properties.
Variant make(const char* class_name, std::initializer_list<std::pair<const char*, Variant>> properties = {});

/// A method that is called in every frame, and so is looked up only once.
template <typename Signature>
class Method;

template <typename Result, typename... Arguments>
class Method<Result(Arguments...)> {
public:
    /// The hash stands for the signature, and is in the output of `godot --dump-extension-api`.
    Method(const char* class_name, const char* method, int64_t hash) {
        const Name owner(class_name), name(method);
        bind_ = engine().classdb_get_method_bind(&owner, &name, hash);
        if (bind_ == nullptr) fail(BRASA_ERROR_DEVICE, "this Godot has no {}.{}", class_name, method);
    }

    Result operator()(ObjectPointer object, const Arguments&... arguments) const {
        const std::array<const void*, sizeof...(Arguments)> pointers{&arguments...};
        std::conditional_t<std::is_void_v<Result>, int64_t, Result> result{};
        engine().object_method_bind_ptrcall(bind_, object.pointer, pointers.data(), &result);
        return static_cast<Result>(result);
    }

private:
    GDExtensionMethodBindPtr bind_;
};

}  // namespace brasa::godot
