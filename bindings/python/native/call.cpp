#include "call.hpp"

#include "apps/cli/commands.hpp"
#include "export/source_json.hpp"
#include "host/catalogue.hpp"

namespace brasa::python {
namespace {

bool send(brasa_python_reply reply, const Json& message, std::span<const std::byte> bytes = {}) {
    return reply(message.dump(-1, ' ', false, Json::error_handler_t::replace).c_str(), bytes.data(), bytes.size()) != 0;
}

void run_export(Call& call) {
    exports::parse_request(call["words"], call.source()).job().run(call);
    call.answer({});
}

void run_sweep(Call& call) {
    const sweep::Sweep asked{.scene = call["scene"],
                             .source = call.source(),
                             .overrides = call.overrides(),
                             .varied = call["varied"],
                             .export_words = call["words"],
                             .folder = call["folder"].get<std::string>(),
                             .devices = call["devices"],
                             .scheduler = call["scheduler"],
                             .python = call["python"]};
    asked.run(call);
    call.answer({});
}

void list_presets(Call& call) {
    Json presets = Json::object();
    for (const host::BuiltInScene& preset : host::presets()) presets[preset.name] = preset.description;
    call.answer(presets);
}

void run_command_line(Call& call) {
    call.answer(cli::run_command_line(call["words"]));
}

void dispatch(Call& call) {
    static const std::map<std::string, void (*)(Call&)> calls{{"command_line", run_command_line},
                                                              {"presets", list_presets},
                                                              {"export", run_export},
                                                              {"sweep", run_sweep},
                                                              {"find", find_scene},
                                                              {"describe", describe_scene},
                                                              {"key", read_key},
                                                              {"text", scene_text},
                                                              {"save", save_scene},
                                                              {"open", open_simulation},
                                                              {"close", close_simulation},
                                                              {"step", step_simulation},
                                                              {"grid", read_grid},
                                                              {"write", write_grid},
                                                              {"render", render_frame}};
    calls.at(call["call"])(call);
}

}  // namespace

std::optional<scene::SceneSource> Call::source() const {
    return request_.at("source").is_null() ? std::nullopt : std::optional(exports::source_from(request_["source"]));
}

void Call::answer(const Json& result, std::span<const std::byte> bytes) const {
    send(reply_, {{"result", result}}, bytes);
}

void Call::on_progress(double /*of_activity*/, double of_job) {
    if (!send(reply_, {{"progress", of_job}})) throw std::runtime_error("interrupted");
}

void Call::on_warning(const std::string& warning) {
    send(reply_, {{"warning", warning}});
}

}  // namespace brasa::python

void brasa_python_call(const char* request, const void* bytes, size_t size, brasa_python_reply reply) {
    using brasa::python::Call, brasa::python::dispatch, brasa::python::send;
    try {
        Call call(request, {static_cast<const std::byte*>(bytes), size}, reply);
        dispatch(call);
    } catch (const std::bad_alloc&) {
        send(reply, {{"error", "out of memory"}});
    } catch (const std::exception& error) {
        send(reply, {{"error", error.what()}});
    }
}
