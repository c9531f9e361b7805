#include "export/sweep/dask.hpp"

#include <nlohmann/json.hpp>
#include <numeric>
#include <thread>

#include "export/job_run.hpp"
#include "host/embedded.hpp"
#include "os/child_process.hpp"
#include "os/environment.hpp"
#include "os/paths.hpp"
#include "os/read_file.hpp"
#include "scene/text.hpp"

namespace brasa::sweep {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

std::unique_ptr<os::ChildProcess> start_client(std::span<const Order> orders, const Cluster& cluster) {
    Json plan{{"scheduler", cluster.scheduler},
              {"program", (os::program_folder() / "brasa").string()},
              {"working_folder", fs::current_path().string()}};
    for (const Order& order : orders) plan["orders"].push_back(order.to_json());
    const fs::path script = os::absolute(cluster.staging / "dask_takes.py");
    os::write_file(script, host::embedded_file("src/export/sweep/dask_takes.py"));
    os::write_file(cluster.staging / "plan.json", plan.dump());

    std::string python = cluster.python.empty() ? os::variable("BRASA_PYTHON") : cluster.python;
    if (python.empty()) python = os::is_windows ? "python" : "python3";
    try {
        return std::make_unique<os::ChildProcess>(std::vector{python, script.string()});
    } catch (const std::system_error& error) {
        fail(BRASA_ERROR_ARGUMENT,
             "--scheduler needs a Python with Dask, and {} does not start: {}; name one in BRASA_PYTHON", python,
             error.code().message());
    }
}

}  // namespace

void run_on_dask(std::span<const Order> orders, const Cluster& cluster, exports::Listener& listener,
                 const std::function<void(size_t order, const Outcome& outcome)>& finish) {
    const std::unique_ptr<os::ChildProcess> client = start_client(orders, cluster);
    listener.on_note(fmt::format("Sending {} to {}, where they wait for its workers",
                                 exports::count_of(orders.size(), "take"), cluster.scheduler));
    listener.on_activity("Sweeping");
    std::vector<size_t> awaited(orders.size());
    std::iota(awaited.begin(), awaited.end(), size_t{0});
    while (!awaited.empty()) {
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
        const bool has_ended = client->has_ended();
        std::erase_if(awaited, [&](size_t order) {
            const fs::path report = cluster.staging / fmt::format("{}.json", order);
            if (!os::id_of(report)) return false;
            const Json outcome = Json::parse(os::read_file(report));
            finish(order, {cluster.staging / outcome.at("folder").get<std::string>(), outcome.at("fault"),
                           outcome.at("warnings")});
            return true;
        });
        const double share = 1 - static_cast<double>(awaited.size()) / static_cast<double>(orders.size());
        listener.on_progress(share, share);
        if (has_ended) break;
    }
    const auto [printed, fault] = client->finish();
    if (awaited.empty()) return;
    const std::string_view said = scene::trim(printed);  // its last line names the cause
    fail(BRASA_ERROR_ARGUMENT, "--scheduler {}: {}", cluster.scheduler,
         said.empty() ? fault : said.substr(said.rfind('\n') + 1));
}

}  // namespace brasa::sweep
