// The one function that Python calls, through ctypes, which releases the GIL meanwhile. A request and its replies are
// JSON, and an array goes beside them as bytes.
#pragma once

#include <nlohmann/json.hpp>
#include <span>

#include "brasa/brasa.h"
#include "export/job.hpp"

/// Returns 0 to cancel.
using brasa_python_reply = int (*)(const char* json, const void* bytes, size_t size);

extern "C" {
/// Its last reply holds `result` or `error`. Those before it hold `progress` or `warning`.
BRASA_API void brasa_python_call(const char* request, const void* bytes, size_t size, brasa_python_reply reply);
}

namespace brasa::python {

using Json = nlohmann::json;

class Call final : public exports::Listener {
public:
    Call(const char* request, std::span<const std::byte> bytes, brasa_python_reply reply)
        : request_(Json::parse(request)), bytes_(bytes), reply_(reply) {}

    [[nodiscard]] const Json& operator[](const char* key) const { return request_.at(key); }
    [[nodiscard]] std::span<const std::byte> bytes() const { return bytes_; }

    /// Its `source`, which may be null.
    [[nodiscard]] std::optional<scene::SceneSource> source() const;
    [[nodiscard]] std::vector<std::string> overrides() const { return request_.at("overrides"); }

    void answer(const Json& result, std::span<const std::byte> bytes = {}) const;

    void on_progress(double of_activity, double of_job) override;
    void on_warning(const std::string& warning) override;

private:
    Json request_;
    std::span<const std::byte> bytes_;
    brasa_python_reply reply_;
};

void find_scene(Call& call);
void describe_scene(Call& call);
void read_key(Call& call);
void scene_text(Call& call);
void save_scene(Call& call);

void open_simulation(Call& call);
void close_simulation(Call& call);
void step_simulation(Call& call);
void read_grid(Call& call);
void write_grid(Call& call);
void render_frame(Call& call);

}  // namespace brasa::python
