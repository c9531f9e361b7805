// Hands takes to a Dask cluster, through dask_takes.py.
#pragma once

#include "export/sweep/take.hpp"

namespace brasa::sweep {

struct Outcome {
    std::filesystem::path folder;  ///< as Order::run() left it
    std::string fault;             ///< empty if it succeeded
    std::vector<std::string> warnings;
};

struct Cluster {
    std::string scheduler;          ///< an address, or a scheduler file
    std::string python;             ///< as in Sweep
    std::filesystem::path staging;  ///< a folder for the results
};

/// Calls `finish` as each take comes back.
void run_on_dask(std::span<const Order> orders, const Cluster& cluster, exports::Listener& listener,
                 const std::function<void(size_t order, const Outcome& outcome)>& finish);

}  // namespace brasa::sweep
