#include "export/sweep/share_out.hpp"

#include <atomic>
#include <condition_variable>
#include <numeric>
#include <set>
#include <thread>

#include "os/environment.hpp"

namespace brasa::sweep {
namespace {

/// Carries the takes' reports to the caller's thread.
class Mailbox {
public:
    void post(Finish call) {
        const std::scoped_lock lock(mutex_);
        calls_.push_back(std::move(call));
        arrived_.notify_one();
    }

    std::vector<Finish> collect() {
        std::unique_lock lock(mutex_);
        arrived_.wait_for(lock, std::chrono::milliseconds(100), [&] { return !calls_.empty(); });
        return std::exchange(calls_, {});
    }

private:
    std::mutex mutex_;
    std::condition_variable arrived_;
    std::vector<Finish> calls_;
};

struct Shared {
    exports::Listener& listener;
    std::vector<std::atomic<double>> shares;  ///< of each take
    Mailbox mailbox;
    std::atomic<size_t> next = 0;
    std::atomic<bool> is_cancelled = false;
    std::set<uint32_t> devices_named;
};

class Relay final : public exports::Listener {
public:
    Relay(Shared& shared, size_t take) : shared_(shared), take_(take) {}

    void on_device(const host::DeviceInfo& device) override {
        shared_.mailbox.post([&shared = shared_, device] {
            if (shared.devices_named.insert(device.index).second) shared.listener.on_device(device);
        });
    }

    void on_progress(double /*of_activity*/, double of_job) override {
        if (shared_.is_cancelled) throw std::runtime_error("cancelled");
        shared_.shares[take_] = of_job;
    }

    void on_warning(const std::string& warning) override {
        shared_.mailbox.post([&listener = shared_.listener, warning] { listener.on_warning(warning); });
    }

private:
    Shared& shared_;
    size_t take_;
};

/// Cancels its takes, and waits for them.
class Threads {
public:
    explicit Threads(Shared& shared) : shared_(shared) {}
    ~Threads() {
        shared_.is_cancelled = true;
        for (std::thread& thread : threads_) thread.join();
    }
    Threads(const Threads&) = delete;
    Threads& operator=(const Threads&) = delete;

    void add(std::function<void()> work) { threads_.emplace_back(std::move(work)); }

private:
    Shared& shared_;
    std::vector<std::thread> threads_;
};

}  // namespace

std::vector<std::string> devices_for(std::vector<std::string> choices, host::Api api) {
    std::erase(choices, "");
    if (!choices.empty()) return choices;
    if (api != host::Api::vulkan || !os::variable("BRASA_DEVICE").empty()) return {""};
    try {
        const std::vector<host::DeviceInfo> all = host::list_devices(api);
        const std::string best = host::choose_device(all, {}).type;
        for (const host::DeviceInfo& device : all) {
            if (device.type == best && device.unusable_because.empty()) choices.push_back(std::to_string(device.index));
        }
        return choices;
    } catch (const Error&) {
        return {""};  // a take that needs a device says why there is none
    }
}

void share_out(size_t takes, std::span<const std::string> devices, const std::string& activity,
               exports::Listener& listener, const Work& work) {
    Shared shared{listener, std::vector<std::atomic<double>>(takes)};
    size_t finished = 0;
    Threads threads(shared);
    for (const std::string& device : devices) {
        threads.add([&] {
            for (size_t take = shared.next++; take < takes && !shared.is_cancelled; take = shared.next++) {
                try {
                    Relay relay(shared, take);
                    shared.mailbox.post([&, finish = work(take, device, relay)] {
                        finish();
                        if (++finished < takes) listener.on_activity(activity);
                    });
                    shared.shares[take] = 1;
                } catch (...) {
                    return shared.mailbox.post([fault = std::current_exception()] { std::rethrow_exception(fault); });
                }
            }
        });
    }
    listener.on_activity(activity);
    while (finished < takes) {
        const double share =
            std::accumulate(shared.shares.begin(), shared.shares.end(), 0.0) / static_cast<double>(takes);
        listener.on_progress(share, share);
        for (const Finish& call : shared.mailbox.collect()) call();
    }
}

}  // namespace brasa::sweep
