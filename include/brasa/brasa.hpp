// C++ conveniences over the C API: an owning context, and errors as exceptions.
#ifndef BRASA_BRASA_HPP
#define BRASA_BRASA_HPP

#include <memory>
#include <stdexcept>
#include <string>

#include "brasa_all.h"

namespace brasa {

class Error : public std::runtime_error {
public:
    Error(brasa_result code, const std::string& message) : std::runtime_error(message), code_(code) {}
    [[nodiscard]] brasa_result code() const { return code_; }

private:
    brasa_result code_;
};

/// Throws what a failed call reported.
inline void check(brasa_result result) {
    if (result != BRASA_OK) throw Error(result, brasa_last_error());
}

struct ContextDeleter {
    void operator()(brasa_context* context) const { brasa_destroy_context(context); }
};

/// Owns a context, and so everything made in it.
using Context = std::unique_ptr<brasa_context, ContextDeleter>;

inline Context make_context(const brasa_host_def& def) {
    brasa_context* context = nullptr;
    check(brasa_create_backend_context(&def, &context));
    return Context(context);
}

#ifdef BRASA_BRASA_VULKAN_H
inline Context make_context(const brasa_context_def& def) {
    brasa_context* context = nullptr;
    check(brasa_create_context(&def, &context));
    return Context(context);
}
#endif

}  // namespace brasa
#endif
