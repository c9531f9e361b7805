#include "export/sweep/sweep.hpp"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "export/job_run.hpp"
#include "export/manifest.hpp"
#include "export/sweep/contact_sheet.hpp"
#include "export/sweep/dask.hpp"
#include "export/sweep/share_out.hpp"
#include "export/sweep/variations.hpp"
#include "formats/image/png.hpp"
#include "formats/model/model.hpp"
#include "host/catalogue.hpp"
#include "os/atomic_file.hpp"

namespace brasa::sweep {
namespace {

namespace fs = std::filesystem;
using exports::count_of;

constexpr int most_takes = 500;

struct Take {
    Variation variation;
    std::string name;
    Order order;
    TakeFolder folder;
    std::string fault;
};

/// Where takes are made, so that only whole ones appear. A killed run's is removed by the next.
class Staging {
public:
    explicit Staging(const fs::path& folder) : path_(folder / ".brasa-unfinished") { clear(); }
    ~Staging() { clear(); }
    Staging(const Staging&) = delete;
    Staging& operator=(const Staging&) = delete;

    [[nodiscard]] const fs::path& path() const { return path_; }

private:
    void clear() const {
        std::error_code ignored;
        fs::remove_all(path_, ignored);
    }

    fs::path path_;
};

std::vector<Take> plan_takes(const Sweep& sweep, exports::Listener& listener) {
    Order common{.words = sweep.export_words, .source = sweep.source};
    if (common.words.empty()) common.words = {"render"};
    if (sweep.draft) common.words.emplace_back("--draft");
    for (const std::string& assignment : sweep.overrides) common.words.push_back("--set=" + assignment);
    if (!common.source && !formats::is_model_file(sweep.scene)) common.source = host::find_scene(sweep.scene);
    const std::string model = sweep.scene.starts_with('-') ? "./" + sweep.scene : sweep.scene;
    common.words.insert(common.words.begin() + 1, common.source ? "scene" : model);

    std::vector<Take> takes;
    std::set<std::string> names;
    listener.on_activity("Checking");
    const std::vector<Variation> variations = variations_of(sweep.varied, most_takes);
    for (const Variation& variation : variations) {
        const std::string name = name_of(variation);
        if (!names.insert(name).second) fail(BRASA_ERROR_ARGUMENT, "--vary gives {} twice", fmt::join(variation, " "));
        Order order = common;
        for (const std::string& assignment : variation) order.words.push_back("--set=" + assignment);
        order.check();
        takes.push_back({variation, name, std::move(order), TakeFolder(sweep.folder / name)});
        listener.on_progress(static_cast<double>(takes.size()) / static_cast<double>(variations.size()), 0);
    }
    return takes;
}

std::string index_of(std::span<const Take> takes) {
    using Json = nlohmann::ordered_json;
    Json list = Json::array();
    for (const Take& take : takes) {
        Json entry{{"name", take.name}, {"set", take.variation}, {"files", Json::array()}};
        if (!take.fault.empty()) entry["error"] = take.fault;
        for (const std::string& file : take.fault.empty() ? take.folder.files() : std::vector<std::string>())
            entry["files"].push_back(take.name + '/' + file);
        list.push_back(entry);
    }
    return Json{{"format", 1}, {"takes", list}}.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

formats::Image8 sheet_of(std::span<const Take> takes, exports::Listener& listener) {
    std::vector<LabelledStrip> strips;
    for (const Take& take : takes) {
        const std::string label = fmt::format("{:02}   {}", strips.size() + 1, fmt::join(take.variation, "   "));
        strips.push_back(take.fault.empty() ? LabelledStrip{label, take.folder.strip()}
                                            : LabelledStrip{label + "   (failed)", {}});
        const auto same = std::ranges::find_if(takes, [&](const Take& other) {
            return other.fault.empty() && take.fault.empty() && other.folder.has_files_of(take.folder);
        });
        if (same != takes.end() && &*same != &take)
            listener.on_warning(
                fmt::format("{} is the same as {}: what was varied does not show", take.name, same->name));
    }
    return contact_sheet(strips);
}

/// Passes a take's warnings on, under its name.
class NamedListener final : public exports::Listener {
public:
    NamedListener(exports::Listener& outer, const std::string& name) : outer_(outer), name_(name) {}

    void on_device(const host::DeviceInfo& device) override { outer_.on_device(device); }
    void on_progress(double of_activity, double of_job) override { outer_.on_progress(of_activity, of_job); }
    void on_warning(const std::string& warning) override { outer_.on_warning(name_ + ": " + warning); }

private:
    exports::Listener& outer_;
    const std::string& name_;
};

void make_takes(const Sweep& sweep, std::span<Take* const> takes, exports::Listener& listener) {
    const Staging staging(sweep.folder);
    size_t ended = 0;
    const auto finish = [&](size_t index, const Outcome& outcome) {
        Take& take = *takes[index];
        for (const std::string& warning : outcome.warnings) listener.on_warning(take.name + ": " + warning);
        take.fault = outcome.fault;
        try {
            if (take.fault.empty()) take.folder.install(outcome.folder);
        } catch (const std::exception& error) {
            take.fault = error.what();
        }
        listener.on_note(fmt::format("[{}/{}] {} {}", ++ended, takes.size(), take.name,
                                     take.fault.empty() ? "is done" : "failed: " + take.fault));
    };
    if (!sweep.scheduler.empty()) {
        std::vector<Order> orders(takes.size());
        std::ranges::transform(takes, orders.begin(), &Take::order);
        return run_on_dask(orders, {sweep.scheduler, sweep.python, staging.path()}, listener, finish);
    }
    const auto work = [&](size_t index, const std::string& device, exports::Listener& own) -> Finish {
        Outcome outcome{.folder = staging.path() / std::to_string(index)};
        try {
            NamedListener named(own, takes[index]->name);
            takes[index]->order.run(outcome.folder, device, named);
        } catch (const std::exception& error) {
            outcome.fault = error.what();
        }
        return [&finish, index, outcome] { finish(index, outcome); };
    };
    share_out(takes.size(), devices_for(sweep.devices, takes.front()->order.job_in({}).api), "Sweeping", listener,
              work);
}

}  // namespace

void Sweep::run(exports::Listener& listener) const {
    if (!scheduler.empty() && !devices.empty())
        throw exports::UsageError("a cluster's workers choose their own devices, by BRASA_DEVICE; leave out --device");
    if (varied.empty()) throw exports::UsageError("a sweep needs a key to vary");
    const fs::path sheet = folder / "sheet.png", index = folder / "takes.json";
    std::vector<Take> takes = plan_takes(*this, listener);
    os::check_writable(index);
    exports::Manifest manifest(index);
    for (const fs::path& file : {sheet, index}) {
        if (fs::exists(file) && !manifest.verify(file))
            os::fail_to_write(file, "it is your own or has your edits; move it, or choose another folder");
    }
    std::vector<Take*> wanted;
    for (Take& take : takes) {
        take.folder = TakeFolder(folder / take.name);  // again, now that no other run can change it
        if (take.folder.is_done(take.order.id)) continue;
        take.folder.check_replaceable(take.order.output);
        wanted.push_back(&take);
    }
    if (wanted.size() < takes.size())
        listener.on_note(fmt::format("Skipped {}, done already", count_of(takes.size() - wanted.size(), "take")));
    if (!wanted.empty()) make_takes(*this, wanted, listener);

    std::erase_if(wanted, [](const Take* take) { return take->fault.empty(); });
    if (wanted.size() < takes.size()) {  // with no take to show, an earlier run's sheet is worth more
        const os::CommitWatch watch([&](const fs::path& file, int descriptor) { manifest.add(file, descriptor); });
        formats::write_png(sheet, sheet_of(takes, listener));
        os::write_file(index, index_of(takes));
        listener.on_written(
            fmt::format("Wrote {} and {}: {}", sheet.string(), index.string(), count_of(takes.size(), "take")), {});
    }
    if (wanted.empty()) return;
    fail(BRASA_ERROR_ARGUMENT, "{} of {} failed. The first is {}: {}", wanted.size(), count_of(takes.size(), "take"),
         wanted.front()->name, wanted.front()->fault);
}

}  // namespace brasa::sweep
