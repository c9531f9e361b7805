#include "host/checkpoint.hpp"

#include "os/read_file.hpp"

namespace brasa::host {
namespace {

constexpr std::string_view job_prefix = "job/";

std::string name_of(const Device& device) {
    return fmt::format("{} ({})", device.info().name, device.info().driver);
}

/// Calls `visit(section, number)` for each that says how far the job has come.
void for_each_number(auto& position, auto& next_frame, const auto& visit) {
    visit("frame", std::span(&position.frame, 1));
    visit("steps from", std::span(&position.steps.from, 1));
    visit("steps until", std::span(&position.steps.until, 1));
    visit("step count", std::span(&position.steps.count, 1));
    visit("steps done", std::span(&position.steps_done, 1));
    visit("next frame", std::span(&next_frame, 1));
}

}  // namespace

std::span<const std::byte> TakenState::pack() const {
    uint64_t length = bytes->bytes().size();
    check(brasa_pack_state(bytes->bytes().data(), &length));
    return bytes->bytes().first(length);
}

TakenState take_state(Runner& runner, int next_frame) {
    uint64_t size = 0;
    check(brasa_get_state_size(runner.context(), &size));
    auto buffer = std::make_unique<HostBuffer>(runner.device(), size);
    runner.device().run([&](brasa_commands commands) {
        check(brasa_cmd_save_state_to(runner.context(), commands, buffer->resource(), buffer->bytes().data(), size));
    });
    return {runner.position(), next_frame, name_of(runner.device()), std::move(buffer)};
}

brasa_result restore_state(Runner& runner, const Runner::Position& position, const HostBuffer& state) {
    runner.jump_to(position);
    brasa_result result = BRASA_OK;
    runner.device().run([&](brasa_commands commands) {
        result = brasa_cmd_restore_state_from(runner.context(), commands, state.resource(), state.bytes().data(),
                                              state.bytes().size());
    });
    return result;
}

void write_checkpoint(const std::filesystem::path& path, const JobFacts& job, const TakenState* state) {
    formats::Sections sections;
    for (const auto& [name, value] : job) sections[std::string(job_prefix) + name] = std::as_bytes(std::span(value));
    if (state != nullptr) {
        for_each_number(state->position, state->next_frame,
                        [&](const char* name, auto number) { sections[name] = std::as_bytes(number); });
        sections["device"] = std::as_bytes(std::span(state->device));
        sections["manifest"] = {};
        sections["state"] = state->pack();
    }
    formats::write_checkpoint_file(path, sections);
}

Checkpoint::Checkpoint(const std::filesystem::path& path, const JobFacts& job) : file_(path) {
    JobFacts stored;
    for (const std::string& name : file_.names()) {
        if (name.starts_with(job_prefix)) stored[name.substr(job_prefix.size())] = file_.text(name);
    }
    if (const auto difference = find_difference(stored, job)) {
        fail(BRASA_ERROR_ARGUMENT, "{} is the checkpoint of another bake: {}", path.string(), *difference);
    }
    if (!has_state()) return;
    for_each_number(position_, next_frame_,
                    [&](const char* name, auto number) { file_.unpack(name, std::as_writable_bytes(number)); });
    if (position_.frame < 0 || position_.frame > next_frame_ || position_.steps_done < 0 ||
        position_.steps_done > position_.steps.count || !std::isfinite(time())) {
        os::fail_to_read(path, "it is damaged: it stands at no step of the bake");
    }
}

std::optional<std::string> Checkpoint::other_device(const Device& device) const {
    const std::string saved_on = file_.text("device");
    return saved_on != name_of(device) ? std::optional(saved_on) : std::nullopt;
}

void Checkpoint::restore(Runner& runner) const {
    const HostBuffer buffer(runner.device(), file_.size_of("state"), BRASA_BUFFER_STAGING);
    file_.unpack("state", buffer.bytes());
    if (restore_state(runner, position_, buffer) != BRASA_OK) os::fail_to_read(file_.path(), brasa_last_error());
}

}  // namespace brasa::host
