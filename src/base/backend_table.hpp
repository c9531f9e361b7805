// Makes a brasa_backend's functions from the methods of a class, which throw where the table returns a code.
#pragma once

#include "base/guard.hpp"

namespace brasa::backends {

/// Each thread has its own, since a rehearsal may fail on another.
inline Message& last_error() {
    thread_local Message message{};
    return message;
}

template <auto method>
struct Entry;

template <typename Backend, typename... Args, void (Backend::*method)(Args...)>
struct Entry<method> {
    static void plain(void* user, Args... args) { (static_cast<Backend*>(user)->*method)(args...); }

    static brasa_result checked(void* user, Args... args) {
        return guarded(last_error(), [&] { plain(user, args...); });
    }
};

/// Fills in the functions that the class has. The table then owns the back end.
template <typename Backend>
brasa_backend with_functions(brasa_backend table, std::unique_ptr<Backend> backend) {
    table.struct_size = sizeof table;
    table.user = backend.release();
    table.create_buffer = Entry<&Backend::create_buffer>::checked;
    table.create_image = Entry<&Backend::create_image>::checked;
    table.create_kernel = Entry<&Backend::create_kernel>::checked;
    table.destroy = Entry<&Backend::destroy>::plain;
    table.upload = Entry<&Backend::upload>::plain;
    table.fill = Entry<&Backend::fill>::plain;
    table.copy = Entry<&Backend::copy>::plain;
    table.dispatch = Entry<&Backend::dispatch>::checked;
    table.read_back = Entry<&Backend::read_back>::plain;
    if constexpr (requires { &Backend::barrier; }) table.barrier = Entry<&Backend::barrier>::plain;
    if constexpr (requires { &Backend::begin_commands; }) table.begin_commands = Entry<&Backend::begin_commands>::plain;
    if constexpr (requires { &Backend::end_commands; }) table.end_commands = Entry<&Backend::end_commands>::plain;
    if constexpr (requires { &Backend::end_frame; }) table.end_frame = Entry<&Backend::end_frame>::checked;
    if constexpr (requires { &Backend::reset_image; }) table.reset_image = Entry<&Backend::reset_image>::plain;
    table.read_back_image = Entry<&Backend::read_back_image>::plain;
    table.upload_image = Entry<&Backend::upload_image>::plain;
    if constexpr (requires { &Backend::label; }) table.label = Entry<&Backend::label>::plain;
    if constexpr (requires { &Backend::timestamp; }) {
        table.timestamp = Entry<&Backend::timestamp>::checked;
        table.read_timestamp = Entry<&Backend::read_timestamp>::checked;
    }
    table.last_error = [](void* /*user*/) -> const char* { return last_error().data(); };
    table.release = [](void* user) { delete static_cast<Backend*>(user); };
    return table;
}

}  // namespace brasa::backends
