#include "export/sweep/take.hpp"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <ranges>

#include "export/source_json.hpp"
#include "export/sweep/contact_sheet.hpp"
#include "formats/checksum.hpp"
#include "formats/frame_name.hpp"
#include "formats/image/png.hpp"
#include "host/job_facts.hpp"
#include "os/atomic_file.hpp"
#include "os/file_watch.hpp"
#include "os/read_file.hpp"

namespace brasa::sweep {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr const char* record_name = ".take.json";
constexpr const char* strip_name = ".thumbnails.png";

std::string version() {
    return fmt::format("{}.{}.{}", BRASA_VERSION_MAJOR, BRASA_VERSION_MINOR, BRASA_VERSION_PATCH);
}

/// Empty if it cannot be read.
std::string checksum_of(const fs::path& file) {
    uint32_t sum = 0;
    uint64_t size = 0;
    const bool is_read = os::read_in_parts(file, [&](std::string_view part) {
        sum = formats::checksum(std::as_bytes(std::span(part)), sum);
        size += part.size();
    });
    return is_read ? fmt::format("{} {:08x}", size, sum) : "";
}

/// Godot adds its ids to such a file, so one that is there stays.
bool is_godots(const std::string& name) {
    return name.ends_with(".import");
}

fs::path name_in(const fs::path& folder, const fs::path& name) {
    if (name.has_parent_path() || name.string().starts_with('.'))
        os::fail_to_write(name, "a take's output goes in its own folder, so give a plain name");
    return folder / name;
}

std::string usual_output(const exports::Request& request) {
    if (request.command == "bake") return request.bake.vat ? "take.glb" : "take_####.vdb";
    return request.command == "render" ? "take.gif" : "take.png";
}

/// Stops a job as soon as it has read its scene.
class SceneReader final : public exports::Listener {
public:
    struct Read {
        host::JobFacts facts;
    };

    explicit SceneReader(bool has_text) : has_text_(has_text) {}

    void on_scene(const scene::Scene& scene) override {
        host::JobFacts facts = host::facts_of(scene);
        // A lone model's name can be typed in many ways. It is among the inputs below.
        if (!has_text_)
            std::erase_if(facts, [](const auto& fact) {
                return fact.first.ends_with(".source") || fact.first.starts_with("the file ");
            });
        facts["format"] = std::to_string(scene.format);
        // Volumes, textures and palettes can be large, so their dates stand for their contents.
        const auto own = os::id_of(scene.folder / fs::path(scene.label).filename());
        const fs::path folder = os::real_path(scene.folder / ".");
        for (const auto& [id, path] : watch_.files()) {
            if (has_text_ && id == own) continue;  // its keys are among the facts
            facts["input " + os::real_path(path).lexically_proximate(folder).generic_string()] =
                fmt::format("{} {}", fs::file_size(path), os::change_time(path).time_since_epoch().count());
        }
        throw Read{std::move(facts)};  // NOLINT(hicpp-exception-baseclass): no handler of errors may take it for one
    }

    void on_progress(double /*of_activity*/, double /*of_job*/) override {}

private:
    bool has_text_;
    os::ReadWatch watch_;
};

/// Keeps the thumbnails. The job's own summary names a temporary folder, so it is dropped.
class TakeListener final : public exports::Listener {
public:
    explicit TakeListener(exports::Listener& outer) : outer_(outer) {}

    void on_device(const host::DeviceInfo& device) override { outer_.on_device(device); }
    void on_progress(double of_activity, double of_job) override { outer_.on_progress(of_activity, of_job); }
    void on_warning(const std::string& warning) override { outer_.on_warning(warning); }
    [[nodiscard]] bool wants_thumbnails() const override { return true; }
    void on_thumbnail(const formats::Image8& frame) override { frames_.push_back(strip_of({&frame, 1})); }

    [[nodiscard]] formats::Image8 strip() const { return strip_of(frames_); }

private:
    exports::Listener& outer_;
    std::vector<formats::Image8> frames_;
};

}  // namespace

std::string Order::to_json() const {
    Json json{{"version", version()}, {"words", words}, {"id", id}, {"output", output}};
    if (source) json["source"] = exports::json_of(*source);
    return json.dump();
}

Order Order::from_json(std::string_view text) {
    const Json json = Json::parse(text);
    if (const std::string theirs = json.at("version"); theirs != version())
        fail(BRASA_ERROR_ARGUMENT, "the sweep comes from Brasa {}, and this worker has {}", theirs, version());
    Order order{.words = json.at("words"), .id = json.at("id"), .output = json.at("output")};
    if (json.contains("source")) order.source = exports::source_from(json["source"]);
    return order;
}

exports::Job Order::job_in(const fs::path& folder) const {
    exports::Request request = exports::parse_request(words, source, /*needs_output=*/false);
    if (request.seeds || !request.flipbook.varied.empty())
        throw exports::UsageError("in a sweep, give --vary before the export, and vary seeds as scene.seed=1..N");
    if (request.bake.checkpoints.resume || !request.device.empty())
        throw exports::UsageError("a sweep resumes and chooses devices itself, so its export takes no such flag");
    request.output = name_in(folder, request.output.empty() ? usual_output(request) : request.output).string();
    if (!request.flipbook.preview.empty()) request.flipbook.preview = name_in(folder, request.flipbook.preview);
    request.bake.checkpoints.enabled = false;
    return request.job();
}

