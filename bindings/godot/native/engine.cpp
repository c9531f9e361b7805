#include "engine.hpp"

#include <algorithm>

namespace brasa::godot {
namespace {

GDExtensionPtrBuiltInMethod method_of_bytes(const char* method, int64_t hash) {
    const Name name(method);
    return engine().variant_get_ptr_builtin_method(Bytes::type, &name, hash);
}

}  // namespace

Engine& engine() {
    static Engine functions{};
    return functions;
}

void print_error(const std::string& message) {
    engine().print_error(("Brasa: " + message).c_str(), "Brasa", "addons/brasa", 0, 0);
}

void print_warning(const std::string& message) {
    engine().print_warning(("Brasa: " + message).c_str(), "Brasa", "addons/brasa", 0, 0);
}

String::String(std::string_view utf8) {
    engine().string_new_with_utf8_chars_and_len2(this, utf8.data(), static_cast<int64_t>(utf8.size()));
}

std::string String::utf8() const {
    const int64_t length = engine().string_to_utf8_chars(this, nullptr, 0);
    std::string text(static_cast<size_t>(length), '\0');
    engine().string_to_utf8_chars(this, text.data(), length);
    return text;
}

Bytes::Bytes(std::span<const std::byte> content) {
    std::ranges::copy(content, room_for(content.size()).begin());
}

std::span<std::byte> Bytes::room_for(size_t bytes) {
    static const auto resize = method_of_bytes("resize", 848867239);
    if (bytes == 0) return {};
    if (view().size() < bytes) {
        const auto size = static_cast<int64_t>(bytes);
        int64_t error = 0;
        resize(this, std::array<const void*, 1>{&size}.data(), &error, 1);
        if (error != 0) throw std::bad_alloc();
    }
    return {reinterpret_cast<std::byte*>(engine().packed_byte_array_operator_index(this, 0)), bytes};
}

std::span<const std::byte> Bytes::view() const {
    static const auto measure = method_of_bytes("size", 3173160232);
    int64_t size = 0;
    measure(const_cast<Bytes*>(this), nullptr, &size, 0);  // NOLINT(cppcoreguidelines-pro-type-const-cast)
    if (size == 0) return {};
    return {reinterpret_cast<const std::byte*>(engine().packed_byte_array_operator_index_const(this, 0)),
            static_cast<size_t>(size)};
}

Callable::Callable(Body body) {
    GDExtensionCallableCustomInfo2 info{
        .callable_userdata = new Body(std::move(body)),
        .token = engine().library,
        .call_func =
            [](void* own, const GDExtensionConstVariantPtr* arguments, GDExtensionInt count,
               GDExtensionVariantPtr /*result*/, GDExtensionCallError* error) {
                const std::span all(reinterpret_cast<const Variant* const*>(arguments), static_cast<size_t>(count));
                printing_errors([&] { (*static_cast<Body*>(own))(all); });
                error->error = GDEXTENSION_CALL_OK;
            },
        .free_func = [](void* own) { delete static_cast<Body*>(own); }};
    engine().callable_custom_create2(this, &info);
}

Variant Variant::call_with(const char* method, std::span<const Variant> arguments) const {
    std::vector<const void*> pointers;
    pointers.reserve(arguments.size());
    for (const Variant& argument : arguments) pointers.push_back(&argument);
    const Name name(method);
    Variant self = *this;
    Variant result;
    GDExtensionCallError error{};
    engine().variant_call(&self, &name, pointers.data(), static_cast<int64_t>(pointers.size()), &result, &error);
    if (error.error != GDEXTENSION_CALL_OK)
        fail(BRASA_ERROR_INTERNAL, "Godot refused a call of {}, with error {}", method, static_cast<int>(error.error));
    return result;
}

std::vector<Variant> Variant::items() const {
    std::vector<Variant> all(static_cast<size_t>(call("size").as<int64_t>()));
    for (size_t i = 0; i < all.size(); ++i) all[i] = call("get", i);
    return all;
}

Variant singleton(const char* name) {
    const Name wanted(name);
    return Variant(ObjectPointer{engine().global_get_singleton(&wanted)});
}

Variant make(const char* class_name, std::initializer_list<std::pair<const char*, Variant>> properties) {
    const Variant object = singleton("ClassDB").call("instantiate", class_name);
    for (const auto& [property, value] : properties) object.call("set", property, value);
    return object;
}

}  // namespace brasa::godot
