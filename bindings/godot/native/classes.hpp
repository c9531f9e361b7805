// Offers a C++ class and its methods to scripts.
#pragma once

#include <tuple>
#include <vector>

#include "engine.hpp"

namespace brasa::godot {

/// Calls a function with Godot's arguments. `Self` is void for a static method.
template <auto function, typename Self, typename Result, typename... Arguments>
struct Binding {
    static constexpr bool is_static = std::is_void_v<Self>;
    static constexpr std::array<GDExtensionVariantType, sizeof...(Arguments)> types{type_of<Arguments>...};
    using Returned = Result;

    static Result invoke([[maybe_unused]] void* self, const Arguments&... arguments) {
        if constexpr (is_static) {
            return function(arguments...);
        } else {
            return (static_cast<Self*>(self)->*function)(arguments...);
        }
    }

    /// `convert` gives the argument at an index as a type. `keep` takes the result.
    static void call(void* self, const auto& convert, const auto& keep) {
        printing_errors([&] {
            [&]<size_t... index>(std::index_sequence<index...>) {
                if constexpr (std::is_void_v<Result>) {
                    invoke(self, convert(index, std::type_identity<Arguments>{})...);
                } else {
                    keep(invoke(self, convert(index, std::type_identity<Arguments>{})...));
                }
            }(std::index_sequence_for<Arguments...>{});
        });
    }

    static void with_pointers(void* /*user*/, void* self, const void* const* arguments, void* result) {
        call(
            self,
            [&]<typename T>(size_t index, std::type_identity<T>) -> const T& {
                return *static_cast<const T*>(arguments[index]);
            },
            [&]<typename T>(const T& value) { *static_cast<T*>(result) = value; });
    }

    static void with_variants(void* /*user*/, void* self, const void* const* arguments, int64_t count, void* result,
                              GDExtensionCallError* error) {
        constexpr auto wanted = static_cast<int32_t>(sizeof...(Arguments));
        *error = {count == wanted  ? GDEXTENSION_CALL_OK
                  : count < wanted ? GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS
                                   : GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS,
                  0, wanted};
        if (count != wanted) return;
        call(
            self,
            [&]<typename T>(size_t index, std::type_identity<T>) {
                return static_cast<const Variant*>(arguments[index])->as<T>();
            },
            [&](const auto& value) { *static_cast<Variant*>(result) = Variant(value); });
    }
};

// These only deduce a function's Binding.
template <auto function, typename Self, typename Result, typename... Arguments>
Binding<function, Self, Result, std::decay_t<Arguments>...> binding_of(Result (Self::*)(Arguments...));
template <auto function, typename Self, typename Result, typename... Arguments>
Binding<function, Self, Result, std::decay_t<Arguments>...> binding_of(Result (Self::*)(Arguments...) const);
template <auto function, typename Result, typename... Arguments>
Binding<function, void, Result, std::decay_t<Arguments>...> binding_of(Result (*)(Arguments...));

/// `Self` has a `class_name` and a `base_name`. If it has a notify(), that gets its object's notifications.
template <typename Self>
class Class {
public:
    Class() {
        const Name base(Self::base_name);
        GDExtensionClassCreationInfo5 info{
            .is_exposed = 1, .create_instance_func = create, .free_instance_func = [](void* /*user*/, void* self) {
                delete static_cast<Self*>(self);
            }};
        if constexpr (requires { &Self::notify; }) {
            info.notification_func = [](void* self, int32_t what, GDExtensionBool /*reversed*/) {
                printing_errors([&] { static_cast<Self*>(self)->notify(what); });
            };
        }
        engine().classdb_register_extension_class5(engine().library, &name_, &base, &info);
    }

    static void unregister() {
        const Name name(Self::class_name);
        engine().classdb_unregister_extension_class(engine().library, &name);
    }

    /// The caller has a typed script's word that it is one.
    static Self& of(const Variant& object) {
        void* pointer = object.as<ObjectPointer>().pointer;
        void* self =
            pointer != nullptr ? engine().object_get_instance_binding(pointer, engine().library, nullptr) : nullptr;
        if (self == nullptr) fail(BRASA_ERROR_ARGUMENT, "the object is no {}", Self::class_name);
        return *static_cast<Self*>(self);
    }

    template <auto function>
    Class& method(const char* method_name) {
        using Bound = decltype(binding_of<function>(function));
        constexpr uint32_t nil_is_variant = 1 << 17;
        Name name(method_name), none;
        String no_hint;
        const auto describe = [&](GDExtensionVariantType type) {
            return GDExtensionPropertyInfo{type, &none, &none, 0, &no_hint, type == Variant::type ? nil_is_variant : 0};
        };
        std::vector<GDExtensionPropertyInfo> arguments;
        arguments.reserve(Bound::types.size());
        for (const GDExtensionVariantType type : Bound::types) arguments.push_back(describe(type));
        std::vector metadata(arguments.size(), GDEXTENSION_METHOD_ARGUMENT_METADATA_NONE);
        constexpr bool returns = !std::is_void_v<typename Bound::Returned>;
        GDExtensionPropertyInfo result =
            describe(type_of<std::conditional_t<returns, typename Bound::Returned, Variant>>);
        const GDExtensionClassMethodInfo info{
            .name = &name,
            .call_func = Bound::with_variants,
            .ptrcall_func = Bound::with_pointers,
            .method_flags = Bound::is_static ? GDEXTENSION_METHOD_FLAG_STATIC : GDEXTENSION_METHOD_FLAG_NORMAL,
            .has_return_value = returns,
            .return_value_info = &result,
            .argument_count = static_cast<uint32_t>(arguments.size()),
            .arguments_info = arguments.data(),
            .arguments_metadata = metadata.data()};
        engine().classdb_register_extension_class_method(engine().library, &name_, &info);
        return *this;
    }

private:
    static void* create(void* /*user*/, GDExtensionBool announce) {
        static constexpr GDExtensionInstanceBindingCallbacks no_callbacks{};
        const Name name(Self::class_name), base(Self::base_name);
        const ObjectPointer object{engine().classdb_construct_object2(&base)};
        printing_errors([&] {
            auto* self = new Self;
            if constexpr (requires { self->object; }) self->object = object;
            engine().object_set_instance(object.pointer, &name, self);
            engine().object_set_instance_binding(object.pointer, engine().library, self, &no_callbacks);
            constexpr int64_t post_initialize = 0;
            if (announce != 0)
                Method<void(int64_t, bool)>("Object", "notification", 4023243586)(object, post_initialize, false);
        });
        return object.pointer;
    }

    Name name_{Self::class_name};
};

}  // namespace brasa::godot