void Order::check() {
    try {
        SceneReader reader(source && source->lone_volume.empty());
        const exports::Job job = job_in({});
        output = fmt::format("{} -o {}", words.front(), job.output.string());
        job.run(reader);
    } catch (SceneReader::Read& read) {
        // A [flipbook] or [bake] is no node, so it is not among the facts.
        if (source && exports::export_table(*source, words.front())) read.facts["text"] = source->text;
        // The scene's name is left out, since it can be typed in many ways.
        const std::string all = fmt::format("{}\n{}\n{}\n{}", version(), words.front(),
                                            fmt::join(words | std::views::drop(2), "\n"), fmt::join(read.facts, "\n"));
        id = fmt::format("{:08x}", formats::checksum(std::as_bytes(std::span(all))));
    }
}

void Order::run(const fs::path& folder, const std::string& device, exports::Listener& listener) const {
    exports::Job job = job_in(folder);
    job.device = device;
    TakeListener own(listener);
    job.run(own);
    formats::write_png(folder / strip_name, own.strip());
    Json files = Json::object();
    for (const std::string& name : formats::names_in(folder)) files[name] = checksum_of(folder / name);
    os::write_file(folder / record_name,
                   Json{{"format", 1}, {"id", id}, {"output", output}, {"files", files}}.dump(2) + '\n');
}

TakeFolder::TakeFolder(fs::path folder) : folder_(std::move(folder)) {
    if (!os::id_of(folder_ / record_name)) return;
    try {
        const Json record = Json::parse(os::read_file(folder_ / record_name));
        id_ = record.at("id");
        output_ = record.at("output");
        checksums_ = record.at("files");
        replaced_ = record.value("replaced", replaced_);
    } catch (const Json::exception&) {
        os::fail_to_read(folder_ / record_name, "it is damaged; remove its folder to make the take again");
    }
    const auto is_elsewhere = [](const auto& file) { return fs::path(file.first).has_parent_path(); };
    std::erase_if(checksums_, is_elsewhere);
    std::erase_if(replaced_, is_elsewhere);
}

bool TakeFolder::is_done(const std::string& id) const {
    return id == id_ && std::ranges::all_of(
                            checksums_, [&](const auto& file) { return os::id_of(folder_ / file.first).has_value(); });
}

bool TakeFolder::has_files_of(const TakeFolder& other) const {
    const std::vector<std::string> names = files();
    return names == other.files() && std::ranges::all_of(names, [&](const std::string& name) {
               return checksums_.at(name) == other.checksums_.at(name);
           });
}

TakeFolder::Files TakeFolder::on_record() const {
    Files all = replaced_;
    all.insert(checksums_.begin(), checksums_.end());
    return all;
}

void TakeFolder::check_replaceable(const std::string& output) const {
    const Files own = on_record();
    for (const auto& [name, checksum] : own) {
        // Running an export there by itself changes the hidden files.
        if (name.starts_with('.') || is_godots(name) || !os::id_of(folder_ / name)) continue;
        if (output != output_) {
            os::fail_to_write(
                folder_, fmt::format("it holds a take of `{}`, which `{}` would remove; choose another folder", output_,
                                     output));
        }
        if (!own.contains({name, checksum_of(folder_ / name)}))
            os::fail_to_write(folder_ / name, "it was changed after Brasa wrote it; move it, or choose another folder");
    }
}

void TakeFolder::install(const fs::path& from) {
    const TakeFolder fresh(from);
    check_replaceable(fresh.output_);
    const Files old = on_record();
    for (const std::string& name : fresh.files()) {
        if (std::ranges::count(old, name, &Files::value_type::first) == 0 && !is_godots(name) &&
            fs::exists(folder_ / name))
            os::fail_to_write(folder_ / name, "it is not on record as Brasa's; move it, or choose another folder");
    }
    // Until the end, the record has both sets of files and no id. So a take that is cut short here is made again.
    const Json unfinished{
        {"format", 1}, {"id", ""}, {"output", fresh.output_}, {"files", fresh.checksums_}, {"replaced", old}};
    os::write_file(folder_ / record_name, unfinished.dump(2));
    for (const auto& [name, checksum] : fresh.checksums_) {
        if (!is_godots(name) || !fs::exists(folder_ / name)) os::replace_file(from / name, folder_ / name);
    }
    for (const auto& [name, checksum] : old) {
        if (!fresh.checksums_.contains(name)) fs::remove(folder_ / name);
    }
    os::replace_file(from / record_name, folder_ / record_name);
    *this = TakeFolder(folder_);
}

std::vector<std::string> TakeFolder::files() const {
    std::vector<std::string> names;
    for (const auto& [name, checksum] : checksums_) {
        if (!name.starts_with('.')) names.push_back(name);
    }
    return names;
}

formats::Image8 TakeFolder::strip() const {
    return formats::read_png(folder_ / strip_name);
}

}  // namespace brasa::sweep
